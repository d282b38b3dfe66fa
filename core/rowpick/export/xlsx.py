"""A workbook with typed cells, a frozen header and fitted columns."""

import pickle
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import XlsxWriterException

from rowpick.document.nodes import Json
from rowpick.errors import RowpickError
from rowpick.export.long_cells import LongCells
from rowpick.export.sheets import Sheet
from rowpick.export.worksheet import Formatted, RowWorksheet
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.system.files import patiently, scratch_folder

ROWS_PER_SHEET = 1_048_575
_MOST_COLUMNS = 16_384
_EXACT_NUMBERS = 10**15
_ROWS_MEASURED = 1000
_ROWS_PER_BATCH = 100
_WIDEST = 60


def write_xlsx(file: BinaryIO, sheet: Sheet) -> int:
    """Rows past a worksheet's limit go on in the next, and long texts in further columns."""
    # The columns are known only after the last row. And XlsxWriter gives up if a scanner holds one
    # of its working files, so the rows are needed for another try.
    long_cells = LongCells(sheet.columns)
    with TemporaryFile() as spool:
        rows = map(long_cells.measure, sheet.rows)
        while batch := list(islice(rows, _ROWS_PER_BATCH)):
            pickle.dump(batch, spool)
        return patiently(
            lambda: _write_book(file, long_cells.spread(replace(sheet, rows=_spooled_rows(spool))))
        )


def _spooled_rows(spool: IO[bytes]) -> Iterator[Sequence[Json]]:
    spool.seek(0)
    with suppress(EOFError):
        while True:
            yield from pickle.load(spool)


def _write_book(file: BinaryIO, sheet: Sheet) -> int:
    if len(sheet.columns) > _MOST_COLUMNS:
        raise RowpickError(
            f"The table needs {len(sheet.columns):,} columns, and a spreadsheet holds "
            f"{_MOST_COLUMNS:,}: export to CSV or JSON instead."
        )
    with scratch_folder() as folder:
        path = folder / "book.xlsx"
        book = Workbook(path, {"constant_memory": True, "tmpdir": str(folder), "use_zip64": True})
        writer, count = _WorkbookWriter(book, sheet), 0
        try:
            for count, row in enumerate(sheet.rows, 1):
                writer.add(row, count)
        finally:
            writer.finish_worksheet()
            try:
                book.close()
            except XlsxWriterException as error:
                cause = error.__context__
                raise (cause if isinstance(cause, OSError) else OSError(str(error))) from None
        with patiently(lambda: path.open("rb")) as whole:
            shutil.copyfileobj(whole, file)
    return count


class _WorkbookWriter:
    def __init__(self, book: Any, sheet: Sheet) -> None:
        self._book, self._columns = book, sheet.columns
        self._holds_dates = [name in sheet.dates for name in sheet.columns]
        self._bold = book.add_format({"bold": True, "bottom": 1})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moments: dict[str, object] = {}
        self._widths = [len(name) + 3 for name in sheet.columns]
        self._start_worksheet()

    def add(self, row: Sequence[Json], number: int) -> None:
        if self._worksheet.rows > ROWS_PER_SHEET:
            self.finish_worksheet()
            self._start_worksheet()
        self._worksheet.append(map(self._cell, row, self._holds_dates))
        if number <= _ROWS_MEASURED:
            for place, value in enumerate(row):
                self._widths[place] = max(self._widths[place], len(as_text(value)))

    def finish_worksheet(self) -> None:
        for place, width in enumerate(self._widths):
            self._worksheet.set_column(place, place, min(width + 2, _WIDEST))
        self._worksheet.finish()

    def _start_worksheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        title = "Results" if number == 1 else f"Results {number}"
        self._worksheet: RowWorksheet = self._book.add_worksheet(title, RowWorksheet)
        self._worksheet.freeze_panes(1, 0)
        self._worksheet.begin([Formatted(name, self._bold) for name in self._columns])

    def _cell(self, value: Json, may_be_a_date: bool) -> str | float | Formatted | None:
        if isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_NUMBERS):
            return value
        text = as_text(value)
        if may_be_a_date and (moment := _as_moment(text)):
            look = self._day if len(text) == 10 else self._look_of(moment)
            return Formatted(moment.replace(tzinfo=None), look)
        return text or None

    def _look_of(self, moment: datetime) -> object:
        """A spreadsheet knows no zones: a cell holds the moment's own clock, and shows its zone."""
        zone = moment.tzname() or ""
        if zone not in self._moments:
            look = f'yyyy-mm-dd hh:mm" {zone}"' if zone else "yyyy-mm-dd hh:mm"
            self._moments[zone] = self._book.add_format({"num_format": look})
        return self._moments[zone]


def _as_moment(text: str) -> datetime | None:
    """A spreadsheet knows no days before 1900."""
    if re.match(r"(19|2\d)\d\d-\d\d-\d\d", text) and text > "1900-03":
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return None
