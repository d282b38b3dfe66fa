"""A worksheet that takes whole rows.

XlsxWriter files each cell away and then looks it up to write it, which is most of an export's time.
Here a row goes straight to the sheet's working file. The rest of the workbook is XlsxWriter's.
This leans on its private methods, so a test holds the result against what it writes by itself.
"""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet


class Formatted(NamedTuple):
    """A cell's value together with its look."""

    value: str | datetime
    look: Format


class RowWorksheet(Worksheet):  # type: ignore[misc]
    """Belongs in a workbook with `constant_memory`. A text is never taken for a formula."""

    def begin(self, header: list[Formatted]) -> None:
        self.rows = 0
        self._letters = [xl_col_to_name(place) for place in range(len(header))]
        self.append(header)

    def append(self, values: Iterable[str | float | Formatted | None]) -> None:
        self.rows += 1
        line = str(self.rows)
        cells = [
            f'<c r="{letter}{line}"{self._rest_of_cell(value)}</c>'
            for letter, value in zip(self._letters, values, strict=True)
            if value is not None
        ]
        self.fh.write(f'<row r="{line}">{"".join(cells)}</row>')

    def finish(self) -> None:
        """Tells XlsxWriter the corners of what has been written, and gives the header a filter."""
        if self._letters:
            corner = self.rows - 1, len(self._letters) - 1
            self._check_dimensions(0, 0)
            self._check_dimensions(*corner)
            self.autofilter(0, 0, *corner)

    def _rest_of_cell(self, value: str | float | datetime | Formatted) -> str:
        if isinstance(value, str):
            text = self._escape_data(value)
            if "_x" in text or not text.isprintable():
                text = self._escape_control_characters(text)
            space = "" if text.strip() == text else ' xml:space="preserve"'
            return f' t="inlineStr"><is><t{space}>{text}</t></is>'
        if isinstance(value, Formatted):
            return f' s="{value.look._get_xf_index()}"{self._rest_of_cell(value.value)}'
        if isinstance(value, bool):
            return f' t="b"><v>{value:d}</v>'
        number = self._convert_date_time(value) if isinstance(value, datetime) else value
        return f"><v>{number:.16G}</v>" if math.isfinite(number) else self._rest_of_cell(str(value))
