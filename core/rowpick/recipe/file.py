"""Recipe files."""

import re
import tomllib
from pathlib import Path

from w3lib.encoding import read_bom

from rowpick.errors import WrongInput
from rowpick.recipe.checks import RecipeError
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data
from rowpick.system.files import read_at_most, replacing

MAX_BYTES = 20_000_000


def load_recipe(path: Path) -> Recipe:
    text = read_recipe_text(path)
    try:
        return parse_recipe(text)
    except RecipeError as error:
        raise WrongInput(f"{path}: {error}") from None


def read_recipe_text(path: Path) -> str:
    content = read_at_most(path, MAX_BYTES, "a recipe")
    try:
        return content.decode(read_bom(content)[0] or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        advice = "if it is a recipe, save it as UTF-8"
        raise WrongInput(f"{path} is not UTF-8 text; {advice}.") from None


def parse_recipe(text: str) -> Recipe:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RecipeError("", f"This is not valid TOML: {error}{_advice(text, error)}.") from None
    return recipe_from_data(data)


def save_recipe(recipe: Recipe, path: Path, earlier_text: str = "") -> str:
    """Write the recipe, keeping the comments and layout of `earlier_text`. Returns the new text."""
    from rowpick.recipe.toml_writing import recipe_text  # Slow to import, and a run never saves.

    text = recipe_text(recipe, earlier_text)
    with replacing(path) as file:
        file.write(text.encode())
    return text


def database_beside(recipe_path: Path) -> Path:
    if not recipe_path.name:
        raise WrongInput(f"{recipe_path} is a folder, not a recipe.")
    return recipe_path.with_suffix(".db")


def trial_database(database: Path) -> Path:
    """A trial is kept apart, so that no run is ever compared with it."""
    return database.with_name(f"{database.stem}.trial.db")


def _advice(text: str, error: Exception) -> str:
    place = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    if "\xa0" in line:
        return "; that line holds a no-break space, so type its spaces again"
    if line.startswith("```"):
        return "; take out the lines of backticks around the recipe"
    if "\r" in line.rstrip():
        return "; its lines end in the old Mac way, so save it with Unix or Windows line ends"
    if re.search(r"=[\s\[]*[“”„‘’]", line):
        return '; write straight quotes (") instead of curly ones'
    if "\\" in line and "\\" in str(error):
        return "; put text that holds a backslash in 'single quotes'"
    if "Invalid value" in str(error):
        return "; text needs quotes around it"
    return ""
