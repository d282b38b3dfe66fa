"""Applies the user's edits in order, and keeps the analysis and the highlights in step."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from rowpick.errors import RowpickError
from rowpick.recipe.checks import problem_of
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Work
from rowpick_ui.building.highlights import Highlights, highlights_of
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.second_page import SecondPageCheck
from rowpick_ui.state.job_queue import JobKind, JobQueue
from rowpick_ui.state.jobs import analyse_screen, edit_context, make_change
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.worker import Worker

_T = TypeVar("_T")
_DROPPED = Notice("The page changed before your last click could take effect.")


class Builder(QObject):
    """Does the jobs that the `JobQueue` calls for on a worker thread, and takes in their results.

    An analysis goes into the state, and an edit onto the editor's undo stack. A result is thrown
    away if the recipe has changed while it was being made.
    """

    highlighted = Signal(Highlights)
    applied = Signal(Change)
    idle = Signal()

    def __init__(self, owner: StateOwner, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self._owner, self._editor = owner, editor
        self._worker, self.queue = Worker(self), JobQueue()
        self.second_page = SecondPageCheck(owner, editor, self.queue, self)
        editor.replaced.connect(lambda: self.queue.edits.clear())
        owner.listen(self._follow)

    def request(self, edit: Edit) -> None:
        if edit.infers or edit.waits:
            self.queue.edits.append(edit)
            self._advance()
        elif self._owner.state.analysis is not None:
            self._apply(edit, partial(make_change, edit, self._owner.state))

    def ask(self, question: Callable[[EditContext], _T], on_answer: Callable[[_T], None]) -> None:
        """Have something worked out in the background that changes nothing."""
        if self._owner.state.analysis is not None:
            job = partial(question, edit_context(self._owner.state))
            self._worker.ask(job, on_answer, self._owner.warn)

    def close(self) -> None:
        self._worker.close()
        self.second_page.close()

    def _follow(self, before: WindowState) -> None:
        is_lagging = self.queue.follow(before, self._owner.state)
        if self.queue.has_dropped and self._owner.state.url is not None:
            self._owner.notify(_DROPPED)
        if is_lagging:
            self._advance()

    def _advance(self) -> None:
        state = self._owner.state
        match self.queue.start_next(state):
            case JobKind.ANALYSE:
                self._start(partial(analyse_screen, state), partial(self._keep, state.work))
            case JobKind.EDIT:
                edit = self.queue.edits.popleft()
                job = partial(make_change, edit, state)
                self._start(job, partial(self._finish, edit, state.work))
            case JobKind.HIGHLIGHT if state.analysis and state.snapshot:
                find = partial(highlights_of, state.analysis, state.snapshot)
                self._start(find, lambda found: self.highlighted.emit(found.result()))
            case None if self.queue.running is None:
                self.second_page.start()
                self.idle.emit()

    def _start(self, job: Callable[[], _T], on_done: Callable[[Future[_T]], None]) -> None:
        def done(future: Future[_T]) -> None:
            try:
                on_done(future)
            finally:
                # A failed analysis would only fail again, but the next edit may well work.
                goes_on = self.queue.running is not JobKind.ANALYSE or not future.exception()
                self.queue.finish()
                if goes_on:
                    self._advance()

        self._worker.submit(job, done)

    def _keep(self, work: Work, future: Future[Analysis]) -> None:
        if work is self._owner.state.work:
            self._owner.set(replace(self._owner.state, analysis=future.result()))

    def _finish(self, edit: Edit, work: Work, future: Future[Change]) -> None:
        if work is self._owner.state.work:
            self._apply(edit, future.result)
        elif self._owner.state.analysis is not None:
            # An Undo or a typed edit came first, and this result would wipe it out.
            self.queue.edits.appendleft(edit)

    def _apply(self, edit: Edit, result: Callable[[], Change]) -> None:
        try:
            change = result()
            self._editor.apply(change.label, change.work)
        except RowpickError as error:
            (edit.on_mistake or self._owner.warn)(problem_of(error))
        else:
            self.applied.emit(change)
