"""`recipe schedule`, and what a scheduled run leaves for the window."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path

from rowpick.errors import WrongInput
from rowpick.language.wording import counted
from rowpick.notify.addresses import keep_addresses, kept_addresses
from rowpick.notify.notifier import check_addresses
from rowpick.notify.outbox import sending_alarms
from rowpick.schedule.attempts import last_attempt
from rowpick.schedule.job import ScheduledJob
from rowpick.schedule.lapses import report_lapses
from rowpick.schedule.news import dismiss_news, waiting_news
from rowpick.schedule.registry import add_job, remove_job, schedules
from rowpick.store import database
from rowpick.store.history.changes import Comparison
from rowpick.store.history.related_runs import run_before
from rowpick.store.problems import problems_of
from rowpick.store.runs import latest_run
from rowpick_app.own_command import recipe_command
from rowpick_app.scheduled_run import tell
from rowpick_app.terminal import Exit, say


def schedule(job: ScheduledJob, notify: Sequence[str]) -> None:
    check_addresses(notify)
    had_addresses = bool(kept_addresses(job.recipe))
    advice = add_job(job, recipe_command(), notify)
    say(f"Scheduled. {job}", *advice)
    if notify or had_addresses:
        say(_where_word_goes(job.recipe) or "Its runs no longer send messages: see --notify.")


def _where_word_goes(recipe: Path) -> str:
    count = len(kept_addresses(recipe))
    return f"Word of alarms and changes goes to {counted(count, 'recipient')}." if count else ""


def unschedule(recipe: Path) -> None:
    if not remove_job(recipe):
        raise WrongInput(f"{recipe} is not scheduled.")
    dismiss_news(recipe)
    keep_addresses(recipe, ())
    say(f"{recipe} is no longer scheduled.")


def list_jobs() -> None:
    """Standard output has a line for each job, and nothing else."""
    report_lapses(datetime.now())
    found = schedules()
    for each in found:
        print(each.job, flush=True)
        say(f"  {each.state} {last_attempt(each.job.recipe) or 'No run yet.'}")
        if word := _where_word_goes(each.job.recipe):
            say(f"  {word}")
    if not found:
        say("Nothing is scheduled.")
    for news in waiting_news():
        if news.is_alarm:
            say(f"Alarm: {news.recipe}, {news.text}")


def tell_outcome(recipe: Path, db_path: Path, status: Exit) -> None:
    if status is Exit.INTERRUPTED:
        tell(recipe, "The run was stopped before its end.", is_alarm=True)
        return
    with database.reading(db_path) as db:
        latest = latest_run(db)
        assert latest is not None
        problems = chain(problems_of(db, latest), sending_alarms(db_path, latest))
        if alarm := next((each for each in problems if each.is_alarm), None):
            tell(recipe, alarm.message, is_alarm=True)
            return
        earlier = run_before(db, latest)
        kinds = Counter(each.kind for each in Comparison(db, earlier, latest)) if earlier else {}
    text = ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items()))
    tell(recipe, f"{text or 'Complete'}.", is_alarm=False, is_news=bool(kinds))
