"""Sorting, filtering and searching a finished run's rows, without loading them."""

import json
import re
from array import array
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sqlite_utils import Database

from rowpick.store.runs import Run

Test: TypeAlias = Literal[
    "contains", "is", "is not", "is at least", "is at most", "is empty", "is not empty"
]

_TESTS: dict[Test, str] = {
    "contains": "instr(folded({0}), ?)",
    "is": "folded({0}) = ?",
    "is not": "folded({0}) != ?",
    "is at least": "{0} >= ?",
    "is at most": "{0} <= ?",
    "is empty": "folded({0}) in (?, '[]')",
    "is not empty": "folded({0}) not in (?, '[]')",
}


@dataclass(frozen=True)
class Filter:
    column: int
    test: Test
    text: str = ""


@dataclass(frozen=True)
class View:
    """A view says how the user has searched, filtered and sorted the table of results."""

    search: str = ""
    filters: tuple[Filter, ...] = ()
    sorted_by: int | None = None
    is_descending: bool = False


def positions_in(db: Database, run: Run, view: View) -> "array[int]":
    """The positions of the rows that the view shows, in its order."""
    db.conn.create_function("folded", 1, _folded, deterministic=True)
    tests: list[tuple[str, object]] = [("run = ? and position >= 0", run.id)]
    if words := view.search.strip().casefold():
        # SQLite's own `like` is far quicker than a call into Python, but knows only ASCII's cases.
        rough = json.dumps(words, ensure_ascii=False)[1:-1]
        if words.isascii():
            escaped = re.sub("[!%_]", r"!\g<0>", rough)
            tests.append(("cells like ? escape '!'", f"%{escaped}%"))
        else:
            tests.append(("instr(folded(cells), ?)", rough))
        if words in "null" or re.search(r'[\[\],"]', words):
            in_a_cell = "exists (select 1 from json_each(cells) where instr(folded(value), ?))"
            tests.append((in_a_cell, words))
    for each in view.filters:
        value, cell = _compared(each), _cell(each.column)
        # To SQLite, every text is greater than every number.
        is_numeric = f" and typeof({cell}) != 'text'" if isinstance(value, float) else ""
        tests.append((_TESTS[each.test].format(cell) + is_numeric, value))
    order = "position"
    if view.sorted_by is not None:
        direction = "desc" if view.is_descending else "asc"
        cell = _cell(view.sorted_by)
        order = f"nullif({cell}, '') collate nocase {direction} nulls last, position"
    conditions, values = zip(*tests, strict=True)
    query = f"select position from rows where {' and '.join(conditions)} order by {order}"
    return array("L", (position for (position,) in db.execute(query, values)))


def _folded(value: object) -> str:
    return "" if value is None else str(value).casefold()


def _cell(column: int) -> str:
    return f"json_extract(cells, '$[{column:d}]')"


def _compared(condition: Filter) -> str | float:
    text = condition.text.strip()
    if condition.test in ("is at least", "is at most"):
        with suppress(ValueError):
            return float(text)
        return text
    return "" if "empty" in condition.test else text.casefold()
