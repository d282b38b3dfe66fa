"""`recipe run`."""

import re
import threading
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from rowpick.audit.receipt import receipt_of
from rowpick.browse.engine import Engine
from rowpick.crawl.executors.processes import ProcessPool
from rowpick.crawl.executors.threads import Cluster
from rowpick.crawl.run.coordinator import Coordinator, Resources
from rowpick.crawl.run.resuming import Mode, stale_run, unexported_run
from rowpick.errors import WrongInput
from rowpick.export.output import Output
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.wording import counted
from rowpick.notify.addresses import kept_addresses
from rowpick.notify.notifier import Notifier
from rowpick.recipe.file import database_beside, load_recipe, trial_database
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import address_in, is_saved_file
from rowpick.store import database
from rowpick.store.problems import Problem, problems_of
from rowpick.store.runs import Run, set_awaits_export
from rowpick.store.table.results import columns_of, count_rows, read_rows
from rowpick.web.addresses import typed_address
from rowpick_app.browser import with_engine
from rowpick_app.commands.history import export_run
from rowpick_app.demo import DEMO_URL
from rowpick_app.own_command import worker_command
from rowpick_app.progress import showing_progress
from rowpick_app.stopping import stop_requests
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table

_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class RunCall:
    """The arguments of one `recipe run`."""

    recipe: Path
    output: Output | None = None
    with_source: bool = False
    db: Path | None = None
    urls: Sequence[str] = ()
    urls_from: Path | None = None
    column: str | None = None
    fresh: bool = False
    resume: bool = False
    retry_failed: bool = False
    offline: bool = False
    trial: bool = False
    cluster: str | None = None
    notify: Sequence[str] = ()
    attached: bool = False
    scheduled: bool = False

    @property
    def db_path(self) -> Path:
        path = self.db or database_beside(self.recipe)
        return trial_database(path) if self.trial else path

    @property
    def addresses(self) -> Sequence[str]:
        """The window and a schedule name none, since any user can read a command line."""
        if self.trial:
            return ()
        is_own_run = (self.attached or self.scheduled) and not self.offline and self.db is None
        return self.notify or (kept_addresses(self.recipe) if is_own_run else ())

    @property
    def mode(self) -> Mode:
        modes = {
            Mode.RETRY: self.retry_failed,
            Mode.RESUME: self.resume,
            Mode.TRIAL: self.trial,
            Mode.OFFLINE: self.offline,
            Mode.FRESH: self.fresh,
        }
        first, *others = [mode for mode, is_given in modes.items() if is_given] or [Mode.USUAL]
        if others and first in (Mode.RETRY, Mode.RESUME):
            flag = "--retry-failed" if first is Mode.RETRY else "--resume"
            raise WrongInput(f"{flag} goes on with the last run, so it goes alone.")
        if first is Mode.TRIAL and self.offline:
            raise WrongInput("--trial asks the site for a few pages, so it cannot be --offline.")
        return first


def run_file(call: RunCall) -> Exit:
    recipe = load_recipe(call.recipe)
    if call.output is not None:
        call.output.check()
    starts = [_address_or_file(each) for each in call.urls]
    if call.urls_from is not None:
        from rowpick.recipe.address_files import read_addresses

        starts += read_addresses(call.urls_from, call.column)
    elif call.column is not None:
        raise WrongInput("--column chooses a column of the file that --urls-from names.")
    recipe = recipe.changed(start=tuple(starts)) if starts else recipe
    with ExitStack() as servers:
        if not call.offline and any(address_in(each).startswith(DEMO_URL) for each in recipe.start):
            from rowpick_app.demo.server import serve

            servers.enter_context(serve())
        return run_recipe(recipe, call)


def run_recipe(recipe: Recipe, call: RunCall) -> Exit:
    notifier = Notifier(call.addresses, call.recipe.stem, call.db_path)
    # A scheduled run's failures are all told by `scheduled_run`, also those before this.
    telling = nullcontext() if call.scheduled else notifier.telling_of_failure()
    with telling, stop_requests(attached=call.attached) as stop:
        work = partial(_run, recipe, call, notifier, stop)
        return with_engine(work) if recipe.uses_browser and not call.offline else work(None)


def _address_or_file(text: str) -> str:
    if is_saved_file(text):
        return text
    path = Path(text).expanduser()
    if "://" not in text and path.is_file():
        return path.resolve().as_uri()
    if re.fullmatch(r"[^/:]+\.(html?|json|xml|csv)|(\.{0,2}|~)[/\\].*", text, re.IGNORECASE):
        raise WrongInput(f"There is no file {text}.")
    address = typed_address(text)
    # The standard spelling would turn the braces of a range into plain characters.
    return re.sub("%7B(.*?)%7D", r"{\1}", address) if "{" in text else address


