"""Reading a run's table: the stored one of a finished run, or else its pages' records so far."""

import json
from collections.abc import Iterator
from itertools import chain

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
    for cells, page, record, followed, unknown in db.execute(query, [run.id, offset, limit]):
        more = (json.loads(text or "[]") for text in (followed, unknown))
        yield JoinedRow(json.loads(cells), page, record, *more)
