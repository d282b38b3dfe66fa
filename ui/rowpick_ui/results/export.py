"""Writing a run, all runs or the changes to a file."""

from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from rowpick.export.output import Output
from rowpick.export.sheets import sheet_of_all_runs, sheet_of_changes, sheet_of_run
from rowpick.language.wording import counted
from rowpick.recipe.model import Recipe
from rowpick.store.history.changes import runs_to_compare
from rowpick.store.problems import export_warning, is_complete
from rowpick.store.runs import Run
from rowpick.store.table.results import count_rows
from rowpick.store.table.sort_and_filter import View, positions_in
from rowpick_ui.building.edits import Notice

_OUTDATED = "The recipe has changed since that run: run it again to have the change in the file."
_AFTERWARDS = "Run the recipe again whenever you want fresh rows."


@dataclass(frozen=True)
class ShownRows:
    """What a search, a filter or an order has made of a run's rows in Results."""

    view: View
    count: int
    whole: int
    is_trial: bool = False

    @property
    def is_narrowed(self) -> bool:
        return self.count < self.whole

    def __str__(self) -> str:
        if self.is_narrowed:
            return f"the {counted(self.count, 'row')} shown"
        if self.is_trial:
            return f"the trial’s {counted(self.whole, 'row')}"
        rows = "the 1 row" if self.whole == 1 else f"all {self.whole:,} rows"
        return rows if self.view.sorted_by is None else f"{rows} as sorted"


@dataclass(frozen=True)
class ExportOptions:
    what: Literal["run", "all runs", "changes"] = "run"
    with_source: bool = False
    shown: ShownRows | None = None
    """Without it, a run is exported whole and in the site's order."""


def export(
    db: Database, run: Run, output: Output, options: ExportOptions, recipe: Recipe | None
) -> Notice:
    """Says how many rows went where, and warns where they may not be all, or not `recipe`'s."""
    target, warning = output, None
    view = options.shown.view if options.shown else View()
    positions = None if view == View() else positions_in(db, run, view)
    if options.what == "all runs":
        sheet = sheet_of_all_runs(db, with_source=options.with_source)
    else:
        if options.what == "changes":
            sheet = sheet_of_changes(db, *runs_to_compare(db, run))
        else:
            sheet = sheet_of_run(db, run, with_source=options.with_source, positions=positions)
        target = output if is_complete(db, run) else output.beside_earlier()
        warning = export_warning(db, run)
    if target != output:
        warning = f"{warning} So {output.path.name} is left as it was."
    if options.what == "run" and recipe is not None and not run.reads_like(recipe):
        warning = f"{warning or ''} {_OUTDATED}".lstrip()
    rows = counted(written := target.write(sheet), "row")
    if positions is not None and written < (whole := count_rows(db, run)):
        rows = f"the {rows} shown, of {whole:,},"
    text = f"Exported {rows} to {target}. {warning or _AFTERWARDS}"
    return Notice(text, is_warning=bool(warning), is_final=True)
