"""Texts that are too long for a spreadsheet's cell go on in further columns."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

import regex

from rowpick.document.nodes import Json
from rowpick.export.sheets import Sheet
from rowpick.extract.cells.cleanup_and_types import as_text

LONGEST_TEXT = 32_767
# A workbook spells each of these with six more characters, which some of its readers count.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_SURELY_FITS = LONGEST_TEXT // 7
_LONGEST_WORD = 60
_LONGEST_NAME = 200
_LAST_SPACE = regex.compile(r"(?r)\s")
_GRAPHEME = regex.compile(r"\X")


class LongCells:
    """Learns from all rows how many columns each one needs, and then spreads the rows over them."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._spans = [len(pieces_of(name)) for name in columns]

    def measure(self, row: Sequence[Json]) -> list[Json]:
        """Returns the row with its lists as text, so that they need not be spelt out twice."""
        values = list(row)
        for place, value in enumerate(values):
            if isinstance(value, (list, dict)):
                value = values[place] = as_text(value)
            if isinstance(value, str) and len(value) > _SURELY_FITS:
                self._spans[place] = max(self._spans[place], len(pieces_of(value)))
        return values

    def spread(self, sheet: Sheet) -> Sheet:
        """The sheet of the measured rows, with the further columns beside their own."""
        if all(span == 1 for span in self._spans):
            return sheet
        return replace(sheet, columns=self._names(sheet.columns), rows=map(self._row, sheet.rows))

    def _names(self, columns: Sequence[str]) -> list[str]:
        names, taken = [], {name.casefold() for name in columns}
        for name, span in zip(columns, self._spans, strict=True):
            names += (own := pieces_of(name))
            for number in range(len(own) + 1, span + 1):
                further = f"_{name.lstrip('_')[:_LONGEST_NAME]}_part_{number}"
                while further.casefold() in taken:
                    further = f"_{further}"
                taken.add(further.casefold())
                names.append(further)
        return names

    def _row(self, row: Sequence[Json]) -> list[Json]:
        cells: list[Json] = []
        for value, span in zip(row, self._spans, strict=True):
            pieces = pieces_of(value) if span > 1 and isinstance(value, str) else [value]
            cells += [*pieces, *[None] * (span - len(pieces))]
        return cells


def pieces_of(text: str) -> list[str]:
    """Parts a text into pieces that each fit a cell, and that give it back when they are joined."""
    pieces, start = [], 0
    while _size(ahead := text[start : start + LONGEST_TEXT + 1]) > LONGEST_TEXT:
        pieces.append(_first_piece(ahead))
        start += len(pieces[-1])
    return [*pieces, ahead]


def _first_piece(text: str) -> str:
    """Ends after a word if one ends nearby, and else at least between two letters as they look."""
    end = bisect_right(range(1, len(text)), LONGEST_TEXT, key=lambda n: _size(text[:n]))
    if space := _LAST_SPACE.search(text, end - _LONGEST_WORD, end):
        end = space.end()
    # The last of these begins the next piece, unless it is an endless heap of accents.
    *earlier, last = _GRAPHEME.finditer(text, end - _LONGEST_WORD, end + 1)
    return text[: last.start() if earlier else end]


def _size(text: str) -> int:
    """Excel counts in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2 + 6 * len(_ESCAPED.findall(text))
