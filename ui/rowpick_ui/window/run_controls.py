"""Starting a run, or going on with one."""

from collections.abc import Callable
from functools import partial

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
_SECONDS_WORTH_ASKING = 30 * 60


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
        self._when_ready(self.run_as_it_is, Command.RUN, "Run")

    def try_out(self) -> None:
        self._when_ready(partial(self.start, "--trial"), Command.TRIAL, "Try")

    def _when_ready(self, then: Callable[[], None], command: Command, caption: str) -> None:
        recipe = self._editor.recipe
        if recipe is None or blank_page_types(recipe):
            self.preparation.start(then, command, caption)
        else:
            then()

    def run_as_it_is(self) -> None:
        if self._owner.state.run.was_given_up:
            self._start_new("--fresh")
        else:
            self.resume()

    def resume(self) -> None:
        """Go on with the unfinished run, or start one where there is none."""
        run = self._owner.state.run
        if not (run.can_resume and run.stored.latest):
            self._start_new()
        elif not run.stored.is_stale:
            self.start("--resume")
        elif answer := choose(
            self._tables,
            f"The run of {run.stored.latest.started_text} stopped over a day ago. Going on with "
            "it would mix its rows with today’s. It is kept either way.",
            *_AFTER_A_DAY,
        ):
            self.start(_AFTER_A_DAY[answer])

    def _start_new(self, *options: str) -> None:
        """Asks before a very long run, unless the recipe has been run or tried as it is."""
        state = self._owner.state
        estimate, latest, recipe = state.estimate, state.run.stored.latest, self._editor.recipe
        is_tried = latest is not None and recipe is not None and latest.reads_like(recipe)
        if estimate is None or estimate.seconds < _SECONDS_WORTH_ASKING or is_tried:
            self.start(*options)
            return
        question = (
            f"This run will take {estimate}. A trial reads a few pages of each level first, so "
            "that you can check the rows."
        )
        answers = {"Make a Trial": ("--trial",), "Run It All": options}
        if answer := choose(self._tables, question, *answers):
            self.start(*answers[answer])

    def start(self, *options: str) -> None:
        """The options are those of `recipe run`."""
        editor = self._editor
        if not self._files.save_for_run() or editor.path is None or editor.recipe is None:
            return
        if "--offline" in options or has_its_secrets(editor.recipe, self._tables):
            self._runs.start(editor.path, *options)
            self._tables.tabs.setCurrentIndex(RESULTS)
