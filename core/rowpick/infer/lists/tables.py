"""Rows that are the lines of tables, which a recipe reads by their headers."""

from collections.abc import Sequence

from rowpick.document.nodes import Document, Element
from rowpick.document.tables import read_table
from rowpick.infer.lists.row_groups import RowGroup
from rowpick.infer.lists.row_selectors import RowSelector, rank_rows
from rowpick.infer.page.index import index_of
from rowpick.infer.selectors.single_values import only_selector
from rowpick.recipe.model import PageType


def list_page(document: Document, selector: RowSelector) -> PageType:
    """Make a page type for the rows, as a table if they are one, since headers outlast places."""
    by_table: dict[Element | None, list[Element]] = {}
    for row in selector.rows:
        by_table.setdefault(next(row.iterancestors("table"), None), []).append(row)
    tables = [t for t, rows in by_table.items() if t is not None and _is_whole_table(t, rows)]
    if len(tables) == len(by_table) and (named := _selector_of(document, tables)):
        return PageType(table=named)
    return PageType(rows=selector.css)


def _selector_of(document: Document, tables: list[Element]) -> str | None:
    if len(tables) == 1:
        return only_selector(document, tables[0])
    if len({read_table(table).headers for table in tables}) > 1:
        return None
    group = RowGroup(index_of(document), tables[0], tables, set(tables))
    return next((e.css for e in rank_rows(group, tables) if list(e.rows) == tables), None)


def _is_whole_table(table: Element, rows: Sequence[Element]) -> bool:
    if rows[0].tag != "tr":
        return False
    first = next(table.iter("tr"))
    in_head = next(first.iterancestors()).tag == "thead"
    has_headers = in_head or len(first.findall("th")) > max(len(first.findall("td")), 1)
    if not has_headers:
        return False
    lines = list(read_table(table).rows)
    # Under a cell that spans rows, the lines are shorter and their cells stand out of place.
    has_spans = any(cell.get("rowspan", "1") != "1" for cell in table.iter("td", "th"))
    return lines == list(rows) or (has_spans and set(rows) <= set(lines))
