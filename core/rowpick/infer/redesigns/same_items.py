"""Where the old rows and cells are in the new page, as far as that can be told."""

from collections import Counter
from dataclasses import dataclass, field
from typing import cast

from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TreeNode, element_of
from rowpick.document.tree import content_of, text_of
from rowpick.document.twins import Twins
from rowpick.extract.page import extract
from rowpick.recipe.model import PageType


@dataclass
class Examples:
    rows: list[Element] = field(default_factory=list)
    cells: dict[str, dict[Element | None, TreeNode | None]] = field(default_factory=dict)
    """By column and by row, which is None for the page. None where the cell should be empty."""
    strangers: set[Element] = field(default_factory=set)
    """What was there before too, and was no row."""


def same_items(page: PageType, old: Document, new: Document) -> Examples:
    """By the items that both pages have, which a redesign leaves word for word."""
    twins = Twins(old.root, new.root)

    def twin(node: Node | None) -> TreeNode | None:
        if node is None or isinstance(node, Data):
            return None
        found = twins.served(content_of(node))
        if found is None or text_of(found) != text_of(content_of(node)):
            return None
        return Attribute(element_of(found), node.name) if isinstance(node, Attribute) else found

    examples = Examples(cells={name: {} for name in page.fields})
    rows = extract(page, old).rows
    in_row = [name for name, each in page.fields.items() if each.from_ == "row"]
    found = [[twin(row.cells[name].node) for name in in_row] for row in rows]
    around = _containers(
        [[element_of(node) for node in nodes if node is not None] for nodes in found]
    )
    for row, container in zip(rows, around, strict=True):
        own = twin(row.node)
        # A row with a new tag has no twin, or passes for the one cell that it wraps.
        has_new_tag = getattr(own, "tag", None) != getattr(row.node, "tag", None)
        if page.is_list and has_new_tag and container is not None:
            own = container
        if isinstance(own, Element):
            examples.rows.append(own)
        for name, cell in row.cells.items():
            where = own if page.is_list and page.fields[name].from_ == "row" else None
            is_placed = (
                isinstance(where, Element) or not page.is_list or page.fields[name].from_ == "page"
            )
            node = twin(cell.node)
            if is_placed and (node is not None or cell.node is None):
                examples.cells[name][cast(Element | None, where)] = node
    were_rows = {row.node for row in rows}
    for tag in {str(row.tag) for row in examples.rows}:
        others = (twin(each) for each in old.root.iter(tag) if each not in were_rows)
        examples.strangers.update(each for each in others if isinstance(each, Element))
    examples.strangers.difference_update(examples.rows)
    return examples


def _containers(cells_by_row: list[list[Element]]) -> list[Element | None]:
    """For each row, the largest element that holds all its cells and none of another row's."""
    lines = [[[cell, *cell.iterancestors()] for cell in cells] for cells in cells_by_row]
    rows_within = Counter(each for row in lines for each in {e for line in row for e in line})
    containers: list[Element | None] = []
    for row in lines:
        own = [e for e in (row[0] if row else ()) if rows_within[e] == 1]
        is_whole = own and own[-1].getparent() is not None and all(own[-1] in line for line in row)
        containers.append(own[-1] if is_whole else None)
    return containers
