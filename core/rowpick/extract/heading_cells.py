"""Columns with `from = "heading"`, in which each row has the heading that it stands under."""

from collections.abc import Container, Sequence
from itertools import chain

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.sections import headings_over
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage, tree_nodes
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


def section_rows(page: PageType, document: Document) -> Container[Node]:
    """Finds the lines of a table whose one cell is a heading of the rows after them."""
    fields = [each for each in page.fields.values() if each.from_ == "heading"]
    if not fields or not page.has_table_rows:
        return ()
    found = set()
    for heading in chain(*(_matches(field, document) for field in fields)):
        line = next((each for each in lineage(heading) if each.tag == "tr"), None)
        cells = [] if line is None else line.findall("*")
        if line is not None and len(cells) == 1 and cells[0].get("colspan") is not None:
            found.add(line)
    return found


def _matches(field: Field, document: Document) -> list[TreeNode]:
    return next(filter(None, (tree_nodes(select(each, document)) for each in field.selectors)), [])
