"""What a database lets go of. Rows go only when the user deletes their run."""

from itertools import islice

from sqlite_utils import Database

from rowpick.store.history.related_runs import related_runs, run_before
from rowpick.store.runs import HAS_ROWS, Run
from rowpick.store.table.sql_views import publish_views

_PAGES = "(select id from pages where run = ?)"


def drop_old_pages(db: Database, run: Run) -> None:
    """Once a run has finished, drops earlier runs' working records and all but a few's pages.

    The last healthy run keeps its pages however old it is, since a repair needs them.
    """
    with db.atomic():
        query = "select id from runs where id < ? and finished is not null and has_records"
        for (number,) in db.execute(query, [run.id]).fetchall():
            db.execute(f"delete from records where chain in {_PAGES}", [number])
            db.execute("update withheld set cells = '', leads = null where run = ?", [number])
            db.execute("update pages set links = null, row_marks = null where run = ?", [number])
            db.execute("update runs set has_records = 0 where id = ?", [number])
        old = _outdated(db, run)
        for number in old:
            db.execute("update pages set saved = null, make = null where run = ?", [number])
            db.execute("delete from rows where run = ? and position < 0", [number])
            db.execute("update runs set has_pages = 0 where id = ?", [number])
        if old:
            _drop_unused_copies(db)
    db.conn.executescript("pragma incremental_vacuum")


def _outdated(db: Database, run: Run) -> set[int]:
    """The runs of the same job that need their pages no longer."""

    def related(condition: str, most: int | None = None) -> set[int]:
        found = related_runs(db, run.recipe, f"has_pages and {condition}")
        return {number for number, _ in islice(found, most)}

    standard = run if run.is_healthy else run_before(db, run, healthy=True)
    kept = related(f"not is_offline and {HAS_ROWS}", run.recipe.crawl.keep_pages)
    kept |= related("not is_offline", 1) | {run.id, (standard or run).id}
    return related("true") - kept


def delete_run(db: Database, run: Run) -> None:
    with db.atomic():
        db.execute(f"delete from records where chain in {_PAGES}", [run.id])
        db.execute(f"delete from unconverted where page in {_PAGES}", [run.id])
        for table in ("rows", "findings", "withheld", "pages"):
            db.execute(f"delete from {table} where run = ?", [run.id])
        db.execute("delete from runs where id = ?", [run.id])
        _drop_unused_copies(db)
        publish_views(db)
    db.conn.executescript("pragma incremental_vacuum")


def _drop_unused_copies(db: Database) -> None:
    db.execute(
        "delete from saved_pages where id not in (select saved from runs cross join pages "
        "on run = runs.id where has_pages and saved is not null)"
    )
    db.execute(
        "delete from makes where id not in (select make from runs cross join pages "
        "on run = runs.id where has_pages and make is not null "
        "union select make from approvals where make is not null)"
    )
