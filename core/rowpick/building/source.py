"""What a source is, and what is known of a page when one is chosen for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from rowpick.browse.driver import Capture
from rowpick.document.nodes import Document
from rowpick.recipe.model import PageType, Start


class SourceKind(Enum):
    HTML = "The page as the site sends it"
    EMBEDDED = "Data inside the page"
    REQUEST = "The data that the page asks for"
    BROWSER = "The browser"


@dataclass(frozen=True)
class Source:
    """A way to get a page's rows: the page type, the document that it reads, and why."""

    kind: SourceKind
    page: PageType
    document: Document
    reason: str
    start: str | Start | None = None
    """The recipe's new start, if it is not the page's own address."""
    live: Document | None = None
    """The page on screen that it was compared with, where the caller keeps that."""


@dataclass(frozen=True)
class ObservedPage:
    """A page as a browser shows it and as the site serves it, with the requests that it made."""

    live: Document
    served: Document | None
    captures: Sequence[Capture]
    cookies: Sequence[str]
    """The values of the browser's cookies, which must not reach the recipe."""
    addresses: frozenset[str] = frozenset()
    """The page's own address, and those that redirected to it."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """What steps have typed, by the name of its input."""
