"""Renaming a page type, and telling which an edit has renamed."""

from collections.abc import Mapping
from typing import TypeVar

from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe

_T = TypeVar("_T")


def rename_page_type(recipe: Recipe, old: str, new: str) -> Recipe:
    """The page type keeps its place, and all that led to it still does."""
    if not new or not new.isprintable():
        raise WrongInput("A page type needs a name, on one line.")
    if new.casefold() in (name.casefold() for name in recipe.pages if name != old):
        raise WrongInput(f'There is already a page type called "{new}".')
    pages = {}
    for name, page in under_new_names(recipe.pages, {old: new}).items():
        for column, followed in page.follows.items():
            if followed == old:
                page = page.with_field(column, page.fields[column].changed(follow=new))
        rules = (rule.changed(page=new) if rule.page == old else rule for rule in page.links)
        pages[name] = page.changed(links=tuple(rules))
    start = (
        e if isinstance(e, str) or e.page != old else e.changed(page=new) for e in recipe.start
    )
    return recipe.changed(pages=pages, start=tuple(start))


def renamed_page_types(before: Recipe, after: Recipe) -> dict[str, str]:
    """Maps each name that has gone to the new one that stands in its place."""
    pairs = zip(before.pages, after.pages, strict=False)
    return {old: new for old, new in pairs if old not in after.pages and new not in before.pages}


def under_new_names(by_name: Mapping[str, _T], renamed: Mapping[str, str]) -> dict[str, _T]:
    return {renamed.get(name, name): each for name, each in by_name.items()}
