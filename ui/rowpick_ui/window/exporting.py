"""Exporting results or changes to a file that the user chooses."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from rowpick.errors import RowpickError
from rowpick.export.output import Output
from rowpick_ui.building.edits import Notice, Offer
from rowpick_ui.commands import Command
from rowpick_ui.dialogs.export_options import ask_export_options
from rowpick_ui.panels.tables import CHANGES, PREVIEW, Tables
from rowpick_ui.results.export import ExportOptions, export
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.guidance import guidance
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.readiness import suggestion_to_take
from rowpick_ui.state.run_state import RunPhase
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.window.recipe_files import RecipeFiles, window_settings
from rowpick_ui.window.run_controls import RunControls

_SEMICOLONS = "CSV with semicolons and decimal commas (*.csv)"
_KINDS = {
    "Excel workbook (*.xlsx)": ".xlsx",
    "CSV, for spreadsheets (*.csv)": ".csv",
    _SEMICOLONS: ".csv",
    "JSON (*.json)": ".json",
    "JSON Lines (*.jsonl)": ".jsonl",
}
_NAME_ENDINGS = {"run": "", "all runs": "-history", "changes": "-changes", "shown": "-filtered"}
_TITLE = "Export the Results"


class Exporter:
    """Asks what to export and where to, and has it written in the background.

    Every file is written from a run, since a preview may be only a part of the table. Where there
    is no run to write, it starts one, and writes the file once that has ended complete.
    """

    def __init__(
        self,
        owner: StateOwner,
        runs: Runs,
        files: RecipeFiles,
        tables: Tables,
        running: RunControls,
    ) -> None:
        self.owner, self.runs, self.files, self.tables = owner, runs, files, tables
        self._running = running
        self._awaited: Output | None = None
        """The file that is to be written when the run ends."""
        owner.listen(self._follow)

    def start(self) -> None:
        """Export what the tables show."""
        state, tab = self.owner.state, self.tables.tabs.currentIndex()
        has_run = state.run.is_fresh and suggestion_to_take(state.analysis) is None
        lacks_rows = not state.run.stored.rows or (tab == PREVIEW and not has_run)
        if state.run.is_running:
            self._await(self._ask_where("run"))
        elif lacks_rows and state.can_run:
            # The time in which the user names the file is enough for most trials.
            self._running.preparation.look_ahead()
            if output := self._ask_where("run"):
                run = partial(self._run_for, output)
                self._running.preparation.start(run, Command.EXPORT, "Export")
        elif tab == CHANGES and state.run.stored.has_earlier:
            self._export(ExportOptions("changes"))
        else:
            self._export(ExportOptions(shown=self.tables.shown_rows))

    def ask(self) -> None:
        """Ask for the options first."""
        has_earlier = self.owner.state.run.stored.has_earlier
        if options := ask_export_options(
            self.tables, self.tables.shown_rows, has_earlier=has_earlier
        ):
            self._export(options)

    def _export(self, options: ExportOptions) -> None:
        shown = options.shown
        is_narrowed = shown is not None and shown.is_narrowed
        title = f"Export {shown}" if shown else _TITLE
        if shown is not None and not shown.count:
            self.owner.warn("No row is shown, so none is exported. “Show all” brings them back.")
        elif output := self._ask_where("shown" if is_narrowed else options.what, title):
            self._write(output, options)

    def _ask_where(self, what: str, title: str = _TITLE) -> Output | None:
        """Suggests the folder and the format that were last used."""
        settings, recipe = window_settings(), self.files.likely_path
        folder = Path(str(settings.value("export_folder", recipe.parent)))
        suggested = (folder if folder.is_dir() else recipe.parent) / recipe.stem
        suggested = suggested.with_name(suggested.name + _NAME_ENDINGS[what])
        last = settings.value("export_kind")
        kinds = dict(sorted(_KINDS.items(), key=lambda each: each[0] != last))
        path, kind = self.files.ask_where(title, suggested, kinds)
        if path is None:
            return None
        output = Output(path, separator=";" if kind == _SEMICOLONS else ",")
        try:
            output.check()
        except RowpickError as error:
            self.owner.warn(str(error))
            return None
        # An ending that was typed counts for more than the dialog's list.
        kind = next(each for each in (kind, *_KINDS) if _KINDS.get(each) == path.suffix.lower())
        settings.setValue("export_kind", kind)
        settings.setValue("export_folder", str(path.parent))
        return output

    def _run_for(self, output: Output) -> None:
        self._running.run_as_it_is()
        self._await(output)

    def _await(self, output: Output | None) -> None:
        if output is not None and self.owner.state.run.is_running:
            self._awaited = output
            self.owner.notify(Notice(f"{output.path.name} will be written when the run ends."))

    def _follow(self, _before: WindowState) -> None:
        run, output = self.owner.state.run, self._awaited
        if output is None or run.is_running:
            return
        self._awaited = None
        # The recipe may have been edited during the run, which is judged as it was made.
        latest = run.stored.latest
        as_made = replace(run, recipe=latest.recipe) if latest else run
        if as_made.is_fresh and as_made.phase in (RunPhase.COMPLETE, RunPhase.REPEATED):
            self._write(output, ExportOptions())
            return
        why = guidance(self.owner.state.with_run(as_made))
        anyway = (Offer("Export anyway", Command.EXPORT),) if run.stored.rows else ()
        text = f"{output.path.name} was not written. {why.text}"
        self.owner.notify(Notice(text, (*why.offers, *anyway), is_warning=True))

    def _write(self, output: Output, options: ExportOptions) -> None:
        self.owner.say(f"Exporting to {output}…")
        job = partial(export, output=output, options=options, recipe=self.owner.state.work.recipe)
        self.runs.ask(job, self.owner.notify)
