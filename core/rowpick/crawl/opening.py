"""Which run a call goes on with, or begins."""

from enum import Enum, auto

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe
from rowpick.store.frontier import requeue_failures
from rowpick.store.runs import Run, add_run, last_run_with_pages, latest_run, reopen_run


class Mode(Enum):
    RESUME = auto()
    """An interrupted run of this recipe, where there is one."""
    FRESH = auto()
    RETRY = auto()
    """The failed pages of the latest run, though it has finished."""
    OFFLINE = auto()


def open_run(db: Database, recipe: Recipe, mode: Mode) -> tuple[Run, bool]:
    """Also says whether it is an earlier run that goes on."""
    latest = latest_run(db)
    if mode is Mode.OFFLINE and last_run_with_pages(db, recipe) is None:
        raise WrongInput("There are no saved pages for these start addresses: run it online first.")
    if mode is Mode.RETRY:
        if latest is None or latest.is_offline or not latest.has_records:
            raise WrongInput("There is no run whose pages could be tried again.")
        if not latest.reads_like(recipe):
            raise WrongInput("The recipe has changed since the last run, so it needs a whole run.")
    if latest and (mode is Mode.RETRY or (mode is Mode.RESUME and latest.can_resume_as(recipe))):
        run = reopen_run(db, latest, recipe)
        requeue_failures(db, run)
        return run, True
    return add_run(db, recipe, is_offline=mode is Mode.OFFLINE), False
