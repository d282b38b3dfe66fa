"""What a grid says of how many rows and columns it has, against those that were read of it."""

from collections.abc import Iterator, Sequence

from rowpick.document.grids import is_grid, number_at, read_grid
from rowpick.document.html_tree import noted_as
from rowpick.document.nodes import Document, Element
from rowpick.document.tables import cell_under, read_table
from rowpick.extract.cells.flaws import Flaw
from rowpick.extract.evidence.stated_totals import Total
from rowpick.extract.extractor import Row, row_nodes
from rowpick.recipe.model import PageType


def grid_total(page: PageType, rows: Sequence[Row], document: Document) -> Total | None:
    """The number of rows that their grid states, if the page type takes each of them."""
    element = _grid_around(rows)
    if element is None or page.skip_empty or not (count := number_at(element, "aria-rowcount")):
        return None
    _, body, rows_in_head = read_grid(element)
    if not body:
        # Its cells stand in no rows, so what passes for rows may be its columns.
        return Total(count - 1) if element.find(".//*[@role='gridcell']") is not None else None
    if not body.keys() <= {row for row, _ in row_nodes(page, document)}:
        return None
    # The count includes the head, and whatever else has a row's number.
    numbered = element.iterfind(".//*[@aria-rowindex]")
    others = {number_at(each, "aria-rowindex") for each in numbered}
    others -= {number_at(row, "aria-rowindex") for row in body}
    return Total(max(count - max(len(others), rows_in_head), 0))


def missing_columns(page: PageType, rows: Sequence[Row]) -> Iterator[tuple[int, str, Flaw]]:
    """Gives a flaw for each row that lacks columns which its grid has and the page type wants."""
    if (element := _grid_around(rows)) is None or page.table is None:
        return
    table, drawn = read_table(element), max(read_grid(element).columns, default=-1) + 1
    wanted = {name: field.column for name, field in page.fields.items() if field.column}
    wants_all = page.takes_every_column or len(set(wanted.values())) >= len(table.headers)
    stated = number_at(element, "aria-colcount") or 0
    is_narrow = stated > drawn and element not in noted_as("across", element)
    for position, row in enumerate(rows):
        is_partial = row.node in noted_as("partial", element)
        if not isinstance(row.node, Element) or not (is_narrow or is_partial):
            continue
        cells = table.rows.get(row.node, {})
        lacking = [name for name, header in wanted.items() if cell_under(header, cells) is None]
        if lacking or wants_all:
            has = f"says that it has {stated:,}" if is_narrow else "has more"
            flaw = Flaw(f"{len(cells):,} columns", f"is all that the grid drew, but it {has}", True)
            yield position, lacking[0] if lacking else f"Column {drawn + 1}", flaw


def _grid_around(rows: Sequence[Row]) -> Element | None:
    row = rows[0].node if rows else None
    return next(filter(is_grid, row.iterancestors()), None) if isinstance(row, Element) else None
