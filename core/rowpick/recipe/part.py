"""What the tables of a recipe have in common, and the kinds of value in them."""

from collections.abc import Callable
from typing import Annotated, Any, Self, TypeVar

import pydantic
from pydantic import AfterValidator, BeforeValidator, PlainValidator

from rowpick.document.selecting.selectors import Selector, check_selector
from rowpick.errors import WrongInput
from rowpick.recipe.regexes import compile_pattern

_T = TypeVar("_T")


class Part(pydantic.BaseModel):
    """Every table of a recipe is a part. Parts never change: an edit makes a new one."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, allow_inf_nan=False, defer_build=True
    )

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, which the caller has made sure are right."""
        return self.model_copy(update=changes)


def checked_by(check: Callable[[Any], object]) -> AfterValidator:
    """A validator that keeps the value, and gives the words of `check` when that refuses it."""
    return AfterValidator(lambda value: _checked(value, check))


def _checked(value: _T, check: Callable[[Any], object]) -> _T:
    try:
        check(value)
    except WrongInput as error:
        raise ValueError(error) from None
    return value


def checked_selector(value: object) -> Selector:
    if isinstance(value, list | tuple) and all(isinstance(step, str) for step in value):
        return _checked(tuple(value), check_selector)
    if not isinstance(value, str):
        raise ValueError("A selector is text in quotes, or a list of such texts.")
    return _checked(value, check_selector)


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


OneOrMore = BeforeValidator(lambda value: (value,) if isinstance(value, str | dict) else value)
NotEmpty = pydantic.Field(min_length=1)

CheckedSelector = Annotated[Selector, PlainValidator(checked_selector)]
Pattern = Annotated[str, checked_by(compile_pattern)]
Text = Annotated[str, NotEmpty]
TextOrNumber = Annotated[str, BeforeValidator(_as_text)]
