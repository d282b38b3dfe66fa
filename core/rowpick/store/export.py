"""A run's table as a file."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TextIO, TypeAlias

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.errors import WrongInput
from rowpick.extract.values import as_text
from rowpick.files import check_writable, replacing
from rowpick.store.results import count_rows, read_rows
from rowpick.store.runs import Run

_Rows: TypeAlias = Iterable[Sequence[Json]]

# A spreadsheet reads these as formulas, unless the text is a plain number or a lone sign.
_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?!\d*[.,]?\d*\Z)|[\t\r]")


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        *others, last = _WRITERS
        raise WrongInput(f"Cannot write {path}: end its name in {', '.join(others)} or {last}.")
    check_writable(path)


def export_run(db: Database, run: Run, path: Path, *, plain: bool = False) -> int:
    """Write the rows in the format that the path's ending names. Returns how many there are."""
    check_export_path(path)
    ending = path.suffix.lower()
    columns: Sequence[str] = run.recipe.columns
    rows: _Rows = read_rows(db, run)
    for_spreadsheets = ending == ".csv" and not plain
    if for_spreadsheets:
        columns = [_defused(name) for name in columns]
        rows = ([_defused(v) if isinstance(v, str) else v for v in row] for row in rows)
    # Without the byte order mark, Excel reads UTF-8 as the system's old encoding.
    with replacing(path, "utf-8-sig" if for_spreadsheets else "utf-8") as file:
        _WRITERS[ending](file, columns, rows)
    return count_rows(db, run)


def partial_path(path: Path) -> Path:
    """Where a run that raised an alarm exports to, so as not to replace a good file."""
    return path.with_name(f"{path.stem}.partial{path.suffix}") if path.exists() else path


def _defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _write_csv(file: TextIO, columns: Sequence[str], rows: _Rows) -> None:
    writer = csv.writer(file)
    writer.writerow(columns)
    writer.writerows(map(as_text, row) for row in rows)


def _write_json(file: TextIO, columns: Sequence[str], rows: _Rows) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        file.write(f"{',' if number else ''}\n  {_as_object(columns, row)}")
    file.write("\n]\n")


def _write_json_lines(file: TextIO, columns: Sequence[str], rows: _Rows) -> None:
    file.writelines(f"{_as_object(columns, row)}\n" for row in rows)


def _as_object(columns: Sequence[str], row: Sequence[Json]) -> str:
    return json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False)


_WRITERS: dict[str, Callable[[TextIO, Sequence[str], _Rows], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
}
