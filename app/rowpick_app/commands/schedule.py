"""`recipe schedule`, and what a scheduled run leaves for the window."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from rowpick.crawl.access import secret_hosts
from rowpick.errors import RowpickError, WrongInput
from rowpick.export.writing import Output
from rowpick.news import leave_news
from rowpick.recipe.file import load_recipe
from rowpick.schedule import (
    Job,
    add_job,
    has_cron,
    remove_job,
    scheduled_jobs,
    task_scheduler_command,
)
from rowpick.store import database
from rowpick.store.changes import Comparison
from rowpick.store.lineage import run_before
from rowpick.store.problems import problems_of
from rowpick.store.runs import latest_run
from rowpick_app.programs import recipe_command
from rowpick_app.terminal import Exit, say


def schedule(job: Job) -> Exit:
    recipe = load_recipe(job.recipe)
    if job.output is not None:
        Output(job.output).check()
    if not has_cron():
        say("This computer has no cron. On Windows, this command hands the job to Task Scheduler:")
        print(task_scheduler_command(job, recipe_command()))
        return Exit.COMPLETE
    add_job(job, recipe_command())
    say(f"Scheduled. {job}")
    if secret_hosts(recipe):
        say(
            "A scheduled run has neither your shell's variables nor, often, your keyring; "
            "docs/scheduling.md says how to give it its secrets."
        )
    return Exit.COMPLETE


def unschedule(recipe: Path) -> Exit:
    if not remove_job(recipe):
        raise WrongInput(f"{recipe} is not scheduled.")
    say(f"{recipe} is no longer scheduled.")
    return Exit.COMPLETE


def list_jobs() -> Exit:
    jobs = scheduled_jobs()
    for job in jobs:
        print(job)
    if not jobs:
        say(
            "Nothing is scheduled."
            if has_cron()
            else "This computer has no cron; Task Scheduler lists its own jobs."
        )
    return Exit.COMPLETE


def leaving_news(recipe: Path, db_path: Path, run: Callable[[], Exit]) -> Exit:
    try:
        status = run()
    except RowpickError as error:
        leave_news(recipe, str(error), is_alarm=True)
        raise
    with database.reading(db_path) as db:
        latest = latest_run(db)
        assert latest is not None
        problems = problems_of(db, latest)
        if alarm := next((each for each in problems if each.is_alarm), None):
            leave_news(recipe, alarm.message, is_alarm=True)
        elif latest.is_finished and (earlier := run_before(db, latest)):
            kinds = Counter(change.kind for change in Comparison(db, earlier, latest))
            if kinds:
                text = ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items()))
                leave_news(recipe, f"{text}.", is_alarm=False)
    return status
