"""The rules that span a recipe's parts."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from rowpick.document.selecting.selectors import steps_of
from rowpick.errors import RowpickError, WrongInput
from rowpick.language.wording import nearest
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.placeholders import PLACEHOLDER
from rowpick.recipe.starts import address_in, count_starts, is_saved_file, origins_of
from rowpick.recipe.value_functions import value_function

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
    """Raises a `RecipeError` for the first mistake that no part can see by itself."""
    for page_name, page in recipe.pages.items():
        with _mistakes_at(f"pages.{page_name}.links"):
            for rule in page.links:
                _check_known("page type", rule.page, recipe.pages)
        with _mistakes_at(f"pages.{page_name}.steps"):
            _check_choices(page, recipe)
        if page.pairs and page.is_list and _ABSOLUTE_XPATH.match(steps_of(page.pairs)[0]):
            problem = 'It starts at the top of the page: begin it with ".//" to search the row.'
            raise RecipeError(f"pages.{page_name}.pairs", problem)
        for name, field in page.fields.items():
            with _mistakes_at(f"pages.{page_name}.fields.{name}"):
                check_name(name)
                _check_field(field, page, recipe)
    with _mistakes_at("start"):
        _check_starts(recipe)
    for page_name in recipe.pages:
        _check_no_cycle(recipe, (page_name,))
    for page_name in recipe.pages:
        _check_joined_columns(recipe, page_name)
        _check_rows_do_not_multiply(recipe, page_name)
    _check_table(recipe)
    for page_name in (name for name, page in recipe.pages.items() if page.where):
        with _mistakes_at(f"pages.{page_name}.where"):
            _check_conditions(recipe, page_name)


@contextmanager
def _mistakes_at(place: str) -> Iterator[None]:
    try:
        yield
    except WrongInput as error:
        raise RecipeError(place, str(error)) from None


def _check_starts(recipe: Recipe) -> None:
    for entry in recipe.start:
        if not isinstance(entry, str) and entry.page:
            _check_known("page type", entry.page, recipe.pages)
        if is_saved_file(address_in(entry).strip()):
            raise WrongInput('A recipe reads no local file: give that with "--url".')
        origins_of(recipe, entry)
    if count_starts(recipe) > MAX_STARTS:
        raise WrongInput(f"The ranges and inputs make over {MAX_STARTS:,} addresses.")


def _check_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        meant = f'; the nearest is "{nearest(name, known)}"' if known else ""
        raise WrongInput(f'There is no {kind} "{name}"{meant}.')


def _check_table(recipe: Recipe) -> None:
    columns = recipe.columns
    joined = sum(len(list(recipe.joined_pages(root))) for root in recipe.root_pages)
    if len(columns) > MAX_COLUMNS or joined > MAX_JOINED_PAGES:
        raise RecipeError("pages", _TOO_WIDE)
    spellings: dict[str, str] = {}
    for name in columns:
        if (other := spellings.setdefault(name.casefold(), name)) != name:
            raise RecipeError("pages", f'The columns "{other}" and "{name}" differ only in case.')
    named_by = {"key": recipe.key, "order": recipe.order}
    for place, names in () if recipe.has_open_columns else named_by.items():
        with _mistakes_at(place):
            for name in names:
                _check_known("column", name, columns)
    for name, _ in recipe.label_fields:
        with _mistakes_at("labels"):
            check_name(name)


def _check_conditions(recipe: Recipe, page_name: str) -> None:
    for root in recipe.roots_of(page_name):
        fields = recipe.joined_fields(root)
        is_open = any(recipe.pages[name].has_open_columns for name in recipe.joined_pages(root))
        for condition in recipe.pages[page_name].where:
            field = next((each for name, each in fields.items() if condition.is_about(name)), None)
            if field is None and not is_open:
                _check_known("column", condition.column, fields)
            for relation in condition.tests:
                condition.operand_for(relation, field)


def check_name(name: str) -> None:
    if not name.strip():
        raise WrongInput("A column needs a name.")
    if name.startswith("_"):
        raise WrongInput('Names that begin with "_" are kept for the columns that Rowpick adds.')
    if re.search(r"[\x00-\x1f]", name):
        raise WrongInput("A column's name cannot hold a line break or another control character.")


def _check_field(field: Field, page: PageType, recipe: Recipe) -> None:
    if field.follow:
        _check_known("page type", field.follow, recipe.pages)
    if field.input:
        _check_known("input", field.input, [*recipe.inputs, *_labels_known_to(page, recipe)])
    if field.click and page.reads_data_file:
        raise WrongInput('"click" needs a page that a browser shows, and not JSON or CSV.')
    if field.column is not None and not page.has_table_rows:
        raise WrongInput('"column" needs a page type with "table", or "rows" that are "tr".')
    if field.from_ == "heading" and not page.is_list:
        raise WrongInput('from = "heading" needs a page type with "rows" or "table".')
    for name in PLACEHOLDER.findall(field.download if isinstance(field.download, str) else ""):
        _check_known("column", name, page.fields)
    _check_functions(field)
    _check_xpath_is_relative(field, in_row=page.is_list)


def _check_choices(page: PageType, recipe: Recipe) -> None:
    names = [*recipe.inputs, *filter(None, page.choice_names)]
    for name in filter(None, page.choice_names):
        if names.count(name) > 1:
            raise WrongInput(f'"{name}" already names an input or another choice.')
    if page.choice_names and page.reads_data_file:
        raise WrongInput('"each" needs a page that a browser shows, and not JSON or CSV.')


def _labels_known_to(page: PageType, recipe: Recipe) -> list[str]:
    """A page knows its own choices, and those under which a row has led to it."""
    known, pages = [page], list(recipe.pages.values())
    for inner in known:
        for outer in pages:
            leads_there = any(recipe.pages.get(name) is inner for name in outer.follows.values())
            if leads_there and outer not in known:
                known.append(outer)
    return [name for each in known for name in each.choice_names if name]


def _check_functions(field: Field) -> None:
    for step in field.clean:
        if step.function is not None:
            value_function(step.function)
    for nested in field.fields.values():
        _check_functions(nested)


def _check_xpath_is_relative(field: Field, *, in_row: bool) -> None:
    for first, *_ in map(steps_of, filter(None, (field.click, *field.selectors))):
        if in_row and field.from_ == "row" and _ABSOLUTE_XPATH.match(first):
            raise WrongInput(
                f'"{first}" starts at the top of the page, so every row would get the same '
                'value; begin it with ".//" to search the row, or add from = "page".'
            )
    for nested in field.fields.values():
        _check_xpath_is_relative(nested, in_row=True)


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
        return any(page.gives_several_rows for page in pages)

    follows = recipe.pages[page_name].follows
    several = [name for name, followed in follows.items() if gives_several_rows(followed)]
    if len(several) > 1:
        raise RecipeError(
            f"pages.{page_name}",
            f'"{several[0]}" and "{several[1]}" both follow pages with several rows, which would '
            "multiply each other; use a recipe for each.",
        )
