"""The arguments that several commands share."""

import sys
from collections.abc import Callable
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any

import click

from rowpick.errors import WrongInput
from rowpick_app.terminal import Exit

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
recipe_argument = click.argument("recipe", type=PATH)
database_option = click.option(
    "--db", type=PATH, metavar="FILE", help="The database. Default: RECIPE's name with .db."
)
_OUTPUT_OPTIONS = (
    click.option("--plain", is_flag=True, help="CSV with no byte order mark or formula guard."),
    click.option("--separator", default=",", metavar="CHAR", help='For CSV: ",", ";" or "tab".'),
    click.option(
        "--format",
        type=click.Choice(["csv", "xlsx", "json", "jsonl"]),
        help="Where FILE's ending does not say.",
    ),
    click.option(
        "-o",
        "--output",
        type=PATH,
        metavar="FILE",
        help="A .csv, .xlsx, .json or .jsonl file, or - for standard output. {date} is today.",
    ),
)
source_option = click.option(
    "--with-source", is_flag=True, help="Add each row's _url and _fetched."
)


def output_options(command: Callable[..., Exit | None]) -> Callable[..., Exit | None]:
    """Gives the command an `output`, which is None without -o."""

    @wraps(command)
    def with_output(
        output: Path | None, format: str | None, separator: str, plain: bool, **rest: Any
    ) -> Exit | None:
        if output is None:
            return command(output=None, **rest)
        from rowpick.export.output import STANDARD_OUTPUT, Output

        if output == STANDARD_OUTPUT and sys.__stdout__ is None:
            raise WrongInput("There is no standard output to export to: name a file with -o.")
        path = output.parent / output.name.replace("{date}", date.today().isoformat())
        separator = "\t" if separator.lower() in ("tab", "\\t") else separator
        return command(output=Output(path, format, separator, plain), **rest)

    decorated: Callable[..., Exit | None] = with_output
    for option in _OUTPUT_OPTIONS:
        decorated = option(decorated)
    return decorated
