"""Tables that are made of other elements, and say what they are by ARIA's roles and numbers."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.tree import lineage, text_of
from rowpick.document.visible_text import is_hidden

_GRIDS = ("grid", "treegrid", "table")
_CELLS = ("gridcell", "cell", "columnheader", "rowheader")
_MOST_COLUMNS = 20_000

Line: TypeAlias = dict[int, Element]
"""The cell that covers each column of one row, counted from 0."""


class Grid(NamedTuple):
    """The rows of a grid, in the order that it shows them."""

    head: list[Line]
    """The column headers of each row that has some."""
    body: dict[Element, Line]
    rows_in_head: int

    @property
    def columns(self) -> list[int]:
        """A hidden column leaves a gap among the numbers."""
        return sorted({column for line in (*self.head, *self.body.values()) for column in line})


def is_grid(element: Element) -> bool:
    """A `table` counts only if it may draw a part of its columns, and else is read as HTML."""
    if element.tag != "table":
        return element.get("role") in _GRIDS
    if element.get("aria-colcount") is None or element.find("thead") is None:
        return False
    return not element.xpath("*/tr/*[@rowspan > 1]")


def is_cell_of_a_row(element: Element) -> bool:
    return element.tag in ("td", "th") or element.get("role") in _CELLS


def number_at(element: Element, attribute: str) -> int | None:
    """A count or an index. ARIA writes -1 for one that is not known."""
    text = element.get(attribute, "").strip()
    return int(text) or None if re.fullmatch("[0-9]{1,9}", text) else None


def read_grid(grid: Element) -> Grid:
    lines: dict[Element, Line] = {}
    for row, cell in _cells_in(grid):
        line = lines.setdefault(row, {})
        index = number_at(cell, "aria-colindex")
        left = index - 1 if index else next(reversed(line), -1) + 1
        width = number_at(cell, "aria-colspan") or number_at(cell, "colspan") or 1
        for column in range(left, min(left + width, _MOST_COLUMNS)):
            if column not in line or (index and not number_at(line[column], "aria-colindex")):
                line[column] = cell
    headed = {row for row, line in lines.items() if _are_mostly_headers(line)}
    # Headers that come again further down name nothing new.
    heads = list(takewhile(headed.__contains__, lines)) or [row for row in lines if row in headed]
    parts = {row.getparent() for row in heads}
    body = [row for row in lines if row not in headed]
    if any(row.getparent() not in parts for row in body):
        body = [row for row in body if row.getparent() not in parts or not _has_filters(row)]
    if all(number_at(row, "aria-rowindex") for row in body):
        body.sort(key=lambda row: number_at(row, "aria-rowindex") or 0)
    head = [{at: e for at, e in lines[row].items() if _is_header(e)} for row in heads]
    return Grid(head, {row: lines[row] for row in body}, len(lines) - len(body))


def cell_under_header(node: TreeNode) -> Element | None:
    """The first cell of the grid's column in whose header the node lies."""
    around = list(lineage(node))
    if (element := next(filter(is_grid, around), None)) is None:
        return None
    head, body, _ = read_grid(element)
    column = next((at for line in head for at, cell in line.items() if cell in around), None)
    return next((line[column] for line in body.values() if column in line), None)


def _are_mostly_headers(line: Line) -> bool:
    return 2 * sum(map(_is_header, line.values())) > len(line)


def _has_filters(row: Element) -> bool:
    return not text_of(row) or next(row.iter("input", "select"), None) is not None


def _is_header(cell: Element) -> bool:
    if role := cell.get("role"):
        return role == "columnheader"
    return next(cell.iterancestors("thead"), None) is not None


def _cells_in(grid: Element) -> Iterator[tuple[Element, Element]]:
    """Gives each shown cell with its row. Headers that are in no row have their parent for one."""
    pending: list[tuple[Element, Element | None]] = [(e, None) for e in reversed(grid)]
    while pending:
        element, row = pending.pop()
        if not isinstance(element.tag, str) or is_hidden(element) or is_grid(element):
            continue
        role = element.get("role")
        is_cell = role in _CELLS or (grid.tag == "table" and element.tag in ("td", "th"))
        is_group = role == "columnheader" and element.find(".//*[@role='columnheader']") is not None
        if not is_cell or is_group:
            row = element if role == "row" or element.tag == "tr" else row
            pending += ((child, row) for child in reversed(element))
        elif row is not None or role == "columnheader":
            yield next(element.iterancestors()) if row is None else row, element
