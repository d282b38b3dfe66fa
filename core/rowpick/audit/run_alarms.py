"""The alarms and notes on a finished run as a whole: what is unread, empty or left out."""

import json
from collections.abc import Iterator

from sqlite_utils import Database

from rowpick.extract.block_detection import GUEST_VIEW, LOGIN_EXPIRED
from rowpick.extract.cells.flaws import KEPT_AS_TEXT
from rowpick.language.wording import counted, shortened
from rowpick.recipe.placeholders import SECRET_MARK
from rowpick.store.history.profiles import Profile, stored_profile
from rowpick.store.page_makes import MakeStore
from rowpick.store.problems import Problem
from rowpick.store.runs import Run


def findings_of(
    db: Database, run: Run, profile: Profile, unqueued: int, healthy: Run | None, idle: set[int]
) -> Iterator[Problem]:
    """`idle` numbers the unconverted cells that are of no concern."""
    yield from _unread(db, run, unqueued)
    yield from _unconverted(db, run, idle)
    yield from _empty_columns(db, run, profile, healthy)
    yield from _never_signed_in(db, run, healthy)
    yield from _left_out(db, run)
    tally = json.loads(db.table("runs").get(run.id)["tally"] or "null")
    is_empty_as_stated = tally is not None and tally[2] == 0
    if not run.recipe.has_columns:
        yield Problem(True, "There are no rows, because the recipe has no columns.")
    elif not profile.rows and (profile.read or not profile.failed) and not is_empty_as_stated:
        yield Problem(True, "There are no rows: the recipe matches nothing on the pages it read.")


def _empty_columns(
    db: Database, run: Run, profile: Profile, healthy: Run | None
) -> Iterator[Problem]:
    empty = [name for name, column in profile.columns.items() if not column.filled]
    taken = profile.columns.keys() - {name for name, field in run.recipe.all_fields if field.info}
    if taken and taken <= set(empty):
        message = "Every cell of the table is empty: the recipe's selectors find nothing."
        yield Problem(True, message)
        return
    yield from (Problem(False, f'The column "{name}" is empty in every row.') for name in empty)
    # The columns that a healthy run has read are reported as a change, where they have gone empty.
    is_sifted = healthy is not None and bool(healthy.recipe.conditions)
    compared = stored_profile(db, healthy).columns.keys() if healthy and is_sifted else set()
    for name, page in run.recipe.pages.items():
        own = taken.intersection(page.fields)
        is_first = healthy is None or (is_sifted and own.isdisjoint(compared))
        if is_first and len(own) > 1 and own <= set(empty):
            message = f'No "{name}" page gave any value: its selectors find nothing there.'
            yield Problem(True, message, is_change=True)


def _never_signed_in(db: Database, run: Run, healthy: Run | None) -> Iterator[Problem]:
    """A run that logs in by steps has seen `done` match. One that was handed a login has not."""
    login = run.recipe.login
    if login is None or login.done is None or login.steps or healthy is not None:
        return
    makes = MakeStore(db)
    query = "select distinct make from pages where run = ? and state = 'done' and make is not null"
    signs = {makes.get(make).is_signed_in for (make,) in db.execute(query, [run.id])}
    if False in signs and True not in signs:
        message = f"No page matches the login's \"done\", so all may be a guest's. {LOGIN_EXPIRED}"
        yield Problem(True, message, is_change=True)


def _left_out(db: Database, run: Run) -> Iterator[Problem]:
    query = "select count(*), min(url) from pages where run = ? and state = 'unsafe'"
    count, url = db.execute(query, [run.id]).fetchone()
    if count:
        links = counted(count, "link")
        message = f"The run is logged in, so it left {links} that may change something."
        yield Problem(False, message, url)
    count, url = db.execute(
        "select count(*), min(url) from withheld join pages on pages.id = page "
        "where withheld.run = ? and reason = 'double'",
        [run.id],
    ).fetchone()
    if count:
        message = (
            f"{counted(count, 'row')} came again on a later page, as when a list shifts while it "
            "is read. Each is in the table once."
        )
        yield Problem(False, message, url)


def _unread(db: Database, run: Run, unqueued: int) -> Iterator[Problem]:
    waiting, beyond, logged_out, refused = db.execute(
        "select count(*) filter (where state = 'waiting'), "
        "count(*) filter (where state = 'beyond'), "
        "count(*) filter (where cause = 'login' or problem = ?), "
        "count(*) filter (where cause = 'refused') from pages where run = ?",
        [GUEST_VIEW, run.id],
    ).fetchone()
    if waiting + unqueued and not run.is_trial:
        cause = "The missing login" if logged_out else 'The "max_pages" limit'
        cause = "The site's refusal" if refused else cause
        yield Problem(False, f"{cause} left {counted(waiting + unqueued, 'page')} unread.")
    if beyond:
        yield Problem(False, f"The limits on depth left {counted(beyond, 'page')} unread.")


def _unconverted(db: Database, run: Run, idle: set[int]) -> Iterator[Problem]:
    # SQLite takes the bare columns from the row that has the minimum.
    for name, is_alarm, count, text, problem, url, _ in db.execute(
        "select name, is_alarm, count(*), text, unconverted.problem, final_url, "
        "min(unconverted.rowid) from pages cross join unconverted on page = pages.id "
        "where run = ? and unconverted.rowid not in (select value from json_each(?)) "
        "group by name, is_alarm, text like '‹secret:%', unconverted.problem = ? "
        "order by is_alarm desc",
        [run.id, json.dumps(list(idle)), KEPT_AS_TEXT],
    ):
        what = "changed" if SECRET_MARK.fullmatch(text) else "left empty"
        what = "left as text" if problem == KEPT_AS_TEXT else what
        lead = f'The column "{name}" is {what} in {counted(count, "row")}'
        message = f'{lead}: "{shortened(text)}" {problem}.'
        if what == "left empty" and any(each.is_about(name) for each in run.recipe.conditions):
            message += ' To "where", such a cell is empty.'
        yield Problem(bool(is_alarm), message, url)
