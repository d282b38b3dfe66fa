"""How many pages of a list come after the one at hand, going by its total or its pager."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import lineage, text_of
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.extract.extractor import Extraction
from rowpick.extract.following.addresses import link_target
from rowpick.recipe.model import PageType

_NUMBER = re.compile(r"(\d{1,9})")
_LONGEST_CAPTION = 20


class Count(NamedTuple):
    """A number of pages, which may be only the least that there are."""

    pages: float
    is_known: bool = True


def pages_after(page: PageType, document: Document, found: Extraction, before: int = 0) -> Count:
    """`before` counts the list's pages that come before this one."""
    grows_in_place = any(step.brings_more for step in page.steps)
    if not grows_in_place and (not page.next or found.next is None):
        return Count(0)
    total, size = page.total and stated_total(page.total, document), len(found.rows)
    if total and size:
        seen = total.shown[1] if total.shown else size * (before + 1)
        if total.rows > seen:
            return Count(math.ceil((total.rows - seen) / size))
    if found.next is not None and found.next.url and document.format == "html":
        return _by_the_pager(found.next.url, document, found)
    return Count(int(not grows_in_place), is_known=False)


def _by_the_pager(next_url: str, document: Document, found: Extraction) -> Count:
    """A pager that skips to a number shows its last. One that counts on may show only a few."""
    onward, own = _NUMBER.split(next_url), _NUMBER.split(document.url)
    later: dict[int, set[int]] = defaultdict(set)
    for parts in map(_NUMBER.split, _pager_links(document, found)):
        if parts[::2] == onward[::2]:
            places = [at for at in range(1, len(parts), 2) if parts[at] != onward[at]]
            if len(places) == 1 and (ahead := int(parts[places[0]]) - int(onward[places[0]])) > 0:
                later[places[0]].add(ahead)
    for place, distances in sorted(later.items(), reverse=True):
        number = int(onward[place])
        # A first page has no number. Its next is page 1 or 2, or begins at row 20 or 21.
        steps = [1] if number <= 2 else [number, number - 1]
        if own[::2] == onward[::2]:
            steps = [number - int(own[place])]
        for step in steps:
            if step > 0 and not any(distance % step for distance in distances):
                further = max(distances) // step
                return Count(1 + further, is_known=further > len(distances))
    return Count(1, is_known=False)


def _pager_links(document: Document, found: Extraction) -> Iterator[str]:
    rows = {row.node for row in found.rows if isinstance(row.node, Element)}
    for link in document.root.iter("a"):
        href = link.get("href", "")
        may_turn_pages = _NUMBER.search(href) and len(text_of(link)) <= _LONGEST_CAPTION
        is_outside_rows = may_turn_pages and rows.isdisjoint(lineage(link))
        if is_outside_rows and (url := link_target(href, document)):
            yield url
