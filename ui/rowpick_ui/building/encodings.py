"""Giving a page type the encoding that the browser chose for a page that names none."""

from collections.abc import Callable
from dataclasses import replace

from rowpick.recipe.model import PageType
from rowpick_ui.building.places import has_picks
from rowpick_ui.building.scene import Change, Scene


def keeping_encoding(edit: Callable[[Scene], Change], scene: Scene) -> Change:
    """The edit, with the encoding written into a page type that it gives its first columns."""
    change, screen = edit(scene), scene.place.screen
    if (recipe := change.work.recipe) is None or screen.encoding is None:
        return change
    for name, page in recipe.pages.items():
        is_first_pick = has_picks(page) and not has_picks(scene.recipe.pages.get(name, PageType()))
        if is_first_pick and not page.encoding and screen.document_for(page) is screen.served:
            recipe = recipe.with_page(name, page.changed(encoding=screen.encoding))
    return replace(change, work=replace(change.work, recipe=recipe))
