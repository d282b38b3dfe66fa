"""Giving a page type the encoding that the browser chose for a page that names none."""

from collections.abc import Callable
from dataclasses import replace

from rowpick.recipe.model import PageType
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.building.locating import has_picks


def keeping_encoding(edit: Callable[[EditContext], Change], context: EditContext) -> Change:
    """The edit, with the encoding written into a page type that it gives its first columns."""
    change, screen = edit(context), context.place.screen
    if (recipe := change.work.recipe) is None or screen.encoding is None:
        return change
    for name, page in recipe.pages.items():
        is_first_pick = has_picks(page) and not has_picks(
            context.recipe.pages.get(name, PageType())
        )
        if is_first_pick and not page.encoding and screen.document_for(page) is screen.served:
            recipe = recipe.with_page(name, page.changed(encoding=screen.encoding))
    return replace(change, work=replace(change.work, recipe=recipe))
