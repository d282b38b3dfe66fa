"""What can be done to a page type's steps."""

from collections.abc import Sequence
from dataclasses import replace

from rowpick.document.selectors import Selector, check_selector
from rowpick.recipe.steps import Step
from rowpick_ui.building.scene import Change, Notice, Scene


def load_more(button: Selector, scene: Scene) -> Change:
    kept = [step for step in scene.page.steps if not step.brings_more]
    change = _with_steps("click for more", [*kept, Step(click=button, repeat=True)], scene)
    return replace(change, notice=Notice("The run will click that for as long as it brings rows."))


def add_scrolling(scene: Scene) -> Change:
    return _with_steps("scroll for more", [*scene.page.steps, Step(scroll=True)], scene)


def add_waiting(scene: Scene) -> Change:
    return _with_steps("add a step", [*scene.page.steps, Step(wait="body")], scene)


def remove(position: int, scene: Scene) -> Change:
    steps = [step for place, step in enumerate(scene.page.steps) if place != position]
    return _with_steps("remove a step", steps, scene)


def move_up(position: int, scene: Scene) -> Change:
    steps = list(scene.page.steps)
    steps.insert(max(position - 1, 0), steps.pop(position))
    return _with_steps("move a step", steps, scene)


def set_selector(position: int, selector: Selector, scene: Scene) -> Change:
    check_selector(selector)
    key = {"type": "into", "choose": "in_"}.get(kind := scene.page.steps[position].kind, kind)
    return _changed(position, scene, **{key: selector})


def set_text(position: int, text: str, scene: Scene) -> Change:
    return _changed(position, scene, **{scene.page.steps[position].kind: text})


def _changed(position: int, scene: Scene, **keys: object) -> Change:
    steps = list(scene.page.steps)
    steps[position] = steps[position].changed(**keys)
    return _with_steps("edit a step", steps, scene)


def _with_steps(label: str, steps: Sequence[Step], scene: Scene) -> Change:
    page = scene.page.changed(steps=tuple(steps), browser=scene.page.uses_browser)
    return Change(label, scene.with_page(page))
