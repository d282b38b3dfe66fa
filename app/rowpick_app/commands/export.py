"""`recipe export`."""

from pathlib import Path

from rowpick.errors import WrongInput
from rowpick.recipe.file import database_beside
from rowpick.store import database
from rowpick.store.export import check_export_path, export_run
from rowpick.store.problems import export_warning
from rowpick.store.runs import latest_run_with_results
from rowpick.wording import counted
from rowpick_app.terminal import Exit, say


def export_latest(recipe_path: Path, output: Path, db_path: Path | None, *, plain: bool) -> Exit:
    check_export_path(output)
    db_path = db_path or database_beside(recipe_path)
    with database.reading(db_path) as db:
        run = latest_run_with_results(db)
        if run is None:
            raise WrongInput(f"There are no results in {db_path}: no run has read a page yet.")
        rows = counted(export_run(db, run, output, plain=plain), "row")
        say(f"Exported {rows} from the run of {run.started_text} to {output}.")
        if warning := export_warning(db, run):
            say(warning)
    return Exit.COMPLETE
