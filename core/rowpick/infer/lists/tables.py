"""Rows that are the lines of tables: like tables are stacked, and read by their headers."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from rowpick.document.nodes import Document, Element, Node, TreeNode
from rowpick.document.selecting.selectors import select
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tables import read_headers, read_table
from rowpick.document.tree import holder, is_shown, lineage, normalized, text_of
from rowpick.infer.lists.grids import grid_page
from rowpick.infer.lists.row_groups import RowGroup, group_of
from rowpick.infer.lists.row_selectors import RowSelector, rank_rows
from rowpick.infer.lists.split_lists import with_split_rows
from rowpick.infer.page.index import index_of
from rowpick.infer.page.table_kinds import is_header, table_of
from rowpick.infer.selectors.single_values import only_selector
from rowpick.infer.words.boilerplate import NO_ITEM
from rowpick.recipe.model import PageType

_MOST_LEFT_OUT = 8
_Lines = dict[Element, list[Element]]
"""The lines that are wanted of each table."""


def list_page(
    document: Document,
    selector: RowSelector,
    clicks: Sequence[TreeNode] = (),
    dropped: Collection[TreeNode] = (),
) -> PageType:
    """Make a page type for the rows, as a table if they are one, since headers outlast places.

    Of several tables it takes those like the clicked ones, or else like the longest.
    """
    if not dropped and (grid := grid_page(document, selector.rows)):
        return grid
    taken = _by_table(selector.rows)
    if sum(map(len, taken.values())) < len(selector.rows) or not taken:
        return PageType(rows=selector.css)
    members = set(selector.rows)
    clicked = [row for node in clicks if (row := holder(node, members)) is not None]
    seeds = clicked or max(taken.values(), key=len)[:1]
    wanted = _lines_like(document, seeds, taken, {e for node in dropped for e in lineage(node)})
    if not dropped:
        wanted = {table: _with_other_lines(table, rows) for table, rows in wanted.items()}
    is_whole = all(_is_whole_table(table, rows) for table, rows in wanted.items())
    if is_whole and not dropped and (tables := _selector_of(document, list(wanted))):
        return PageType(table=tables)
    if wanted != taken and (tables := _by_headers(document, list(wanted))):
        return PageType(rows=_lines_in(document, tables, wanted) or selector.css)
    return PageType(rows=selector.css)


def _by_table(rows: Sequence[Element]) -> _Lines:
    found: _Lines = {}
    for row in rows:
        if (table := table_of(row)) is not None:
            found.setdefault(table, []).append(row)
    return found


def _lines_like(
    document: Document, seeds: Sequence[Element], taken: _Lines, dropped: Collection[Element]
) -> _Lines:
    """CSS cannot name a table by its headers, so it may take other tables or miss like ones."""
    index, tables = index_of(document), list(document.root.iter("table"))
    if len(tables) == 1:
        return taken
    rows = with_split_rows(group_of(index, seeds[0])).rows
    lines = _by_table([row for row in rows if row not in dropped]) | taken
    for table, own in lines.items():
        if len(lines) > 1 and own[0] not in seeds and is_header(own[0]):
            lines[table] = own[1:]
    models = set(map(table_of, seeds))
    alike = (each for each in tables if any(index.are_like_tables(e, each) for e in models))
    return {each: lines[each] for each in alike if each in lines}


def _with_other_lines(table: Element, rows: list[Element]) -> list[Element]:
    """Under headers, a line with a cell for each is a row, however its values are marked up."""
    if not rows or not read_headers(table):
        return rows
    members, width = set(rows), len(rows[0].findall("*"))
    # A last line that is unlike the others is mostly their total.
    lines = [line for line in table.findall("tbody/tr")[:-1] if line not in members]
    for line in lines:
        is_marked = any(map(NO_ITEM.search, line.get("class", "").split()))
        is_full = len(line.findall("*")) == width and line.find("td") is not None
        if is_full and is_shown(line) and text_of(line) and not is_marked and not is_header(line):
            members.add(line)
    if len(members) == len(rows):
        return rows
    last = table.findall("tbody/tr")[-1]
    members.update([last] if len(last.findall("td")) == width else [])
    return [line for line in table.iter("tr") if line in members]


def count_tables(rows: Iterable[Node | None]) -> int:
    return len({table_of(row) for row in rows if isinstance(row, Element)} - {None})


def only_group_of(document: Document, row: Element, rows: Sequence[Element]) -> PageType | None:
    """Make a page type for just those of the rows that are in this row's table or list."""
    table = table_of(row)
    if table is None:
        own = [each for each in rows if each.getparent() is row.getparent()]
    else:
        own = [each for each in rows if table_of(each) is table]
    if table is not None and _is_whole_table(table, own):
        return PageType(table=named) if (named := _selector_of(document, [table])) else None
    group = RowGroup(index_of(document), row, own, set(own))
    others = [each for each in rows if each not in group.known]
    ranked = rank_rows(group, own, others[:: max(len(others) // 20, 1)])
    return next((PageType(rows=each.css) for each in ranked if list(each.rows) == own), None)


def _selector_of(document: Document, tables: list[Element]) -> str | None:
    """Headers come before a place, and before a name that an unlike table elsewhere may have."""
    if len(tables) == 1:
        named = only_selector(document, tables[0])
        is_by_place = named is None or "-of-type" in named
        return (is_by_place and _by_headers(document, tables)) or named
    if by_headers := _by_headers(document, tables):
        return by_headers
    group = RowGroup(index_of(document), tables[0], tables, set(tables))
    return next((e.css for e in rank_rows(group, tables) if list(e.rows) == tables), None)


def _by_headers(document: Document, tables: list[Element]) -> str | None:
    """Give XPath for just these tables, by as few of the headers that they share as will do."""
    counts = Counter(each for table in tables for each in dict.fromkeys(_header_cells(table)))
    xpath = "//table"
    matches = select(xpath, document)
    for (tag, text), count in counts.items():
        narrower = f"{xpath}[*/tr/{tag}[normalize-space()={xpath_string(text)}]]"
        found = select(narrower, document) if count == len(tables) else []
        if found == tables:
            return narrower
        if len(tables) < len(found) < len(matches):
            xpath, matches = narrower, found
    return None


def _header_cells(table: Element) -> list[tuple[str, str]]:
    lines = (list(row.iterchildren("th", "td")) for row in table.iterfind("*/tr"))
    first = next((cells for cells in lines if len(cells) > 1), [])
    return [(str(cell.tag), normalized(cell)) for cell in first if normalized(cell)]


def _lines_in(document: Document, tables: str, wanted: _Lines) -> str | None:
    """Give XPath for these lines. It leaves the others out by their first cell, if that will do."""
    lines = {row for rows in wanted.values() for row in rows}
    xpath = f"{tables}/*/tr[td][*[2]]"
    firsts = {normalized(row.findall("*")[0]) for row in lines}
    tests = []
    for row in select(xpath, document):
        if isinstance(row, Element) and row not in lines:
            first = normalized(row.findall("*")[0])
            part, text = ("", normalized(row)) if first in firsts else ("*", first)
            tests.append(f"[normalize-space({part})!={xpath_string(text)}]")
    tests = list(dict.fromkeys(tests))
    return xpath + "".join(tests) if len(tests) <= _MOST_LEFT_OUT else None


def _is_whole_table(table: Element, rows: Sequence[Element]) -> bool:
    if not read_headers(table):
        return False
    lines = list(read_table(table).rows)
    # Under a cell that spans rows, the lines are shorter and their cells stand out of place.
    has_spans = any(cell.get("rowspan", "1") != "1" for cell in table.iter("td", "th"))
    return lines == list(rows) or (has_spans and set(rows) <= set(lines))
