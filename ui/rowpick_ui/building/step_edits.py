"""What can be done to a page type's steps."""

from collections.abc import Sequence
from dataclasses import replace

from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.recipe.edits import remove_column
from rowpick.recipe.steps import Step
from rowpick_ui.building.edits import Change, EditContext, Notice


def load_more(button: Selector, context: EditContext) -> Change:
    kept = [step for step in context.page.steps if not step.brings_more]
    change = _with_steps("click for more", [*kept, Step(click=button, repeat=True)], context)
    return replace(change, notice=Notice("The run will click that for as long as it brings rows."))


def add_scrolling(context: EditContext) -> Change:
    return _with_steps("scroll for more", [*context.page.steps, Step(scroll=True)], context)


def add_waiting(context: EditContext) -> Change:
    return _with_steps("add a step", [*context.page.steps, Step(wait="body")], context)


def remove(position: int, context: EditContext) -> Change:
    """A step `each` takes the columns of its labels with it."""
    steps = [step for place, step in enumerate(context.page.steps) if place != position]
    recipe, label = context.recipe, context.page.steps[position].as_
    for page_name in context.recipe.joined_pages(context.page_name) if label else ():
        for column, field in context.recipe.pages[page_name].fields.items():
            if field.input == label:
                recipe = recipe.changed(key=tuple(each for each in recipe.key if each != column))
                recipe = remove_column(recipe, page_name, column)
    return _with_steps("remove a step", steps, replace(context, recipe=recipe))


def move_up(position: int, context: EditContext) -> Change:
    steps = list(context.page.steps)
    steps.insert(max(position - 1, 0), steps.pop(position))
    return _with_steps("move a step", steps, context)


def set_selector(position: int, selector: Selector, context: EditContext) -> Change:
    check_selector(selector)
    key = {"type": "into", "choose": "in_"}.get(kind := context.page.steps[position].kind, kind)
    return _changed(position, context, **{key: selector})


def set_opener(position: int, selector: Selector, context: EditContext) -> Change:
    check_selector(selector)
    return _changed(position, context, open=selector)


def set_text(position: int, text: str, context: EditContext) -> Change:
    return _changed(position, context, **{context.page.steps[position].kind: text})


def _changed(position: int, context: EditContext, **keys: object) -> Change:
    steps = list(context.page.steps)
    steps[position] = steps[position].changed(**keys)
    return _with_steps("edit a step", steps, context)


def _with_steps(label: str, steps: Sequence[Step], context: EditContext) -> Change:
    page = context.page.changed(steps=tuple(steps), browser=context.page.uses_browser)
    return Change(label, context.with_page(page))
