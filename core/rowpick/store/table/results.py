"""Reading a run's table: the stored one of a finished run, or else its pages' records so far."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from sqlite_utils import Database

from rowpick.document.nodes import Json
from rowpick.store.runs import Run
from rowpick.store.table.join_query import Join
from rowpick.store.table.joining import JoinedRow

_ROWS_AT_ONCE = 32


def columns_of(db: Database, run: Run) -> list[str]:
    if not run.is_finished:
        return Join(db, run).columns
    names: list[str] = json.loads(db.table("runs").get(run.id)["columns"])
    return names


def count_rows(db: Database, run: Run) -> int:
    if not run.is_finished:
        return Join(db, run).count()
    return int(db.table("runs").get(run.id)["row_count"])


def count_unwanted(db: Database, run: Run) -> int:
    """Counts the rows that a finished run's conditions have left out."""
    stored = db.table("runs").get(run.id)
    if not run.is_finished or not run.recipe.conditions:
        return 0
    return int(json.loads(stored["profile"])["rows"] - stored["row_count"])


def read_rows(db: Database, run: Run, offset: int = 0, limit: int = -1) -> Iterator[list[Json]]:
    """Each row's values, in the order of the columns."""
    if not run.is_finished:
        return (row.values for row in Join(db, run).rows(offset, limit))
    query = "select cells from rows where run = ? and position >= ? order by position limit ?"
    found = db.execute(query, [run.id, offset, limit])
    # Each call of the JSON reader costs more than reading a row does.
    batches = iter(lambda: ",".join([cells for (cells,) in found.fetchmany(_ROWS_AT_ONCE)]), "")
    return chain.from_iterable(json.loads(f"[{batch}]") for batch in batches)


def read_joined_rows(
    db: Database, run: Run, offset: int = 0, limit: int = -1
) -> Iterator[JoinedRow]:
    """Reads each row together with the pages that it came from."""
    if not run.is_finished:
        yield from Join(db, run).rows(offset, limit)
        return
    query = (
        "select cells, page, record, followed, unknown from rows "
        "where run = ? and position >= ? order by position limit ?"
    )
    yield from _joined_rows(db.execute(query, [run.id, offset, limit]))


def read_evidence(db: Database, run: Run, limit: int) -> Iterator[JoinedRow]:
    """Reads the first rows that the site gave, whether they met the conditions or not."""
    if not run.is_finished or not run.recipe.conditions:
        return read_joined_rows(db, run, 0, limit)
    query = (
        "select cells, page, record, followed, unknown from rows "
        "where run = ?1 and position between -?2 and ?2 order by abs(position) limit ?2"
    )
    return _joined_rows(db.execute(query, [run.id, limit]))


def _joined_rows(found: Iterable[tuple[Any, ...]]) -> Iterator[JoinedRow]:
    for cells, page, record, followed, unknown in found:
        parts = json.loads(followed) if followed else []
        columns = json.loads(unknown) if unknown else []
        yield JoinedRow(json.loads(cells), page, record, parts, columns)
