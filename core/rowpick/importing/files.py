"""A Web Scraper sitemap or a Scrapepath template, told apart by its content."""

from dataclasses import dataclass
from pathlib import Path

import pydantic

from rowpick.document.parsing.json_text import parse_json
from rowpick.document.visible_text import collapse
from rowpick.errors import RowpickError, WrongInput
from rowpick.importing.scrapepath import scrapepath_recipe
from rowpick.importing.web_scraper import WebScraperSitemap
from rowpick.recipe.file import read_recipe_text
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data


@dataclass(frozen=True)
class Imported:
    """A recipe that was made from another tool's file, with remarks on the conversion."""

    recipe: Recipe
    remarks: list[str]
    """What was left out or works differently, each by its name in the original."""

    @property
    def comments(self) -> str:
        return "".join(f"# {collapse(remark)}\n" for remark in self.remarks)


class NeedsAddressError(WrongInput):
    """A template does not say which page it is for."""


def import_file(path: Path, url: str | None = None) -> Imported:
    text, remarks = read_recipe_text(path).strip(), list[str]()
    try:
        if text.startswith(("{", "[")):
            recipe = WebScraperSitemap(parse_json(text), remarks).recipe(url)
        elif "<" not in text:
            raise WrongInput("This is neither a Web Scraper sitemap nor a Scrapepath template.")
        elif url is None:
            raise NeedsAddressError(f"{path} is a Scrapepath template: give its page with --url.")
        else:
            recipe = scrapepath_recipe(text, url, remarks)
        recipe = recipe_from_data(recipe_to_data(recipe))
    except NeedsAddressError:
        raise
    except RowpickError as error:
        raise WrongInput(f"{path}: {error}") from None
    except pydantic.ValidationError as error:
        raise WrongInput(f"{path} cannot be made a recipe: {error.errors()[0]['msg']}.") from None
    except RecursionError:
        raise WrongInput(f"{path} nests its parts too deep.") from None
    if not recipe.has_columns:
        raise WrongInput(" ".join((f"{path} has nothing that gives a column.", *remarks)))
    return Imported(recipe, list(dict.fromkeys(remarks)))
