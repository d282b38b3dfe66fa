"""`recipe repair`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from rowpick.crawl.fetcher import Fetcher
from rowpick.language.wording import shortened
from rowpick.recipe.file import database_beside, load_recipe, read_recipe_text, save_recipe
from rowpick.repair.proposal import propose_repair
from rowpick.store import database
from rowpick.store.runs import latest_run_with_results
from rowpick_app.terminal import Exit, say


def repair_file(path: Path, db_path: Path | None, *, is_confirmed: bool) -> Exit:
    recipe, text = load_recipe(path), read_recipe_text(path)
    with database.reading(db_path or database_beside(path)) as db:
        repair = propose_repair(db, recipe, Fetcher(recipe))
        latest = latest_run_with_results(db)
    if not repair.mends:
        is_well = latest is None or latest.is_healthy
        say("The last run went well." if is_well else "Rowpick finds no selector to mend.")
        return Exit.COMPLETE if is_well else Exit.ALARM
    for mend in repair.mends:
        say(f"{mend.page_type} page, {mend.part}")
        say(f"  was  {mend.old}   {_samples(mend.old_values)}")
        now = "Rowpick is unsure, and leaves it: pick it again in the window."
        say(f"  now  {now if mend.new is None else mend.new}   {_samples(mend.new_values)}")
    if not repair.has_changes:
        return Exit.ALARM
    if is_confirmed or (sys.stdin.isatty() and click.confirm("Save the new selectors?", err=True)):
        save_recipe(repair.recipe, path, text)
        say(f"Saved {path}. Run it again to check.")
    else:
        say(f"{path} is unchanged; --yes saves the new selectors.")
    return Exit.COMPLETE if repair.is_sure else Exit.ALARM


def _samples(values: Sequence[str]) -> str:
    return f"({' | '.join(shortened(value, 30) for value in values)})" if values else ""
