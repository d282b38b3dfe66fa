"""Whether two tables are of one kind, and so may be stacked. Their headers say."""

import re
from itertools import islice
from typing import NamedTuple

from rowpick.document.nodes import Element
from rowpick.document.tables import read_headers
from rowpick.document.tree import text_of
from rowpick.infer.scoring import THRESHOLDS

_LINES_READ = 6


class TableKind(NamedTuple):
    """What a table's first lines show of it."""

    headers: tuple[str, ...]
    figures: tuple[bool, ...]
    """For each column, whether its cells have digits."""

    def is_like(self, other: "TableKind") -> bool:
        """One may lack a column or have one more. One without headers may go on with the other."""
        if not self.headers or not other.headers:
            return self.headers == other.headers or self.figures == other.figures
        own, others = set(self.headers), set(other.headers)
        shared = 2 * len(own & others) / (len(own) + len(others))
        # The first column says what the rows are, such as parties or candidates.
        return shared == 1 or (self.headers[0] == other.headers[0] and shared >= THRESHOLDS.usual)


def table_of(element: Element) -> Element | None:
    """The table that a line belongs to."""
    return next(element.iterancestors("table"), None) if element.tag == "tr" else None


def is_list_of_lines(element: Element) -> bool:
    """Whether it is a table with headers and several lines under them."""
    has_lines = element.tag == "table" and len(list(islice(element.iterfind("*/tr"), 3))) == 3
    return has_lines and element.find(".//table") is None and bool(kind_of(element).headers)


def is_header(line: Element) -> bool:
    """Whether the line has its table's headers, though perhaps in ordinary cells."""
    table, texts = (
        table_of(line),
        tuple(text_of(cell).casefold() for cell in line.iterchildren("*")),
    )
    return table is not None and texts == kind_of(table).headers


def kind_of(table: Element) -> TableKind:
    lines = (list(row.iterchildren("td", "th")) for row in table.iterfind("*/tr"))
    top, *others = [cells for cells in islice(lines, _LINES_READ) if len(cells) > 1] or [[]]
    below = [cells for cells in others if len(cells) == len(others[-1])]
    figures = tuple(all(map(_has_digits, column)) for column in zip(*below or [top], strict=True))
    headers = read_headers(table)
    if not headers and below and not any(map(_has_digits, top)):
        # A header may be written with ordinary cells.
        is_bold = all(map(_is_bold, top)) and not all(map(_is_bold, below[0]))
        has_links = any(cell.find(".//a") is not None for cell in top)
        if is_bold or (any(figures) and not has_links):
            headers = tuple(map(text_of, top))
    return TableKind(tuple(name.casefold() for name in headers), figures)


def _has_digits(cell: Element) -> bool:
    return re.search(r"\d", text_of(cell)) is not None


def _is_bold(cell: Element) -> bool:
    return next(cell.iter("b", "strong"), None) is not None
