"""Reading again the pages that a run lacks, and dropping those that only a wrong page led to."""

from sqlite_utils import Database

from rowpick.store.problems import problems_of
from rowpick.store.runs import Run
from rowpick.store.table.withholding import OF_PAGE, withhold


def requeue_failures(db: Database, run: Run) -> None:
    """Give failed pages another chance, and the last page of each chain that was cut short.

    What a browser had clicked through starts again.
    """
    query = (
        "select id from pages where run = ?1 and state in ('failed', 'missed') "
        "union select page from findings where run = ?1 and is_alarm and kind = 'cut'"
    )
    with db.atomic():
        for (page,) in db.execute(query, [run.id]).fetchall():
            _forget(db, run, page)
        db.execute("delete from findings where run = ?", [run.id])
        _unwind_steps(db, run)


def can_be_retried(db: Database, run: Run) -> bool:
    return any(each.can_retry for each in problems_of(db, run))


def _forget(db: Database, run: Run, page: int) -> None:
    db.execute(f"delete from records where {OF_PAGE}", [page])
    db.execute("delete from withheld where run = ? and page = ?", [run.id, page])
    db.execute("delete from unconverted where page = ?", [page])
    db.execute(
        "update pages set state = 'waiting', problem = null, status = null, cause = null, "
        "row_count = null, fingerprint = null, next_page = null, paging_end = null, make = null, "
        "same_as = null, extra_columns = null, links = null where id = ?",
        [page],
    )


def _unwind_steps(db: Database, run: Run) -> None:
    """Goes back to the page that was loaded, since a step cannot be taken without those before.

    The clicks in its rows that are done stay so. The others are set aside until the row is back.
    """
    query = (
        "select page.id, page.parent, page.reached_by, "
        "page.state = 'waiting' or (page.reached_by = 'step' and parent.state = 'waiting') "
        "from pages page join pages parent on parent.id = page.parent "
        "where page.run = ? and page.reached_by in ('step', 'click', 'reveal') "
        "and page.state != 'stray' order by page.id"
    )
    found = db.execute(query, [run.id]).fetchall()
    steps = {page: parent for page, parent, way, _ in found if way == "step"}
    for step, parent in steps.items():
        steps[step] = steps.get(parent, parent)
    # By each click, the page that was loaded or opened to show its row.
    clicks = {page: steps.get(parent, parent) for page, parent, way, _ in found if way != "step"}
    again: set[int] = set()
    for page, _, _, is_unfinished in found:
        first = steps.get(page, page) if is_unfinished else None
        while first is not None and first not in again:
            again.add(first)
            first = clicks.get(first)
    db.conn.executemany("update pages set parent = ?2 where id = ?1", clicks.items())
    for step, loaded in steps.items():
        if loaded in again:
            _forget(db, run, step)
            db.execute("delete from pages where id = ?", [step])
    for loaded in again:
        _forget(db, run, loaded)
        if loaded in clicks:
            db.execute("update pages set state = 'stray' where id = ?", [loaded])


def drop_strays(db: Database, run: Run) -> None:
    """Withholds each next page that no page of the run leads to any more."""
    query = (
        "select id from pages page where run = ?1 and chain is not null and state != 'stray' "
        "and (select state from pages where id = page.parent) not in ('failed', 'waiting') "
        "and id not in (select next_page from pages where run = ?1 and next_page is not null)"
    )
    strays = [page for (page,) in db.execute(query, [run.id])]
    while strays:
        page = strays.pop()
        withhold(db, run, page, "stray")
        onward = db.table("pages").get(page)["next_page"]
        db.execute(
            "update pages set state = 'stray', problem = null, next_page = null where id = ?",
            [page],
        )
        query = (
            "select id from pages page where id = ? and chain is not null and not exists "
            "(select 1 from pages where (chain = page.chain or id = page.chain) "
            "and next_page = page.id)"
        )
        strays += (number for (number,) in db.execute(query, [onward]))
