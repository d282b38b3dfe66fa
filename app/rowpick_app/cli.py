"""The `recipe` command: its arguments and its help. `commands` does the work."""

# Each command imports its module when it is called, so that `--help` and mistakes answer at once.

import sys
from pathlib import Path

import click

from rowpick import __version__
from rowpick.errors import RowpickError, WrongInput
from rowpick_app.terminal import Exit, say

_PATH = click.Path(path_type=Path, readable=False)
_recipe_argument = click.argument("recipe", type=_PATH)
_database_option = click.option(
    "--db", type=_PATH, metavar="FILE", help="The database. Default: RECIPE's name with .db."
)
_plain_option = click.option(
    "--plain", is_flag=True, help="CSV for programs: no byte order mark, no guard on formulas."
)
_OUTPUT_HELP = "The file to write. Its ending chooses .csv, .json or .jsonl."


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Rowpick")
def recipe() -> None:
    """Run Rowpick's recipes from a terminal. `rowpick` opens the window that builds them.

    \b
    Examples:
      recipe demo
      recipe new https://books.example/catalogue/ -o books.toml
      recipe run books.toml -o books.csv

    Exit status: 0 complete, 1 an alarm, 2 a wrong call or recipe, 130 interrupted.
    """


@recipe.command()
@_recipe_argument
@click.option("-o", "--output", type=_PATH, metavar="FILE", help=_OUTPUT_HELP)
@_database_option
@click.option("--url", "urls", multiple=True, metavar="URL", help="Start here instead. Repeatable.")
@click.option("--fresh", is_flag=True, help="Start again instead of resuming an interrupted run.")
@_plain_option
@click.option("--attached", is_flag=True, hidden=True)
def run(
    recipe: Path,
    output: Path | None,
    db: Path | None,
    urls: tuple[str, ...],
    fresh: bool,
    plain: bool,
    attached: bool,
) -> Exit:
    """Run a recipe into its database, and export the rows.

    \b
    Examples:
      recipe run books.toml -o books.csv
      recipe run books.toml --url https://books.example/poetry/ --db poetry.db
    """
    from rowpick_app.commands.run import run_file

    return run_file(recipe, output, db, urls, fresh=fresh, plain=plain, attached=attached)


@recipe.command()
@_recipe_argument
@click.option("-o", "--output", type=_PATH, metavar="FILE", required=True, help=_OUTPUT_HELP)
@_database_option
@_plain_option
def export(recipe: Path, output: Path, db: Path | None, plain: bool) -> Exit:
    """Export the rows of a recipe's latest run.

    \b
    Examples:
      recipe export books.toml -o books.json
      recipe export books.toml -o books.csv --plain
    """
    from rowpick_app.commands.export import export_latest

    return export_latest(recipe, output, db, plain=plain)


@recipe.command()
@click.argument("url")
@click.option(
    "--pick",
    "picks",
    multiple=True,
    metavar="NAME=XPATH",
    help="A click on the element with this full XPath. The same name again is a second click.",
)
@click.option("--single", is_flag=True, help="One row for each page, not a list.")
@click.option("-o", "--output", type=_PATH, metavar="RECIPE", required=True, help="Where to save.")
def new(url: str, picks: tuple[str, ...], single: bool, output: Path) -> Exit:
    """Build a recipe from a page. With no pick, it takes the page's main list.

    \b
    Examples:
      recipe new https://books.example/catalogue/ -o books.toml
      recipe new books.example --pick 'title=/html/body/main/article[1]/h3/a' -o books.toml
    """
    from rowpick_app.commands.new import new_recipe

    return new_recipe(url, picks, output, single=single)


@recipe.command()
@_recipe_argument
def check(recipe: Path) -> Exit:
    """Look for mistakes in a recipe, without any request.

    \b
    Example:
      recipe check books.toml
    """
    from rowpick.recipe.file import load_recipe

    columns = load_recipe(recipe).columns
    say(f"{recipe} is a valid recipe. Columns: {', '.join(columns) or 'none yet'}.")
    return Exit.COMPLETE


@recipe.command()
@click.option("--folder", type=_PATH, help="Where to work. Default: Rowpick, in your documents.")
def demo(folder: Path | None) -> Exit:
    """Scrape the demo shop, which is served on this computer, and show the table.

    \b
    Example:
      recipe demo
    """
    from rowpick_app.commands.demo import run_demo

    return run_demo(folder)


def main() -> None:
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
    sys.exit(status)
