"""What can be done to a page type as a whole."""

from rowpick.document.selectors import Selector, check_selector
from rowpick.recipe import edits
from rowpick.recipe.model import PageType
from rowpick_ui.building.places import first_address
from rowpick_ui.building.scene import Change, Notice, Scene


def accept(suggestion: PageType, scene: Scene) -> Change:
    page = scene.page.changed(
        rows=suggestion.rows,
        table=suggestion.table,
        fields=suggestion.fields,
        next=scene.page.next or suggestion.next,
    )
    return Change("use the suggestion", scene.with_page(page))


def set_rows(selector: Selector, scene: Scene) -> Change:
    check_selector(selector)
    page = scene.page.changed(**{"rows" if scene.page.table is None else "table": selector})
    return Change("edit the rows", scene.with_page(page, forgetting=tuple(page.fields)))


def set_next(selector: Selector | None, scene: Scene) -> Change:
    work = scene.with_page(scene.page.changed(next=selector))
    if selector is None:
        return Change("remove the next link", work)
    check_selector(selector)
    return Change("set the next link", work, Notice("The run will go on from page to page."))


def remove_page_type(scene: Scene) -> Change:
    recipe = edits.remove_page_type(scene.recipe, scene.page_name)
    label = f"remove “{scene.page_name}”"
    return Change(label, scene.with_recipe(recipe), go_to=first_address(recipe))


def recheck(scene: Scene) -> Change:
    """Choose the selectors again, now that more pages of this type have been read."""
    return Change("check against other pages", scene.with_draft(scene.draft.rechecked()))
