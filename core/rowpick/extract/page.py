"""The one extractor: the crawler stores what it gives, and the window previews it."""

from collections.abc import Iterator
from dataclasses import dataclass

from rowpick.document.nodes import Document, Element, Node
from rowpick.document.selectors import select
from rowpick.document.tables import read_table
from rowpick.extract.context import Context, info_value
from rowpick.extract.paging import NextPage, read_next
from rowpick.extract.references import link_target
from rowpick.extract.values import Cell, read_cell
from rowpick.recipe.model import Field, PageType

__all__ = ["Extraction", "NextPage", "Row", "extract", "link_target", "read_next"]


@dataclass(frozen=True, slots=True)
class Row:
    node: Node | None
    """None where the whole page is the row."""
    cells: dict[str, Cell]


@dataclass(frozen=True)
class Extraction:
    rows: list[Row]
    next: NextPage | None

    def filled(self, column: str) -> int:
        return sum(row.cells[column].is_filled for row in self.rows)


def extract(page: PageType, document: Document, context: Context | None = None) -> Extraction:
    context = context or Context()
    rows = list(_rows(page, document, context))
    # A sitemap or a feed that was only passed through is no row of the table.
    is_passed_through = document.format != "html" and (context.is_linked or bool(page.links))
    selected = [name for name, field in page.fields.items() if field.info is None]
    if (page.skip_empty and selected) or (is_passed_through and not page.is_list):
        rows = [row for row in rows if any(row.cells[name].is_filled for name in selected)]
    next_page = None if page.next is None else read_next(page.next, document, context.target)
    return Extraction(rows, next_page)


def _rows(page: PageType, document: Document, context: Context) -> Iterator[Row]:
    if not page.fields:
        return
    page_cells = {
        name: Cell(info_value(field, context, document.url))
        if field.info
        else read_cell(field, document, document)
        for name, field in page.fields.items()
        if field.info or field.from_ == "page" or not page.is_list
    }

    def cell(name: str, field: Field, row: Node, table_cells: dict[str, Element]) -> Cell:
        if name in page_cells:
            return page_cells[name]
        start = row if field.column is None else table_cells.get(field.column)
        return Cell() if start is None else read_cell(field, start, document)

    if not page.is_list:
        yield Row(None, page_cells)
    for row, table_cells in _row_nodes(page, document):
        yield Row(row, {name: cell(name, f, row, table_cells) for name, f in page.fields.items()})


def _row_nodes(page: PageType, document: Document) -> Iterator[tuple[Node, dict[str, Element]]]:
    if page.rows is not None:
        yield from ((row, {}) for row in select(page.rows, document))
    if page.table is not None:
        for table in select(page.table, document):
            if isinstance(table, Element):
                yield from ((row.element, row.cells) for row in read_table(table).rows)
