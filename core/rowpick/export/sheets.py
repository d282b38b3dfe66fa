"""The tables that can be exported: a run, all runs stacked, or the changes between two."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from tempfile import SpooledTemporaryFile

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.recipe.model import Recipe
from rowpick.store.history.changes import Comparison
from rowpick.store.runs import Run, all_runs
from rowpick.store.table.results import columns_of, read_joined_rows, read_rows
from rowpick.store.table.sql_views import all_names


@dataclass(frozen=True)
class Sheet:
    """A sheet is a table on its way to a file. Its rows are read once, as they are written."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Json]]
    dates: frozenset[str] = frozenset()
    """The columns that hold ISO dates."""


def sheet_of_run(
    db: Database, run: Run, *, with_source: bool = False, positions: Iterable[int] | None = None
) -> Sheet:
    """`with_source` adds the address of each row's page, and when it was read.

    With `positions`, it has only those rows, in that order.
    """
    columns, joined = columns_of(db, run), read_joined_rows(db, run)
    if positions is not None:
        joined = (row for position in positions for row in read_joined_rows(db, run, position, 1))
    if not with_source:
        values = read_rows(db, run) if positions is None else (row.values for row in joined)
        return Sheet(columns, values, _dates(run.recipe))

    @lru_cache(maxsize=16)
    def source(page: int) -> tuple[str, str]:
        query = "select final_url, fetched from pages where id = ?"
        return tuple(db.execute(query, [page]).fetchone())

    rows = ([*row.values, *source(row.page)] for row in joined)
    return Sheet([*columns, "_url", "_fetched"], rows, _dates(run.recipe))


def sheet_of_all_runs(db: Database, *, with_source: bool = False) -> Sheet:
    """Every finished run, the earliest first."""
    runs = [run for run in all_runs(db) if run.is_finished]
    names = all_names(columns_of(db, run) for run in runs) + ["_url", "_fetched"] * with_source

    def rows() -> Iterator[list[Json]]:
        for run in reversed(runs):
            sheet = sheet_of_run(db, run, with_source=with_source)
            own = {name.casefold(): place for place, name in enumerate(sheet.columns)}
            places = [own.get(name.casefold()) for name in names]
            for row in sheet.rows:
                values = (None if place is None else row[place] for place in places)
                yield [run.id, run.started.isoformat(), *values]

    dates = frozenset({"_started"}).union(*(_dates(run.recipe) for run in runs))
    return Sheet(["_run", "_started", *names], rows(), dates)


def sheet_of_changes(db: Database, old: Run, new: Run) -> Sheet:
    """Each column that changed in any row has its earlier value beside it, in `_old_NAME`."""
    comparison = Comparison(db, old, new)
    # Spooled, since the columns are known only after the last change.
    spool = SpooledTemporaryFile(2**22, "w+", encoding="utf-8")  # noqa: SIM115 (`rows` closes it)
    changed: set[str] = set()
    for change in comparison:
        changed.update(change.before)
        spool.write(json.dumps([change.kind, change.values, change.before]) + "\n")
    names = []
    for name in comparison.columns:
        names += [name, f"_old_{name}"] if name in changed else [name]

    def rows() -> Iterator[list[Json]]:
        with spool:
            spool.seek(0)
            for kind, values, before in map(json.loads, spool):
                cells = dict(zip(comparison.columns, values, strict=True))
                cells |= {f"_old_{name}": value for name, value in before.items()}
                yield [kind, *map(cells.get, names)]

    dates = _dates(new.recipe)
    return Sheet(["_change", *names], rows(), dates | {f"_old_{name}" for name in dates})


def _dates(recipe: Recipe) -> frozenset[str]:
    fields = (*recipe.all_fields, *recipe.label_fields)
    typed = {name for name, field in fields if field.type == "date"}
    return frozenset({"_fetched", *typed, *recipe.columns_with_info("fetched")})
