"""The conditions of `where`, as a recipe words them."""

import datetime
import math
import re
from contextlib import suppress
from typing import Annotated, Literal, Self, TypeAlias, get_args

import pydantic
from pydantic import PlainValidator

from rowpick.errors import WrongInput
from rowpick.recipe.fields import Field
from rowpick.recipe.part import NotEmpty, Part, Text, TextOrNumber

Relation: TypeAlias = Literal["above", "below", "equals", "contains", "lacks", "empty"]
Operand: TypeAlias = bool | int | float | str
"""What a cell is compared with. A date is its ISO text, as it is in a cell."""

VERBS = {
    "contains": "contains",
    "lacks": "does not contain",
    "equals": "is",
    "below": "is below",
    "above": "is above",
}
VERBS_OF_DATES = VERBS | {"below": "is before", "above": "is after"}
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:.+)?")
# "1.000" is left out, since it is a thousand to many who write it.
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.(?!\d{3}$)\d+)?")


def _bound(value: object) -> int | float | str:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        return int(value) if value == int(value) else value
    text = value.strip().replace(" ", "T", 1) if isinstance(value, str) else ""
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    if found := ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text)
            return moment.isoformat() if found[1] else text
    raise ValueError("It should be a number like 1000.5, or a date like 2025-03-31.")


def _equal(value: object) -> Operand:
    if isinstance(value, str) and not value.strip():
        raise ValueError("For a cell with nothing in it, write empty = true.")
    if isinstance(value, list | dict):
        raise ValueError("It should be one text, number or date, or true or false.")
    return value if isinstance(value, str | bool) else _bound(value)


class Condition(Part):
    """A condition says what one column of a row must hold, for the row to be kept."""

    column: Text
    above: Annotated[int | float | str, PlainValidator(_bound)] | None = None
    below: Annotated[int | float | str, PlainValidator(_bound)] | None = None
    equals: Annotated[Operand, PlainValidator(_equal)] | None = None
    contains: Annotated[TextOrNumber, NotEmpty] | None = None
    lacks: Annotated[TextOrNumber, NotEmpty] | None = None
    empty: bool | None = None

    @pydantic.model_validator(mode="after")
    def _tests_something(self) -> Self:
        if not self.tests:
            raise ValueError(
                'A condition needs "above", "below", "equals", "contains", "lacks" or "empty".'
            )
        return self

    @property
    def tests(self) -> dict[Relation, Operand]:
        """One table may give several, as a range does. All of them must hold."""
        given = {relation: getattr(self, relation) for relation in get_args(Relation)}
        return {relation: value for relation, value in given.items() if value is not None}

    def is_about(self, column: str) -> bool:
        return self.column.casefold() == column.casefold()

    def operand_for(self, relation: Relation, field: Field | None) -> Operand:
        """Raises `WrongInput` where no value of this field could ever meet the test."""
        operand, kind = self.tests[relation], "text" if field is None else field.type
        is_ordered = relation in ("above", "below")
        if kind == "text" or not (is_ordered or relation == "equals"):
            return operand
        if kind == "currency" and isinstance(operand, str) and not is_ordered:
            return operand
        with suppress(ValueError):
            bound = _bound(operand)
            if kind == ("date" if isinstance(bound, str) else "number"):
                return bound
        example = {"number": "1000.5", "date": "2025-03-31", "currency": "EUR"}[kind]
        raise WrongInput(
            f'"{self.column}" holds a {kind}, such as {example}, so it cannot be compared with '
            f"{_worded(operand)}. Change the condition, or the column's type."
        )

    def __str__(self) -> str:
        """Such as "price is above 10 and is below 100"."""
        said = []
        for relation, operand in self.tests.items():
            if relation == "empty":
                said.append("is empty" if operand else "is not empty")
            else:
                verbs = VERBS_OF_DATES if isinstance(operand, str) else VERBS
                said.append(f"{verbs[relation]} {_worded(operand)}")
        return f"{self.column} {' and '.join(said)}"


def _worded(operand: Operand) -> str:
    if isinstance(operand, bool):
        return str(operand).lower()
    if isinstance(operand, str):
        return operand if ISO_DATE.fullmatch(operand) else f'"{operand}"'
    return f"{operand:,}"
