"""Whether a page shows its data, or only what stands in for it until a request is answered."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rowpick.document.nodes import Element
from rowpick.document.parsing.json_text import json_in
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import Cell
from rowpick.extract.evidence.features import feature
from rowpick.extract.evidence.page_make import Make
from rowpick.extract.extractor import Extraction

_LONGEST_PLACEHOLDER = 80


class DataRequest(NamedTuple):
    """A request to the page's own site, whose answer its script reads."""

    url: str
    status: int | None
    """The status is None while the request is under way, and 0 where there was no answer."""

    @property
    def pattern(self) -> str:
        """Its address in a form that is equal for the same request on the site's other pages."""
        return re.sub(r"\d+", "", self.url.partition("?")[0])

    @property
    def has_failed(self) -> bool:
        return not self.status or self.status >= 400

    @property
    def is_servers_fault(self) -> bool:
        """Any page may be refused the user's basket, or find no reviews, and still be whole."""
        return self.status is not None and (self.status == 429 or self.status >= 500)


def unanswered(requests: Sequence[DataRequest]) -> list[DataRequest]:
    """The requests that failed or still wait, less those that were tried again with success."""
    latest = {each.url: each for each in requests}
    answered = {each.pattern for each in requests if not each.has_failed}
    failed = [each for each in latest.values() if each.has_failed]
    return [each for each in failed if each.status is not None or each.pattern not in answered]


def with_placeholders(
    make: Make,
    extraction: Extraction,
    failed: Sequence[DataRequest],
    replies: Callable[[], list[str]],
) -> Make:
    """`replies` gives the texts that did come."""
    came = cache(lambda: " ".join(map(_unescaped, replies())).casefold())

    def has_come(cell: Cell) -> bool:
        text = as_text(cell.value).casefold()
        digits = re.search(r"\d+", text)
        return bool(text) and (text in came() or bool(digits and digits[0] in came()))

    is_fed = any(has_come(cell) for row in extraction.rows[:3] for cell in row.cells.values())
    if is_fed and not any(each.is_servers_fault for each in failed):
        return make
    doubted = {}
    for name in extraction.columns:
        cells = [row.cells[name] for row in extraction.rows]
        # In a list, a column whose values differ from row to row is real.
        is_constant = len({repr(cell.value) for cell in cells}) == 1
        if is_constant and _may_stand_in(cells[0]) and not has_come(cells[0]):
            doubted[name] = cells[0]
    if len(doubted) < len(extraction.columns):
        # A page's heading is served with it, so it is in doubt only where all else is too.
        doubted = {name: cell for name, cell in doubted.items() if not _is_heading(cell)}
    return replace(
        make,
        failed_requests=frozenset(feature(each.pattern) for each in failed),
        placeholders=frozenset(feature(f"{name} {cell.value}") for name, cell in doubted.items()),
    )


def _may_stand_in(cell: Cell) -> bool:
    text = as_text(cell.value)
    return len(text) <= _LONGEST_PLACEHOLDER and not re.search("[1-9]", text)


def _is_heading(cell: Cell) -> bool:
    return isinstance(cell.node, Element) and cell.node.tag in ("h1", "title")


def _unescaped(reply: str) -> str:
    data = json_in(reply)
    return reply if data is None else json.dumps(data.value, ensure_ascii=False)
