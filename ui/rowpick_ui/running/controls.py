"""What Run, Pause, Stop, Resume and Export do, and when each is offered."""

from PySide6.QtCore import QObject, Signal

from rowpick_ui.actions import Actions
from rowpick_ui.building.guidance import RunState
from rowpick_ui.editing.editor import Editor, is_same
from rowpick_ui.editing.files import RecipeFiles
from rowpick_ui.panels.tables import PROBLEMS, RESULTS, Tables
from rowpick_ui.running.runs import Runs
from rowpick_ui.running.stored import Stored


class RunControls(QObject):
    state_changed = Signal(RunState)

    def __init__(
        self, runs: Runs, editor: Editor, files: RecipeFiles, tables: Tables, actions: Actions
    ) -> None:
        super().__init__(runs)
        self._runs, self._editor, self._files = runs, editor, files
        self._tables, self._actions = tables, actions
        self._just_finished: Stored | None = None
        actions.run.triggered.connect(self._run)
        actions.export.triggered.connect(self._export)
        tables.export.clicked.connect(self._export)
        tables.pause.clicked.connect(lambda: runs.stop(for_good=False))
        tables.stop.clicked.connect(lambda: runs.stop(for_good=True))
        tables.resume.clicked.connect(lambda: self._start())
        tables.start_over.clicked.connect(lambda: self._start("--fresh"))
        runs.changed.connect(self._update)
        runs.finished.connect(self._show_end)
        editor.changed.connect(self._update)
        editor.replaced.connect(lambda: runs.show_runs_of(editor.path))
        self._update()

    @property
    def _can_resume(self) -> bool:
        status, recipe = self._runs.status, self._editor.recipe
        latest = status.stored.latest
        return bool(not status.is_running and latest and recipe and latest.can_resume_as(recipe))

    def _run(self) -> None:
        self._start(*["--fresh"] * self._runs.status.was_given_up)

    def _start(self, *options: str) -> None:
        if self._files.save_for_run() and self._editor.path is not None:
            self._runs.start(self._editor.path, *options)
            self._tables.tabs.setCurrentIndex(RESULTS)

    def _export(self) -> None:
        if target := self._files.choose_export():
            self._runs.export_to(target)

    def _show_end(self, stored: Stored) -> None:
        self._just_finished = stored
        if stored.has_alarm:
            self._tables.tabs.setCurrentIndex(PROBLEMS)
        self._update()

    def _update(self) -> None:
        status, recipe = self._runs.status, self._editor.recipe
        self._tables.show_status(status, can_resume=self._can_resume)
        self._actions.run.setEnabled(bool(recipe and recipe.columns) and not status.is_running)
        self._actions.export.setEnabled(status.stored.rows > 0)
        self.state_changed.emit(self._state())

    def _state(self) -> RunState:
        status = self._runs.status
        stored = status.stored
        if status.is_running:
            return RunState.RUNNING
        if self._can_resume and not status.was_given_up:
            return RunState.PAUSED
        is_news = stored is self._just_finished
        if is_news and stored.latest and is_same(stored.latest.recipe, self._editor.recipe):
            return RunState.ALARMED if stored.has_alarm else RunState.COMPLETE
        return RunState.NONE
