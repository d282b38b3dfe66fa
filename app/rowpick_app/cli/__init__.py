"""The `recipe` command: its arguments and its help. `commands` does the work.

Each command imports its module when it is called, so that `--help` and mistakes answer at once.
"""

import gc
import sys

import click

from rowpick import __version__
from rowpick.errors import RowpickError, WrongInput
from rowpick_app.cli import accounts, building, history, running
from rowpick_app.terminal import Exit, say, show_log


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


def main() -> None:
    # Imports and pages make objects by the thousand, which Python would keep searching for cycles.
    gc.set_threshold(50_000)
    try:
        status = recipe.main(prog_name="recipe", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = Exit.WRONG_INPUT
    except click.Abort:
        status = Exit.INTERRUPTED
    except RowpickError as error:
        say(str(error))
        status = Exit.WRONG_INPUT if isinstance(error, WrongInput) else Exit.ALARM
    # Or all would be searched once more on the way out.
    gc.freeze()
    sys.exit(status)