def _run(
    recipe: Recipe, call: RunCall, notifier: Notifier, stop: threading.Event, browser: Engine | None
) -> Exit:
    with database.writing(call.db_path) as db:
        may_be_done = call.output is not None and call.mode in (Mode.USUAL, Mode.RESUME)
        if may_be_done and (run := unexported_run(db, recipe)):
            say(f"The run of {run.started_text} lacks only its export; --fresh starts again.")
        elif not (run := _crawl(db, recipe, call, stop, browser)).is_finished:
            return Exit.INTERRUPTED
        notifier.note_run(db, run)
        is_alarmed = _say_problems(problems_of(db, run))
        say(*receipt_of(db, run))
        if run.is_trial and call.output is None and not call.attached:
            rows = read_rows(db, run, limit=SAMPLE_ROWS)
            show_table(columns_of(db, run), ([*map(as_text, row)] for row in rows))
        if count_rows(db, run):
            say(f'The rows are stored in {call.db_path} as "results".')
        if call.output is not None:
            export_run(db, run, call.output, with_source=call.with_source)
            set_awaits_export(db, run, False)
        is_alarmed |= _say_problems(notifier.send())
    return Exit.ALARM if is_alarmed else Exit.COMPLETE


def _crawl(
    db: Database, recipe: Recipe, call: RunCall, stop: threading.Event, browser: Engine | None
) -> Run:
    if call.mode is Mode.USUAL and (stale := stale_run(db, recipe)):
        say(
            f"The unfinished run of {stale.started_text} stopped over a day ago, so it is kept and "
            "a new one begins. --resume goes on with such a run."
        )
    with ExitStack() as lent:
        cluster = lent.enter_context(_cluster(call.cluster)) if call.cluster else None
        resources = Resources(
            browser, lent.enter_context(closing(ProcessPool(worker_command()))), cluster
        )
        coordinator = Coordinator(db, call.db_path, recipe, call.mode, resources)
        set_awaits_export(db, coordinator.run, call.output is not None)
        if coordinator.is_resumed and not call.retry_failed:
            say(f"Resuming the run of {coordinator.run.started_text}; --fresh starts again.")
        run = coordinator.crawl(stop, lent.enter_context(showing_progress(attached=call.attached)))
    if run.is_trial and run.is_finished:
        say(f"A whole run would take {coordinator.whole_run()}.")
    elif not run.is_finished and not run.is_trial:
        say(f"Stopped at {coordinator.progress}. The same command goes on from there.")
    return run


def _cluster(address: str) -> AbstractContextManager[Cluster]:
    try:
        from rowpick.crawl.executors.cluster import DaskCluster
    except ImportError:
        raise WrongInput('--cluster needs Dask: install Rowpick as "rowpick[cluster]".') from None
    return closing(DaskCluster(address))


def _say_problems(problems: Iterable[Problem]) -> bool:
    """One line for each cause, alarms first. Returns whether there is an alarm."""
    causes: dict[tuple[bool, str], tuple[Problem, int]] = {}
    refused: dict[tuple[bool, str], list[str]] = {}
    for problem in problems:
        first, count = causes.get(cause := (problem.is_alarm, problem.message), (problem, 0))
        causes[cause] = (first, count + 1)
        if problem.doubt and 0 < count <= _PROBLEMS_SHOWN:
            refused.setdefault(cause, []).append(problem.place)
    ranked = sorted(causes.values(), key=lambda each: not each[0].is_alarm)
    for problem, count in ranked[:_PROBLEMS_SHOWN]:
        others = f" and {counted(count - 1, 'other page')}" if count > 1 else ""
        where = f" ({problem.place}{others})" if problem.url else ""
        say(f"{'Alarm' if problem.is_alarm else 'Note'}: {problem.message}{where}")
        for place in refused.get((problem.is_alarm, problem.message), ()):
            say(f"  Also {place}")
    if unsaid := len(ranked[_PROBLEMS_SHOWN:]):
        say(f"And {counted(unsaid, 'other problem')}, which the window lists under Problems.")
    alarms = [problem for problem, _ in ranked if problem.is_alarm]
    if any(problem.is_change for problem in alarms):
        say('After a redesign, try "recipe repair". If the new rows are right: "recipe accept".')
    if any(problem.can_retry for problem in alarms):
        say("--retry-failed reads only the pages that failed.")
    has_misfit = any(problem.doubt == "misfit" for problem, _ in ranked)
    if has_misfit or any(problem.doubt for problem in alarms):
        say('If such a page is right after all: "recipe accept RECIPE --page URL".')
    return bool(alarms)
