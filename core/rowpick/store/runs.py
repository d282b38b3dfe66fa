"""The runs in a database."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlite_utils import Database

from rowpick.recipe.data import recipe_from_data, recipe_to_data
from rowpick.recipe.model import CrawlSettings, Recipe


@dataclass(frozen=True)
class Run:
    id: int
    recipe: Recipe
    started: datetime
    is_finished: bool

    @property
    def started_text(self) -> str:
        return self.started.astimezone().strftime("%Y-%m-%d %H:%M")

    def can_resume_as(self, recipe: Recipe) -> bool:
        """Whether its rows so far are the rows that this recipe would give."""
        return not self.is_finished and _what_it_reads(self.recipe) == _what_it_reads(recipe)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def add_run(db: Database, recipe: Recipe) -> Run:
    started = now()
    run_id = db.table("runs").insert({"recipe": _as_json(recipe), "started": started}).last_pk
    assert isinstance(run_id, int)
    return Run(run_id, recipe, datetime.fromisoformat(started), is_finished=False)


def finish_run(db: Database, run: Run) -> None:
    db.table("runs").update(run.id, {"finished": now()})


def latest_run(db: Database) -> Run | None:
    return _latest(db, "true")


def latest_run_with_results(db: Database) -> Run | None:
    """A run that could not read a single page does not hide the results before it."""
    return _latest(db, "exists (select 1 from pages where run = runs.id and state = 'done')")


def _latest(db: Database, condition: str) -> Run | None:
    for row in db.table("runs").rows_where(condition, order_by="id desc", limit=1):
        recipe = recipe_from_data(json.loads(row["recipe"]))
        started = datetime.fromisoformat(row["started"])
        return Run(row["id"], recipe, started, row["finished"] is not None)
    return None


def _as_json(recipe: Recipe) -> str:
    return json.dumps(recipe_to_data(recipe), ensure_ascii=False)


def _what_it_reads(recipe: Recipe) -> str:
    return _as_json(recipe.changed(crawl=CrawlSettings()))
