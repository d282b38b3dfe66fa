"""CSV as spreadsheets and people save it: any separator, a title above, empty rows between."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import TypeAlias

from rowpick.document.nodes import Json
from rowpick.document.tables import MAX_CELLS, distinct_names
from rowpick.document.visible_text import collapse
from rowpick.errors import RowpickError

Grid: TypeAlias = list[list[str]]

SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

# The default of 128 KB a cell is below what real files hold.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    """A dialect says how a CSV file is written. What it leaves open is read from the content."""

    separator: str | None = None
    quote: str = '"'
    header: bool | int | tuple[str, ...] = True
    expected: Collection[str] = ()
    """Names that the header should have. They tell it from a title, and settle its spelling."""


def read_records(text: str, dialect: Dialect) -> list[Json]:
    """An object for each row, keyed by the header."""
    grid = read_grid(text, dialect)
    if dialect.header is True:
        top = header_row(grid, dialect.expected) + 1
    else:
        top = dialect.header if isinstance(dialect.header, int) else 0
    written = grid[top - 1] if 0 < top <= len(grid) else []
    header = list(dialect.header) if isinstance(dialect.header, tuple) else written
    rows = [row for row in grid[top:] if row and row != written]
    names = column_names(header, max(map(len, rows), default=0), dialect.expected)
    if len(names) * len(rows) > 10 * MAX_CELLS:
        raise RowpickError(f"The file has over {10 * MAX_CELLS:,} cells.")
    return [dict(zip(names, row + [""] * (len(names) - len(row)), strict=True)) for row in rows]


def read_grid(text: str, dialect: Dialect) -> Grid:
    """Reads every row, empty ones too, without the empty cells at its end."""
    separator = dialect.separator
    if announced := _SEPARATOR_LINE.match(text):
        # Excel's way to name the separator. The line stays, empty, so that rows keep their numbers.
        separator, text = separator or announced[1], "\n" + text[announced.end() :]
    separator = separator or max(SEPARATORS, key=lambda each: _fit(text[:200_000], each, dialect))
    return [trimmed(row) for row in _rows(text, separator, dialect.quote)]


def header_row(grid: Grid, expected: Collection[str] = ()) -> int:
    """The index of the first row that is not a title or a note above the table."""
    sample = grid[:_SAMPLE_ROWS]
    known = [_count_expected(row, expected) for row in sample]
    if any(known):
        return known.index(max(known))
    width = _usual_width(sample)
    for index, row in enumerate(sample):
        stands_apart = grid[index + 1 : index + 2] == [[]]
        if row and (len(row) >= width or (len(row) > max(1, width / 2) and not stands_apart)):
            return index
    return 0


def column_names(header: Sequence[str], width: int, expected: Collection[str] = ()) -> list[str]:
    spellings = {_folded(name): name for name in expected}
    cells = [collapse(cell) for cell in header] + [""] * (width - len(header))
    names = distinct_names([cell or f"Column {number}" for number, cell in enumerate(cells, 1)])
    return [spellings.get(_folded(name), name) for name in names]


def trimmed(row: list[str]) -> list[str]:
    while row and not row[-1].strip():
        row.pop()
    return row


def _rows(text: str, separator: str, quote: str) -> Iterator[list[str]]:
    reader = csv.reader(
        StringIO(text, newline=""),
        delimiter=separator,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        # Otherwise one stray quotation mark would swallow every row after it.
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            line = reader.line_num + 1
            yield row
    except csv.Error:
        raise RowpickError(
            f"A quotation mark in line {line:,} is not closed at the end of its cell; if the file "
            'quotes nothing, set csv = { quote = "" }.'
        ) from None


def _fit(text: str, separator: str, dialect: Dialect) -> tuple[int, int, int]:
    """How well a separator explains the file: by the header, by rows of one width, by width."""
    sample: Grid = []
    if separator != dialect.quote:
        with suppress(RowpickError):
            sample.extend(islice(_rows(text, separator, dialect.quote), _SAMPLE_ROWS))
    header = max(sample, key=lambda row: _count_expected(row, dialect.expected), default=[])
    known = _count_expected(header, dialect.expected)
    width = len(header) if known else _usual_width(sample)
    if width == 1 and not known:
        return 0, -sum(len(row) > 1 for row in sample), width
    return known, sum(len(row) == width for row in sample), width


def _usual_width(grid: Grid) -> int:
    widths = Counter(len(row) for row in grid if row)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _count_expected(row: list[str], expected: Collection[str]) -> int:
    return len(set(map(_folded, expected)) & set(map(_folded, row))) if expected else 0


def _folded(name: str) -> str:
    return collapse(name).casefold()
