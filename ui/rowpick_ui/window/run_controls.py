"""Starting a run, or going on with one."""

from rowpick_ui.commands import Command
from rowpick_ui.dialogs.secrets import has_its_secrets
from rowpick_ui.editing.editor import Editor
from rowpick_ui.panels.tables import PROBLEMS, RESULTS, Tables
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.readiness import blank_page_types
from rowpick_ui.widgets.message_boxes import choose
from rowpick_ui.window.recipe_files import RecipeFiles
from rowpick_ui.window.run_preparation import RunPreparation

_AFTER_A_DAY = {"Start a New Run": "--fresh", "Go On with It": "--resume"}


class RunControls:
    """Saves the recipe and asks what a run needs to know, and then has `Runs` start it."""

    def __init__(
        self,
        owner: StateOwner,
        runs: Runs,
        editor: Editor,
        files: RecipeFiles,
        tables: Tables,
        preparation: RunPreparation,
    ) -> None:
        self._owner, self._runs, self._editor = owner, runs, editor
        self._files, self._tables, self.preparation = files, tables, preparation
        runs.alarmed.connect(lambda: tables.tabs.setCurrentIndex(PROBLEMS))
        editor.replaced.connect(lambda: runs.show_runs_of(editor.path))

    def run(self) -> None:
        """Where nothing has been picked, the run takes what the preview suggests."""
        recipe = self._editor.recipe
        if recipe is None or blank_page_types(recipe):
            self.preparation.start(self.run_as_it_is, Command.RUN, "Run")
        else:
            self.run_as_it_is()

    def run_as_it_is(self) -> None:
        if self._owner.state.run.was_given_up:
            self.start("--fresh")
        else:
            self.resume()

    def resume(self) -> None:
        """Go on with the unfinished run, or start one where there is none."""
        run = self._owner.state.run
        if not (run.can_resume and run.stored.latest):
            self.start()
        elif not run.stored.is_stale:
            self.start("--resume")
        elif answer := choose(
            self._tables,
            f"The run of {run.stored.latest.started_text} stopped over a day ago. Going on with "
            "it would mix its rows with today’s. It is kept either way.",
            *_AFTER_A_DAY,
        ):
            self.start(_AFTER_A_DAY[answer])

    def start(self, *options: str) -> None:
        """The options are those of `recipe run`."""
        editor = self._editor
        if not self._files.save_for_run() or editor.path is None or editor.recipe is None:
            return
        if "--offline" in options or has_its_secrets(editor.recipe, self._tables):
            self._runs.start(editor.path, *options)
            self._tables.tabs.setCurrentIndex(RESULTS)
