"""The runs in a database."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data
from rowpick.recipe.settings import CrawlSettings

HAS_RESULTS = (
    "exists (select 1 from pages where run = runs.id and (state = 'done' or cause = 'misfit'))"
)
"""A condition on `runs`: the site gave it a page, if only one that was then refused."""
HAS_ROWS = "json_extract(profile, '$.rows')"
"""A condition on `runs`: it has finished with rows, if only such as its conditions left out."""

# A trial reads only some of the starts, so it has this in place of their digest.
_TRIAL = "trial"
_STALE_AFTER = timedelta(days=1)
_FLAGS = ("is_offline", "is_healthy", "has_records", "is_accepted", "awaits_export")
# These say how fast to ask or what to keep, and change no row.
_MANNERS = "delay", "concurrency", "timeout", "retries", "max_megabytes", "keep_pages", "max_pages"


@dataclass(frozen=True)
class Run:
    """A run is one pass of a recipe over its sites. It keeps the recipe as it was then."""

    id: int
    recipe: Recipe
    starts: str
    started: datetime
    is_finished: bool = False
    is_offline: bool = False
    is_healthy: bool = False
    has_records: bool = True
    """Whether its failed pages can still be retried."""
    is_accepted: bool = False
    """Whether the user has said that the site really changed, so earlier runs are no standard."""
    awaits_export: bool = False

    @property
    def is_trial(self) -> bool:
        """Whether it reads only a few pages of each level. It then has a database to itself."""
        return self.starts == _TRIAL

    @property
    def started_text(self) -> str:
        return self.started.astimezone().strftime("%Y-%m-%d %H:%M")

    def reads_like(self, recipe: Recipe) -> bool:
        """Whether its rows so far are the rows that this recipe would give."""
        return _what_it_reads(self.recipe) == _what_it_reads(recipe)

    def can_resume_as(self, recipe: Recipe) -> bool:
        is_over = self.is_finished or self.is_offline or self.is_trial
        return not is_over and self.reads_like(recipe)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def add_run(
    db: Database, recipe: Recipe, *, is_offline: bool = False, is_trial: bool = False
) -> Run:
    starts = _TRIAL if is_trial else digest_of_starts(recipe)
    row = {"recipe": _as_json(recipe), "starts": starts, "started": now()}
    with db.atomic():
        number = db.table("runs").insert({**row, "is_offline": is_offline}).last_pk
    assert isinstance(number, int)
    started = datetime.fromisoformat(row["started"])
    return Run(number, recipe, row["starts"], started, is_offline=is_offline)


def reopen_run(db: Database, run: Run, recipe: Recipe) -> Run:
    """Marks a run as unfinished, to go on with it at the recipe's present speed."""
    changes = {"recipe": _as_json(recipe), "finished": None, "is_healthy": 0}
    with db.atomic():
        db.table("runs").update(run.id, changes)
    return replace(run, recipe=recipe, is_finished=False, is_healthy=False)


def is_stale(db: Database, run: Run) -> bool:
    """Whether it stopped so long ago that its rows should not be mixed with today's unasked."""
    (latest,) = db.execute("select max(fetched) from pages where run = ?", [run.id]).fetchone()
    stopped = max(run.started, datetime.fromisoformat(latest)) if latest else run.started
    return datetime.now(UTC) - stopped > _STALE_AFTER


def set_awaits_export(db: Database, run: Run, awaits: bool) -> None:
    with db.atomic():
        db.execute("update runs set awaits_export = ? where id = ?", [awaits, run.id])


def digest_of_starts(recipe: Recipe) -> str:
    data = recipe_to_data(recipe.changed(pages={}))
    text = json.dumps([data["start"], data.get("inputs")], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def all_runs(db: Database) -> Iterator[Run]:
    return runs_where(db, "true")


def run_numbered(db: Database, number: int) -> Run:
    if (run := next(runs_where(db, "id = ?", number), None)) is None:
        raise WrongInput(f'There is no run {number}; "recipe runs" lists them.')
    return run


def latest_run(db: Database) -> Run | None:
    return next(all_runs(db), None)


def latest_run_with_results(db: Database) -> Run | None:
    """The latest run that read a page, so that one which read none hides no results."""
    return next(runs_where(db, HAS_RESULTS), None)


def runs_where(db: Database, condition: str, *values: object) -> Iterator[Run]:
    """The runs that meet a condition in SQL, the latest first."""
    for row in db.table("runs").rows_where(condition, values, order_by="id desc"):
        yield Run(
            row["id"],
            recipe_from_data(json.loads(row["recipe"]), is_stored=True),
            row["starts"],
            datetime.fromisoformat(row["started"]),
            row["finished"] is not None,
            **{name: bool(row[name]) for name in _FLAGS},
        )


def _as_json(recipe: Recipe) -> str:
    return json.dumps(recipe_to_data(recipe), ensure_ascii=False)


def _what_it_reads(recipe: Recipe) -> str:
    usual = CrawlSettings()
    crawl = recipe.crawl.changed(**{name: getattr(usual, name) for name in _MANNERS})
    return _as_json(recipe.changed(crawl=crawl))
