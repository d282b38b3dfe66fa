"""Choosing the rows' selector again, where it misses rows of the second page or takes others."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import Notation, notation_of, select
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tables import read_table
from rowpick.document.tree import (
    common_ancestor,
    holder,
    is_shown,
    lineage,
    normalized,
    route,
    spread,
    text_of,
)
from rowpick.infer.lists.row_groups import group_of
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import overlap, row_similarity, with_like_classes
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.candidates import Candidate
from rowpick.infer.selectors.notation import as_xpath
from rowpick.infer.selectors.single_values import candidates_on_page
from rowpick.infer.selectors.steps import bare_step, steps_for
from rowpick.infer.words.boilerplate import NO_ITEM

_RANKING = WEIGHTS["points.second_page"]
_MODELS = 8
_HOMES_TRIED = 20
_PARTS_TRIED = 6
_LEVELS_COMPARED = 4
_PARTS_OF_A_DISTINCT_ROW = 5


class RowsCheck:
    """Knows which elements of the second page are rows like the first's, whatever selects them."""

    def __init__(self, selector: str, first: Document, second: Document) -> None:
        self._selector, self._first, self._second = selector, first, second
        self._index = index_of(first)
        self._seen, self._taken = (_matches(selector, each) for each in (first, second))
        self._models = spread(self._seen, _MODELS)

    def mended(self) -> str:
        """Give a selector that is right on both pages, or else the one that there is."""
        kept = {row for row in self._taken if not self._is_stranger(row)}
        wanted = kept | set(self._missed(kept))
        if not wanted or wanted == set(self._taken):
            return self._selector
        faults, features = len(wanted ^ set(self._taken)), {}
        for selector, risk, _ in self._options(wanted):
            if selector not in features and _matches(selector, self._first) == self._seen:
                rows = set(_matches(selector, self._second))
                is_safe = kept <= rows <= wanted.union(self._taken)
                mended = (faults - len(wanted ^ rows)) * is_safe
                features[selector] = {"right_cells": mended, "risk": risk}
        helpful = [selector for selector, each in features.items() if each["right_cells"] > 0]
        return next(iter(_RANKING.rank(helpful, features.__getitem__)), self._selector)

    def _likeness(self, element: Element) -> float:
        return max(row_similarity(self._index, model, element) for model in self._models)

    def _is_stranger(self, row: Element) -> bool:
        """A row of another layout is still a row, so only clear signs count."""
        if self._is_elsewhere(row):
            return True
        own = frozenset().union(*map(stable_classes, self._models))
        is_marked = any(map(NO_ITEM.search, stable_classes(row) - own))
        usual = frozenset.intersection(*map(self._index.shape, self._models))
        return is_marked and not usual <= self._index.shape(row)

    def _is_elsewhere(self, element: Element) -> bool:
        """Whether it lies in a sidebar or the like, or in a box that the first page had as well."""
        if (parent := element.getparent()) is None:
            return True
        if self._is_aside(parent, self._second):
            return True
        return bool(self._left_out) and text_of(parent) in self._boxes_left_out

    def _is_aside(self, element: Element, document: Document) -> bool:
        least = min(prominence(self._index, model) for model in self._models)
        return prominence(index_of(document), element) < min(least, 0)

    def _missed(self, kept: set[Element]) -> Iterator[Element]:
        around_kept = {each for row in kept for each in row.iterancestors()}
        for element in self._lookalikes(self._second):
            if element in around_kept or holder(element, kept) is not None:
                continue
            # A site's first page is often its home page, with a template of its own.
            is_distinct = len(self._index.shape(element)) >= _PARTS_OF_A_DISTINCT_ROW
            if not self._stands_like_a_row(element) and (kept or not is_distinct):
                continue
            lead = _closeness(element, self._models) - _closeness(element, self._left_out)
            is_closer = lead > 0 or (lead == 0 and not kept)
            if is_closer and not self._is_stranger(element):
                yield element

    def _lookalikes(self, document: Document) -> Iterator[Element]:
        for element in document.root.iter(*{str(model.tag) for model in self._models}):
            is_like = self._likeness(element) >= THRESHOLDS.whole_member
            if not is_like and stable_classes(element):
                is_like = self._has_the_parts(element)
            if is_like and text_of(element) and all(map(is_shown, lineage(element))):
                yield element

    def _has_the_parts(self, element: Element) -> bool:
        """Whether it is like a row but for a class or a part, as one of another state is."""
        shape = self._index.shape(element)
        parts = max(overlap(shape, self._index.shape(model)) for model in self._models)
        is_namesake = any(stable_classes(element) & stable_classes(m) for m in self._models)
        return parts >= (THRESHOLDS.usual if is_namesake else THRESHOLDS.nearly_all)

    def _stands_like_a_row(self, element: Element) -> bool:
        own = list(islice(element.iterancestors(), 2))
        for model in self._models:
            theirs = list(islice(model.iterancestors(), 2))
            has_tags = [each.tag for each in own] == [each.tag for each in theirs]
            if own and has_tags and with_like_classes(theirs[0], own[:1]):
                return True
        return False

    @cached_property
    def _left_out(self) -> list[Element]:
        """What is like the rows on the first page and is none, as the user may have said."""
        rows = set(self._seen)
        others = (each for each in self._lookalikes(self._first) if holder(each, rows) is None)
        return [each for each in others if not self._is_aside(each, self._first)]

    @cached_property
    def _boxes_left_out(self) -> set[str]:
        parents = {each.getparent() for each in self._left_out}
        parents -= {row.getparent() for row in self._seen}
        return {text_of(each) for each in parents if each is not None}

    def _options(self, wanted: set[Element]) -> Iterator[Candidate]:
        in_order = [each for each in self._second.root.iter("*") if each in wanted]
        of_second = list(_selectors(self._second, in_order))
        plain = [Candidate(self._selector, 0), *_selectors(self._first, self._seen), *of_second]
        yield from plain
        strangers = [row for row in self._taken if row not in wanted]
        for selector, risk, _ in plain[:10] if strangers else ():
            yield from _without(Candidate(selector, risk), strangers, self._seen)
        # What a position kept out of the first page has to be kept out by its make.
        seen = set(self._seen)
        for each in of_second[:5]:
            if extra := [row for row in _matches(each.selector, self._first) if row not in seen]:
                yield from _without(each, extra, [*self._models, *in_order])
        if wanted.isdisjoint(self._taken):
            for selector, risk, _ in of_second[:5]:
                if notation_of(selector) is notation_of(self._selector) is Notation.CSS:
                    yield Candidate(f"{self._selector}, {selector}", 2 * risk)


