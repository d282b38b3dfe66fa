"""What can be done to one column."""

from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.errors import RowpickError
from rowpick.recipe import edits
from rowpick.recipe.fields import Field, Taken
from rowpick.recipe.model import Recipe
from rowpick.sources.data_files import next_in_data
from rowpick_ui.building.edits import Change, EditContext, Notice, Work, no_change
from rowpick_ui.building.locating import has_picks, wanted_links

TYPE_CAPTIONS = {"text": "Text", "number": "Number", "date": "Date", "currency": "Currency"}


def add(name: str, field: Field, context: EditContext, *, in_row: bool = False) -> Change:
    name = f"{context.noun}_{name}" if name in context.names_elsewhere else name
    name = edits.free_name(name, {*context.page.fields, *context.names_elsewhere})
    page = context.page
    if page.is_list and not in_row and not field.info:
        field = field.changed(from_="page")
    page = page.changed(every_column=page.takes_every_column).with_field(name, field)
    return Change(f"add “{name}”", context.with_page(page), Notice(f"Added “{name}”."), name)


def add_from_data(rows: Selector | None, name: str, field: Field, context: EditContext) -> Change:
    """Add the column that was clicked in the table that shows data."""
    if same := next((n for n, f in context.page.fields.items() if f.select == field.select), None):
        return no_change(Notice(f"That is already in “{same}”."), context, same)
    page = context.page
    if not has_picks(page):
        page = page.changed(rows=rows, next=next_in_data(context.document))
    return add(name, field, context.showing(page), in_row=True)


def follow(column: str, context: EditContext) -> Change:
    recipe, _ = edits.follow_column(context.recipe, context.page_name, column)
    links = wanted_links(recipe, context.page_name, column, context.document)
    if not links:
        raise RowpickError(f"“{column}” holds no web addresses.")
    return Change("open each link", context.with_recipe(recipe), go_to=links[0])


def set_field(column: str, field: Field, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_page(context.page.with_field(column, field))
    return Change(f"change “{column}”", work, column=column)


def set_header(column: str, header: str, context: EditContext) -> Change:
    """Has the column read the cells under another header of the page's table."""
    if not header:
        raise RowpickError("Type the header as the page’s table has it.")
    return set_field(column, context.field_of(column).changed(column=header), context)


def set_key(key: tuple[str, ...], context: EditContext) -> Change:
    recipe = context.recipe.changed(key=key, key_may_repeat=False)
    return Change("change the key", context.with_recipe(recipe))


def set_key_may_repeat(may_repeat: bool, context: EditContext) -> Change:
    recipe = context.recipe.changed(key_may_repeat=may_repeat)
    return Change("change the key", context.with_recipe(recipe))


def add_typed(context: EditContext) -> Change:
    """Add a column whose selector the user will type."""
    whole = "$" if context.reads_data and context.document.format != "xml" else "."
    field = Field(select=whole if context.page.is_list else "title")
    return add("column", field, context, in_row=True)


def rename(column: str, name: str, context: EditContext) -> Change:
    context.field_of(column)
    name = name.strip()
    recipe = edits.rename_column(context.recipe, context.page_name, column, name)
    return renaming(column, name, recipe, context)


def renaming(column: str, name: str, recipe: Recipe, context: EditContext) -> Change:
    """The change to a `recipe` that has the new name. The column's clicks go along."""
    clicks = {name if each == column else each: made for each, made in context.clicks.items()}
    return Change(f"rename “{column}”", Work(recipe, clicks), column=name)


def move(column: str, steps: int, context: EditContext) -> Change:
    context.field_of(column)
    position = list(context.page.fields).index(column) + steps
    recipe = edits.move_column(context.recipe, context.page_name, column, position)
    return Change(f"move “{column}”", context.with_recipe(recipe), column=column)


def remove(column: str, context: EditContext) -> Change:
    recipe = edits.remove_column(context.recipe, context.page_name, column)
    return Change(f"remove “{column}”", context.with_recipe(recipe))


def set_selector(column: str, position: int, selector: Selector, context: EditContext) -> Change:
    """`position` counts among the column's selectors. Emptying one that is not needed drops it."""
    field = context.field_of(column)
    selectors = list(field.selectors)
    if selector == "" and len(selectors) > 1:
        del selectors[position]
    elif selector == "" and field.column:
        return set_field(column, field.changed(select=None), context)
    else:
        check_selector(selector)
        selectors[position] = selector
    if len(selectors) > 1:
        field = field.changed(select=None, first_of=tuple(selectors))
    else:
        field = field.changed(**{"rows" if field.rows else "select": selectors[0]}, first_of=())
    work = context.with_page(context.page.with_field(column, field), forgetting=(column,))
    return Change(f"edit the selector of “{column}”", work, column=column)


def set_take(column: str, attr: str | None, take: Taken | None, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_draft(context.draft.set_take(column, attr, take))
    return Change(f"change what “{column}” takes", work, column=column)


def step_out(column: str, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_draft(context.draft.step_out(column))
    return Change(f"step “{column}” to the parent", work, column=column)


def step_in(column: str, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_draft(context.draft.step_in(column))
    return Change(f"step “{column}” to the child", work, column=column)


def set_every_row(column: str, every: bool, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_draft(context.draft.set_every_row(column, every))
    label = f"take “{column}” from every row" if every else f"take just one “{column}”"
    return Change(label, work, column=column)


def take_every_value(column: str, context: EditContext) -> Change:
    context.field_of(column)
    work = context.with_draft(context.draft.with_every_value(column))
    return Change(f"take all of “{column}”", work, column=column)
