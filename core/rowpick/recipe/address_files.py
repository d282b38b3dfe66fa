"""Addresses or search words from a list or a spreadsheet, as people save them."""

import re
import warnings
from dataclasses import dataclass
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from rowpick.document.parsing.csv_files import (
    Dialect,
    Grid,
    column_names,
    header_row,
    read_grid,
    trimmed,
)
from rowpick.document.parsing.encodings import decode
from rowpick.document.visible_text import collapse
from rowpick.errors import RowpickError, WrongInput
from rowpick.language.wording import shortened
from rowpick.system.files import read_at_most
from rowpick.web.addresses import is_web, typed_address

MAX_BYTES = 100_000_000
_ADDRESS = re.compile(
    r"(https?://\S.*|(localhost|[\w-]+(\.[\w-]+)*\.[a-z]{2,}|[\d.]{7,15})(:\d+)?([/?]\S*)?)", re.I
)


@dataclass(frozen=True)
class FileColumn:
    """One column of a list or a spreadsheet, which the user may choose the addresses from."""

    name: str
    cells: list[tuple[int, str]]
    """The cells that are not empty, each with the number of its row."""

    @property
    def holds_addresses(self) -> bool:
        return 2 * sum(_is_address(text) for _, text in self.cells) > len(self.cells)


def read_addresses(path: Path, column: str | None = None) -> list[str]:
    """Reads a file's addresses, from the column with that header or letter if one is given."""
    columns = read_columns(path, has_addresses=True)
    if column is not None:
        letters = {_letter(place): each for place, each in enumerate(columns)}
        named = {each.name.casefold(): each for each in columns}
        found = named.get(collapse(column).casefold()) or letters.get(column.upper())
        if found is None:
            raise WrongInput(f'{path} has no column "{column}"; it has {_listed(columns)}.')
        return addresses_in(found, str(path))
    likely = [each for each in columns if each.holds_addresses]
    if len(likely) > 1:
        raise WrongInput(f"{path} has addresses in {_listed(likely)}: choose one with --column.")
    if not likely:
        raise WrongInput(f"{path} has no column of web addresses.")
    return addresses_in(likely[0], str(path))


def addresses_in(column: FileColumn, source: str) -> list[str]:
    addresses = []
    for row, text in column.cells:
        try:
            if not _is_address(text):
                raise WrongInput(f'"{shortened(text)}" is not a web address.')
            # Braces in a list are part of the address, and stand for nothing.
            addresses.append(typed_address(text).replace("{", "%7B").replace("}", "%7D"))
        except WrongInput as error:
            raise WrongInput(f"{source}, row {row}: {error}") from None
    if not addresses:
        raise WrongInput(f'{source} has nothing in the column "{column.name}".')
    return list(dict.fromkeys(addresses))


def read_columns(path: Path, *, has_addresses: bool) -> list[FileColumn]:
    """A list of words may have no header, and nothing tells; so there the first row is kept too."""
    grid = [[cell.strip() for cell in row] for row in _grid_of(path, has_addresses=has_addresses)]
    width = max(map(len, grid), default=0)
    if has_addresses:
        top = next((place for place, row in enumerate(grid) if any(map(_is_address, row))), 0)
    else:
        top = header_row(grid) + 1 if width > 1 else 0
    header = next((row for row in reversed(grid[:top]) if row), [])
    columns = [FileColumn(name, []) for name in column_names(header, width)]
    for number, row in enumerate(grid[top:], top + 1):
        if row and row != header and not row[0].startswith("# "):
            for column, text in zip(columns, row, strict=False):
                if text:
                    column.cells.append((number, text))
    return columns


def _grid_of(path: Path, *, has_addresses: bool) -> Grid:
    content = read_at_most(path, MAX_BYTES, "a list")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(path, content, has_addresses=has_addresses)
    text = decode(content).text
    lines = [line.strip() for line in text.splitlines()]
    # An address may hold commas and semicolons, which in a bare list separate nothing.
    bare = [line for line in lines if re.fullmatch(r"https?://[^\s,;\"]*[/?][^\s\"]*|", line)]
    widths = {len(re.findall("[,;]", line)) for line in bare if line}
    if len(bare) >= len(lines) - 1 and 0 in widths:
        return [[line] if line else [] for line in lines]
    try:
        return read_grid(text, Dialect())
    except RowpickError as error:
        raise WrongInput(f"{path}: {str(error).partition(';')[0].rstrip('.')}.") from None


def _workbook(path: Path, content: bytes, *, has_addresses: bool) -> Grid:
    import openpyxl  # Slow to import.

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(BytesIO(content), data_only=True)
    except Exception:  # A damaged workbook fails in the ways of zip, XML and openpyxl alike.
        advice = "save it as .xlsx or .csv"
        raise WrongInput(f"{path} is no workbook that Rowpick can read: {advice}.") from None

    def text(cell: Any) -> str:
        link = getattr(cell.hyperlink, "target", None) if has_addresses else None
        if link and is_web(link):
            return str(link)
        # A postcode of 01234 is kept as the number 1234 with a format.
        if isinstance(cell.value, int) and re.fullmatch("0+", cell.number_format):
            return str(cell.value).zfill(len(cell.number_format))
        return "" if cell.value is None else str(cell.value)

    for sheet in book.worksheets:
        grid = [trimmed([*map(text, row)]) for row in sheet.iter_rows()]
        if any(map(_is_address if has_addresses else bool, chain.from_iterable(grid))):
            return grid
    return []


def _is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None and not re.fullmatch(r"[\d.]{7,15}", text)


def _letter(place: int) -> str:
    return _letter(place // 26 - 1) + chr(65 + place % 26) if place >= 0 else ""


def _listed(columns: list[FileColumn]) -> str:
    return shortened(", ".join(f'"{each.name}"' for each in columns), 200)
