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
    db_path = db_path or database_beside(path)
    with database.reading(db_path) as db:
        repair = propose_repair(db, recipe, Fetcher(recipe))
        latest = latest_run_with_results(db)
    if not repair.mends:
        is_well = latest is None or latest.is_healthy
        say("The last run went well." if is_well else "Rowpick finds no selector to mend.")
        return Exit.COMPLETE if is_well else Exit.ALARM
    for mend in repair.mends:
        say(f"{mend.page_type} page, {mend.part}")
        say(f"  was  {mend.old}   {_samples(mend.old_values)}".rstrip())
        say(f"  now  {mend.new or 'left as it is'}   {_samples(mend.new_values)}".rstrip())
        if mend.reason:
            say(f"       {mend.reason}.")
    is_saved = repair.has_changes and (is_confirmed or _is_confirmed_at_the_terminal())
    if is_saved:
        save_recipe(repair.recipe, path, text)
    if not repair.is_sure and (is_saved or is_confirmed):
        with database.writing(db_path) as db:
            repair.remember(db)
    if is_saved and repair.is_sure:
        say(f"Repaired and saved {path}. Run it again to check.")
    elif is_saved:
        say(f"Saved the new selectors in {path}, but that is not all that it needs.")
    else:
        offer = "; --yes saves the new selectors" if repair.has_changes else ""
        say(f"{path} is unchanged{offer}.")
    if not repair.is_sure:
        say(f"{repair.shortfall} Pick each again in the window, or remove it.")
    return Exit.COMPLETE if repair.is_sure else Exit.ALARM


def _is_confirmed_at_the_terminal() -> bool:
    return sys.stdin.isatty() and click.confirm("Save the new selectors?", err=True)


def _samples(values: Sequence[str]) -> str:
    return f"({' | '.join(shortened(value, 30) for value in values)})" if values else ""
