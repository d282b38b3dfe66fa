"""Keeping the estimate of a run in step with the recipe."""

from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from rowpick.crawl.run.estimate import Estimate, estimate_run
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.recipe.file import database_beside
from rowpick.recipe.model import Recipe
from rowpick.store import database
from rowpick_ui.editing.editor import Editor
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.readiness import suggestion_to_take
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.worker import Worker

# A click's preview comes first.
_MILLISECONDS_AFTER_A_CHANGE = 150


class RunEstimates(QObject):
    """Works out in the background what Run would take, from the pages that are at hand."""

    def __init__(self, owner: StateOwner, editor: Editor, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._owner, self._editor, self._worker = owner, editor, worker
        self._later = QTimer(self, singleShot=True, interval=_MILLISECONDS_AFTER_A_CHANGE)
        self._later.timeout.connect(self._begin)
        owner.listen(self._follow)

    def _follow(self, before: WindowState) -> None:
        state = self._owner.state
        has_changed = state.analysis is not before.analysis or state.can_run != before.can_run
        # A page that never comes to rest must not put it off for ever.
        if has_changed and not self._later.isActive():
            self._later.start()

    def _begin(self) -> None:
        state, path = self._owner.state, self._editor.path
        if state.analysis is None or not state.can_run:
            self._show(None)
            return
        context = state.analysis.context
        if suggestion := suggestion_to_take(state.analysis):
            context = context.showing(suggestion)
        job = partial(_estimate, context.recipe, context.place.examples, path)
        self._worker.submit(job, self._take)

    def _take(self, done: Future[Estimate | None]) -> None:
        self._show(done.result())

    def _show(self, estimate: Estimate | None) -> None:
        if estimate != self._owner.state.estimate:
            self._owner.set(replace(self._owner.state, estimate=estimate))


def _estimate(
    recipe: Recipe, examples: Mapping[str, Document], path: Path | None
) -> Estimate | None:
    # A mistake in the recipe or the database is reported where it matters.
    with suppress(RowpickError):
        if path is None or not database_beside(path).exists():
            return estimate_run(recipe, examples)
        with database.reading(database_beside(path)) as db:
            return estimate_run(recipe, examples, db)
    return None
