"""The rules that span a recipe's parts."""

import re
from collections.abc import Collection

from rowpick.document.selectors import steps_of
from rowpick.errors import RowpickError, WrongInput
from rowpick.plugins import value_function
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.placeholders import PLACEHOLDER
from rowpick.recipe.starts import Expansion, address_in, is_saved_file, origins_of
from rowpick.wording import nearest

MAX_COLUMNS = 1000
# SQLite joins at most 64 tables.
MAX_JOINED_PAGES = 50
MAX_STARTS = 10**15

_TOO_WIDE = f"A table may join {MAX_JOINED_PAGES} page types and have {MAX_COLUMNS:,} columns."
_ABSOLUTE_XPATH = re.compile(r"[\s(]*/")


class RecipeError(WrongInput):
    """A mistake at one place in a recipe."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}" if place else problem)
        self.problem = problem


def problem_of(error: RowpickError) -> str:
    """The message without its place in the recipe, to show beside the control that caused it."""
    return error.problem if isinstance(error, RecipeError) else str(error)


def check_recipe(recipe: Recipe) -> None:
    for page_name, page in recipe.pages.items():
        for rule in page.links:
            if problem := _unknown("page type", rule.page, recipe.pages):
                raise RecipeError(f"pages.{page_name}.links", problem)
        for name, field in page.fields.items():
            if problem := _name_problem(name) or _field_problem(field, page, recipe):
                raise RecipeError(f"pages.{page_name}.fields.{name}", problem)
    _check_starts(recipe)
    for page_name in recipe.pages:
        _check_no_cycle(recipe, (page_name,))
    for page_name in recipe.pages:
        _check_joined_columns(recipe, page_name)
        _check_rows_do_not_multiply(recipe, page_name)
    _check_table(recipe)


def _check_starts(recipe: Recipe) -> None:
    count = 0
    for entry in recipe.start:
        page_name = None if isinstance(entry, str) else entry.page
        if page_name and (problem := _unknown("page type", page_name, recipe.pages)):
            raise RecipeError("start", problem)
        if is_saved_file(address_in(entry).strip()):
            raise RecipeError("start", 'A recipe reads no local file: give that with "--url".')
        try:
            origins_of(recipe, entry)
        except WrongInput as error:
            raise RecipeError("start", str(error)) from None
        count += Expansion(recipe, entry).count
    if count > MAX_STARTS:
        raise RecipeError("start", f"The ranges and inputs make over {MAX_STARTS:,} addresses.")


def _unknown(kind: str, name: str, known: Collection[str]) -> str | None:
    if name in known:
        return None
    meant = f'; the nearest is "{nearest(name, known)}"' if known else ""
    return f'There is no {kind} "{name}"{meant}.'


def _check_table(recipe: Recipe) -> None:
    columns = recipe.columns
    joined = sum(len(list(recipe.joined_pages(root))) for root in recipe.root_pages)
    if len(columns) > MAX_COLUMNS or joined > MAX_JOINED_PAGES:
        raise RecipeError("pages", _TOO_WIDE)
    spellings: dict[str, str] = {}
    for name in columns:
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise RecipeError("pages", f'The columns "{other}" and "{name}" differ only in case.')
    for name in recipe.key:
        if not recipe.takes_every_column and (problem := _unknown("column", name, columns)):
            raise RecipeError("key", problem)


def _name_problem(name: str) -> str | None:
    if not name.strip():
        return "A column needs a name."
    if name.startswith("_"):
        return 'Names that begin with "_" are kept for the columns that Rowpick adds.'
    if re.search(r"[\x00-\x1f]", name):
        return "A column's name cannot hold a line break or another control character."
    return None


def _field_problem(field: Field, page: PageType, recipe: Recipe) -> str | None:
    if field.follow and (problem := _unknown("page type", field.follow, recipe.pages)):
        return problem
    if field.input and (problem := _unknown("input", field.input, recipe.inputs)):
        return problem
    if field.column is not None and page.table is None:
        return '"column" needs a page type with "table".'
    for name in PLACEHOLDER.findall(field.download if isinstance(field.download, str) else ""):
        if problem := _unknown("column", name, page.fields):
            return problem
    return _function_problem(field) or _absolute_xpath_problem(field, in_row=page.is_list)


def _function_problem(field: Field) -> str | None:
    try:
        for step in field.clean:
            if step.function is not None:
                value_function(step.function)
    except WrongInput as error:
        return str(error)
    return next(filter(None, map(_function_problem, field.fields.values())), None)


def _absolute_xpath_problem(field: Field, *, in_row: bool) -> str | None:
    for first, *_ in map(steps_of, field.selectors):
        if in_row and field.from_ == "row" and _ABSOLUTE_XPATH.match(first):
            return (
                f'"{first}" starts at the top of the page, so every row would get the same '
                'value; begin it with ".//" to search the row, or add from = "page".'
            )
    nested = (_absolute_xpath_problem(each, in_row=True) for each in field.fields.values())
    return next(filter(None, nested), None)


def _check_no_cycle(recipe: Recipe, path: tuple[str, ...]) -> None:
    place = f"pages.{path[-1]}"
    followed = list(recipe.pages[path[-1]].follows.values())
    for page_name in followed:
        if page_name in path:
            circle = " → ".join((*path[path.index(page_name) :], page_name))
            raise RecipeError(place, f'"follow" goes round in a cycle: {circle}.')
        if followed.count(page_name) > 1:
            problem = f'Two columns follow "{page_name}", so its column names would clash.'
            raise RecipeError(place, problem)
        _check_no_cycle(recipe, (*path, page_name))


def _check_joined_columns(recipe: Recipe, first: str) -> None:
    owners: dict[str, str] = {}
    for joined, page_name in enumerate(recipe.joined_pages(first)):
        for name in recipe.pages[page_name].fields:
            if owner := owners.get(name.casefold()):
                raise RecipeError(
                    f"pages.{page_name}.fields.{name}",
                    f'"{owner}" already has a column called "{name}" (letter case does not count).',
                )
            owners[name.casefold()] = page_name
        if len(owners) > MAX_COLUMNS or joined >= MAX_JOINED_PAGES:
            raise RecipeError(f"pages.{first}", _TOO_WIDE)


def _check_rows_do_not_multiply(recipe: Recipe, page_name: str) -> None:
    def gives_several_rows(followed: str) -> bool:
        pages = (recipe.pages[name] for name in recipe.joined_pages(followed))
        return any(page.is_list or page.next for page in pages)

    follows = recipe.pages[page_name].follows
    several = [name for name, followed in follows.items() if gives_several_rows(followed)]
    if len(several) > 1:
        raise RecipeError(
            f"pages.{page_name}",
            f'"{several[0]}" and "{several[1]}" both follow pages with several rows, which would '
            "multiply each other; use a recipe for each.",
        )
