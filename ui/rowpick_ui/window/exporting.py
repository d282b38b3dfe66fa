"""Exporting results or changes to a file that the user chooses."""

from dataclasses import dataclass
from functools import partial

from rowpick.export.output import Output
from rowpick_ui.dialogs.export_options import ask_export_options
from rowpick_ui.panels.tables import CHANGES, Tables
from rowpick_ui.results.export import ExportOptions, export
from rowpick_ui.running.runs import Runs
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.window.recipe_files import RecipeFiles

_SEMICOLONS = "CSV with semicolons and decimal commas (*.csv)"
_KINDS = {
    "CSV, for spreadsheets (*.csv)": ".csv",
    "Excel workbook (*.xlsx)": ".xlsx",
    _SEMICOLONS: ".csv",
    "JSON (*.json)": ".json",
    "JSON Lines (*.jsonl)": ".jsonl",
}
_NAME_ENDINGS = {"run": "", "all runs": "-history", "changes": "-changes"}


@dataclass
class Exporter:
    """Asks what to export and where to, and has it written in the background."""

    owner: StateOwner
    runs: Runs
    files: RecipeFiles
    tables: Tables

    def start(self) -> None:
        """Export what the tables show."""
        shows_changes = self.tables.tabs.currentIndex() == CHANGES
        is_changes = shows_changes and self.owner.state.run.stored.has_earlier
        self._export(ExportOptions("changes" if is_changes else "run"))

    def ask(self) -> None:
        """Ask for the options first."""
        has_earlier = self.owner.state.run.stored.has_earlier
        if options := ask_export_options(self.tables, has_earlier=has_earlier):
            self._export(options)

    def _export(self, options: ExportOptions) -> None:
        recipe = self.files.likely_path
        suggested = recipe.with_name(recipe.stem + _NAME_ENDINGS[options.what])
        path, kind = self.files.ask_where("Export the Results", suggested, _KINDS)
        if path is not None:
            output = Output(path, separator=";" if kind == _SEMICOLONS else ",")
            self.owner.say(f"Exporting to {output}…")
            self.runs.ask(partial(export, output=output, options=options), self.owner.notify)
