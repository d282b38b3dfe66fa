"""An HTML table, or a grid of other elements, with one name for each column."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import TypeAlias

from rowpick.document.grids import Grid, is_grid, read_grid
from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Element, Node
from rowpick.document.styles.hiding import Hiding
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError

# The HTML standard's own limits on a span.
_MAX_SPAN = {"colspan": 1000, "rowspan": 65534}
MAX_CELLS = 5_000_000
_LINES_OF_A_HEAD = 8

# Arrows and triangles, and the private characters of icon fonts, at either end of a header.
_SORT_SIGNS = r"[\s↑↓↕⇅⇑-⇕⇵⌃⌄▲-▿⬆⬇⬍\ue000-\uf8ff\ufe0e\ufe0f]+"
_AT_THE_ENDS = re.compile(f"^{_SORT_SIGNS}|{_SORT_SIGNS}$")
_LIGATURE, _ICON = re.compile("[a-z_]+"), re.compile("icon|symbol")

TableCells: TypeAlias = dict[str, Element]
_Line: TypeAlias = dict[int, Element]
"""The cell that covers each column of one `tr`."""


class _WithHidden(dict[str, Element]):
    """A row's shown cells. Those of hidden columns are had only by asking for them."""

    hidden: TableCells


@dataclass(frozen=True)
class Table:
    """A table has the shown columns of an HTML table, and its rows without the header's."""

    headers: tuple[str, ...]
    rows: dict[Element, TableCells]
    """Each row's cell under each header. A spanning cell stands in every place that it covers."""


def read_table(table: Element) -> Table:
    if is_grid(table):
        grid = read_grid(table)
        names = _grid_headers(grid)
        rows = grid.body.items()
        named = {row: {names[at]: line[at] for at in sorted(line)} for row, line in rows}
        return Table(tuple(names.values()), named)
    lines, hidden = _grid(table)
    width = _width(lines)
    lines = _without_titles(lines, width)
    head = _head_of(lines)
    headers = distinct_names([_header_text(head, column) for column in range(width)])
    texts = [{column: visible_text(cell) for column, cell in line.items()} for line in head]
    body = {row: line for row, line in lines.items() if not _repeats_one(line, texts)}
    gone = _hidden_columns(body.values(), hidden) if hidden else set()
    if len(gone) == width:
        hidden, gone = {}, set()

    def cells_of(line: _Line) -> TableCells:
        placed = line.items()
        if not hidden:
            return {headers[column]: cell for column, cell in placed}
        cells = _WithHidden({headers[place]: cell for place, cell in placed if cell not in hidden})
        cells.hidden = {headers[place]: cell for place, cell in placed if place in gone}
        return cells

    shown = tuple(name for column, name in enumerate(headers) if column not in gone)
    return Table(shown, {row: cells_of(line) for row, line in body.items()})


def read_headers(table: Element) -> tuple[str, ...]:
    """Give the names in the table's head, or none if it has no head, without reading its rows."""
    if is_grid(table):
        grid = read_grid(table)
        return tuple(_grid_headers(grid).values()) if grid.head else ()
    lines = _lay_out(table, (), _LINES_OF_A_HEAD)
    width = _width(lines)
    head = [line for line in _head_of(_without_titles(lines, width)) if not _is_one_cell(line)]
    return distinct_names([_header_text(head, column) for column in range(width)]) if head else ()


def cells_of_lines(rows: Iterable[Node]) -> dict[Element, TableCells]:
    """Give the cells of these `tr` elements, and of the other lines of their tables."""
    lines = (row for row in rows if isinstance(row, Element) and row.tag == "tr")
    tables = dict.fromkeys(next(line.iterancestors("table"), None) for line in lines)
    read = (read_table(table) for table in tables if table is not None)
    return {row: cells for table in read for row, cells in table.rows.items()}


def cell_under(header: str, cells: TableCells) -> Element | None:
    if header in cells:
        return cells[header]
    wanted = plain_header(header).casefold()
    every = cells | cells.hidden if isinstance(cells, _WithHidden) else cells
    return next((cell for name, cell in every.items() if name.casefold() == wanted), None)


def plain_header(text: str) -> str:
    """The header without the arrows that show how the table is sorted."""
    return _AT_THE_ENDS.sub("", text) or text


def _grid_headers(grid: Grid) -> dict[int, str]:
    columns = grid.columns
    names = distinct_names([_header_text(grid.head, column) for column in columns])
    return dict(zip(columns, names, strict=True))


def _grid(table: Element) -> tuple[dict[Element, _Line], dict[Element, Hiding]]:
    """A hidden cell keeps its place only if every row has one there, or the rows would shift."""
    lines, hiding = _lay_out(table, ()), styles_of(table).hiding
    cells = (cell for line in lines.values() for cell in line.values())
    hidden = {cell: how for cell in cells if (how := hiding(cell)) > Hiding.NONE}
    if not hidden or not _raggedness(lines):
        return lines, hidden
    shown = _lay_out(table, {cell for cell, how in hidden.items() if how is Hiding.REMOVED})
    return min(shown, lines, key=_raggedness), hidden


