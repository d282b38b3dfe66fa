"""The `recipe` command: its arguments and its help. `commands` does the work.

Each command imports its module when it is called, so that `--help` and mistakes answer at once.
"""

import click

from rowpick import __version__
from rowpick_app.cli import accounts, building, history, running
from rowpick_app.entry import main
from rowpick_app.terminal import show_log

__all__ = ["main", "recipe"]


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Rowpick")
@click.option("-v", "--verbose", is_flag=True, help="Log each request and each decision.")
def recipe(verbose: bool) -> None:
    """Run Rowpick's recipes from a terminal. `rowpick` opens the window that builds them.

    \b
    Examples:
      recipe demo
      recipe new https://books.example/catalogue/ -o books.toml
      recipe run books.toml -o books.csv

    Exit status: 0 complete, 1 an alarm, 2 a wrong call or recipe, 130 interrupted.
    """
    if verbose:
        show_log()


for _module in (running, building, history, accounts):
    for _command in _module.COMMANDS:
        recipe.add_command(_command)
