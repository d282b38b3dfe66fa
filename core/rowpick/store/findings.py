"""The alarms and notes on a finished run that need no earlier run to compare it with."""

from collections.abc import Iterator

from sqlite_utils import Database

from rowpick.store.problems import Problem
from rowpick.store.profiles import Profile
from rowpick.store.runs import Run
from rowpick.wording import counted, shortened


def findings_of(db: Database, run: Run, profile: Profile, unqueued: int) -> Iterator[Problem]:
    yield from _unread(db, run, unqueued)
    yield from _unconverted(db, run)
    for name, column in profile.columns.items():
        if not column.filled:
            yield Problem(False, f'The column "{name}" is empty in every row.')
    if not run.recipe.has_columns:
        yield Problem(True, "There are no rows, because the recipe has no columns.")
    elif not profile.rows and (profile.read or not profile.failed):
        yield Problem(True, "There are no rows: the recipe matches nothing on the pages it read.")


def _unread(db: Database, run: Run, unqueued: int) -> Iterator[Problem]:
    waiting, beyond, logged_out = db.execute(
        "select count(*) filter (where state = 'waiting'), "
        "count(*) filter (where state = 'beyond'), "
        "count(*) filter (where cause = 'login') from pages where run = ?",
        [run.id],
    ).fetchone()
    if waiting + unqueued:
        cause = "The missing login" if logged_out else 'The "max_pages" limit'
        yield Problem(False, f"{cause} left {counted(waiting + unqueued, 'page')} unread.")
    if beyond:
        yield Problem(False, f"The limits on depth left {counted(beyond, 'page')} unread.")


def _unconverted(db: Database, run: Run) -> Iterator[Problem]:
    # SQLite takes the bare columns from the row that has the minimum.
    for name, is_alarm, count, text, problem, url, _ in db.execute(
        "select name, is_alarm, count(*), text, unconverted.problem, final_url, "
        "min(unconverted.rowid) from pages cross join unconverted on page = pages.id "
        "where run = ? group by name, is_alarm order by is_alarm desc",
        [run.id],
    ):
        lead = f'The column "{name}" is left empty in {counted(count, "row")}'
        yield Problem(bool(is_alarm), f'{lead}: "{shortened(text)}" {problem}.', url)
