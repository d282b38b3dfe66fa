"""What is known about a page besides its content, and the columns that say it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rowpick.document.nodes import Document
from rowpick.extract.cells.values import Cell, refined
from rowpick.recipe.fields import Field
from rowpick.recipe.steps import Login
from rowpick.web.target import Target

SETTLED_AT_THE_END = ("link_text", "inbound")
"""The kinds of `info` that depend on the other pages of the run."""


@dataclass(frozen=True)
class Context:
    """The context tells extraction what a page cannot say itself, such as how it was reached."""

    target: Target | None = None
    """What was asked for, which paging changes a parameter of."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    is_continued: bool = False
    """Whether `next` led here."""
    is_linked: bool = False
    """Whether a `links` rule led here, so that the page may be of any kind."""
    is_logged_in: bool = False
    """Whether the run asks as a user whose data a link could change."""
    login: Login | None = None
    link_text: str | None = None
    choice: int = 0
    """Which combination of its steps `each` the page shows."""


def comes_later(column: Field) -> bool:
    """Whether its value is still unknown when its own page has been read."""
    return bool(column.click or column.download) or column.info in SETTLED_AT_THE_END


def info_cell(column: Field, context: Context, document: Document) -> Cell:
    known = {"url": document.url, "fetched": document.fetched.isoformat(timespec="seconds")}
    value = context.inputs.get(column.input) if column.input else known.get(column.info or "")
    return refined(value, column, document)
