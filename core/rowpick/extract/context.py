"""What is known about a page besides its content, and the columns that say it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rowpick.document.nodes import Json
from rowpick.extract.values import refined
from rowpick.recipe.model import Field
from rowpick.target import Target

SETTLED_AT_THE_END = ("link_text", "inbound")
"""The kinds of `info` that depend on the other pages of the run."""


@dataclass(frozen=True)
class Context:
    target: Target | None = None
    """What was asked for, which paging changes a parameter of."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    fetched: str | None = None
    link_text: str | None = None
    inbound: int | None = None
    is_linked: bool = False
    """Whether a `links` rule led here, so that the page may be of any kind."""


def info_value(column: Field, context: Context, url: str) -> Json:
    if column.input is not None:
        return refined(context.inputs.get(column.input), column)
    return refined(url if column.info == "url" else getattr(context, column.info or ""), column)
