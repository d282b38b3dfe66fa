"""Rows that are those of a grid, which is read by its headers like any table."""

from collections.abc import Sequence

from rowpick.document.grids import is_grid, read_grid
from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import holder, lineage
from rowpick.infer.selectors.single_values import only_selector
from rowpick.recipe.model import PageType


def grid_page(document: Document, nodes: Sequence[TreeNode]) -> PageType | None:
    """Make a page type for the grid with headers in whose rows all these nodes lie."""
    grid = next(filter(is_grid, lineage(nodes[0])), None) if nodes else None
    if grid is None:
        return None
    found = read_grid(grid)
    if not found.head or any(holder(node, found.body) is None for node in nodes):
        return None
    selector = _selector_of(document, grid)
    return None if selector is None else PageType(table=selector)


def _selector_of(document: Document, grid: Element) -> str | None:
    """A grid's classes and ids come and go with its state, and its role stays."""
    by_role = f"[role='{grid.get('role')}']"
    return by_role if select(by_role, document) == [grid] else only_selector(document, grid)
