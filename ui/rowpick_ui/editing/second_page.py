"""Checks what inference has chosen on the list's second page, while nothing else is to be done."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from rowpick.building import checked_on_second_page
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType
from rowpick_ui.building.edits import Notice, Offer, Work
from rowpick_ui.building.guesses import DueCheck, due_checks
from rowpick_ui.commands import Command
from rowpick_ui.editing.editor import Editor
from rowpick_ui.state.job_queue import JobKind, JobQueue
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.worker import Worker


class SecondPageCheck:
    """It has a thread of its own, so that no click waits for it, and it gives way to any edit."""

    def __init__(self, owner: StateOwner, editor: Editor, queue: JobQueue, parent: QObject) -> None:
        self._owner, self._editor, self._queue = owner, editor, queue
        self._worker = Worker(parent)
        self.is_running = False

    def start(self) -> None:
        """Begins a check that is due, if its page has come."""
        work, documents = self._owner.state.work, self._owner.state.documents
        for due in () if self.is_running else due_checks(work.recipe, work.guesses):
            if work.recipe is not None and (second := documents.get(due.second_url)):
                page = work.recipe.pages[due.page_name]
                job = partial(checked_on_second_page, page, due.first, second, due.guesses)
                self.is_running = True
                self._worker.submit(job, partial(self._finish, work, due))
                return

    def close(self) -> None:
        self._worker.close()

    def _finish(
        self, work: Work, due: DueCheck, future: Future[tuple[PageType, str | None]]
    ) -> None:
        self.is_running = False
        is_editing = bool(self._queue.edits) or self._queue.running is JobKind.EDIT
        # A dialog gives back the recipe that it was opened with.
        if is_editing or QApplication.activeModalWidget() is not None:
            return
        if work is self._owner.state.work and work.recipe is not None:
            for guess in due.guesses.values():
                guess.is_checked = True
            with suppress(RowpickError):
                page, news = future.result()
                if news is not None:
                    recipe = work.recipe.with_page(due.page_name, page)
                    self._editor.apply("suit page 2", replace(work, recipe=recipe))
                    self._owner.notify(Notice(news, (Offer("Undo", Command.UNDO),)))
        if self._queue.running is None:
            self.start()
