"""The runs in a database."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.recipe.data import recipe_from_data, recipe_to_data
from rowpick.recipe.model import Recipe
from rowpick.recipe.settings import CrawlSettings

_HAS_RESULTS = "exists (select 1 from pages where run = runs.id and state = 'done')"
# These say how fast to ask or what to keep, and change no row.
_MANNERS = (
    "delay",
    "concurrency",
    "timeout",
    "retries",
    "max_megabytes",
    "keep_pages",
    "max_pages",
)


@dataclass(frozen=True)
class Run:
    id: int
    recipe: Recipe
    starts: str
    started: datetime
    is_finished: bool = False
    is_offline: bool = False
    is_healthy: bool = False
    has_records: bool = True
    """Whether its failed pages can still be retried."""

    @property
    def started_text(self) -> str:
        return self.started.astimezone().strftime("%Y-%m-%d %H:%M")

    def reads_like(self, recipe: Recipe) -> bool:
        """Whether its rows so far are the rows that this recipe would give."""
        return _what_it_reads(self.recipe) == _what_it_reads(recipe)

    def can_resume_as(self, recipe: Recipe) -> bool:
        return not self.is_finished and not self.is_offline and self.reads_like(recipe)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def add_run(db: Database, recipe: Recipe, *, is_offline: bool = False) -> Run:
    started, starts = now(), starts_of(recipe)
    row = {
        "recipe": _as_json(recipe),
        "starts": starts,
        "started": started,
        "is_offline": is_offline,
    }
    run_id = db.table("runs").insert(row).last_pk
    assert isinstance(run_id, int)
    return Run(run_id, recipe, starts, datetime.fromisoformat(started), is_offline=is_offline)


def reopen_run(db: Database, run: Run, recipe: Recipe) -> Run:
    """To go on with it, at the recipe's present pace."""
    with db.atomic():
        db.table("runs").update(
            run.id, {"recipe": _as_json(recipe), "finished": None, "is_healthy": 0}
        )
    return replace(run, recipe=recipe, is_finished=False, is_healthy=False)


def starts_of(recipe: Recipe) -> str:
    data = recipe_to_data(recipe)
    text = json.dumps([data["start"], data.get("inputs")], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def all_runs(db: Database) -> Iterator[Run]:
    """The latest first."""
    return _runs(db, "true")


def run_numbered(db: Database, number: int) -> Run:
    if (run := next(_runs(db, "id = ?", number), None)) is None:
        raise WrongInput(f'There is no run {number}; "recipe runs" lists them.')
    return run


def latest_run(db: Database) -> Run | None:
    return next(all_runs(db), None)


def latest_run_with_results(db: Database) -> Run | None:
    """A run that could not read a single page does not hide the results before it."""
    return next(_runs(db, _HAS_RESULTS), None)


def run_before(db: Database, run: Run, *, healthy: bool = False) -> Run | None:
    """The last finished run of the same start addresses."""
    condition = "is_healthy" if healthy else f"finished is not null and {_HAS_RESULTS}"
    return next(_runs(db, f"id < ? and starts = ? and {condition}", run.id, run.starts), None)


def last_run_with_pages(db: Database, recipe: Recipe, before: int = 2**62) -> Run | None:
    """The last run of these start addresses that asked the site and still has its pages."""
    has_pages = "exists (select 1 from pages where run = runs.id and saved is not null)"
    condition = f"id < ? and starts = ? and not is_offline and {has_pages}"
    return next(_runs(db, condition, before, starts_of(recipe)), None)


def _runs(db: Database, condition: str, *values: object) -> Iterator[Run]:
    query = f"select id from runs where {condition} order by id desc"
    for (number,) in db.execute(query, values):
        row = db.table("runs").get(number)
        yield Run(
            number,
            recipe_from_data(json.loads(row["recipe"]), is_stored=True),
            row["starts"],
            datetime.fromisoformat(row["started"]),
            row["finished"] is not None,
            *(bool(row[name]) for name in ("is_offline", "is_healthy", "has_records")),
        )


def _as_json(recipe: Recipe) -> str:
    return json.dumps(recipe_to_data(recipe), ensure_ascii=False)


def _what_it_reads(recipe: Recipe) -> str:
    usual = CrawlSettings()
    crawl = recipe.crawl.changed(**{name: getattr(usual, name) for name in _MANNERS})
    return _as_json(recipe.changed(crawl=crawl))
