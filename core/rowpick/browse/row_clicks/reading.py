"""What a click has brought, read from a snapshot of the page, live or saved."""

from rowpick.browse.row_clicks.waiting import Values
from rowpick.document.nodes import Document, Element, Node
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.tables import cell_under, cells_of_lines
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import Cell, read_column
from rowpick.extract.context import Context
from rowpick.extract.extractor import extract
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType


def revealed_cells(
    page: PageType, click: Selector, row: Element, document: Document
) -> dict[str, Cell]:
    """The cells of the fields that share this click, as the row has them now."""
    cells = {}
    for name, field in page.revealed_by(click).items():
        start: Document | Node | None = row if page.is_list else document
        if field.column is not None:
            start = cell_under(field.column, cells_of_lines([row]).get(row, {}))
        cells[name] = read_column(field, [start], document)[0]
    return cells


def as_shown(page: PageType) -> PageType:
    """The page type with no conversion, under which "Loading…" would pass for no value."""

    def plain(field: Field) -> Field:
        return field.changed(type="text", regex=None, clean=())

    return page.changed(fields={name: plain(field) for name, field in page.fields.items()})


def texts_of(cells: dict[str, Cell]) -> Values:
    return {name: as_text(cell.value) if cell.is_filled else "" for name, cell in cells.items()}


def opened_values(
    page: PageType, context: Context, document: Document
) -> tuple[Values, list[Node]]:
    """The texts by which a page of this type is seen to have come, and the nodes that hold them."""
    rows = extract(page, document, context).rows
    texts: dict[str, list[str]] = {}
    nodes: list[Node] = []
    for row in rows:
        for name, cell in row.cells.items():
            field = page.fields.get(name)
            if field and field.info:
                continue
            is_there = cell.node is not None and (cell.is_filled or bool(field and field.click))
            texts.setdefault(name, []).extend([as_text(cell.value)] if is_there else [])
            nodes += [cell.node] if is_there and cell.node is not None else []
    # Its values may show only after a step or a click of its own.
    if page.steps and (first := page.steps[0].selector):
        nodes += select(first, document)[:1]
    return {name: "\n".join(found) for name, found in texts.items()}, nodes
