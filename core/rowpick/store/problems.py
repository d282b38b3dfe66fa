"""What went wrong in a run, and whether it is bad enough to raise the alarm."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.store.results import read_rows
from rowpick.store.runs import Run, latest_run
from rowpick.wording import counted

_GONE = "reached_by = 'follow' and status in (404, 410)"


@dataclass(frozen=True)
class Problem:
    is_alarm: bool
    """An alarm means that the table cannot be trusted to be whole. Anything else is a note."""
    message: str
    url: str | None = None


def page_problems(db: Database, run: Run) -> Iterator[Problem]:
    """One for each page that failed, or that was read with a note."""
    gone, followed = db.execute(
        f"select count(*) filter (where {_GONE}), count(*) from pages "
        "where run = ? and reached_by = 'follow' and state != 'waiting'",
        [run.id],
    ).fetchone()
    # A few dead links are normal on any site. When most are, the links are being built wrongly.
    most_are_gone = gone * 2 > followed
    for url, problem, has_failed, is_gone in db.execute(
        f"select url, problem, state = 'failed', {_GONE} from pages "
        "where run = ? and problem is not null order by id",
        [run.id],
    ):
        yield Problem(bool(has_failed and (most_are_gone or not is_gone)), problem, url)


def run_problems(db: Database, run: Run) -> Iterator[Problem]:
    """What can be said only of a finished run as a whole."""
    if not run.is_finished:
        return
    read, unread = db.execute(
        "select count(*) filter (where state = 'done'), count(*) filter (where state = 'waiting') "
        "from pages where run = ?",
        [run.id],
    ).fetchone()
    if unread:
        yield Problem(False, f'The "max_pages" limit left {counted(unread, "page")} unread.')
    if next(read_rows(db, run, limit=1), None) is not None:
        for name in _empty_columns(db, run):
            yield Problem(False, f'The column "{name}" is empty in every row.')
    elif not run.recipe.columns:
        yield Problem(True, "There are no rows, because the recipe has no columns.")
    elif read:
        yield Problem(True, "There are no rows: the recipe matches nothing on the pages it read.")


def export_warning(db: Database, run: Run) -> str | None:
    """Why an export of this run may not be what the user takes it for."""
    if not run.is_finished:
        return "That run has not finished, so rows and cells are missing."
    if any(problem.is_alarm for problem in page_problems(db, run)):
        return "Some pages failed in that run, so rows or cells may be missing."
    if (latest := latest_run(db)) and latest.id != run.id:
        return f"The later run of {latest.started_text} has read no page."
    return None


def _empty_columns(db: Database, run: Run) -> list[str]:
    empty = dict(enumerate(run.recipe.columns))
    for row in read_rows(db, run):
        empty = {place: name for place, name in empty.items() if row[place] in (None, "")}
        if not empty:
            break
    return list(empty.values())
