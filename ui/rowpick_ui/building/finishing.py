"""Keeping the key, the order, and each page type's encoding, total and style in step with edits."""

from dataclasses import replace

from rowpick.building import finished, with_default_key
from rowpick.document.nodes import Document
from rowpick.infer import for_every_pane
from rowpick.recipe.edits import with_sound_order
from rowpick.recipe.model import PageType, Recipe
from rowpick.sources.style_rules import with_style
from rowpick_ui.building.edits import Change, EditContext, Notice
from rowpick_ui.building.locating import has_picks


def mend_style(context: EditContext) -> Change:
    page = with_style(context.page, context.document, *context.siblings)
    notice = Notice("Runs now leave out what the page hides, as the preview does.")
    return Change("leave out hidden text", context.with_page(page), notice)


def finish(change: Change, context: EditContext) -> Change:
    """Gives the finishing touches to every page type that the change has altered."""
    if (recipe := change.work.recipe) is None:
        return change
    place = context.place
    for name, page in recipe.pages.items():
        before, is_edited = context.recipe.pages.get(name, PageType()), name == context.page_name
        document = _example_of(name, page, context)
        if document is not None and page != before:
            is_first_pick = (
                _is_on_screen(name, context) and has_picks(page) and not has_picks(before)
            )
            encoding = place.screen.encoding if is_first_pick else None
            siblings = context.siblings if is_edited else ()
            if page.choice_names and not before.is_list:
                page = for_every_pane(page, document)
            page = finished(page, before, document, *siblings, encoding=encoding)
            recipe = recipe.with_page(name, page)
    recipe = with_sound_order(_keyed(recipe, change, context))
    return replace(change, work=replace(change.work, recipe=recipe))


def pages_read_by(
    name: str, page: PageType, change: Change, context: EditContext
) -> tuple[Document, ...]:
    """The pages at hand that this page type of the change reads, the one on screen first."""
    is_edited = name == context.page_name
    if is_edited and change.data:
        return tuple(change.data.values())
    document = _example_of(name, page, context)
    return () if document is None else (document, *(context.siblings if is_edited else ()))


def _is_on_screen(name: str, context: EditContext) -> bool:
    """A pick may begin a page type, whose only example is the screen."""
    is_edited = name == context.page_name and context.place.is_on_screen
    return is_edited or name not in context.recipe.pages


def _example_of(name: str, page: PageType, context: EditContext) -> Document | None:
    if _is_on_screen(name, context):
        return context.place.screen.document_for(page)
    return context.place.examples.get(name)


def _keyed(recipe: Recipe, change: Change, context: EditContext) -> Recipe:
    """The key follows the columns until the user chooses or clears it."""
    before, place = context.recipe, context.place
    if recipe.pages == before.pages:
        return recipe

    def keyed(each: Recipe) -> Recipe | None:
        name = each.first_page
        is_on_screen = name == context.page_name and place.is_on_screen
        shown = place.screen.document_for(each.pages[name]) if is_on_screen else None
        fetched = next(iter(change.data.values())) if change.data and each is recipe else None
        document = fetched or shown or place.examples.get(name)
        return None if document is None else with_default_key(each, document)

    is_untouched = not before.key and not has_picks(before.pages[before.first_page])
    return (keyed(recipe) if is_untouched or keyed(before) == before else None) or recipe
