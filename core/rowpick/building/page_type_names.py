"""Names for page types, and for columns whose plain names another page type has."""

from rowpick.building.frames import frame_of_rows
from rowpick.document.nodes import Document
from rowpick.infer import Layout, noun_of_rows, plural, singular
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe

_ANY_ITEM = "item"


def name_for_page_type(recipe: Recipe, name: str, document: Document | None) -> str:
    """A list is called after its rows, as "posts", and a row's own page after one, as "post".

    `document` is a page of this type. The name that is given is free in the recipe.
    """
    page, others = recipe.pages[name], recipe.pages.keys() - {name}
    linked = _linked_as(recipe, name)
    if not page.is_list:
        return free_name(linked or "page", others)
    if (noun := None if document is None else _noun_of(page, document)) is None:
        return free_name(f"{linked}_list" if linked else "list", others)
    return free_name(f"sub{plural(noun)}" if plural(noun) in others else plural(noun), others)


def noun_of_page_type(recipe: Recipe, name: str) -> str:
    """What one row of this page type is, going by the page type's name."""
    if not recipe.pages[name].is_list:
        return name.lstrip("_") or _ANY_ITEM
    return _ANY_ITEM if singular(name) == name else singular(name).lstrip("_") or _ANY_ITEM


def with_own_names(
    page: PageType, document: Document | None, taken: frozenset[str], noun: str
) -> PageType:
    """Puts what a row is before each column's name that is `taken`, as in `post_title`.

    A list's rows say themselves what they are. `noun` is for a page about one item.
    """
    folded = {name.casefold() for name in taken}
    plain = {name: name.removeprefix(f"{_ANY_ITEM}_") for name in page.fields}
    if folded.isdisjoint(map(str.casefold, (*plain, *plain.values()))):
        return page
    if page.is_list:
        noun = (document and _noun_of(page, document)) or _ANY_ITEM
    fields: dict[str, Field] = {}
    for name, field in page.fields.items():
        if not folded.isdisjoint((name.casefold(), plain[name].casefold())):
            others = (*taken, *fields, *(page.fields.keys() - {name}))
            name = free_name(f"{noun}_{plain[name]}", others)
        fields[name] = field
    return page.changed(fields=fields)


def _noun_of(page: PageType, document: Document) -> str | None:
    if document.format != "html" or page.reads_data_file:
        return None
    frame = frame_of_rows(page, document)
    return noun_of_rows(Layout(frame.document, frame.page_within(page)).rows, frame.document)


def _linked_as(recipe: Recipe, name: str) -> str | None:
    """What the links to this page type lead to: `author_url` to an author, `url` to the row."""
    for parent, page in recipe.pages.items():
        for column in (column for column, followed in page.follows.items() if followed == name):
            owner = column.removesuffix("_url")
            is_told = (
                owner != column and owner.isalpha() and owner not in ("other", "title", "name")
            )
            if is_told or not page.is_list:
                return owner if is_told else _ANY_ITEM
            return noun_of_page_type(recipe, parent)
    return None
