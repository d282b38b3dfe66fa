"""A recipe to and from the plain data that TOML holds."""

import datetime
from collections.abc import Mapping
from typing import Any, get_args, get_origin, get_type_hints

import pydantic
from pydantic_core import ErrorDetails

from rowpick.language.wording import nearest
from rowpick.recipe.checks import RecipeError, check_recipe
from rowpick.recipe.model import FORMAT_VERSION, Recipe
from rowpick.recipe.part import Part

_EXPECTED = {
    "bool": "true or false",
    "dict": "a table",
    "float": "a number",
    "int": "a whole number",
    "model": "a table",
    "string": "text in quotes",
    "tuple": "a list",
}


def recipe_from_data(data: Mapping[str, Any], *, is_stored: bool = False) -> Recipe:
    """The checked recipe, or a `RecipeError` for its first mistake.

    One that a run has stored was checked then, and may start at a file that the user named.
    """
    version = data.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        problem = f"This recipe has version {version}, and this Rowpick reads up to version"
        raise RecipeError("", f"{problem} {FORMAT_VERSION}: update Rowpick.")
    try:
        recipe = Recipe.model_validate(data, by_name=False)
    except pydantic.ValidationError as error:
        # A misspelt key also causes a missing one, and is the more useful of the two.
        mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise _explained(mistake) from None
    if not is_stored:
        check_recipe(recipe)
    return recipe


def recipe_to_data(recipe: Recipe) -> dict[str, Any]:
    """The shortest data that reads back as this recipe."""
    return {"version": recipe.version} | _plain(recipe)  # type: ignore[no-any-return]


def _plain(value: object) -> Any:
    if isinstance(value, Part):
        data = {}
        for name, info in type(value).model_fields.items():
            if (own := getattr(value, name)) is info.default:
                continue
            plain = _plain(own)
            # They are compared as text, because 1 equals true.
            if repr(plain) != repr(_plain(info.default)):
                data[info.alias or name] = plain
        return data["select"] if data.keys() == {"select"} else data
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, datetime.date):
        return value.isoformat()
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _explained(mistake: ErrorDetails) -> RecipeError:
    path = [part for part in mistake["loc"] if isinstance(part, str)]
    kind = mistake["type"]
    if kind == "extra_forbidden":
        return RecipeError(".".join(path[:-1]), _unknown_key(path[-1], _part_at(path[:-1])))
    if kind == "missing":
        return RecipeError(".".join(path[:-1]), f'"{path[-1]}" is missing.')
    if kind == "value_error":
        problem = str(mistake["ctx"]["error"])
    elif kind.endswith("too_short"):
        problem = "It is empty."
    elif kind.endswith(("_type", "_parsing")) and kind.split("_")[0] in _EXPECTED:
        problem = f"It should be {_EXPECTED[kind.split('_')[0]]}."
    else:
        problem = mistake["msg"].replace("Input", "It", 1) + "."
    return RecipeError(".".join(path), problem)


def _part_at(path: list[str]) -> type[Part]:
    """The class of the table that a path of keys leads to."""
    part: type[Part] = Recipe
    keys = iter(path)
    for key in keys:
        hint = get_type_hints(part).get(key)
        if get_origin(hint) is dict:
            next(keys, None)  # A name of the user's own.
        part = _part_in(hint) or Recipe
    return part


def _part_in(hint: object) -> type[Part] | None:
    if isinstance(hint, type) and issubclass(hint, Part):
        return hint
    return next(filter(None, map(_part_in, get_args(hint))), None)


def _keys_of(part: type[Part]) -> list[str]:
    return [info.alias or name for name, info in part.model_fields.items()]


def _unknown_key(key: str, part: type[Part]) -> str:
    if key in _keys_of(Recipe):
        return f'The key "{key}" belongs above the first [table].'
    for table in ("crawl", "http"):
        if key in _keys_of(_part_at([table])):
            return f'The key "{key}" belongs under [{table}].'
    return f'The key "{key}" is unknown; the nearest known one is "{nearest(key, _keys_of(part))}".'
