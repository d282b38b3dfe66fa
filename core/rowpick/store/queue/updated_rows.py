"""Changing the records of rows that say something else by the time that their list has grown."""

import json
from collections.abc import Sequence

from sqlite_utils import Database

from rowpick.extract.harvest import Update, encode_json
from rowpick.store.pages import TABLE_SCOPE, Page

_BEFORE = (
    "select id, hop, coalesce(row_count, 0) from pages "
    "where id = (select parent from pages where id = ? and reached_by = 'step')"
)
_RECORD = "chain = ? and hop = ? and position = ?"


def update_rows(db: Database, step: Page, updates: Sequence[Update], columns: list[str]) -> None:
    """Counts back through the steps before this one, to the record of each row."""
    sql, page, hop, rows = db.conn.execute, step.id, 0, 0
    for rows_ago, values in sorted(updates, key=lambda update: update.rows_ago):
        while rows < rows_ago:
            if (before := sql(_BEFORE, [page]).fetchone()) is None:
                return
            page, hop, rows = before[0], before[1], rows + before[2]
        position = rows - rows_ago
        place = [page, 0] if step.scope == TABLE_SCOPE else [step.first_of_chain, hop]
        (stored,) = sql(f"select cells from records where {_RECORD}", [*place, position]).fetchone()
        cells = json.loads(stored)
        for name, value in values.items():
            cells[columns.index(name)] = value
            query = "delete from unconverted where page = ? and record = ? and name = ?"
            sql(query, [page, position, name])
        sql(f"update records set cells = ? where {_RECORD}", [encode_json(cells), *place, position])
