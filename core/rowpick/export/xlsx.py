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
        self._dates = {place for place, name in enumerate(sheet.columns) if name in sheet.dates}
        self._bold = book.add_format({"bold": True, "bottom": 1})
        self._day = book.add_format({"num_format": "yyyy-mm-dd"})
        self._moments: dict[str, object] = {}
        self._widths = [len(name) + 3 for name in sheet.columns]
        self._start_worksheet()

    def add(self, row: Sequence[Json], number: int) -> None:
        if self._line == ROWS_PER_SHEET:
            self.finish_worksheet()
            self._start_worksheet()
        self._line += 1
        for place, value in enumerate(row):
            if value is not None and value != "":
                self._write(place, value)
                if number <= _ROWS_MEASURED:
                    self._widths[place] = max(self._widths[place], len(as_text(value)))

    def finish_worksheet(self) -> None:
        for place, width in enumerate(self._widths):
            self._worksheet.set_column(place, place, min(width + 2, _WIDEST))
        if self._columns:
            self._worksheet.autofilter(0, 0, self._line, len(self._columns) - 1)

    def _start_worksheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        title = "Results" if number == 1 else f"Results {number}"
        self._worksheet = self._book.add_worksheet(title)
        self._worksheet.freeze_panes(1, 0)
        self._line = 0
        for place, name in enumerate(self._columns):
            self._write_text(place, name, self._bold)

    def _write(self, place: int, value: Json) -> None:
        if isinstance(value, bool):
            self._worksheet.write_boolean(self._line, place, value)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_NUMBERS):
            self._worksheet.write_number(self._line, place, value)
        elif place in self._dates and (moment := _as_moment(value)):
            look = self._day if len(as_text(value)) == 10 else self._look_of(moment)
            self._worksheet.write_datetime(self._line, place, moment.replace(tzinfo=None), look)
        else:
            self._write_text(place, as_text(value))

    def _look_of(self, moment: datetime) -> object:
        """A spreadsheet knows no zones: a cell holds the moment's own clock, and shows its zone."""
        zone = moment.tzname() or ""
        if zone not in self._moments:
            look = f'yyyy-mm-dd hh:mm" {zone}"' if zone else "yyyy-mm-dd hh:mm"
            self._moments[zone] = self._book.add_format({"num_format": look})
        return self._moments[zone]

    def _write_text(self, place: int, text: str, *look: object) -> None:
        if text.startswith("<r>"):
            # XlsxWriter would take this for markup of its own, and write it unescaped.
            self._worksheet.write_rich_string(self._line, place, text[0], text[1], text[2:], *look)
        else:
            self._worksheet.write_string(self._line, place, text, *look)


def _as_moment(value: Json) -> datetime | None:
    """A spreadsheet knows no days before 1900."""
    if isinstance(value, str) and re.match(r"(19|2\d)\d\d-\d\d-\d\d", value) and value > "1900-03":
        with suppress(ValueError):
            return datetime.fromisoformat(value)
    return None
