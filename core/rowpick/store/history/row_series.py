"""One row's numbers in every run of its job."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from urllib.parse import urlsplit

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.errors import WrongInput
from rowpick.extract.cells.cleanup_and_types import as_text, converted
from rowpick.recipe.fields import Field
from rowpick.store.history.key_pairing import Cells, KeyPairing
from rowpick.store.history.related_runs import current_names, related_runs
from rowpick.store.problems import has_alarm
from rowpick.store.runs import Run, run_numbered
from rowpick.store.table.results import columns_of, read_rows
from rowpick.web.addresses import is_web

MOST_RUNS = 1000
# A text counts as a number where it has nothing else but a currency or a unit's sign.
_AMOUNT = re.compile(r"(?:[A-Z]{0,3}\W{0,3})\d[\d.,'\s]*(?:\W{0,3}[A-Z]{0,3})")


@dataclass(frozen=True)
class Reading:
    """What one run says of the row."""

    when: str
    numbers: Mapping[str, float] = field(default_factory=dict)
    gap: str = "no value"
    """Why a number is missing."""


@dataclass(frozen=True)
class RowSeries:
    name: str
    columns: list[str]
    readings: list[Reading]
    """The earliest comes first."""
    known_by: Sequence[str]


def series_at(db: Database, run: Run, position: int) -> RowSeries:
    values = next(read_rows(db, run, position, 1))
    return series_of(db, run, dict(zip(columns_of(db, run), values, strict=True)))


def series_of(db: Database, run: Run, cells: Cells) -> RowSeries:
    """Follows a row, with this run's names for its columns, through the finished runs.

    It is known by the key, as in Changes. Without one, it is known by its texts.
    """
    fields = dict(run.recipe.all_fields)
    texts = [name for name, value in cells.items() if _number(value, fields.get(name), run) is None]
    texts = [
        name
        for name in texts
        if cells[name] and name not in run.recipe.columns_with_info("fetched")
    ]
    key = list(run.recipe.key) or texts
    if not any(cells.get(name) not in (None, "", []) for name in key):
        raise WrongInput("Nothing tells this row from the others: give the recipe a key.")
    first = key[0], cells.get(key[0])
    rivals = _candidates(db, run, run, *first, all_of_them=True) if run.is_finished else []
    rivals += [] if cells in rivals else [cells]
    readings = []
    for number, _ in islice(related_runs(db, run.recipe, "finished is not null"), MOST_RUNS):
        other = run_numbered(db, number)
        if not other.is_healthy and has_alarm(db, other):
            readings.append(Reading(other.started_text, gap="the run is in doubt"))
            continue
        found = _partner(db, _candidates(db, run, other, *first), rivals, cells, key, run)
        if found is None:
            unmet = ", or failed a condition" if other.recipe.conditions else ""
            readings.append(Reading(other.started_text, gap=f"the row was not there{unmet}"))
            continue
        values = {name: _number(found.get(name), fields.get(name), run) for name in cells}
        numbers = {name: value for name, value in values.items() if value is not None}
        readings.append(Reading(other.started_text, numbers))
    columns = [n for n in cells if n not in key and any(n in each.numbers for each in readings)]
    if not columns:
        raise WrongInput("This row has no number to chart. Give a column the type Number, and run.")
    names = [as_text(cells.get(name)) for name in (*texts, *key)]
    name = next((each for each in names if not is_web(each)), names[0])
    return RowSeries(name, columns, readings[::-1], key)


def _candidates(
    db: Database, run: Run, other: Run, column: str, value: Json, *, all_of_them: bool = False
) -> list[Cells]:
    """The other run's rows with this value, or else those that could still pair with its row."""
    names = current_names(columns_of(db, other), other.recipe, run.recipe)
    if column not in names:
        return []

    def rows_where(test: str, wanted: object) -> list[Cells]:
        query = f"select cells from rows where run = ? and {test.format('json_extract(cells, ?)')}"
        found = db.execute(query, [other.id, f"$[{names.index(column)}]", wanted])
        return [dict(zip(names, json.loads(row), strict=True)) for (row,) in found]

    if value is None:
        return rows_where("{} is ?", None)
    if not isinstance(value, str):
        return rows_where(
            "instr({}, ?)", str(value) if type(value) is int and value < 2**63 else ""
        )
    same = rows_where("{} = ?", value)
    if not is_web(value) or (same and not all_of_them):
        return same
    # An address may differ by its session or parameters, and still be the same item's.
    parts = re.findall(r"[\w.-]+", urlsplit(value).path.partition(";")[0])
    return rows_where("instr({}, ?)", parts[-1] if parts else "")


def _partner(
    db: Database, rows: list[Cells], rivals: list[Cells], cells: Cells, key: list[str], run: Run
) -> Cells | None:
    def with_its_key(among: list[Cells]) -> list[Cells]:
        return [row for row in among if all(row.get(name) == cells.get(name) for name in key)]

    if cells in (same := with_its_key(rows)):
        return cells
    is_guessed = bool(run.recipe.key) and run.recipe.key_may_repeat
    is_proof = not is_guessed or is_web(as_text(cells.get(key[0])))
    if is_proof and len(same) == len(with_its_key(rivals)) == 1:
        return same[0]
    pairing = KeyPairing(
        db, key, list(cells), lambda is_new, at: (rows, rivals)[is_new][at], is_guessed=is_guessed
    )
    pairing.index(rows, rivals)
    partners = pairing.partners(cells)
    return rows[partners[0]] if len(partners) == 1 else None


def _number(value: Json, own: Field | None, run: Run) -> float | None:
    """An earlier run may have the text of a column that has since been given its type."""
    if isinstance(value, str) and len(value) < 40 and _AMOUNT.fullmatch(value):
        typed = Field(select=".", type="number", locale=own.locale if own else None)
        value = converted(value, typed, None, run.started, [])
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
