"""The end of a run: its table is stored, judged and shown to other programs, all or nothing."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sqlite_utils import Database

from rowpick.extract.harvest import encode_json
from rowpick.extract.refining import as_text
from rowpick.store.findings import findings_of
from rowpick.store.joining import Join, JoinedRow
from rowpick.store.link_graph import settle_links
from rowpick.store.problems import Problem, add_findings
from rowpick.store.profiles import changes_in_shape, profile_of
from rowpick.store.retention import drop_old_pages
from rowpick.store.runs import Run, now
from rowpick.store.views import publish_views
from rowpick.wording import counted, shortened

_STEPS_BETWEEN_CHECKS = 100_000


def finish_run(db: Database, run: Run, unread: int, is_stopped: Callable[[], bool]) -> Run:
    """`unread` counts the start addresses that were never queued. A stop leaves it unfinished."""
    db.conn.set_progress_handler(is_stopped, _STEPS_BETWEEN_CHECKS)
    try:
        with db.atomic():
            finished = _finish(db, run, unread)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
            raise
        return run
    finally:
        db.conn.set_progress_handler(None, 0)
    drop_old_pages(db, finished)
    return finished


def _finish(db: Database, run: Run, unread: int) -> Run:
    for table in ("rows", "findings"):
        db.execute(f"delete from {table} where run = ?", [run.id])
    settle_links(db, run)
    join = Join(db, run)
    keys = _Keys(db, join.columns, run.recipe.key)
    if join.is_plain and not run.recipe.key:
        db.execute(
            "insert into rows (run, position, page, record, cells) "
            "select run, row_number() over (order by p.rank, p.id, r.hop, r.position) - 1, page, "
            "position, cells from pages p cross join records r on r.chain = p.id "
            "where run = ? and rank is not null",
            [run.id],
        )
    else:
        rows = enumerate(keys.without_repeats(join.rows()))
        stored = ((run.id, position, *_as_stored(row)) for position, row in rows)
        db.conn.executemany("insert into rows values (?, ?, ?, ?, ?, ?, ?)", stored)
    count = db.execute("select count(*) from rows where run = ?", [run.id]).fetchone()[0]
    ending = {"finished": now(), "columns": encode_json(join.columns), "row_count": count}
    db.table("runs").update(run.id, ending)
    run = replace(run, is_finished=True)
    profile = profile_of(db, run)
    changes = changes_in_shape(db, run, profile)
    add_findings(db, run, [*changes, *keys.findings(), *findings_of(db, run, profile, unread)])
    is_healthy = profile.has_a_shape and not changes
    db.table("runs").update(run.id, {"profile": profile.as_json(), "is_healthy": is_healthy})
    publish_views(db)
    return replace(run, is_healthy=is_healthy)


def _as_stored(row: JoinedRow) -> tuple[object, ...]:
    more = (encode_json(each) if each else None for each in (row.followed, row.unknown))
    return row.page, row.record, encode_json(row.values), *more


class _Keys:
    """Remembers the rows in a temporary table, so that memory stays flat."""

    def __init__(self, db: Database, columns: list[str], key: tuple[str, ...]) -> None:
        self._db, self._key = db, key
        self._places = [columns.index(name) for name in key if name in columns]
        self._clashes = 0
        self._example = ""

    def without_repeats(self, rows: Iterable[JoinedRow]) -> Iterator[JoinedRow]:
        if not self._key:
            yield from rows
            return
        sql = self._db.conn.execute
        sql("create temp table if not exists seen (digest blob primary key) without rowid")
        sql("delete from seen")

        def is_new(values: object) -> bool:
            digest = hashlib.blake2b(repr(values).encode(), digest_size=12).digest()
            return sql("insert or ignore into seen values (?)", [digest]).rowcount > 0

        for row in rows:
            if is_new(row.values):
                if not is_new(key := tuple(row.values[place] for place in self._places)):
                    self._clashes += 1
                    self._example = self._example or ", ".join(map(as_text, key))
                yield row

    def findings(self) -> list[Problem]:
        if not self._clashes:
            return []
        rows, example = counted(self._clashes, "row"), shortened(self._example)
        return [
            Problem(False, f'The key is not unique: {rows} repeat another\'s, such as "{example}".')
        ]
