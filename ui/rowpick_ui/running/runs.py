"""The runs of the open recipe: starting and stopping them, and following their database."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from rowpick.crawl.run.progress import Progress
from rowpick.errors import RowpickError
from rowpick.export.writing import Output
from rowpick.recipe.file import database_beside
from rowpick.store.runs import Run
from rowpick.wording import counted
from rowpick_ui.building.edits import Notice
from rowpick_ui.running.models import ResultsModel
from rowpick_ui.running.process import RunProcess
from rowpick_ui.running.stored import ExportWish, Stored, export, read_stored
from rowpick_ui.worker import Worker

_T = TypeVar("_T")
_AFTER_EXPORT = "Run the recipe again whenever you want fresh rows."


@dataclass(frozen=True)
class RunStatus:
    stored: Stored
    progress: Progress | None = None
    """None unless a run is going."""
    is_stopping: bool = False
    was_given_up: bool = False
    """The user chose Stop rather than Pause, so Run starts from the beginning."""

    @property
    def is_running(self) -> bool:
        return self.progress is not None


class Runs(QObject):
    changed = Signal(RunStatus)
    noticed = Signal(object)
    finished = Signal(Stored)

    def __init__(self, recipe_command: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self.status = RunStatus(Stored())
        self._database: Path | None = None
        self._worker, self._asker = Worker(self), Worker(self)
        self.results = ResultsModel(self._worker)
        self._process = RunProcess(recipe_command, self)
        self._process.progressed.connect(self._follow)
        self._process.ended.connect(self._read)
        self._is_reading = False
        self._chosen: int | None = None

    def show_runs_of(self, recipe: Path | None) -> None:
        self._process.stop_and_wait()
        self._database = None if recipe is None else database_beside(recipe)
        self._set(RunStatus(Stored()))
        self.choose(None)

    def choose(self, number: int | None) -> None:
        """The run to show. None is the latest."""
        self._chosen = number
        self._read()

    def start(self, recipe: Path, *options: str) -> None:
        self._database, self._chosen = database_beside(recipe), None
        self._set(RunStatus(Stored(), Progress()))
        self._process.start(recipe.absolute(), *options)

    def stop(self, *, for_good: bool) -> None:
        self._set(replace(self.status, is_stopping=True, was_given_up=for_good))
        self._process.stop()

    def ask(self, question: Callable[[Path, Run], _T], on_answer: Callable[[_T], object]) -> None:
        """About the shown run, in the background."""

        def done(future: Future[_T]) -> None:
            try:
                answer = future.result()
            except RowpickError as error:
                self.noticed.emit(Notice(str(error), is_warning=True))
            else:
                on_answer(answer)

        if self._database is not None and (run := self.status.stored.shown) is not None:
            self._asker.submit(partial(question, self._database, run), done)

    def export_to(self, output: Output, wish: ExportWish) -> None:
        def done(outcome: tuple[int, Output, str | None]) -> None:
            rows, target, warning = outcome
            text = f"Exported {counted(rows, 'row')} to {target}. {warning or _AFTER_EXPORT}"
            self.noticed.emit(Notice(text, is_warning=bool(warning), is_final=True))

        self.noticed.emit(Notice(f"Exporting to {output}…", is_final=True))
        self.ask(partial(export, output=output, wish=wish), done)

    def close(self) -> None:
        self._process.stop_and_wait()
        self._worker.close()
        self._asker.close()

    def _set(self, status: RunStatus) -> None:
        if status.stored is not self.status.stored:
            self.results.show_stored(self._database or Path(), status.stored)
        self.status = status
        self.changed.emit(status)

    def _follow(self, progress: Progress) -> None:
        has_news = progress != self.status.progress
        self._set(replace(self.status, progress=progress))
        if has_news and not self._is_reading:
            self._read()

    def _read(self, last_words: str | None = None) -> None:
        """`last_words` are those of a run that has just ended."""
        if (path := self._database) is not None:
            self._is_reading = True
            read = partial(read_stored, path, self._chosen, is_running=self._process.is_running)
            self._worker.submit(read, partial(self._take, path, last_words))

    def _take(self, path: Path, last_words: str | None, read: Future[Stored]) -> None:
        self._is_reading = False
        if path != self._database:
            return
        stored, earlier = read.result(), self.status
        if last_words is None:
            self._set(replace(earlier, stored=stored))
            return
        self._set(RunStatus(stored, was_given_up=earlier.was_given_up))
        if self._process.has_run_to_the_end and stored.latest and stored.latest.is_finished:
            self.finished.emit(stored)
        elif earlier.is_running and not earlier.is_stopping:
            self.noticed.emit(Notice(last_words, is_warning=True))
