"""`recipe demo`."""

from importlib.resources import files
from pathlib import Path

from rowpick.export.output import Output
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.recipe.file import database_beside, parse_recipe, save_recipe
from rowpick.store import database
from rowpick.store.runs import latest_run_with_results
from rowpick.store.table.results import read_rows
from rowpick.system.files import recipes_folder
from rowpick_app.commands.run import RunCall, run_recipe
from rowpick_app.demo.server import serve
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table

_EXAMPLE = "shop.toml"


def run_demo(folder: Path | None) -> Exit:
    text = (files("rowpick_recipes") / _EXAMPLE).read_text("utf-8")
    recipe = parse_recipe(text)
    path = recipes_folder(folder) / "rowpick-example.toml"
    if not path.exists():
        save_recipe(recipe, path, text)
    db_path, output = database_beside(path), path.with_suffix(".csv")
    with serve() as url:
        say(f"Serving the demo shop at {url} and reading it with the recipe {path}.")
        status = run_recipe(recipe.changed(start=(url,)), RunCall(path, Output(output), fresh=True))
    if status is Exit.COMPLETE:
        with database.reading(db_path) as db:
            run = latest_run_with_results(db)
            assert run is not None
            rows = read_rows(db, run, limit=SAMPLE_ROWS)
            show_table(recipe.columns, ([as_text(value) for value in row] for row in rows))
        say(f"Those are the first rows. All of them are in {output}")
    return status
