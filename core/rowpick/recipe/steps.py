"""What a recipe does in the browser before it reads a page."""

from collections.abc import Iterable
from typing import Annotated, Self

import pydantic

from rowpick.document.selecting.selectors import Selector
from rowpick.recipe.part import CheckedSelector, OneOrMore, Part, Text, TextOrNumber, checked_by
from rowpick.web.addresses import web_address

_SHAPES = {
    "click": {"repeat", "optional"},
    "type": {"into", "enter"},
    "choose": {"in_"},
    "scroll": set(),
    "wait": set(),
    "each": {"as_", "open"},
}


class Step(Part):
    """A step does one thing in the browser: it clicks, types, chooses, scrolls or waits.

    With `each`, it makes every choice of tabs or a drop-down in turn.
    """

    click: CheckedSelector | None = None
    repeat: bool = False
    optional: bool = False
    type: TextOrNumber | None = None
    into: CheckedSelector | None = None
    enter: bool = False
    choose: TextOrNumber | None = None
    in_: CheckedSelector | None = pydantic.Field(None, alias="in")
    scroll: bool = False
    wait: CheckedSelector | None = None
    each: CheckedSelector | None = None
    open: CheckedSelector | None = None
    """What is clicked before each choice, for a drop-down that a script draws."""
    as_: Text | None = pydantic.Field(None, alias="as")
    """The input that holds the label of the choice."""

    @pydantic.model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        given = {name for name, value in self if value is not None and value is not False}
        kinds = given & _SHAPES.keys()
        if len(kinds) != 1 or not given <= kinds | _SHAPES[self.kind]:
            kinds_known = '"click", "type", "choose", "each", "scroll" or "wait"'
            raise ValueError(f"A step is one of {kinds_known}.")
        if self.selector is None and not self.scroll:
            raise ValueError(f'"{self.kind}" needs "{"in" if self.choose else "into"}".')
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in _SHAPES if getattr(self, kind) not in (None, False))

    @property
    def selector(self) -> Selector | None:
        return self.click or self.into or self.in_ or self.wait or self.each

    @property
    def text(self) -> str | None:
        return self.choose if self.type is None else self.type

    @property
    def brings_more(self) -> bool:
        """Whether it is done again and again, while it brings more rows."""
        return self.scroll or self.repeat


Steps = Annotated[tuple[Step, ...], OneOrMore]


def texts_of(steps: Iterable[Step]) -> list[str]:
    return [step.text for step in steps if step.text is not None]


class Login(Part):
    """Says where and how a run logs in. Without steps, the user logs in by hand in the window."""

    url: Annotated[str, checked_by(web_address)]
    steps: Steps = ()
    done: CheckedSelector | None = None

    @pydantic.model_validator(mode="after")
    def _makes_no_choices(self) -> Self:
        if any(step.each for step in self.steps):
            raise ValueError('A login is done once, so none of its steps can be "each".')
        return self
