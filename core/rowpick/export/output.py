"""Writing a table in the format that a file's ending names."""

import sys
from dataclasses import dataclass, replace
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from rowpick.errors import WrongInput
from rowpick.export.csv_and_json import write_csv, write_json, write_json_lines
from rowpick.export.sheets import Sheet
from rowpick.system.files import check_not_in_use, check_writable, replacing

FORMATS = ("csv", "json", "jsonl", "xlsx")
STANDARD_OUTPUT = Path("-")


@dataclass(frozen=True)
class Output:
    """An output writes a table to the file that the user named, in the format that they chose."""

    path: Path
    format: str | None = None
    """The format, where the path's ending does not say."""
    separator: str = ","
    plain: bool = False
    """CSV without what makes it safe in a spreadsheet."""

    @property
    def kind(self) -> str:
        ending = self.path.suffix.lower().removeprefix(".")
        return self.format or ("csv" if self.path == STANDARD_OUTPUT else ending)

    def __str__(self) -> str:
        return "standard output" if self.path == STANDARD_OUTPUT else str(self.path)

    def check(self) -> None:
        """Refuse now what could only fail after the work is done."""
        self.check_for_later()
        if self.path != STANDARD_OUTPUT:
            check_not_in_use(self.path)

    def check_for_later(self) -> None:
        """Refuse what would fail on any day."""
        if self.kind not in FORMATS:
            raise WrongInput(f"Cannot write {self}: end its name in .csv, .xlsx, .json or .jsonl.")
        if len(self.separator) != 1 or self.separator in '"\r\n' or self.separator.isalnum():
            raise WrongInput('The separator is one character, such as "," or ";", or "tab".')
        if self.path != STANDARD_OUTPUT:
            check_writable(self.path)

    def beside_earlier(self) -> "Output":
        """Where a run that raised an alarm exports to, so as not to replace a good file."""
        if self.path == STANDARD_OUTPUT or not self.path.exists():
            return self
        return replace(self, path=self.path.with_stem(f"{self.path.stem}.partial"))

    def write(self, sheet: Sheet) -> int:
        """Writes the whole file or none of it, and returns the number of rows."""
        self.check()
        if self.path == STANDARD_OUTPUT:
            return self._write_to(sys.stdout.buffer, sheet)
        with replacing(self.path) as file:
            return self._write_to(file, sheet)

    def _write_to(self, file: BinaryIO, sheet: Sheet) -> int:
        if self.kind == "xlsx":
            from rowpick.export.xlsx import write_xlsx  # Slow to import.

            return write_xlsx(file, sheet)
        text = TextIOWrapper(file, "utf-8", newline="")
        try:
            if self.kind != "csv":
                return (write_json if self.kind == "json" else write_json_lines)(text, sheet)
            # Without the byte order mark, Excel reads UTF-8 as the system's old encoding.
            text.write("" if self.plain else "\ufeff")
            return write_csv(text, sheet, separator=self.separator, plain=self.plain)
        finally:
            text.detach()
