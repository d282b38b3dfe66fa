"""Converting a page type to another source, so that it gives the same columns there."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from rowpick.building.node_mapping import node_map
from rowpick.building.value_search import nodes_showing
from rowpick.document.nodes import Attribute, Document, TreeNode
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.page import extract
from rowpick.extract.values import attribute_value
from rowpick.infer import Clicks, Layout, infer_page
from rowpick.recipe.model import PageType

ClickedNodes: TypeAlias = Mapping[str, Sequence[TreeNode]]
"""The nodes that were clicked, by column."""

_ROWS_TRIED = 20


def for_live_page(
    page: PageType, document: Document, live: Document, *, is_data: bool = False
) -> PageType:
    """`page` reads `document`: the served HTML or, with `is_data`, records of JSON or CSV."""
    if not is_data:
        return _converted(page, document, live, lambda node: node_map(live, document).live(node))
    rows = extract(page, document).rows
    clicks: dict[str, list[TreeNode]] = {}
    for name, field in page.fields.items():
        if field.info:
            continue
        values = [row.cells[name].value for row in rows if row.cells[name].is_filled]
        clicks[name] = []
        for element in nodes_showing(values, live)[:1]:
            links = (n for n in ("href", "src") if attribute_value(element, n, live) in values)
            clicks[name] = [next((Attribute(element, link) for link in links), element)]
        # A template and a locale only made the data's value look like the screen's.
        clean = tuple(step for step in field.clean if step.template is None)
        page = page.with_field(name, field.changed(clean=clean, locale=None))
    return reinferred(page.changed(next=None, seen_at=None), clicks, live, single=not page.is_list)


def for_served_html(page: PageType, live: Document, served: Document) -> PageType | None:
    """`page` reads the live page. Returns None where scripts write one of its columns."""
    with suppress(RowpickError):
        page = _converted(page, live, served, lambda node: node_map(live, served).served(node))
        return page.changed(browser=False, steps=())
    return None


def reinferred(
    page: PageType, clicks: ClickedNodes, document: Document, *, single: bool
) -> PageType:
    """Returns the page type with new selectors for these clicks, and all its other settings."""
    if lacking := next((name for name, nodes in clicks.items() if not nodes), None):
        raise RowpickError(f"“{lacking}” cannot be found that way: remove that column first.")
    found = infer_page(document, clicks, single=single)
    layout = Layout(document, found)
    for name, nodes in clicks.items():
        page = page.with_field(name, layout.field(Clicks(tuple(nodes)), page.fields[name]))
    every_column = page.every_column and bool(found.table)
    return page.changed(rows=found.rows, table=found.table, every_column=every_column)


def _converted(
    page: PageType, old: Document, new: Document, counterpart: Callable[[TreeNode], TreeNode | None]
) -> PageType:
    """The selectors stay if they work on `new`. Otherwise a match of each stands in for a click."""
    if _rows_of(page, new) >= _rows_of(page, old):
        return page
    rows = extract(page, old).rows[:_ROWS_TRIED]
    clicks = {}
    for name in (name for name, field in page.fields.items() if not field.info):
        matches = tree_nodes(row.cells[name].node for row in rows)
        clicks[name] = tree_nodes(map(counterpart, matches))[:1]
    return reinferred(page, clicks, new, single=not page.is_list)


def _rows_of(page: PageType, document: Document) -> set[str]:
    rows = extract(page, document).rows
    return {repr([c.value for c in row.cells.values() if c.node is not None]) for row in rows}
