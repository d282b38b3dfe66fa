"""Keeping a page type's `style` in step with its rows and columns."""

from collections.abc import Callable
from dataclasses import replace

from rowpick.recipe.model import PageType
from rowpick.sources.styling import with_style
from rowpick_ui.building.edits import Change, EditContext, Notice


def mend_style(context: EditContext) -> Change:
    page = with_style(context.page, context.document, *context.siblings)
    notice = Notice("Runs now leave out what the page hides, as the preview does.")
    return Change("leave out hidden text", context.with_page(page), notice)


def keeping_style(edit: Callable[[EditContext], Change], context: EditContext) -> Change:
    """The edit, with the style worked out again for each page type that now reads other parts."""
    change = edit(context)
    if (recipe := change.work.recipe) is None:
        return change
    for name, page in recipe.pages.items():
        before = context.recipe.pages.get(name)
        if before is not None and _reach(before) == _reach(page):
            continue
        # A pick may begin a page type, whose only example is the screen.
        is_on_screen = before is None or (name == context.page_name and context.place.is_on_screen)
        document = context.place.screen.document_for(page) if is_on_screen else None
        if document := document or context.place.examples.get(name):
            siblings = context.siblings if name == context.page_name else ()
            recipe = recipe.with_page(name, with_style(page, document, *siblings))
    return replace(change, work=replace(change.work, recipe=recipe))


def _reach(page: PageType) -> object:
    selectors = {each.selectors for each in page.fields.values()}
    return page.rows, page.table, page.uses_browser, selectors
