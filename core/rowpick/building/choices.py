"""Offering the tabs and drop-downs that hide more rows, and adding the step that reads them."""

import json
from collections.abc import Sequence

from rowpick.building.value_search import nodes_showing
from rowpick.document.choices import elements_among
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import row_nodes
from rowpick.infer import (
    ChoiceGroup,
    choice_groups,
    each_step,
    for_every_pane,
    groups_with_more,
    name_of,
    variant_groups,
)
from rowpick.language.wording import shortened
from rowpick.recipe.edits import free_name
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.steps import Step

_LABELS_NAMED = 3
_VALUES_LOOKED_FOR = 8


def unread_choices(page: PageType, document: Document, live: Document) -> list[ChoiceGroup]:
    """The groups on screen that hide more of what the page type reads from `document`."""
    if not choice_groups(live):
        return []
    if page.is_list:
        groups = groups_with_more(live, _rows_on_screen(page, document, live))
    else:
        groups = variant_groups(live)
    return [each for each in groups if not is_used_by(page, each, live)]


def is_used_by(page: PageType, group: ChoiceGroup, live: Document) -> bool:
    selectors = (each for step in page.steps if step.each for each in (step.open or step.each,))
    return any(group.holds(each) for one in selectors for each in elements_among(select(one, live)))


def said_of(group: ChoiceGroup) -> str:
    """Names a group as in "4 tabs", or "options" for a drop-down that has yet to be opened."""
    return f"{len(group.choices) or ''} {group.kind}".strip()


def note_on_choices(page: PageType, document: Document, live: Document) -> str | None:
    """Says that a list has more rows behind tabs or a drop-down, and how to get them."""
    group = next(iter(unread_choices(page, document, live)), None) if page.is_list else None
    if group is None:
        return None
    labels = [f'"{shortened(each.label, 20)}"' for each in group.choices]
    named = ", ".join(labels[:_LABELS_NAMED]) + ", …" * (len(labels) > _LABELS_NAMED)
    control = f"{said_of(group)} ({named})" if labels else "a drop-down"
    note = f"the page has {control}, and the recipe reads only the rows that it opens with."
    try:
        step = each_step(group, live, name_of(group))
    except RowpickError:
        return note
    keys = step.model_dump(by_alias=True, exclude_defaults=True)
    written = ", ".join(
        f"{key} = {json.dumps(each, ensure_ascii=False)}" for key, each in keys.items()
    )
    way = "open the recipe in the window"
    if document.format == "html" and not page.reads_data_file:
        way += f", or add the step {{ {written} }}"
    return f"{note} To read the others too, {way}."


def with_each(
    recipe: Recipe,
    page_name: str,
    steps: Sequence[Step],
    live: Document,
    instead_of: Sequence[Step] = (),
) -> tuple[Recipe, str]:
    """Adds a step `each`, any steps that go with it, and a column for its label, which it names.

    The page type must be right for the live page. `instead_of` are steps that made one choice.
    """
    page = for_every_pane(recipe.pages[page_name], live)
    labels = (name for each in recipe.pages.values() for name in each.choice_names)
    name = free_name(steps[0].as_ or "choice", [*recipe.inputs, *labels])
    column = free_name(name, [*recipe.columns, *page.fields])
    kept = [step for step in page.steps if step not in instead_of]
    places = (place for place, step in enumerate(page.steps) if step in instead_of)
    ends = (place for place, step in enumerate(kept) if step.brings_more or step in steps[1:])
    place = next(places, next(ends, len(kept)))
    kept[place:place] = [steps[0].changed(as_=name), *(e for e in steps[1:] if e not in kept)]
    page = page.changed(steps=tuple(kept)).with_field(column, Field(info=f"input.{name}"))
    if recipe.key and not recipe.key_may_repeat:
        # One item may stand under several choices, and those rows are not doubles.
        return recipe.with_page(page_name, page).changed(key=(*recipe.key, column)), column
    return recipe.with_page(page_name, page), column


def _rows_on_screen(page: PageType, document: Document, live: Document) -> list[Element]:
    if document.format == "html" and not page.reads_data_file:
        return elements_among([row for row, _ in row_nodes(page, live)])
    rows = extracted(page, document).rows[:_VALUES_LOOKED_FOR]
    for name in page.fields:
        values = [row.cells[name].value for row in rows if row.cells[name].is_filled]
        if shown := nodes_showing(values, live):
            return shown
    return []
