"""Which run a call goes on with, or begins."""

from enum import Enum, auto

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe
from rowpick.store.history.related_runs import last_run_with_pages
from rowpick.store.history.retention import delete_run
from rowpick.store.queue.retry_failed import requeue_failures
from rowpick.store.runs import Run, add_run, all_runs, is_stale, latest_run, reopen_run


class Mode(Enum):
    USUAL = auto()
    """Goes on with a run of this recipe that was interrupted within the last day."""
    RESUME = auto()
    """Goes on with an interrupted run, however old it is."""
    FRESH = auto()
    RETRY = auto()
    """The failed pages of the latest run, though it has finished."""
    OFFLINE = auto()
    TRIAL = auto()
    """Reads a few pages of each level, and takes the place of the trial before."""


def open_run(db: Database, recipe: Recipe, mode: Mode) -> tuple[Run, bool]:
    """Returns the run to work on, and whether it is an earlier one that goes on."""
    if mode is Mode.TRIAL:
        for trial in [each for each in all_runs(db) if each.is_trial]:
            delete_run(db, trial)
        return add_run(db, recipe, is_trial=True), False
    if mode is Mode.OFFLINE and last_run_with_pages(db, recipe) is None:
        raise WrongInput("There are no saved pages for these start addresses: run it online first.")
    if (earlier := _run_to_go_on_with(db, recipe, mode)) is None:
        return add_run(db, recipe, is_offline=mode is Mode.OFFLINE), False
    run = reopen_run(db, earlier, recipe)
    requeue_failures(db, run)
    return run, True


def stale_run(db: Database, recipe: Recipe) -> Run | None:
    """An interrupted run of this recipe that is too old to go on with unasked."""
    latest = latest_run(db)
    return latest if latest and latest.can_resume_as(recipe) and is_stale(db, latest) else None


def unexported_run(db: Database, recipe: Recipe) -> Run | None:
    """A run of this recipe that lately finished, and was stopped before its file was written."""
    latest = latest_run(db)
    if latest is None or not (latest.is_finished and latest.awaits_export):
        return None
    return latest if latest.reads_like(recipe) and not is_stale(db, latest) else None


def _run_to_go_on_with(db: Database, recipe: Recipe, mode: Mode) -> Run | None:
    latest = latest_run(db)
    if mode is Mode.RETRY:
        if latest is None or latest.is_offline or not latest.has_records:
            raise WrongInput("There is no run whose pages could be tried again.")
        if not latest.reads_like(recipe):
            raise WrongInput("The recipe has changed since the last run, so it needs a whole run.")
        return latest
    if latest is None or not latest.can_resume_as(recipe):
        if mode is Mode.RESUME:
            raise WrongInput("There is no interrupted run of this recipe to resume.")
        return None
    goes_on = mode is Mode.RESUME or (mode is Mode.USUAL and not is_stale(db, latest))
    return latest if goes_on else None