def table_for_both(selector: str, first: Document, second: Document) -> str:
    """Give a selector that finds the table with the same headers on the second page too."""
    seen = _matches(selector, first)
    headers = {read_table(table).headers for table in seen}
    wanted = [each for each in second.root.iter("table") if read_table(each).headers in headers]

    def is_right(selector: str) -> bool:
        found = _matches(selector, second)
        return bool(found) and set(found) <= set(wanted) and _matches(selector, first) == seen

    if not wanted or is_right(selector):
        return selector
    found = [*candidates_on_page(first, seen[0]), *candidates_on_page(second, wanted[0])]
    ranked = [each.selector for each in sorted(found, key=lambda each: each.risk)]
    for header in filter(None, map(normalized, seen[0].iter("th"))):
        ranked.append(f"//table[not(.//table)][.//th[normalize-space()={xpath_string(header)}]]")
    return next(filter(is_right, ranked), selector)


def _matches(selector: str, document: Document) -> list[Element]:
    return [each for each in select(selector, document) if isinstance(each, Element)]


def _selectors(document: Document, rows: Sequence[Element]) -> Iterator[Candidate]:
    """Give the page's own choices, and then each name of a row after each of their home."""
    for each in rank_rows(group_of(index_of(document), rows[0]), rows[:1]):
        yield Candidate(each.css, each.risk)
    home = common_ancestor(parent for row in rows if (parent := row.getparent()) is not None)
    between = [bare_step(each) for each in route(home, rows[0])[:-1]]
    for step in steps_for(rows[0])[:4]:
        for selector, risk, _ in candidates_on_page(document, home)[:_HOMES_TRIED]:
            if notation_of(selector) is Notation.CSS:
                way = "".join(f" > {each.css}" for each in (*between, step))
            else:
                way = "".join(f"/{each.xpath}" for each in (*between, step))
            yield Candidate(selector + way, risk + step.risk)


def _without(
    plain: Candidate, strangers: Sequence[Element], rows: Sequence[Element]
) -> Iterator[Candidate]:
    """Give the selector with a test for a part that only the rows have, or for strangers' names."""
    is_simple = notation_of(plain.selector) is Notation.CSS and "," not in plain.selector
    for part in islice(rows[0].iterdescendants("*"), _PARTS_TRIED) if is_simple else ():
        step = steps_for(part)[0]
        yield Candidate(f"{plain.selector}:has({step.css})", plain.risk + 2 * step.risk)
    rightful = {each for row in spread(rows, _MODELS) for each in lineage(row)}
    firsts = {}
    for stranger in spread(strangers, _MODELS):
        steps = (step for each in lineage(stranger) for step in steps_for(each))
        marks = [step for step in steps if not any(map(step.matches, rightful))]
        for step in sorted(marks, key=lambda step: step.risk)[:1]:
            firsts[step] = step.matches(stranger) and step.is_named
    risk = plain.risk + sum(step.risk for step in firsts)
    if is_simple and all(firsts.values()):
        names = "".join(f":not({step.css.removeprefix(step.tag)})" for step in firsts)
        yield Candidate(plain.selector + names, risk)
    elif xpath := as_xpath(plain.selector, in_row=False):
        tests = "".join(f"[not(ancestor-or-self::{step.xpath})]" for step in firsts)
        yield Candidate(f"({xpath}){tests}", risk)


def _names_around(element: Element) -> frozenset[object]:
    names: set[object] = set()
    for level, each in enumerate(islice(lineage(element), _LEVELS_COMPARED)):
        if each.tag != "body":
            names.update((level, name) for name in (each.tag, *each.get("class", "").split()))
    return frozenset(names)


def _closeness(element: Element, others: Sequence[Element]) -> float:
    """Compare every class, since a state such as `sold` may be what the user left out."""
    own = _names_around(element)
    return max((overlap(own, _names_around(each)) for each in spread(others, 30)), default=-1)
