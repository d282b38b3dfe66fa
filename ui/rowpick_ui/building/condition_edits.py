"""Which rows are kept: from what the user types to `where`, and back."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple, TypeAlias

from rowpick.document.nodes import Json
from rowpick.errors import WrongInput
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text, converted
from rowpick.extract.cells.flaws import Flaw
from rowpick.recipe.conditions import ISO_DATE, Condition, Operand, Relation
from rowpick.recipe.edits import with_conditions_moved
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Recipe
from rowpick_ui.building.edits import Change, EditContext, Notice

Holding: TypeAlias = Literal["text", "number", "date", "boolean"]
"""What a column's cells are, which decides how a typed value is read."""

_HAS_A_YEAR = re.compile(r"\d{4}|\d\d?[./-]\d\d?[./-]\d\d")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class TypedCondition(NamedTuple):
    """One line of the dialog."""

    column: str
    relation: Relation | Literal["filled"]
    text: str = ""


def root_of(context: EditContext) -> str:
    return context.recipe.roots_of(context.page_name)[0]


def conditions_in(context: EditContext) -> list[Condition]:
    """All that the rows of the page type being edited must meet, wherever it is written."""
    return context.recipe.conditions_on(root_of(context))


def as_typed(conditions: Sequence[Condition]) -> dict[TypedCondition, Condition]:
    """Gives a line for each test, with the condition that it stands for while it is untouched."""
    lines = {}
    for each in conditions:
        for relation, operand in each.tests.items():
            line = TypedCondition(each.column, relation, as_text(operand))
            if relation == "empty":
                line = TypedCondition(each.column, "empty" if operand else "filled")
            lines[line] = Condition(column=each.column, **{relation: operand})
    return lines


def holding_of(field: Field | None, cells: Sequence[Json]) -> Holding:
    if field is not None and field.type in ("number", "date"):
        return "number" if field.type == "number" else "date"
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {bool}:
        return "boolean"
    if kinds == {str} and all(ISO_DATE.fullmatch(as_text(cell)) for cell in cells if cell):
        return "date" if any(cells) else "text"
    return "number" if kinds and kinds <= {int, float} else "text"


def condition_of(line: TypedCondition, holding: Holding, language: str | None) -> Condition:
    """Reads the value as a person who writes this language means it."""
    column, relation, text = line.column, line.relation, line.text.strip()
    if relation in ("empty", "filled"):
        return Condition(column=column, empty=relation == "empty")
    if not text:
        raise WrongInput(f"Type what “{column}” is compared with.")
    operand: Operand = text
    if relation == "equals" and holding == "boolean":
        if text.casefold() not in _BOOLEANS:
            raise WrongInput(f"“{column}” is either true or false.")
        operand = _BOOLEANS[text.casefold()]
    elif relation in ("above", "below") or (relation == "equals" and holding != "text"):
        operand = _bound(text, holding, relation == "above", language or "en")
    return Condition(column=column, **{relation: operand})


def _bound(text: str, holding: Holding, is_lower: bool, language: str) -> Operand:
    flaws: list[Flaw] = []
    has_year = _HAS_A_YEAR.search(text) is not None

    def read(kind: Literal["number", "date"]) -> Json:
        field = Field(select=".", type=kind)
        return converted(text, field, language, datetime.now(UTC), flaws)

    may_be_date = holding == "date" or (holding == "text" and not re.fullmatch(r"\W*\d+\W*", text))
    # Without a year it would be a day such as "yesterday", which a recipe cannot keep up to date.
    if may_be_date and has_year and isinstance(date := read("date"), str):
        return date if ISO_DATE.fullmatch(date) else _end_of(date, is_last=is_lower)
    is_doubtful = any(flaw.is_alarm for flaw in flaws)
    if holding != "date" and not is_doubtful and isinstance(number := read("number"), int | float):
        return number
    if flaw := next((each for each in flaws if each.is_alarm), None):
        raise WrongInput(f"“{text}” {flaw.problem.partition(': ')[0]}. Write it another way.")
    wanted = {"date": "a date, such as 1 March 2025", "number": "a number"}
    raise WrongInput(f"“{text}” is not {wanted.get(holding, 'a number or a date')}.")


def _end_of(period: str, *, is_last: bool) -> str:
    """What is after a month or a year is after its last day."""
    year, month = int(period[:4]), int(period[5:] or (12 if is_last else 1))
    return f"{year:04}-{month:02}-{calendar.monthrange(year, month)[1] if is_last else 1:02}"


def with_conditions(conditions: Sequence[Condition], context: EditContext) -> Recipe:
    """Each condition goes to the page type that has its column."""
    recipe = context.recipe
    pages = {name: recipe.pages[name] for name in recipe.joined_pages(root_of(context))}
    naming = [name for name, page in pages.items() if page.has_open_columns]

    def owner(condition: Condition) -> str:
        having = (name for name, page in pages.items() if any(map(condition.is_about, page.fields)))
        return next(having, naming[0] if naming else context.page_name)

    for name, page in pages.items():
        own = tuple(each for each in conditions if owner(each) == name)
        recipe = recipe.with_page(name, page.changed(where=own))
    return recipe


def set_conditions(conditions: Sequence[Condition], context: EditContext) -> Change:
    label = "choose which rows are kept" if conditions else "keep every row"
    return Change(label, context.with_recipe(with_conditions(conditions, context)))


def with_conditions_in_step(change: Change, context: EditContext) -> Change:
    """A condition goes where its column does. A label, say, may have become a field, or gone."""
    recipe, name = change.work.recipe, context.page_name
    conditions = conditions_in(context)
    if not conditions or recipe is None or name not in recipe.pages:
        return change
    had, has = _texts_of(context), _texts_of(context.showing(recipe.pages[name]))
    gone = [column for column in had if column not in has and column not in recipe.columns]
    for column in gone:
        heirs = (each for each in has if each not in had and has[each] == had[column])
        recipe = with_conditions_moved(recipe, name, column, next(heirs, None))
    notice = change.notice
    lost = [each for each in conditions if any(map(each.is_about, gone))]
    if lost and len(recipe.conditions) < len(context.recipe.conditions):
        said = f"Rows are no longer kept only where {' and '.join(map(str, lost))}."
        notice = replace(notice, text=f"{notice.text} {said}") if notice else Notice(said)
    return replace(change, work=replace(change.work, recipe=recipe), notice=notice)


def _texts_of(context: EditContext) -> dict[str, list[Json]]:
    """Gives each column of the page type being edited, with its texts on the page at hand."""
    if context.place.document is None:
        return {name: [] for name in context.page.fields}
    found = extracted(context.page, context.document)
    cells = {name: [row.cells[name] for row in found.rows] for name in found.columns}
    return {name: [each.unconverted or each.value for each in of] for name, of in cells.items()}
