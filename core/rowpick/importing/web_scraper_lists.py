"""Lists inside lists. A page type has only one, so each row looks up for its groups' values."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TypeAlias

from rowpick.document.selecting.css import css_to_way_back, css_to_xpath
from rowpick.document.selecting.selectors import Notation, notation_of, steps_of
from rowpick.errors import WrongInput
from rowpick.importing.jquery import enters_frames, from_jquery, without_positions
from rowpick.importing.web_scraper_model import SitemapSelector

WRAPPERS = ("Element", "ElementScroll", "ElementClick")
WITH_COLUMNS = ("Text", "HTML", "ElementAttribute", "Image", "Link", "Group", "Table")
_MOST_VISITS = 10_000

Spine: TypeAlias = tuple[SitemapSelector, ...]
"""Selectors of one page, each inside the one before. A page type's spine ends at its rows."""


def begins(spine: Spine, beginning: Spine) -> bool:
    return spine[: len(beginning)] == beginning


class ListFinder:
    """Finds the innermost lists of a sitemap's pages, and the way from their rows to each value."""

    def __init__(self, children: Callable[[str], list[SitemapSelector]]) -> None:
        self._children, self._visits = children, 0

    def inside(self, above: Spine) -> list[SitemapSelector]:
        """Returns the selectors that the last of `above` holds on the same page."""
        if above[-1].kind not in WRAPPERS:
            return []
        self._visits += 1
        if self._visits > _MOST_VISITS:
            raise WrongInput("Its element selectors hold each other in too many ways.")
        return [each for each in self._children(above[-1].id) if each not in above]

    def needs_rows(self, selector: SitemapSelector) -> bool:
        """Whether it is a list that no cell could hold."""
        has_parts = selector.kind == "Table" or bool(self._children(selector.id))
        return selector.gives_rows and (has_parts or selector.kind in WRAPPERS)

    def spines(self, selectors: list[SitemapSelector], above: Spine) -> Iterator[Spine]:
        """A list of plain values gives the rows only where no other list is beside it."""
        is_in_rows = any(each.gives_rows for each in above)
        plain, has_others = [], False
        for each in filter(_can_be_converted, selectors):
            spine = (*above, each)
            if each.gives_rows and not self.needs_rows(each):
                plain.append(spine)
                continue
            # Inside a row, a wrapper that holds nothing is there only to click or to scroll.
            is_idle = is_in_rows and each.kind in WRAPPERS and not self.inside(spine)
            deeper = self.spines(self.inside(spine), spine)
            if first := next(deeper, spine if each.gives_rows and not is_idle else None):
                has_others = True
                yield first
                yield from deeper
        if plain and not has_others:
            is_one_cell = len(selectors) > 1 and plain[0][-1].multiple_type
            if not is_in_rows or (len(plain) == 1 and not is_one_cell):
                yield plain[0]

    def way_to_rows(self, spine: Spine) -> tuple[str, ...]:
        *to_group, last = _way_down(spine)
        if self._keeps_empty_groups(spine):
            last = f"({_as_xpath(last)}) | self::*[not({_as_xpath(last)})]"
        return (*to_group, last)

    def way_to(self, here: Spine, spine: Spine) -> tuple[tuple[str, ...], bool]:
        """The steps to the last of `here`, and whether they start at a row or else at the page."""
        shared = takewhile(lambda end: begins(spine, here[:end]), range(1, len(here) + 1))
        lists = [end for end in shared if here[end - 1].gives_rows]
        if not (depth := max(lists, default=0)):
            return _way_down(here), False
        up = [
            f"{_way_back(spine[at])}[{_match_test(spine[:at])}][last()]"
            for at in reversed(range(depth, len(spine)))
        ]
        if up and spine[-1].kind == "Table":
            up.insert(0, "ancestor::table[1]")
        elif self._keeps_empty_groups(spine):
            is_item = _match_test(spine)
            up[:1] = [f"{up[0]} | self::*[not({is_item})]" if up else f"self::*[{is_item}]"]
        return (*up, *_way_down(here[depth:])), True

    def _keeps_empty_groups(self, spine: Spine) -> bool:
        """Where the items are mere values, such as a card's tags, a card without any is a row."""
        if len(spine) < 2 or spine[-1].kind in (*WRAPPERS, "Table") or not spine[-2].gives_rows:
            return False
        is_framed = any(enters_frames(each.selector) for each in spine)
        return not is_framed and len(self.inside(spine[:-1])) > 1


def _can_be_converted(selector: SitemapSelector) -> bool:
    try:
        from_jquery(selector.selector)
    except WrongInput:
        return False
    return selector.kind in (*WRAPPERS, *WITH_COLUMNS)


def _way_down(selectors: Spine) -> tuple[str, ...]:
    way: list[str] = []
    for each in selectors:
        way += steps_of(from_jquery(each.selector))
        if each.kind in WRAPPERS and not each.gives_rows:
            way[-1] = f"({_as_xpath(way[-1])})[1]"
    return tuple(way)


def _as_xpath(step: str) -> str:
    return css_to_xpath(step, "descendant") if notation_of(step) is Notation.CSS else step


def _match_test(spine: Spine) -> str:
    """XPath that is true at an element which the last of these could have matched."""
    if len(spine) == 1 or enters_frames(spine[-1].selector):
        return css_to_way_back(without_positions(spine[-1].selector))
    return f"{_way_back(spine[-1])}[{_match_test(spine[:-1])}]"


def _way_back(selector: SitemapSelector) -> str:
    if enters_frames(selector.selector):
        raise WrongInput("it lies outside the frame that its rows are in")
    return css_to_way_back(without_positions(selector.selector))
