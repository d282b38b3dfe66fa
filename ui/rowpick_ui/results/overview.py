"""What the start screen says of each recipe. It may be slow, so no Qt."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from rowpick.audit.receipt import receipt_of
from rowpick.errors import RowpickError
from rowpick.notify.outbox import sending_alarms
from rowpick.recipe.file import database_beside, load_recipe
from rowpick.schedule.news import News
from rowpick.schedule.records import all_records
from rowpick.schedule.registry import Schedule, schedules
from rowpick.store import database
from rowpick.store.problems import is_complete
from rowpick.store.runs import latest_run


@dataclass(frozen=True)
class Standing:
    """How one recipe stands."""

    recipe: Path
    news: News | None = None
    last_run: str = "…"
    """When it was and its receipt's verdict, or why there is none to show."""
    receipt: Sequence[str] = ()
    is_alarm: bool = False
    next_run: str = ""


def listed(recents: Sequence[Path], news: Sequence[News]) -> list[Standing]:
    """What is known without reading anything. Recipes with news come first."""
    found = {each.recipe: Standing(each.recipe, each) for each in news}
    for path in recents:
        found.setdefault(path.resolve(), Standing(path))
    return list(found.values())


def read_standings(known: Sequence[Standing], now: datetime) -> list[Standing]:
    """Fills them in, and adds the other scheduled recipes. No file is made or changed."""
    jobs: dict[Path, Schedule] = {}
    with suppress(RowpickError):
        jobs = {each.job.recipe: each for each in schedules()} if all_records() else {}
    paths = {each.recipe.resolve() for each in known}
    others = [Standing(path) for path in jobs if path not in paths]
    return [
        replace(_with_last_run(each), next_run=_next_run(jobs.get(each.recipe.resolve()), now))
        for each in (*known, *others)
    ]


def _with_last_run(standing: Standing) -> Standing:
    path = database_beside(standing.recipe)
    try:
        load_recipe(standing.recipe)
        if not path.exists():
            return replace(standing, last_run="Not run yet.")
        with database.reading(path, at_a_glance=True) as db:
            if (run := latest_run(db)) is None:
                return replace(standing, last_run="Not run yet.")
            unsent = [each.message for each in sending_alarms(path, run)]
            verdict, *details = receipt_of(db, run)
            return replace(
                standing,
                last_run=f"Last run {run.started_text}. {verdict}",
                receipt=[*unsent, *details],
                is_alarm=bool(unsent) or not is_complete(db, run),
            )
    except database.OlderFormatError as error:
        return replace(standing, last_run=str(error))
    except RowpickError as error:
        cause = str(error).replace(f"{standing.recipe.parent}{os.sep}", "")
    except (OSError, ValueError, LookupError, TypeError):
        cause = f"{path.name} is damaged."
    return replace(standing, last_run=cause, is_alarm=True)


def _next_run(schedule: Schedule | None, now: datetime) -> str:
    if schedule is None:
        return "Not scheduled"
    if not schedule.is_registered:
        return "Its schedule is lost"
    return f"Next run {schedule.job.latest_time(now) + schedule.job.interval:%Y-%m-%d %H:%M}"
