"""What Run, Pause, Stop and Resume do, and when each is offered."""

from PySide6.QtCore import QObject, Signal

from rowpick.store.runs import starts_of
from rowpick_ui.actions import Actions
from rowpick_ui.building.guidance import RunState
from rowpick_ui.dialogs.secrets import has_its_secrets
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.files import RecipeFiles
from rowpick_ui.look.widgets import choose
from rowpick_ui.panels.tables import PROBLEMS, RESULTS, Tables
from rowpick_ui.running.runs import Runs
from rowpick_ui.running.stored import Stored

_AFTER_A_DAY = {"Start a New Run": "--fresh", "Go On with It": "--resume"}


class RunControls(QObject):
    state_changed = Signal(RunState)

    def __init__(
        self, runs: Runs, editor: Editor, files: RecipeFiles, tables: Tables, actions: Actions
    ) -> None:
        super().__init__(runs)
        self._runs, self._editor, self._files = runs, editor, files
        self._tables, self._actions = tables, actions
        self._just_finished: int | None = None
        actions.run.triggered.connect(self._run)
        actions.retry.triggered.connect(lambda: self._start("--retry-failed"))
        actions.apply_to_saved.triggered.connect(lambda: self._start("--offline"))
        actions.pause.triggered.connect(lambda: runs.stop(for_good=False))
        tables.pause.clicked.connect(actions.pause.trigger)
        tables.stop.clicked.connect(lambda: runs.stop(for_good=True))
        tables.resume.clicked.connect(self._resume)
        tables.start_over.clicked.connect(lambda: self._start("--fresh"))
        runs.changed.connect(self._update)
        runs.finished.connect(self._show_end)
        editor.changed.connect(self._update)
        editor.replaced.connect(self._follow_recipe)
        self._update()

    @property
    def _can_resume(self) -> bool:
        status, recipe = self._runs.status, self._editor.recipe
        latest = status.stored.latest
        return bool(not status.is_running and latest and recipe and latest.can_resume_as(recipe))

    def _follow_recipe(self) -> None:
        self._just_finished = None
        self._runs.show_runs_of(self._editor.path)

    def _run(self) -> None:
        if self._runs.status.was_given_up:
            self._start("--fresh")
        else:
            self._resume()

    def _resume(self) -> None:
        """Or start a run, where there is none to go on with."""
        stored = self._runs.status.stored
        if not (self._can_resume and stored.latest):
            self._start()
        elif not stored.is_stale:
            self._start("--resume")
        elif answer := choose(
            self._tables,
            f"The run of {stored.latest.started_text} stopped over a day ago. Going on with it "
            "would mix its rows with today’s. It is kept either way.",
            *_AFTER_A_DAY,
        ):
            self._start(_AFTER_A_DAY[answer])

    def _start(self, *options: str) -> None:
        if (
            not self._files.save_for_run()
            or self._editor.path is None
            or self._editor.recipe is None
        ):
            return
        if "--offline" in options or has_its_secrets(self._editor.recipe, self._tables):
            self._runs.start(self._editor.path, *options)
            self._tables.tabs.setCurrentIndex(RESULTS)

    def _show_end(self, stored: Stored) -> None:
        self._just_finished = stored.latest.id if stored.latest else None
        if stored.has_alarm:
            self._tables.tabs.setCurrentIndex(PROBLEMS)
        self._update()

    def _update(self) -> None:
        status, recipe, actions = self._runs.status, self._editor.recipe, self._actions
        stored, is_idle = status.stored, not status.is_running
        is_latest = stored.latest is not None and stored.shown in (None, stored.latest)
        is_same = bool(recipe and stored.latest and stored.latest.reads_like(recipe))
        has_changed = is_idle and is_latest and any(each.is_change for each in stored.problems)
        can_retry = (
            is_idle and is_latest and is_same and any(each.can_retry for each in stored.problems)
        )
        actions.run.setEnabled(bool(recipe and recipe.has_columns) and is_idle)
        actions.pause.setEnabled(status.is_running)
        actions.retry.setEnabled(can_retry and not (stored.latest and stored.latest.is_offline))
        actions.apply_to_saved.setEnabled(actions.run.isEnabled() and self._has_saved_pages)
        # A next link that the selector no longer finds is mended like a column.
        is_cut = is_idle and is_latest and any(each.doubt == "cut" for each in stored.problems)
        actions.repair.setEnabled(has_changed or (is_cut and stored.has_earlier))
        actions.accept.setEnabled(has_changed)
        for action in (actions.export, actions.export_with_options):
            action.setEnabled(stored.rows > 0)
        self._tables.show_status(status, can_resume=self._can_resume)
        self.state_changed.emit(self._state(is_same=is_same))

    @property
    def _has_saved_pages(self) -> bool:
        shown, recipe = self._runs.status.stored.shown, self._editor.recipe
        return bool(shown and recipe and shown.starts == starts_of(recipe))

    def _state(self, *, is_same: bool) -> RunState:
        status = self._runs.status
        stored = status.stored
        if status.is_running:
            return RunState.RUNNING
        if self._can_resume and not status.was_given_up:
            return RunState.PAUSED
        if not is_same:
            return RunState.COLUMNS_CHANGED if self._has_saved_pages else RunState.NONE
        if remedy := self._state_with_remedy():
            return remedy
        if not self._is_news:
            return RunState.NONE
        if stored.has_alarm:
            return RunState.ALARMED
        return RunState.REPEATED if stored.has_earlier else RunState.COMPLETE

    def _state_with_remedy(self) -> RunState | None:
        stored, actions = self._runs.status.stored, self._actions
        alarms = [each for each in stored.problems if each.is_alarm]
        if any(each.needs_login for each in alarms):
            return RunState.LOGGED_OUT if self._is_news else RunState.NONE
        can_retry = actions.retry.isEnabled()
        if can_retry and any(each.can_retry and not each.doubt for each in alarms):
            return RunState.FAILED_PAGES
        if can_retry and any(each.doubt == "misfit" for each in alarms):
            return RunState.PAGES_IN_DOUBT
        if any(each.is_change for each in alarms) and actions.repair.isEnabled():
            return RunState.SITE_CHANGED
        if can_retry and any(each.doubt == "cut" for each in alarms):
            return RunState.PAGES_IN_DOUBT
        is_unpaged = any(each.doubt == "unpaged" for each in stored.problems)
        return RunState.LISTS_GO_ON if is_unpaged and self._is_news else None

    @property
    def _is_news(self) -> bool:
        latest = self._runs.status.stored.latest
        return latest is not None and latest.id == self._just_finished
