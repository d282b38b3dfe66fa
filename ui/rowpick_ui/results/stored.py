"""What the window reads from a recipe's database. It may be slow, so no Qt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sqlite_utils import Database

from rowpick.audit.receipt import Summary, receipt_of, summaries
from rowpick.building import with_paging
from rowpick.crawl.fetcher import Fetcher
from rowpick.document.nodes import Json
from rowpick.errors import RowpickError
from rowpick.language.wording import counted
from rowpick.notify.outbox import sending_alarms
from rowpick.recipe.model import PageType, Recipe
from rowpick.repair.proposal import Repair, propose_repair
from rowpick.store import database
from rowpick.store.history.changes import Comparison, RowChange, runs_to_compare
from rowpick.store.history.related_runs import run_before
from rowpick.store.problems import Problem, problems_of
from rowpick.store.runs import Run, is_stale, latest_run, latest_run_with_results, run_numbered
from rowpick.store.saved_pages import saved_document
from rowpick.store.table.results import columns_of, count_rows, read_rows
from rowpick.store.table.sort_and_filter import View, positions_in
from rowpick_ui.results.long_values import has_long_value

MAX_LISTED = 10_000
_RUNS_LISTED = 400


@dataclass(frozen=True)
class Stored:
    """What a recipe's database held when it was last read, but for the rows themselves."""

    path: Path = Path()
    latest: Run | None = None
    shown: Run | None = None
    """The run that the user chose, or else the latest that could read a page."""
    rows: int = 0
    columns: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    runs: list[Summary] = field(default_factory=list)
    has_earlier: bool = False
    """Whether there is a run to compare the shown one with."""
    receipt: list[str] = field(default_factory=list)
    """It is of the same run as the problems, and is empty until that has ended."""
    is_complete: bool = False
    is_stale: bool = False
    """Whether the latest run is unfinished, and stopped over a day ago."""

    @property
    def doubts(self) -> list[Problem]:
        """The alarms first, and a refused page before the short list that it has caused."""
        doubts = (each for each in self.problems if each.doubt)
        return sorted(doubts, key=lambda each: (not each.is_alarm, each.doubt != "misfit"))

    @property
    def has_alarm(self) -> bool:
        return any(problem.is_alarm for problem in self.problems)


def read_stored(path: Path, chosen: int | None, *, is_running: bool) -> Stored:
    if not path.exists():
        return Stored()
    try:
        with database.reading(path) as db:
            return _stored(db, path, chosen, is_running=is_running)
    except RowpickError as error:
        return Stored(problems=[Problem(True, str(error))])


def _stored(db: Database, path: Path, chosen: int | None, *, is_running: bool) -> Stored:
    if (latest := latest_run(db)) is None:
        return Stored()
    shown = latest if is_running else latest_run_with_results(db)
    shown = shown if chosen is None else run_numbered(db, chosen)
    judged = shown if shown and chosen else latest
    return Stored(
        path,
        latest,
        shown,
        rows=count_rows(db, shown) if shown else 0,
        columns=columns_of(db, shown) if shown else [],
        problems=(problems := _problems(db, judged)) + sending_alarms(path, judged),
        runs=list(islice(summaries(db), _RUNS_LISTED)) if shown and not is_running else [],
        has_earlier=bool(shown and shown.is_finished and run_before(db, shown)),
        receipt=[] if is_running else receipt_of(db, judged),
        is_complete=judged.is_finished and not any(each.is_alarm for each in problems),
        is_stale=not (is_running or latest.is_finished) and is_stale(db, latest),
    )


def _problems(db: Database, run: Run) -> list[Problem]:
    found = problems_of(db, run)
    problems = list(islice(found, MAX_LISTED))
    if unlisted := Counter(problem.is_alarm for problem in found):
        problems.append(Problem(bool(unlisted[True]), f"And {counted(unlisted.total(), 'other')}."))
    return problems


def read_values(path: Path, run: Run, positions: Sequence[int]) -> list[list[Json]]:
    with database.reading(path) as db:
        if isinstance(positions, range):
            return list(read_rows(db, run, positions.start, len(positions)))
        return [row for position in positions for row in read_rows(db, run, position, 1)]


def read_positions(path: Path, run: Run, view: View) -> Sequence[int]:
    with database.reading(path) as db:
        return positions_in(db, run, view)


@dataclass(frozen=True)
class Changes:
    columns: list[str] = field(default_factory=list)
    listed: list[RowChange] = field(default_factory=list)
    summary: str = ""
    first_long: int | None = None
    """Where the first row is listed in which a long value has changed."""


def read_changes(db: Database, run: Run) -> Changes:
    old, new = runs_to_compare(db, run)
    comparison, listed, kinds = Comparison(db, old, new), list[RowChange](), Counter[str]()
    for change in comparison:
        kinds[change.kind] += 1
        if len(listed) < MAX_LISTED:
            listed.append(change)
    counts = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("added", "changed", "removed"))
    summary = f"Since {old.started_text}: {counts}."
    if kinds.total() > MAX_LISTED:
        summary += f" The first {MAX_LISTED:,} are listed; an export has all."
    if listed and not new.recipe.key:
        summary += " With a key, a row that differs counts as changed."
    long = (at for at, change in enumerate(listed) if has_long_value(comparison.columns, change))
    return Changes(comparison.columns, listed, summary, next(long, None))


def unpaged_types(db: Database, run: Run) -> dict[str, PageType]:
    """The page types whose lists go on unread, each with the paging that its pages call for."""
    found: dict[str, PageType] = {}
    for problem in (each for each in problems_of(db, run) if each.doubt == "unpaged"):
        assert problem.page is not None
        name = db.table("pages").get(problem.page)["page_type"]
        page = found.setdefault(name, run.recipe.pages[name])
        if not page.is_paged and (document := saved_document(db, problem.page, page)):
            found[name] = with_paging(page, document)
    return found


def read_repair(db: Database, recipe: Recipe) -> Repair:
    return propose_repair(db, recipe, Fetcher(recipe))
