"""The one extractor: the crawler stores what it gives, and the window previews it."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rowpick.document.cloned_slides import cloned_slides
from rowpick.document.hidden_rows import hidden_copies
from rowpick.document.nodes import Data, Document, Element, Json, Node, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.tables import TableCells, cell_under, cells_of_lines, plain_header, read_table
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import Cell, read_column
from rowpick.extract.context import Context, info_cell
from rowpick.extract.following.next_page import NextPage, read_next
from rowpick.extract.heading_cells import heading_cells, section_rows
from rowpick.extract.pair_columns import pair_columns
from rowpick.recipe.checks import MAX_COLUMNS
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

ColumnReader: TypeAlias = Callable[[Field, Sequence[Document | Node | None], Document], list[Cell]]
RowFinder: TypeAlias = Callable[[PageType, Document], Iterable[tuple[Node, TableCells]]]


@dataclass(slots=True)
class Row:
    """A row has a cell for each column, and knows the node that it was found at."""

    node: Node | None
    """It is None where the whole page is the row."""
    cells: dict[str, Cell]

    def has_a_value(self, columns: Iterable[str]) -> bool:
        return any(self.cells[name].is_filled for name in columns)

    def awaits_a_click(self, page: PageType) -> bool:
        return any(self.cells[name].node is not None for name in page.clicked_fields)

    def values_without(self, columns: Container[str]) -> list[Json]:
        return [cell.value for name, cell in self.cells.items() if name not in columns]


@dataclass(frozen=True)
class Extraction:
    """An extraction holds what a page type finds on a document, with the node behind each cell."""

    rows: list[Row]
    next: NextPage | None
    columns: list[str]
    blocks: Sequence[Element] = ()
    """The blocks of labels and values that `pairs` found."""

    @property
    def is_empty(self) -> bool:
        """Whether no cell took anything from the page."""
        cells = (cell for row in self.rows for cell in row.cells.values())
        return not any(cell.is_filled and cell.node is not None for cell in cells)

    def awaits_a_click(self, page: PageType) -> bool:
        return bool(page.clicked_fields) and any(row.awaits_a_click(page) for row in self.rows)

    def filled(self, column: str) -> int:
        return sum(row.cells[column].is_filled for row in self.rows)


def extract(
    page: PageType,
    document: Document,
    context: Context | None = None,
    read: ColumnReader = read_column,
    find: RowFinder | None = None,
) -> Extraction:
    """Applies a page type to a document, and gives its rows and its way to the next page."""
    context = context or Context()
    found = list((find or row_nodes)(page, document))
    if page.takes_every_column:
        page = with_table_columns(page, found)
    rows = list(_rows(page, found, document, context, read)) if page.fields or page.pairs else []
    labels, blocks = _add_pairs(page, rows, document)
    # A sitemap or a feed that was only passed through is no row of the table.
    is_passed_through = document.format != "html" and (context.is_linked or bool(page.links))
    selected = [name for name, field in page.fields.items() if field.info is None] + labels
    if (page.skip_empty and (selected or page.pairs)) or (is_passed_through and not page.is_list):
        rows = [row for row in rows if row.has_a_value(selected) or row.awaits_a_click(page)]
    next_page = read_next(page.next, document, context.target) if page.next else None
    return Extraction(rows, next_page, [*page.fields, *labels], blocks)


def _add_pairs(
    page: PageType, rows: list[Row], document: Document
) -> tuple[list[str], list[Element]]:
    """Gives every row a cell for each label. Returns the new columns, and the blocks."""
    if page.pairs is None:
        return [], []
    starts = [document if row.node is None else row.node for row in rows]
    columns, blocks = pair_columns(page, starts, document)
    for name, cells in columns.items():
        for row, cell in zip(rows, cells, strict=True):
            row.cells[name] = cell
    return list(columns), blocks


def with_table_columns(page: PageType, rows: Iterable[tuple[Node, TableCells]]) -> PageType:
    """The page type, with a field added for each of the table's columns that has none."""
    fields = dict(page.fields)
    covered = {plain_header(field.column).casefold() for field in fields.values() if field.column}
    for header in dict.fromkeys(header for _, cells in rows for header in cells):
        if header.casefold() not in covered:
            covered.add(header.casefold())
            fields[free_name(header.lstrip("_") or "Column", fields)] = Field(column=header)
    if len(fields) > MAX_COLUMNS:
        raise RowpickError(f"The table has over {MAX_COLUMNS:,} columns.")
    return page.changed(fields=fields)


def _rows(
    page: PageType,
    found: list[tuple[Node, TableCells]],
    document: Document,
    context: Context,
    read: ColumnReader,
) -> Iterator[Row]:
    rows: Sequence[tuple[Node | None, TableCells]] = found if page.is_list else [(None, {})]
    columns = {}
    for name, field in page.fields.items():
        if field.info:
            columns[name] = [info_cell(field, context, document)] * len(rows)
        elif field.click:
            # The value comes with the click. Until then the cell only knows what is to be clicked.
            columns[name] = [Cell(None, to_click(field.click, row, document)) for row, _ in rows]
        elif field.from_ == "page" or not page.is_list:
            columns[name] = read(field, [document], document) * len(rows)
        elif field.from_ == "heading":
            columns[name] = heading_cells(field, [row for row, _ in found], document)
        elif field.column is None:
            columns[name] = read(field, [row for row, _ in found], document)
        else:
            starts = [cell_under(field.column, cells) for _, cells in found]
            columns[name] = read(field, starts, document)
    for place, (row, _) in enumerate(rows):
        yield Row(row, {name: cells[place] for name, cells in columns.items()})


def to_click(click: Selector, row: Node | None, document: Document) -> Element | None:
    """What a field's `click` names in a row, or in the page where that is the row."""
    matches = select(click, document if row is None else row)
    elements = (element_of(each) for each in matches if not isinstance(each, Data))
    return next(filter(_can_be_clicked, elements), None)


def _can_be_clicked(element: Element) -> bool:
    """An accordion's open part may have its button disabled, and still has its values."""
    is_disabled = element.get("disabled") is not None or element.get("aria-disabled") == "true"
    return not is_disabled or element.get("aria-expanded") == "true"


def row_nodes(page: PageType, document: Document) -> Iterator[tuple[Node, TableCells]]:
    """Finds each row, with its cells where it is a table's, less hidden copies and headings."""
    found: list[tuple[Node, TableCells]] = []
    if page.rows is not None:
        rows = select(page.rows, document)
        cells = cells_of_lines(rows) if any(each.column for each in page.fields.values()) else {}
        none: TableCells = {}
        found += ((row, cells.get(row, none) if isinstance(row, Element) else none) for row in rows)
    if page.table is not None:
        for table in select(page.table, document):
            if isinstance(table, Element):
                found += read_table(table).rows.items()
    rows = [row for row, _ in found]
    copies = hidden_copies(rows) | cloned_slides(rows) if document.format == "html" else ()
    headings = section_rows(page, document)
    return (each for each in found if each[0] not in copies and each[0] not in headings)