def _raggedness(lines: dict[Element, _Line]) -> int:
    """How many rows are not as wide as the first."""
    widths = list(map(len, lines.values()))
    return len(widths) - widths.count(widths[0]) if widths else MAX_CELLS


def _hidden_columns(body: Iterable[_Line], hidden: Container[Element]) -> set[int]:
    cells = [(column, cell) for line in body for column, cell in line.items()]
    shown = {column for column, cell in cells if cell not in hidden}
    return {column for column, _ in cells} - shown


def _lay_out(
    table: Element, without: Container[Element], most: int | None = None
) -> dict[Element, _Line]:
    lines: dict[Element, _Line] = {}
    filled = 0
    # Heads come first and feet last, wherever they are written.
    for group in islice(chain(*map(table.iterchildren, ("thead", "tbody", "tfoot"))), most):
        rows: list[tuple[Element, _Line]] = [
            (e, {}) for e in islice(group.iterchildren("tr"), most)
        ]
        for top, (row, line) in enumerate(rows):
            left = 0
            for cell in row.iterchildren("td", "th"):
                if cell in without:
                    continue
                while left in line:
                    left += 1
                width = span_of(cell, "colspan") or 1
                height = span_of(cell, "rowspan") or len(rows)
                for _, covered in rows[top : top + height]:
                    covered.update(dict.fromkeys(range(left, left + width), cell))
                    filled += width
                    if filled > MAX_CELLS:
                        raise RowpickError(f"The table has over {MAX_CELLS:,} cells.")
        lines |= {row: line for row, line in rows if line}
    return lines


def span_of(cell: Element, name: str) -> int:
    digits = (written := cell.get(name)) and re.match(r"\s*([0-9]{1,9})", written)
    return min(int(digits[1]), _MAX_SPAN[name]) if digits else 1


def _width(lines: dict[Element, _Line]) -> int:
    return max((max(line) + 1 for line in lines.values()), default=0)


def _is_one_cell(line: _Line) -> bool:
    return line.get(0) is line.get(len(line) - 1)


def _without_titles(lines: dict[Element, _Line], width: int) -> dict[Element, _Line]:
    """Leave out what heads the whole table or a section of it, and is neither header nor row."""
    across = {row for row, line in lines.items() if len(line) == width > 1 and _is_one_cell(line)}
    if not across:
        return lines
    titles = {row for row in across if lines[row][0].tag == "th"}
    leading = list(takewhile(across.__contains__, lines))
    has_headers = _head_of({row: line for row, line in lines.items() if row not in across})
    # Where nothing else names the columns, the title does.
    titles = titles.union(leading) if has_headers else titles.difference(leading)
    return {row: line for row, line in lines.items() if row not in titles}


def _head_of(lines: dict[Element, _Line]) -> list[_Line]:
    declared = [line for row, line in lines.items() if next(row.iterancestors()).tag == "thead"]
    head = declared or list(takewhile(_is_all_headings, lines.values()))
    return head if declared or len(head) < len(lines) else head[:1]


def _is_all_headings(line: _Line) -> bool:
    others = [cell for cell in line.values() if cell.tag != "th"]
    return len(others) < len(line) and not any(map(visible_text, others))


def _repeats_one(line: _Line, head_texts: list[dict[int, str]]) -> bool:
    alike = (texts for texts in head_texts if texts.keys() == line.keys())
    return any(all(visible_text(line[place]) == texts[place] for place in line) for texts in alike)


def _header_text(head: list[_Line], column: int) -> str:
    stacked = dict.fromkeys(line[column] for line in head if column in line)
    return " ".join(filter(None, map(_name_in, stacked))) or f"Column {column + 1}"


def _is_an_icon(element: Element) -> bool:
    """An icon font draws a word, such as "arrow_upward", as a sign."""
    is_one_word = not len(element) and _LIGATURE.fullmatch((element.text or "").strip())
    is_marked = element.get("aria-hidden") == "true" or _ICON.search(element.get("class", ""))
    return bool(is_one_word and is_marked)


def _name_in(header: Element) -> str:
    """A column of icons may have a name only for screen readers."""
    icons = set(filter(_is_an_icon, header.iterdescendants("i", "span")))
    names = (visible_text(header, without=icons, hidden=hidden) for hidden in (False, True))
    return next(filter(None, (_AT_THE_ENDS.sub("", name) for name in names)), "")


def distinct_names(names: list[str]) -> tuple[str, ...]:
    """Number the repeats. Letter case does not tell columns apart in SQLite."""
    taken: dict[str, str] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        free = name
        while free.casefold() in taken:
            repeats[name] += 1
            free = f"{name} {repeats[name] + 1}"
        taken[free.casefold()] = free
    return tuple(taken.values())
