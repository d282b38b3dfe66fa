"""Finding old rows and cells in a new page that still has the same items."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import TypeAlias

from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TreeNode, element_of
from rowpick.document.tree import content_of, lineage, text_of, tree_nodes
from rowpick.document.tree_matching import TreeMatch
from rowpick.extract.extractor import extract
from rowpick.recipe.model import PageType

Cells: TypeAlias = dict[Element | None, TreeNode | None]
"""A column's node in each row, or None where it is empty. The row None is the whole page."""


@dataclass
class Examples:
    """Some rows and cells of the new page that are known, from which selectors can be learnt."""

    rows: list[Element] = field(default_factory=list)
    cells: dict[str, Cells] = field(default_factory=dict)
    strangers: set[Element] = field(default_factory=set)
    """What was there before too, and was no row."""
    may_nest: bool = False
    """Whether some old rows lay within others."""


def same_items(page: PageType, old: Document, new: Document) -> Examples:
    """Match the items that both pages have, which a redesign leaves word for word."""
    counterpart = partial(_counterpart, TreeMatch(old.root, new.root))
    examples = Examples(cells={name: {} for name in page.fields})
    rows = extract(page, old).rows
    in_row = [name for name, each in page.fields.items() if each.from_ == "row"]
    found = [tree_nodes(counterpart(row.cells[name].node) for name in in_row) for row in rows]
    for row, container in zip(rows, _containers(found), strict=True):
        own = counterpart(row.node)
        # A row with a new tag has no counterpart, or passes for the one cell that it wraps.
        has_new_tag = getattr(own, "tag", None) != getattr(row.node, "tag", None)
        if page.is_list and has_new_tag and container is not None:
            own = container
        if isinstance(own, Element):
            examples.rows.append(own)
        for name in page.fields:
            cell = row.cells[name]
            if (node := counterpart(cell.node)) is None and cell.node is not None:
                continue
            if not page.is_list or name not in in_row:
                examples.cells[name][None] = node
            elif isinstance(own, Element):
                examples.cells[name][own] = node
    were_rows = {row.node for row in rows}
    examples.may_nest = any(
        e in were_rows for row in tree_nodes(were_rows) for e in element_of(row).iterancestors()
    )
    for tag in {str(row.tag) for row in examples.rows}:
        others = (counterpart(each) for each in old.root.iter(tag) if each not in were_rows)
        examples.strangers.update(each for each in others if isinstance(each, Element))
    examples.strangers.difference_update(examples.rows)
    return examples


def _counterpart(matching: TreeMatch, node: Node | None) -> TreeNode | None:
    if node is None or isinstance(node, Data):
        return None
    found = matching.served(content_of(node))
    if found is None or text_of(found) != text_of(content_of(node)):
        return None
    return Attribute(element_of(found), node.name) if isinstance(node, Attribute) else found


def _containers(cells_by_row: list[list[TreeNode]]) -> list[Element | None]:
    """Find each row's largest element that holds all its cells and none of another row's."""
    lines = [[list(lineage(cell)) for cell in cells] for cells in cells_by_row]
    rows_within = Counter(each for row in lines for each in set(chain(*row)))
    containers: list[Element | None] = []
    for row in lines:
        own = [e for e in (row[0] if row else ()) if rows_within[e] == 1]
        is_whole = own and own[-1].getparent() is not None and all(own[-1] in line for line in row)
        containers.append(own[-1] if is_whole else None)
    return containers
