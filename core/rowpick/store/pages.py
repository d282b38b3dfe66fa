"""One request of a run, as the database knows it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from rowpick.web.target import Target

Way: TypeAlias = Literal[
    "start", "next", "guess", "step", "link", "sitemap", "follow", "download", "click", "reveal"
]
"""How a run came to a page. A step is a click or a scroll, which has no address of its own.

A guess is the address after a page that ended its chain, but may only have been out of order.
A click in a row opens a page of another type, or reveals some of the row's own cells.
"""
ROW_CLICKS = ("click", "reveal")

TABLE_SCOPE = 0
"""The scope of the pages whose rows begin a row of the table."""
FOLLOWED_SCOPE = -1
FILE_SCOPE = -2

COLUMNS = (
    "id, key, scope, page_type, url, post, inputs, host, reached_by, chain, hop, depth, place, "
    "level, is_guarded, words, lead, barren"
)


@dataclass(slots=True)
class Page:
    """A page is one request of a run, and how the run came to it. It is a row of `pages`."""

    key: str
    scope: int
    page_type: str
    target: Target
    reached_by: Way
    inputs: Mapping[str, str] = field(default_factory=dict)
    host: str = ""
    chain: int | None = None
    hop: int = 0
    depth: int = 0
    place: int = 0
    level: float = 0
    is_guarded: bool = False
    words: str | None = None
    lead: str | None = None
    barren: int = 0
    """How many pages in a row, just before it in its chain, brought nothing new."""
    id: int = 0

    @property
    def first_of_chain(self) -> int:
        return self.chain or self.id

    def child(self, key: str, scope: int, page_type: str, target: Target, way: Way) -> "Page":
        """A page that this one leads to."""
        page = Page(key, scope, page_type, target, way, self.inputs, is_guarded=self.is_guarded)
        page.depth, page.place, page.level = self.depth, self.place, self.level
        return page

    def key_for(self, target: Target) -> str:
        """The key that this page would have at another address."""
        return key_of(target, {} if self.reached_by in ("link", "sitemap") else self.inputs)

    def as_row(self) -> tuple[object, ...]:
        """Its values, in the order of `COLUMNS`."""
        target = self.target
        post = None if target.body is None else json.dumps([target.body, target.is_json])
        return (
            *(self.id or None, self.key, self.scope, self.page_type, target.url, post),
            *(json.dumps(self.inputs) if self.inputs else None, self.host, self.reached_by),
            *(self.chain, self.hop, self.depth, self.place, self.level, self.is_guarded),
            *(self.words, self.lead, self.barren),
        )


def page_from(row: tuple[Any, ...]) -> Page:
    number, key, scope, page_type, url, post, inputs, host, reached_by, *rest = row
    target = Target(url, *json.loads(post)) if post else Target(url)
    inputs = json.loads(inputs) if inputs else {}
    page = Page(key, scope, page_type, target, reached_by, inputs, host, *rest)
    page.id = number
    return page


def key_of(target: Target, distinctions: Mapping[str, object]) -> str:
    """Identifies a request by its target, and by whatever else makes it give other rows."""
    if not distinctions:
        return target.key
    return f"{target.key} {digest(json.dumps(distinctions, sort_keys=True))}"


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
