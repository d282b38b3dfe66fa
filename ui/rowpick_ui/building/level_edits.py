"""A recipe's levels, which are its page types: naming them, and opening a suggested list's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rowpick.building import name_for_page_type, noun_of_page_type
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.tree import holder
from rowpick.extract.cache import extracted
from rowpick.recipe.edits import free_name, rename_column
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.page_names import rename_page_type, renamed_page_types
from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import Change, EditContext, Work
from rowpick_ui.building.locating import has_picks, leading_to


def accept_if_clicked_in(
    lists: Sequence[PageType], snapshot: Snapshot, spot: Spot, context: EditContext
) -> Change:
    """A link that is to be opened in a row of a suggested list keeps the list's columns."""
    for suggestion in () if has_picks(context.page) else lists:
        rows = {row.node for row in extracted(suggestion, snapshot.document).rows}
        if holder(snapshot.node_at(spot), rows) is not None:
            return page_edits.accept(suggestion, snapshot.url, context)
    return Change("", Work(context.recipe, context.clicks))


def with_names_given(
    change: Change, context: EditContext, given: frozenset[str], *, is_inferred: bool
) -> tuple[Change, frozenset[str]]:
    """Names each page type that the change has begun, or has shown to be a list or none.

    `given` are the names that are Rowpick's own, which are returned with the new ones. A name that
    the user has typed, or that an opened recipe had, always stays.
    """
    before, recipe = context.recipe, change.work.recipe or context.recipe
    renamed = set(renamed_page_types(before, recipe).values())
    given = given if is_inferred else given - renamed
    for name, page in recipe.pages.items():
        earlier = before.pages.get(name)
        is_begun = earlier is None and name not in renamed and leading_to(recipe, name)
        if is_begun or (name in given and (earlier is None or _kind(earlier) != _kind(page))):
            new = name_for_page_type(recipe, name, context.place.screen.document_for(page))
            recipe, given = rename_page_type(recipe, name, new), given | {new}
            change = _for_page_type(change, {name: new})
    work = replace(change.work, recipe=recipe)
    for name in given.intersection(recipe.pages):
        if (column := _told_link(recipe, name, before)) is not None:
            clicks = {column if n == "url" else n: each for n, each in work.clicks.items()}
            work = Work(rename_column(recipe, name, "url", column), clicks)
    return replace(change, work=work), given


def _kind(page: PageType) -> tuple[bool, bool]:
    return has_picks(page), page.is_list


def _for_page_type(change: Change, renamed: Mapping[str, str]) -> Change:
    press = change.press and change.press.under_new_names(renamed)
    return replace(change, press=press, tries=renamed.get(change.tries or "", change.tries))


def _told_link(recipe: Recipe, name: str, before: Recipe) -> str | None:
    """Once there is a `post_url`, the plain `url` that leads to the posts is `category_url`."""
    if (below := recipe.pages[name].follows.get("url")) is None:
        return None
    column, other = (f"{noun_of_page_type(recipe, each)}_url" for each in (name, below))
    is_new = other in recipe.pages[below].fields and other not in before.columns
    return column if is_new and free_name(column, recipe.columns) == column else None
