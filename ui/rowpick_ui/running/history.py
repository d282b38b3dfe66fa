"""What can be done with finished runs: export, compare, repair, and look at a row's page."""

from functools import partial

from PySide6.QtCore import QObject

from rowpick.repair.proposal import Repair
from rowpick_ui.actions import Actions
from rowpick_ui.building.edits import Notice, Work
from rowpick_ui.dialogs.results import ask_export_wish, confirm_repair
from rowpick_ui.dialogs.saved_page import show_saved_pages
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.files import RecipeFiles
from rowpick_ui.look.colours import column_colour
from rowpick_ui.look.widgets import choose, tell
from rowpick_ui.panels.tables import CHANGES, Tables
from rowpick_ui.running import stored
from rowpick_ui.running.evidence import evidence_for
from rowpick_ui.running.runs import Runs
from rowpick_ui.running.stored import Changes, ExportWish


class History(QObject):
    def __init__(
        self, runs: Runs, editor: Editor, files: RecipeFiles, tables: Tables, actions: Actions
    ) -> None:
        super().__init__(runs)
        self._runs, self._editor, self._files, self._tables = runs, editor, files, tables
        self._reload = actions.reload
        self._compared: object = None
        actions.export.triggered.connect(self._export)
        actions.export_with_options.triggered.connect(self._export_with_options)
        actions.repair.triggered.connect(self._repair)
        actions.accept.triggered.connect(
            lambda: runs.ask(stored.accept, lambda _: runs.choose(None))
        )
        tables.export.clicked.connect(self._export)
        tables.tabs.currentChanged.connect(self._compare)
        tables.results_page.run_chosen.connect(runs.choose)
        tables.results_page.deletion_wanted.connect(self._delete)
        tables.results_page.page_wanted.connect(self._show_page)
        runs.changed.connect(self._compare)

    def _export(self) -> None:
        is_changes = (
            self._tables.tabs.currentIndex() == CHANGES and self._runs.status.stored.has_earlier
        )
        self._export_as(ExportWish("changes" if is_changes else "run"))

    def _export_with_options(self) -> None:
        if wish := ask_export_wish(self._tables, has_earlier=self._runs.status.stored.has_earlier):
            self._export_as(wish)

    def _export_as(self, wish: ExportWish) -> None:
        if output := self._files.choose_export(
            {"run": "", "all runs": "-history", "changes": "-changes"}[wish.what]
        ):
            self._runs.export_to(output, wish)

    def _compare(self) -> None:
        found = self._runs.status.stored
        if self._tables.tabs.currentIndex() != CHANGES or found is self._compared:
            return
        self._compared = found
        waiting = (
            "Comparing…"
            if found.has_earlier
            else "Run the recipe again later to see what has changed."
        )
        self._tables.show_changes(Changes(summary=waiting))
        if found.has_earlier:
            self._runs.ask(stored.read_changes, self._tables.show_changes)

    def _delete(self) -> None:
        run = self._runs.status.stored.shown
        if run and choose(
            self._tables, f"Delete the rows of the run of {run.started_text} for good?", "Delete"
        ):
            self._runs.ask(stored.delete, lambda _: self._runs.choose(None))

    def _show_page(self, position: int) -> None:
        question = partial(
            evidence_for, position=position, colours=lambda n: column_colour(n).name()
        )
        self._runs.ask(question, lambda pages: show_saved_pages(self._tables, pages))

    def _repair(self) -> None:
        def offer(repair: Repair) -> None:
            self._runs.noticed.emit(None)
            if not repair.mends:
                tell(
                    self._tables,
                    "Rowpick finds no selector to mend. The site may simply have other rows now.",
                )
            elif confirm_repair(self._tables, repair) and self._editor.recipe is recipe:
                self._editor.apply("repair", Work(repair.recipe))
                # What is on screen may still be the page from before the redesign.
                self._reload.trigger()
                self._runs.noticed.emit(
                    Notice("The recipe is repaired. Press Run to check it.", is_final=True)
                )

        if (recipe := self._editor.recipe) is not None:
            self._runs.noticed.emit(Notice("Comparing the saved pages…", is_final=True))
            self._runs.ask(lambda path, _: stored.read_repair(path, recipe), offer)
