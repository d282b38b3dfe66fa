"""Columns with `from = "heading"`, in which each row has the heading that it stands under."""

from collections.abc import Container, Sequence

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.sections import headings_over
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import holder, text_of, tree_nodes
from rowpick.extract.cells.values import Cell, read_cell
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType


def heading_cells(field: Field, rows: Sequence[Node], document: Document) -> list[Cell]:
    elements = [row for row in rows if isinstance(row, Element)]
    over = dict(zip(elements, headings_over(elements, _matches(field, document)), strict=True))
    itself = field.changed(select=".", first_of=())
    cells = {each: read_cell(itself, each, document) for each in tree_nodes(set(over.values()))}
    headings = (over[row] if isinstance(row, Element) else None for row in rows)
    return [Cell() if each is None else cells[each] for each in headings]


def section_rows(page: PageType, rows: Sequence[Node], document: Document) -> Container[Node]:
    """Finds the rows that show nothing but a heading of the rows after them."""
    fields = [each for each in page.fields.values() if each.from_ == "heading"]
    members = {row for row in rows if isinstance(row, Element)} if fields else set()
    found = set()
    for field in fields:
        for heading in _matches(field, document):
            row = holder(heading, members)
            if row is not None and text_of(row) == text_of(heading):
                found.add(row)
    # Where that is most of them, the selector only happens to match the rows' own words.
    return found if 0 < len(found) <= len(members) / 2 else ()


def _matches(field: Field, document: Document) -> list[TreeNode]:
    return next(filter(None, (tree_nodes(select(each, document)) for each in field.selectors)), [])
