"""The runs of the open recipe: starting and stopping them, and following their database."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from sqlite_utils import Database

from rowpick.crawl.run.progress import Progress
from rowpick.recipe.file import database_beside, trial_database
from rowpick.store import database
from rowpick.store.runs import Run
from rowpick_ui.results.stored import Stored, read_stored
from rowpick_ui.running.process import RunProcess
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.run_state import RunState
from rowpick_ui.worker import Worker

_T = TypeVar("_T")


class Runs(QObject):
    """Keeps the state's `run` in step with the run's process and the recipe's database."""

    alarmed = Signal()
    """A run has come to its end with an alarm."""

    def __init__(self, owner: StateOwner, recipe_command: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self._owner = owner
        self._database: Path | None = None
        # A long export must not keep the tables from being read.
        self.worker, self._asker = Worker(self), Worker(self)
        self._process = RunProcess(recipe_command, self)
        self._process.progressed.connect(self._follow)
        self._process.ended.connect(self._read)
        self._is_reading = False
        self._chosen: int | None = None

    def show_runs_of(self, recipe: Path | None) -> None:
        self._process.stop_and_wait()
        self._database = None if recipe is None else database_beside(recipe)
        self._set(RunState(self._run.recipe))
        self.choose(None)

    def choose(self, number: int | None) -> None:
        """Show this run, or with None the latest."""
        self._chosen = number
        self._read()

    def start(self, recipe: Path, *options: str) -> None:
        path, self._chosen = database_beside(recipe), None
        self._database = trial_database(path) if "--trial" in options else path
        self._set(RunState(self._run.recipe, progress=Progress(), is_trial="--trial" in options))
        self._process.start(recipe.absolute(), *options)

    def pause(self, *, for_good: bool = False) -> None:
        self._set(replace(self._run, is_stopping=True, was_given_up=for_good))
        self._process.stop()

    def ask(
        self,
        question: Callable[[Database, Run], _T],
        on_answer: Callable[[_T], object],
        *,
        writes: bool = False,
    ) -> None:
        """Work something out about the shown run, in the background."""

        def job(path: Path, run: Run) -> _T:
            with (database.writing if writes else database.reading)(path) as db:
                return question(db, run)

        if self._database is not None and (run := self._run.stored.shown) is not None:
            self._asker.ask(partial(job, self._database, run), on_answer, self._owner.warn)

    def change(self, action: Callable[[Database, Run], object]) -> None:
        """Change what is stored of the shown run, and then show the latest."""
        self.ask(action, lambda _: self.choose(None), writes=True)

    def close(self) -> None:
        self._process.stop_and_wait()
        self.worker.close()
        self._asker.close()

    @property
    def _run(self) -> RunState:
        return self._owner.state.run

    def _set(self, run: RunState) -> None:
        self._owner.set(self._owner.state.with_run(run))

    def _follow(self, progress: Progress) -> None:
        has_news = progress != self._run.progress
        self._set(replace(self._run, progress=progress))
        if has_news and not self._is_reading:
            self._read()

    def _read(self, last_words: str | None = None) -> None:
        """`last_words` are those of a run that has just ended."""
        if (path := self._database) is not None:
            self._is_reading = True
            read = partial(read_stored, path, self._chosen, is_running=self._process.is_running)
            self.worker.submit(read, partial(self._take, path, last_words))

    def _take(self, path: Path, last_words: str | None, read: Future[Stored]) -> None:
        self._is_reading = False
        if path != self._database:
            return
        stored, earlier = read.result(), self._run
        if last_words is None:
            self._set(replace(earlier, stored=stored))
            return
        ended = replace(earlier, stored=stored, progress=None, is_stopping=False)
        if self._process.has_run_to_the_end and stored.latest and stored.latest.is_finished:
            self._set(replace(ended, just_finished=stored.latest.id))
            if stored.has_alarm:
                self.alarmed.emit()
        else:
            self._set(ended)
            if earlier.is_running and not earlier.is_stopping:
                self._owner.warn(last_words)
