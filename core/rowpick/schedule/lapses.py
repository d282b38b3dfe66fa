"""The scheduled runs that could leave no word themselves: they died, or they never started."""

import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from rowpick.errors import RowpickError
from rowpick.schedule.attempts import end_attempt, last_attempt, turn_to_run, unended_attempts
from rowpick.schedule.news import leave_news
from rowpick.schedule.records import Record, all_records

# The slowest to make up for a run is cron, which looks once an hour.
_TIME_TO_CATCH_UP = timedelta(minutes=70)


def report_lapses(now: datetime) -> None:
    """Leaves an alarm for each run that died or never started."""
    with suppress(RowpickError, OSError):
        for attempt in unended_attempts():
            with turn_to_run(attempt.recipe, waits=False) as is_idle:
                if is_idle:
                    report_death(attempt.recipe)
        for record in all_records():
            # An earlier time means that the clock was put back, as after a flight.
            if (owed := record.owed(now)) and owed > record.served:
                with turn_to_run(record.job.recipe, waits=False) as is_idle:
                    if is_idle:
                        _report_no_start(record, owed, now)


def report_death(recipe: Path) -> str | None:
    """The caller must have the turn to run, so that a run without an outcome is surely dead."""
    attempt = last_attempt(recipe)
    if attempt is None or attempt.outcome is not None:
        return None
    text = f"The run of {attempt.started} crashed, or was ended from outside."
    leave_news(recipe, text, is_alarm=True)
    end_attempt(recipe, text)
    return text


def _report_no_start(record: Record, owed: datetime, now: datetime) -> None:
    if shutil.which(record.command[0]) is None:
        cause = f"{record.command[0]} is gone"
    elif record.seen_owed is None:
        # The computer may only just have been switched on.
        replace(record, seen_owed=now).save()
        return
    elif now - record.seen_owed > _TIME_TO_CATCH_UP:
        cause = f"{record.scheduler} has not started it"
    else:
        return
    text = f"The run of {owed:%Y-%m-%d %H:%M} is missing: {cause}. Schedule the recipe again."
    leave_news(record.job.recipe, text, is_alarm=True)
