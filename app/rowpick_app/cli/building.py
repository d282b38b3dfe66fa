"""The commands that make, check and mend a recipe."""

from pathlib import Path

import click

from rowpick_app.cli.options import PATH, database_option, recipe_argument
from rowpick_app.terminal import Exit, say

_target_option = click.option(
    "-o", "--output", type=PATH, metavar="RECIPE", required=True, help="Where to save."
)


@click.command()
@click.argument("url")
@click.option(
    "--pick",
    "picks",
    multiple=True,
    metavar="NAME=XPATH",
    help="A click on the element with this full XPath. The same name again is a second click.",
)
@click.option("--single", is_flag=True, help="One row for each page, not a list.")
@click.option("--whole", is_flag=True, help="Take all of a pick's block of facts, or its article.")
@click.option(
    "--source",
    type=click.Choice(["cheapest", "html", "browser"]),
    default="cheapest",
    help="What to read the rows from.",
)
@_target_option
def new(
    url: str, picks: tuple[str, ...], single: bool, whole: bool, source: str, output: Path
) -> Exit:
    """Build a recipe from a page. With no pick, it takes the page's main list.

    \b
    Examples:
      recipe new https://books.example/catalogue/ -o books.toml
      recipe new books.example --pick 'title=/html/body/main/article[1]/h3/a' -o books.toml
    """
    from rowpick_app.commands.new import new_recipe

    return new_recipe(url, picks, output, single=single, whole=whole, source=source)


@click.command()
@recipe_argument
def check(recipe: Path) -> None:
    """Look for mistakes in a recipe, without any request.

    \b
    Example:
      recipe check books.toml
    """
    from rowpick.recipe.file import load_recipe

    loaded = load_recipe(recipe)
    of_table = ["those of its table"] * loaded.takes_every_column
    columns = ", ".join([*loaded.columns, *of_table, *["one for each label"] * loaded.has_pairs])
    say(f"{recipe} is a valid recipe. Columns: {columns or 'none yet'}.")


@click.command()
@recipe_argument
@click.option("--yes", is_flag=True, help="Save the new selectors without asking.")
@database_option
def repair(recipe: Path, yes: bool, db: Path | None) -> Exit:
    """Find the rows, the columns and the next link again after a redesign.

    \b
    Example:
      recipe repair books.toml
    """
    from rowpick_app.commands.repair import repair_file

    return repair_file(recipe, db, is_confirmed=yes)


@click.command("import")
@click.argument("file", type=PATH)
@click.option("--url", metavar="URL", help="The page to start at. A template names none.")
@_target_option
def import_(file: Path, url: str | None, output: Path) -> None:
    """Convert a Web Scraper sitemap or a Scrapepath template.

    \b
    Examples:
      recipe import shop.json -o shop.toml
      recipe import menu.html --url https://cafe.example/menu -o menu.toml
    """
    from rowpick.importing.files import import_file
    from rowpick.web.addresses import typed_address
    from rowpick_app.saving import save_new_recipe

    imported = import_file(file, url and typed_address(url))
    save_new_recipe(imported.recipe, output, imported.comments)
    say(*imported.remarks)
    say(f"Saved {output}. Columns: {', '.join(imported.recipe.columns)}.")


COMMANDS = (new, check, repair, import_)
