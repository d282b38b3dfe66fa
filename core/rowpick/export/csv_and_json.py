"""CSV, JSON and JSON Lines. Each writer returns the number of rows."""

import csv
import json
import re
from collections.abc import Iterator
from typing import TextIO

from rowpick.document.nodes import Json
from rowpick.export.sheets import Sheet
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.harvest import encode_json

# A spreadsheet reads these as formulas, unless the text is a plain number or a lone sign.
_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?!\d*[.,]?\d*\Z)|[\t\r]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def write_csv(file: TextIO, sheet: Sheet, *, separator: str = ",", plain: bool = False) -> int:
    # Where lists are separated by semicolons, spreadsheets write 1,5 and read 1.5 as 1 May.
    has_decimal_comma = separator == ";" and not plain

    def written(value: Json) -> object:
        if isinstance(value, str):
            return value if plain else defused(value)
        if isinstance(value, float) and has_decimal_comma:
            return str(value).replace(".", ",")
        return value if value is None or type(value) in (int, float) else as_text(value)

    writer, count = csv.writer(file, delimiter=separator), 0
    writer.writerow(map(written, sheet.columns))
    for row in sheet.rows:
        writer.writerow(map(written, row))
        count += 1
    return count


def write_json(file: TextIO, sheet: Sheet) -> int:
    count = 0
    file.write("[")
    for count, text in enumerate(map(_encode, _objects(sheet)), 1):
        file.write(f"{',' if count > 1 else ''}\n  {text}")
    file.write("\n]\n")
    return count


def write_json_lines(file: TextIO, sheet: Sheet) -> int:
    return sum(file.write(f"{encode_json(each)}\n") > 0 for each in _objects(sheet))


def _objects(sheet: Sheet) -> Iterator[dict[str, Json]]:
    return (dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows)
