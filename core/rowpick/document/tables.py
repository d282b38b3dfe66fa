"""An HTML table as a grid with one name for each column."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from rowpick.document.nodes import Element
from rowpick.document.text import visible_text
from rowpick.errors import RowpickError

# The HTML standard's own limits on a span.
_MAX_SPAN = {"colspan": 1000, "rowspan": 65534}
MAX_CELLS = 5_000_000


@dataclass(frozen=True)
class TableRow:
    element: Element
    cells: dict[str, Element]
    """By header. A spanning cell stands under each header, and in each row, that it covers."""


@dataclass(frozen=True)
class Table:
    headers: tuple[str, ...]
    rows: tuple[TableRow, ...]


@dataclass(frozen=True)
class _Line:
    element: Element
    cells: dict[int, Element]

    def texts(self) -> dict[int, str]:
        return {column: visible_text(cell) for column, cell in self.cells.items()}


def read_table(table: Element) -> Table:
    lines = _lay_out(table)
    head = _head_of(lines)
    width = max((max(line.cells) + 1 for line in lines), default=0)
    headers = distinct_names([_header_text(head, column) for column in range(width)])
    head_texts = [line.texts() for line in head]
    rows = (
        TableRow(line.element, {headers[column]: cell for column, cell in line.cells.items()})
        for line in lines
        if not any(_repeats(line, texts) for texts in head_texts)
    )
    return Table(headers, tuple(rows))


def _lay_out(table: Element) -> list[_Line]:
    lines = []
    filled = 0
    for group in table.iterchildren("thead", "tbody", "tfoot"):
        group_lines = [_Line(row, {}) for row in group.iterchildren("tr")]
        for top, line in enumerate(group_lines):
            left = 0
            for cell in line.element.iterchildren("td", "th"):
                while left in line.cells:
                    left += 1
                width = _span(cell, "colspan") or 1
                height = _span(cell, "rowspan") or len(group_lines)
                for covered in group_lines[top : top + height]:
                    covered.cells.update(dict.fromkeys(range(left, left + width), cell))
                    filled += width
                    if filled > MAX_CELLS:
                        raise RowpickError(f"The table has over {MAX_CELLS:,} cells.")
        lines += [line for line in group_lines if line.cells]
    return lines


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,9})", cell.get(name, ""))
    return min(int(digits[1]), _MAX_SPAN[name]) if digits else 1


def _head_of(lines: list[_Line]) -> list[_Line]:
    declared = [line for line in lines if next(line.element.iterancestors()).tag == "thead"]
    head = declared or list(takewhile(_is_all_headings, lines))
    return head if declared or len(head) < len(lines) else head[:1]


def _is_all_headings(line: _Line) -> bool:
    cells = line.cells.values()
    return any(cell.tag == "th" for cell in cells) and all(
        cell.tag == "th" or not visible_text(cell) for cell in cells
    )


def _repeats(line: _Line, head_texts: dict[int, str]) -> bool:
    return line.cells.keys() == head_texts.keys() and all(
        visible_text(cell) == head_texts[column] for column, cell in line.cells.items()
    )


def _header_text(head: list[_Line], column: int) -> str:
    stacked = dict.fromkeys(line.cells[column] for line in head if column in line.cells)
    return " ".join(filter(None, map(visible_text, stacked))) or f"Column {column + 1}"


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
