"""The commands that run a recipe."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from rowpick.schedule.job import DAYS, IF_MISSED, SCHEDULED, ScheduledJob
from rowpick_app.cli.options import (
    PATH,
    database_option,
    output_options,
    recipe_argument,
    source_option,
)
from rowpick_app.terminal import Exit

_notify_option = click.option(
    "--notify",
    multiple=True,
    metavar="ADDRESS",
    help="Send word of alarms and changes here: a webhook, ntfys://, mailtos:// or {secret:NAME}.",
)


@click.command()
@recipe_argument
@output_options
@source_option
@database_option
@click.option(
    "--url",
    "urls",
    multiple=True,
    metavar="URL",
    help="Start here, or at this saved file, instead.",
)
@click.option(
    "--urls-from", type=PATH, metavar="FILE", help="Start at a list's or a sheet's addresses."
)
@click.option("--column", metavar="NAME", help="Which column of that sheet holds them.")
@click.option("--fresh", is_flag=True, help="Start again instead of resuming an interrupted run.")
@click.option("--resume", is_flag=True, help="Go on with a run that stopped over a day ago.")
@click.option("--retry-failed", is_flag=True, help="Read only the pages that the last run lacks.")
@click.option("--offline", is_flag=True, help="Read the last run's saved pages; make no request.")
@click.option(
    "--trial", is_flag=True, help="Read a few pages of each level; say what all would take."
)
@click.option("--cluster", metavar="ADDRESS", help="Spread the work over this Dask scheduler.")
@_notify_option
@click.option("--attached", is_flag=True, hidden=True)
@click.option(SCHEDULED, is_flag=True, hidden=True)
@click.option(IF_MISSED, is_flag=True, hidden=True, expose_value=False)
def run(**options: Any) -> Exit:
    """Run a recipe into its database, and export the rows.

    \b
    Examples:
      recipe run books.toml -o books.csv
      recipe run books.toml --url https://books.example/poetry/ --db poetry.db
      recipe run books.toml --urls-from shelves.xlsx -o "books-{date}.xlsx"
    """
    from rowpick_app.commands.run import RunCall, run_file

    call = RunCall(**options)
    status = run_file(call)
    if call.scheduled:
        from rowpick_app.commands.schedule import tell_outcome

        tell_outcome(call.recipe.resolve(), call.db_path, status)
    return status


@click.command()
@click.option("--folder", type=PATH, help="Where to work. Default: Rowpick, in your documents.")
def demo(folder: Path | None) -> Exit:
    """Scrape the demo shop, which is served on this computer, and show the table.

    \b
    Example:
      recipe demo
    """
    from rowpick_app.commands.demo import run_demo

    return run_demo(folder)


@click.command()
@click.argument("recipe", type=PATH, required=False)
@click.option("--every", type=click.Choice(["hour", "day", "week"], case_sensitive=False))
@click.option(
    "--at",
    type=click.DateTime(["%H:%M", "%H.%M", "%I:%M%p", "%I%p"]),
    default="07:00",
    metavar="HH:MM",
    help="Default: 07:00.",
)
@click.option(
    "--on",
    type=click.Choice(DAYS, case_sensitive=False),
    default="monday",
    metavar="DAY",
    help="For a weekly run. Default: Monday.",
)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Export here; {date} is the day.")
@_notify_option
@click.option("--remove", is_flag=True, help="Stop running this recipe.")
def schedule(
    recipe: Path | None,
    every: Any,
    at: datetime,
    on: str,
    output: Path | None,
    notify: tuple[str, ...],
    remove: bool,
) -> None:
    """Have the system run a recipe by itself. With no recipe, list what is scheduled.

    \b
    Examples:
      recipe schedule books.toml --every day --at 06:30 -o "books-{date}.csv"
      recipe schedule books.toml --every hour --notify "{secret:team_chat}"
      recipe schedule books.toml --remove
      recipe schedule
    """
    from rowpick_app.commands import schedule as jobs

    if recipe is None and not (every or remove or notify):
        jobs.list_jobs()
    elif recipe is None or bool(every) == remove:
        raise click.UsageError("Name a recipe, with either --every or --remove.")
    elif remove:
        jobs.unschedule(recipe.resolve())
    else:
        output = output and output.absolute()
        jobs.schedule(ScheduledJob(recipe.resolve(), every, at.time(), on, output), notify)


COMMANDS = (run, demo, schedule)
