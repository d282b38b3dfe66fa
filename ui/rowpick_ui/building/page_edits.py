"""What can be done to a page type as a whole."""

from collections.abc import Iterable, Mapping

from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.language.wording import counted
from rowpick.recipe import edits
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Paging, Recipe
from rowpick.recipe.starts import series_of
from rowpick_ui.building import source_edits
from rowpick_ui.building.edits import Change, EditContext, Notice
from rowpick_ui.building.locating import first_address

USUAL_MAX_PAGES = 3


def accept(suggestion: PageType, made_for: str, context: EditContext) -> Change:
    if context.place.screen.url != made_for:
        raise RowpickError("That suggestion was for the page before this one.")
    page = context.page.changed(
        browser=context.page.browser or suggestion.browser,
        rows=suggestion.rows,
        table=suggestion.table,
        # A table on another page may have columns that this one lacks.
        every_column=suggestion.table is not None,
        pairs=suggestion.pairs,
        skip_labels=suggestion.skip_labels,
        fields=suggestion.fields | context.page.fields,
        next=context.page.next or suggestion.next,
        steps=(*context.page.steps, *suggestion.steps),
    )
    change = Change("use the suggestion", context.with_page(page))
    if not page.uses_browser:
        return change
    moved = source_edits.at_frames_address(change, context)
    return moved or source_edits.with_cheapest_source(change, context)


def accept_first_table(suggestion: PageType, made_for: str, context: EditContext) -> Change:
    shown = context.showing(suggestion)
    first = tree_nodes(row.node for row in extracted(suggestion, shown.document).rows[:1])
    only = shown.after(shown.with_draft(shown.draft.only_group_of(first[0]))).page
    return accept(only, made_for, context)


def set_every_column(is_on: bool, context: EditContext) -> Change:
    page = context.page.changed(every_column=is_on)
    return Change("change the table’s columns", context.with_page(page))


def set_recipe(label: str, recipe: Recipe, context: EditContext) -> Change:
    """Take what a dialog has made of the whole recipe."""
    start = first_address(recipe)
    has_moved = start != first_address(context.recipe)
    return Change(label, context.with_recipe(recipe), go_to=start if has_moved else None)


def set_input(name: str, values: tuple[str, ...], context: EditContext) -> Change:
    recipe = context.recipe.changed(inputs={**context.recipe.inputs, name: values})
    return Change(f"change “{name}”", context.with_recipe(saying_inputs(recipe)))


def saying_inputs(recipe: Recipe) -> Recipe:
    """Add a column for each input that has several values, so that a row says which it is for."""
    said = {field.input for page in recipe.pages.values() for field in page.fields.values()}
    for name, values in recipe.inputs.items():
        if len(values) > 1 and name not in said:
            recipe = _with_fact(recipe, name.lstrip("_") or "input", f"input.{name}")
    return recipe


def saying_addresses(recipe: Recipe) -> Recipe:
    """Add a column for the page's address, so that a row from anywhere on a site says where."""
    page = recipe.pages[recipe.first_page]
    if not page.has_columns or any(field.info == "url" for field in page.fields.values()):
        return recipe
    return _with_fact(recipe, "page", "url")


def _with_fact(recipe: Recipe, name: str, info: str) -> Recipe:
    page, column = recipe.pages[recipe.first_page], edits.free_name(name, recipe.columns)
    page = page.changed(every_column=page.takes_every_column).with_field(column, Field(info=info))
    return recipe.with_page(recipe.first_page, page)


def set_rows(selector: Selector, context: EditContext) -> Change:
    check_selector(selector)
    page = context.page.changed(**{"rows" if context.page.table is None else "table": selector})
    return Change("edit the rows", context.with_page(page, forgetting=tuple(page.fields)))


def set_next(way: Selector | Paging, context: EditContext) -> Change:
    paging = context.page.next
    # A next page takes the place of the scrolling that a browser page gets by default.
    steps = tuple(step for step in context.page.steps if not (step.scroll and not paging))
    if not isinstance(way, Paging):
        check_selector(way)
        way = paging.changed(select=way) if isinstance(paging, Paging) and paging.param else way
    work = context.with_page(context.page.changed(next=way, steps=steps))
    return Change("set the next link", work, Notice("The run will go on from page to page."))


def set_total(selector: Selector | None, context: EditContext) -> Change:
    if selector is not None:
        check_selector(selector)
    label = "remove the total" if selector is None else "set the total"
    return Change(label, context.with_page(context.page.changed(total=selector)))


def set_max_pages(count: int | None, context: EditContext) -> Change:
    label = "read every page" if count is None else f"read only {counted(count, 'page')}"
    return Change(label, context.with_page(context.page.changed(max_pages=count)))


def can_be_limited(context: EditContext) -> bool:
    """Whether the page type has pages that follow one another, or a limit on them already."""
    page = context.page
    return bool(page.is_paged or page.max_pages or series_of(context.recipe, context.page_name))


def first_page_only(names: Iterable[str] | None, context: EditContext) -> Change:
    """Turn off the paging of these page types, or by default of the one being edited."""
    recipe = context.recipe
    for name in recipe.pages.keys() & (names or [context.page_name]):
        recipe = recipe.with_page(name, recipe.pages[name].changed(next=False))
    return Change("read only the first page", context.with_recipe(recipe))


def read_on(pages: Mapping[str, PageType], context: EditContext) -> Change:
    """Give these page types the paging that they have been found to need."""
    recipe = context.recipe
    for name in recipe.pages.keys() & pages.keys():
        keys = {key: getattr(pages[name], key) for key in ("next", "total", "steps", "browser")}
        recipe = recipe.with_page(name, recipe.pages[name].changed(**keys))
    notice = Notice("The recipe now goes on from page to page. Press Run.", is_final=True)
    return Change("read every page", context.with_recipe(recipe), notice)


def remove_page_type(context: EditContext) -> Change:
    recipe = edits.remove_page_type(context.recipe, context.page_name)
    label = f"remove “{context.page_name}”"
    return Change(label, context.with_recipe(recipe), go_to=first_address(recipe))


def recheck(context: EditContext) -> Change:
    """Choose the selectors again, now that more pages of this type have been read."""
    return Change("check against other pages", context.with_draft(context.draft.rechecked()))
