"""Where the old rows and cells are in the new page, as far as that can be told."""

from dataclasses import dataclass, field
from typing import cast

from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TreeNode, element_of
from rowpick.document.twins import Twins
from rowpick.extract.page import extract
from rowpick.infer.tree import content_of, text_of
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
    for row in rows:
        own = twin(row.node)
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
    return examples
