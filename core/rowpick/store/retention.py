"""What a database lets go of. Rows go only when the user deletes their run."""

from sqlite_utils import Database

from rowpick.store.runs import Run
from rowpick.store.views import publish_views

_PAGES = "(select id from pages where run = ?)"


def drop_old_pages(db: Database, run: Run) -> None:
    """After a finished run: earlier runs' working records, and all but a few runs' pages.

    The last healthy run keeps its pages however old it is, since a repair needs them.
    """
    same = "from runs where starts = ?1"
    kept = (
        "select id from "
        f"(select id {same} and not is_offline and row_count order by id desc limit ?2) "
        f"union select max(id) {same} and is_healthy "
        f"union select max(id) {same} and not is_offline union select ?3"
    )
    with db.atomic():
        query = "select id from runs where id < ? and finished is not null and has_records"
        for (number,) in db.execute(query, [run.id]).fetchall():
            db.execute(f"delete from records where chain in {_PAGES}", [number])
            db.execute("update pages set links = null where run = ? and links not null", [number])
            db.execute("update runs set has_records = 0 where id = ?", [number])
        values = [run.starts, run.recipe.crawl.keep_pages, run.id]
        keeping = {number for (number,) in db.execute(kept, values)}
        query = f"select id {same} and has_pages"
        old = {number for (number,) in db.execute(query, [run.starts])} - keeping
        for number in old:
            db.execute("update pages set saved = null where run = ?", [number])
            db.execute("update runs set has_pages = 0 where id = ?", [number])
        if old:
            _drop_unused_copies(db)
    _give_space_back(db)


def delete_run(db: Database, run: Run) -> None:
    with db.atomic():
        db.execute(f"delete from records where chain in {_PAGES}", [run.id])
        db.execute(f"delete from unconverted where page in {_PAGES}", [run.id])
        for table in ("rows", "findings", "pages"):
            db.execute(f"delete from {table} where run = ?", [run.id])
        db.execute("delete from runs where id = ?", [run.id])
        _drop_unused_copies(db)
        publish_views(db)
    _give_space_back(db)


def _drop_unused_copies(db: Database) -> None:
    db.execute(
        "delete from saved_pages where id not in (select saved from runs cross join pages "
        "on run = runs.id where has_pages and saved is not null)"
    )


def _give_space_back(db: Database) -> None:
    db.conn.executescript("pragma incremental_vacuum")
