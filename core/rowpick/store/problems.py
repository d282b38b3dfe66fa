"""What went wrong in a run, and whether it is bad enough to raise the alarm."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import Literal, TypeAlias

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.extract.block_detection import GUEST_VIEW
from rowpick.store.runs import HAS_ROWS, Run, latest_run, latest_run_with_results

_GONE = "reached_by in ('follow', 'click', 'download') and status in (404, 410)"
_BROKEN_LINK = (
    "reached_by = 'link' and coalesce(cause, '') not in ('login', 'blocked', 'refused', 'fault')"
)
_MISFITS_TOLERATED = 0.1

Doubt: TypeAlias = Literal["misfit", "cut", "unpaged"]
"""A page does not fit its type; its list ends too early; its next pages were not asked for."""


@dataclass(frozen=True)
class Problem:
    """A problem is an alarm or a note on a page or on a whole run, as the user is shown it."""

    is_alarm: bool
    """An alarm means that the table cannot be trusted to be whole. Anything else is a note."""
    message: str
    url: str | None = None
    is_change: bool = False
    """The site differs from the last healthy run: the recipe needs repair, or the user's word."""
    can_retry: bool = False
    needs_login: bool = False
    inputs: Mapping[str, str] = field(default_factory=dict, hash=False)
    doubt: Doubt | None = None
    """Which judgement it rests on, where it is one that the user may overrule."""
    page: int | None = None

    @property
    def place(self) -> str:
        """Its address, with the search that it was for, since many searches can share one."""
        searched = ", ".join(f'{name} "{value}"' for name, value in self.inputs.items())
        return f"{searched} at {self.url}" if searched else self.url or ""


def problems_of(db: Database, run: Run) -> Iterator[Problem]:
    of_run = list(_run_problems(db, run)) if run.is_finished else []
    return chain(of_run, _page_problems(db, run))


def _page_problems(db: Database, run: Run) -> Iterator[Problem]:
    """Gives a problem for each page that failed, or that was read with a note."""
    query = (
        f"select id, url, inputs, problem, state = 'failed', cause, {_GONE}, {_BROKEN_LINK}, "
        "page_type, chain from pages indexed by pages_with_problems "
        "where run = ? and problem is not null order by id"
    )

    # A few dead links or notices are normal on any site. When many are, something else is wrong.
    @cache
    def share_of(failure: str, among: str, fewest: int = 1) -> float:
        failed, asked = db.execute(
            f"select count(*) filter (where {failure}), count(*) from pages "
            f"where run = ? and {among} and state in ('done', 'failed')",
            [run.id],
        ).fetchone()
        return float(failed / asked if failed >= fewest else 0)

    for row in db.execute(query, [run.id]):
        page, url, inputs, problem, has_failed, cause, is_gone, is_broken_link, name, first = row
        needs_login = cause == "login" or problem == GUEST_VIEW
        is_alarm = bool(has_failed)
        if cause == "misfit":
            is_in_chain = first is not None or run.recipe.pages[name].is_paged
            share = share_of("cause = 'misfit'", f"page_type = {db.quote(name)}")
            is_alarm = needs_login or is_in_chain or share > _MISFITS_TOLERATED
        elif has_failed and is_gone:
            is_alarm = share_of(_GONE, "reached_by in ('follow', 'click', 'download')") > 0.5
        elif has_failed and is_broken_link:
            is_alarm = (
                cause == "transient"
                and share_of("cause = 'transient'", "reached_by = 'link'", 3) > 0.5
            )
        yield Problem(
            is_alarm,
            problem,
            url,
            can_retry=bool(has_failed),
            needs_login=needs_login,
            inputs=json.loads(inputs or "{}"),
            doubt="misfit" if cause == "misfit" else None,
            page=page,
        )


def _run_problems(db: Database, run: Run) -> Iterator[Problem]:
    """What can be said only of a finished run as a whole."""
    query = (
        "select is_alarm, message, findings.url, is_change, kind, page, inputs from findings "
        "left join pages on pages.id = page where findings.run = ? order by findings.rowid"
    )
    for is_alarm, message, url, is_change, doubt, page, inputs in db.execute(query, [run.id]):
        problem = Problem(bool(is_alarm), message, url, bool(is_change), can_retry=doubt == "cut")
        yield replace(problem, inputs=json.loads(inputs or "{}"), doubt=doubt, page=page)


def add_findings(db: Database, run: Run, problems: Iterable[Problem]) -> None:
    for each in problems:
        row = run.id, each.is_alarm, each.is_change, each.message, each.url, each.doubt, each.page
        db.execute("insert into findings values (?, ?, ?, ?, ?, ?, ?)", row)


def accept_changes(db: Database, run: Run) -> None:
    """Makes this the run that later ones are compared with."""
    if not run.is_finished or not db.table("runs").count_where(f"id = ? and {HAS_ROWS}", [run.id]):
        raise WrongInput("Only a finished run with rows can be accepted.")
    with db.atomic():
        query = "update findings set is_alarm = 0, is_change = 0 where run = ? and is_change"
        db.execute(query, [run.id])
        db.table("runs").update(run.id, {"is_healthy": True, "is_accepted": True})


def has_alarm(db: Database, run: Run) -> bool:
    return any(each.is_alarm for each in problems_of(db, run))


def is_complete(db: Database, run: Run) -> bool:
    return run.is_finished and not run.is_trial and not has_alarm(db, run)


def export_warning(db: Database, run: Run) -> str | None:
    """Why an export of this run may not be what the user takes it for."""
    if run.is_trial:
        return "That was a trial of a few pages, so rows and cells are missing."
    if not run.is_finished:
        return "That run has not finished, so rows and cells are missing."
    if has_alarm(db, run):
        return "That run raised an alarm, so rows or cells may be missing."
    latest, shown = latest_run(db), latest_run_with_results(db)
    if latest and shown and shown.id == run.id != latest.id:
        return f"The later run of {latest.started_text} has read no page."
    return None
