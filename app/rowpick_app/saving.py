"""Saving a recipe that a command has made."""

import shutil
from itertools import count
from pathlib import Path

from rowpick.errors import trying_to
from rowpick.recipe.file import save_recipe
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data
from rowpick.system.files import check_writable, patiently
from rowpick_app.terminal import say


def save_new_recipe(recipe: Recipe, path: Path, comments: str = "") -> None:
    """A file that is there already is kept under another name."""
    recipe = recipe_from_data(recipe_to_data(recipe))
    check_writable(path)
    if path.exists():
        names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
        with trying_to(f"write {backup}"):
            patiently(shutil.copy2, path, backup)
        say(f"The earlier {path} is kept as {backup}.")
    save_recipe(recipe, path, comments)
