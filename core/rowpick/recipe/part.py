"""What the tables of a recipe have in common, and the kinds of value in them."""

from collections.abc import Callable
from typing import Annotated, Any, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator, PlainValidator

from rowpick.document.selectors import Selector, check_selector
from rowpick.errors import WrongInput
from rowpick.recipe.patterns import compile_pattern


class Part(pydantic.BaseModel):
    """A table of a recipe. Parts never change: an edit makes a new one."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, allow_inf_nan=False, defer_build=True
    )

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, which the caller has made sure are right."""
        return self.model_copy(update=changes)


def passing(check: Callable[[Any], object]) -> Callable[[Any], Any]:
    """A validator that keeps the value, and gives the words of `check` when that refuses it."""

    def validate(value: Any) -> Any:
        try:
            check(value)
        except WrongInput as error:
            raise ValueError(error) from None
        return value

    return validate


def checked_selector(value: object) -> Selector:
    if isinstance(value, list | tuple) and all(isinstance(step, str) for step in value):
        value = tuple(value)
    elif not isinstance(value, str):
        raise ValueError("A selector is text in quotes, or a list of such texts.")
    selector: Selector = passing(check_selector)(value)
    return selector


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


OneOrMore = BeforeValidator(lambda value: (value,) if isinstance(value, str | dict) else value)
NotEmpty = pydantic.Field(min_length=1)

CheckedSelector = Annotated[Selector, PlainValidator(checked_selector)]
Pattern = Annotated[str, AfterValidator(passing(compile_pattern))]
Text = Annotated[str, NotEmpty]
TextOrNumber = Annotated[str, BeforeValidator(_as_text)]
