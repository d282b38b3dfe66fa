"""What can be done to one column."""

from rowpick.document.selectors import Selector, check_selector
from rowpick.recipe import edits
from rowpick.recipe.fields import Field
from rowpick_ui.building.scene import Change, Scene, Work


def add(name: str, field: Field, scene: Scene) -> Change:
    name = edits.free_name(name, {*scene.page.fields, *scene.names_elsewhere})
    if scene.page.is_list and field.select != ".":
        field = field.changed(from_="page")
    return Change(f"add “{name}”", scene.with_page(scene.page.with_field(name, field)), column=name)


def add_typed(scene: Scene) -> Change:
    """A column whose selector the user will type."""
    return add("column", Field(select="." if scene.page.is_list else "title"), scene)


def rename(column: str, name: str, scene: Scene) -> Change:
    scene.field_of(column)
    name = name.strip()
    recipe = edits.rename_column(scene.recipe, scene.page_name, column, name)
    clicks = {name if each == column else each: made for each, made in scene.clicks.items()}
    return Change(f"rename “{column}”", Work(recipe, clicks), column=name)


def move(column: str, steps: int, scene: Scene) -> Change:
    scene.field_of(column)
    position = list(scene.page.fields).index(column) + steps
    recipe = edits.move_column(scene.recipe, scene.page_name, column, position)
    return Change(f"move “{column}”", scene.with_recipe(recipe), column=column)


def remove(column: str, scene: Scene) -> Change:
    recipe = edits.remove_column(scene.recipe, scene.page_name, column)
    return Change(f"remove “{column}”", scene.with_recipe(recipe))


def set_selector(column: str, position: int, selector: Selector, scene: Scene) -> Change:
    """`position` counts among the column's selectors. Emptying one of several drops it."""
    field = scene.field_of(column)
    selectors = list(field.selectors)
    if selector == "" and len(selectors) > 1:
        del selectors[position]
    else:
        check_selector(selector)
        selectors[position] = selector
    if len(selectors) > 1:
        field = field.changed(select=None, first_of=tuple(selectors))
    else:
        field = field.changed(select=selectors[0], first_of=())
    work = scene.with_page(scene.page.with_field(column, field), forgetting=(column,))
    return Change(f"edit the selector of “{column}”", work, column=column)


def set_take(column: str, attr: str | None, scene: Scene) -> Change:
    scene.field_of(column)
    work = scene.with_draft(scene.draft.set_take(column, attr))
    return Change(f"change what “{column}” takes", work, column=column)


def step_out(column: str, scene: Scene) -> Change:
    scene.field_of(column)
    work = scene.with_draft(scene.draft.step_out(column))
    return Change(f"step “{column}” to the parent", work, column=column)


def step_in(column: str, scene: Scene) -> Change:
    scene.field_of(column)
    work = scene.with_draft(scene.draft.step_in(column))
    return Change(f"step “{column}” to the child", work, column=column)


def set_every_row(column: str, every: bool, scene: Scene) -> Change:
    scene.field_of(column)
    work = scene.with_draft(scene.draft.set_every_row(column, every))
    label = f"take “{column}” from every row" if every else f"take just one “{column}”"
    return Change(label, work, column=column)
