"""The commands that read a recipe's runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rowpick_app.cli.options import database_option, output_options, recipe_argument, source_option
from rowpick_app.terminal import Exit

if TYPE_CHECKING:
    from rowpick.export.output import Output

_run_option = click.option("--run", type=int, metavar="NUMBER", help="This run, not the latest.")


@click.command()
@recipe_argument
@output_options
@source_option
@_run_option
@click.option("--all-runs", is_flag=True, help="Every run, stacked, with _run and _started.")
@database_option
def export(
    recipe: Path,
    output: "Output | None",
    db: Path | None,
    run: int | None,
    all_runs: bool,
    with_source: bool,
) -> Exit:
    """Export the rows of a recipe's latest run.

    \b
    Examples:
      recipe export books.toml -o books.xlsx
      recipe export books.toml -o books.csv --separator ";" --with-source
      recipe export books.toml -o - --format jsonl --all-runs
    """
    from rowpick_app.commands.history import export_rows

    if output is None:
        raise click.UsageError("Say where to with -o FILE, or -o - for standard output.")
    if all_runs and run is not None:
        raise click.UsageError("Give --run or --all-runs, not both.")
    return export_rows(recipe, db, output, run, all_runs=all_runs, with_source=with_source)


@click.command()
@recipe_argument
@output_options
@_run_option
@database_option
def diff(recipe: Path, output: "Output | None", db: Path | None, run: int | None) -> None:
    """Show the rows that were added, changed and removed since the run before.

    \b
    Example:
      recipe diff books.toml -o changes.xlsx
    """
    from rowpick_app.commands.history import show_changes

    show_changes(recipe, db, output, run)


@click.command()
@recipe_argument
@click.option("--delete", type=int, multiple=True, metavar="NUMBER", help="Delete this run's rows.")
@database_option
def runs(recipe: Path, db: Path | None, delete: tuple[int, ...]) -> None:
    """List a recipe's runs.

    \b
    Examples:
      recipe runs books.toml
      recipe runs books.toml --delete 3
    """
    from rowpick_app.commands.history import list_runs

    list_runs(recipe, db, delete)


@click.command()
@recipe_argument
@click.option(
    "--page", "urls", multiple=True, metavar="URL", help="Say that this page is right after all."
)
@database_option
def accept(recipe: Path, db: Path | None, urls: tuple[str, ...]) -> None:
    """Say that the site really has changed, so later runs are compared with the latest.

    \b
    Examples:
      recipe accept books.toml
      recipe accept books.toml --page https://books.example/gift-card
    """
    from rowpick_app.commands.history import accept_latest

    accept_latest(recipe, db, urls)


COMMANDS = (export, diff, runs, accept)
