"""The end of a run: its table is stored, judged and shown to other programs, all or nothing."""

import itertools
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sqlite_utils import Database

from rowpick.audit.approvals import add_approval
from rowpick.audit.changed_values import changed_values
from rowpick.audit.completeness.endings import check_endings
from rowpick.audit.lost_pairs import lost_pairs
from rowpick.audit.run_alarms import findings_of
from rowpick.audit.sifting import Sifting
from rowpick.audit.site_changes import changes_in_shape
from rowpick.audit.wrong_pages.misfits import refuse_misfits
from rowpick.errors import WrongInput
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.harvest import encode_json
from rowpick.language.wording import counted, shortened
from rowpick.recipe.checks import MAX_COLUMNS
from rowpick.store.history.profiles import profile_of
from rowpick.store.history.related_runs import run_before
from rowpick.store.history.retention import drop_old_pages
from rowpick.store.pages import digest
from rowpick.store.problems import Problem, accept_changes, add_findings, problems_of
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.retry_failed import drop_strays
from rowpick.store.queue.start_feed import StartFeed
from rowpick.store.runs import Run, now
from rowpick.store.table.join_query import Join
from rowpick.store.table.joining import JoinedRow
from rowpick.store.table.link_order import settle_links
from rowpick.store.table.sql_views import publish_views
from rowpick.store.table.withholding import restore_withheld

_STEPS_BETWEEN_CHECKS = 100_000


def finish_run(db: Database, run: Run, unread: int, is_stopped: Callable[[], bool]) -> Run:
    """Stores and judges the table, unless it is stopped. `unread` counts starts never queued."""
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


def approve_pages(db: Database, run: Run, pages: Iterable[int]) -> Run:
    """The user says that these pages in doubt are right, so the run is judged again with that."""
    if not run.is_finished or not run.has_records:
        raise WrongInput("Only a page of the latest finished run can be said to be right.")
    with db.atomic():
        for page in pages:
            add_approval(db, run, page)
        finished = _finish(db, run, StartFeed(db, run, Frontier(db, run)).unqueued)
        if run.is_accepted:
            accept_changes(db, finished)
    return finished


def _finish(db: Database, run: Run, unread: int) -> Run:
    for table in ("rows", "findings"):
        db.execute(f"delete from {table} where run = ?", [run.id])
    restore_withheld(db, run)
    drop_strays(db, run)
    healthy = run_before(db, run, healthy=True)
    refuse_misfits(db, run, healthy)
    endings = check_endings(db, run)
    settle_links(db, run)
    join = Join(db, run, with_unwanted=True)
    sifting = Sifting(db, run, join.columns)
    keys = _KeyCheck(db, join.columns, run.recipe.key)
    is_unique = bool(run.recipe.key) and not run.recipe.key_may_repeat
    if join.is_plain and not is_unique:
        db.execute(
            "insert into rows (run, position, page, record, cells) "
            "select run, row_number() over (order by p.rank, p.id, r.hop, r.position) - 1, page, "
            "position, cells from pages p cross join records r on r.chain = p.id "
            "where run = ? and rank is not null",
            [run.id],
        )
    else:
        rows = sifting.marked(join.rows())
        stored = _as_stored(run, keys.without_repeats(rows) if is_unique else rows)
        db.conn.executemany("insert into rows values (?, ?, ?, ?, ?, ?, ?)", stored)
    count = db.table("rows").count_where("run = ? and position >= 0", [run.id])
    ending = {"finished": now(), "columns": encode_json(join.columns), "row_count": count}
    db.table("runs").update(run.id, ending)
    run = replace(run, is_finished=True)
    profile = profile_of(db, run)
    changes = changes_in_shape(db, run, profile, healthy)
    changes += lost_pairs(db, run, healthy)
    changes += changed_values(db, run, healthy, list(changes))
    own = [*findings_of(db, run, profile, unread, healthy, sifting.idle_flaws)]
    own += [*sifting.findings(), *_too_wide(join.left_out)]
    add_findings(db, run, [*changes, *endings, *keys.findings(), *own])
    problems = (each for each in problems_of(db, run) if each.is_alarm)
    is_in_doubt = any(each.is_change or each.doubt for each in problems)
    is_healthy = profile.has_a_shape and not is_in_doubt
    db.table("runs").update(run.id, {"profile": profile.as_json(), "is_healthy": is_healthy})
    publish_views(db)
    return replace(run, is_healthy=is_healthy)


def _too_wide(left_out: list[str]) -> Iterator[Problem]:
    if left_out:
        message = (
            f"A table holds {MAX_COLUMNS:,} columns, so it lacks the rarest "
            f'{counted(len(left_out), "column")}, such as "{shortened(left_out[0])}".'
        )
        yield Problem(True, message)


def _as_stored(run: Run, rows: Iterable[JoinedRow]) -> Iterator[tuple[object, ...]]:
    """Unwanted rows get the positions below 0, which only the audit and repair look at."""
    wanted, unwanted = itertools.count(), itertools.count(-1, -1)
    for row in rows:
        position = next(wanted if row.is_wanted else unwanted)
        more = (encode_json(each) if each else None for each in (row.followed, row.unknown))
        yield run.id, position, row.page, row.record, encode_json(row.values), *more


class _KeyCheck:
    """Drops repeated rows and counts clashes of the key, on disk so that memory stays flat."""

    def __init__(self, db: Database, columns: list[str], key: tuple[str, ...]) -> None:
        self._db = db
        self._places = [columns.index(name) for name in key if name in columns]
        self._clashes = 0
        self._example = ""

    def without_repeats(self, rows: Iterable[JoinedRow]) -> Iterator[JoinedRow]:
        sql = self._db.conn.execute
        sql("create temp table if not exists seen (digest text primary key) without rowid")
        sql("delete from seen")

        def is_new(values: object) -> bool:
            return sql("insert or ignore into seen values (?)", [digest(repr(values))]).rowcount > 0

        for row in rows:
            if is_new(row.values):
                key = tuple(row.values[place] for place in self._places)
                if row.is_wanted and not is_new(key):
                    self._clashes += 1
                    self._example = self._example or ", ".join(map(as_text, key))
                yield row

    def findings(self) -> list[Problem]:
        if not self._clashes:
            return []
        rows, example = counted(self._clashes, "row"), shortened(self._example)
        message = f'The key is not unique: {rows} repeat another\'s, such as "{example}".'
        return [Problem(False, message)]
