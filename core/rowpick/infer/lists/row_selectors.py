"""The best selectors for the rows of a list."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.tree import common_ancestor, holder, lineage, route, spread
from rowpick.infer.lists.row_groups import RowGroup, group_of
from rowpick.infer.page.index import overlap
from rowpick.infer.selectors.steps import (
    SelectorStep,
    bare_step,
    own_link_step,
    placed_step,
    steps_for,
)

_RISK_WEIGHT = 0.12
"""A selector may be about eight points riskier to get one more row right."""
_FORBIDDEN = -1e6
_ANCHORS_TRIED = 8


@dataclass(frozen=True)
class RowSelector:
    css: str
    risk: float
    rows: Sequence[Element]


@dataclass(frozen=True)
class _Context:
    """Where rows stand: as children along `steps`, or anywhere below one step."""

    steps: tuple[SelectorStep, ...] = ()
    is_direct: bool = False
    risk: float = 0

    @property
    def css(self) -> str:
        joined = " > ".join(step.css for step in self.steps)
        return joined + (" > " if self.is_direct else " " if self.steps else "")

    def holds(self, parent: Element) -> bool:
        if self.is_direct:
            line = list(islice(lineage(parent), len(self.steps)))
            pairs = zip(reversed(self.steps), line, strict=False)
            return len(line) == len(self.steps) and all(step.matches(e) for step, e in pairs)
        return not self.steps or any(map(self.steps[0].matches, lineage(parent)))


def rank_rows(
    peers: RowGroup, included: Collection[Element] = (), excluded: Collection[Element] = ()
) -> list[RowSelector]:
    """Selectors that take the included rows and not the excluded ones, best first."""
    ranking = _Ranking(peers, {peers.seed, *included}, set(excluded))
    ranked = ranking.around(peers.seed)
    # Rows of quite another make need a selector of their own beside the first.
    for row in included:
        if row not in ranked[0].rows:
            extra = ranking.around(row, besides=set(ranked[0].rows))[0]
            ranked = [
                RowSelector(f"{e.css}, {extra.css}", e.risk + extra.risk, [*e.rows, *extra.rows])
                for e in ranked[:1]
            ]
    return [each for each in ranked if set(included) <= set(each.rows)]


class _Ranking:
    def __init__(self, peers: RowGroup, included: set[Element], excluded: set[Element]) -> None:
        self._peers = peers
        self._index = peers.index
        self._included = included
        self._excluded = excluded
        self._pool = set(peers.pool)
        missed = (row for row in included if row not in self._pool or peers.belonging(row) <= 0)
        self._taught = {like for row in missed for like in group_of(self._index, row).rows}
        self._suspects = {like for row in excluded for like in _closer_to(row, peers)}
        self._home = common_ancestor([*spread(peers.rows, 20), *included])
        self._worth = cache(self._weigh)

    def _weigh(self, element: Element) -> float:
        """What taking this element for a row gains or loses."""
        if element in self._excluded:
            return _FORBIDDEN
        if element in self._included:
            return 1000
        if element in self._suspects:
            return -0.01
        if element in self._taught:
            return 1
        if element in self._pool:
            return self._peers.belonging(element)
        if not self._peers.is_same_make(element) or self._is_part_of_row(element):
            return -1
        # The same make by another route: a row if it is within the list, as a reply is.
        belonging = self._peers.belonging(element)
        return belonging if self._home in lineage(element) else min(belonging, -0.3)

    def _is_part_of_row(self, element: Element) -> bool:
        """Whether it wraps rows, or lies in one without being an item of its own."""
        row = holder(element, self._pool)
        if row is None:
            return any(each in self._pool for each in element.iter(str(element.tag)))
        return _first_words(row) == _first_words(element)

    def around(self, seed: Element, besides: Collection[Element] = ()) -> list[RowSelector]:
        def fit(rows: Sequence[Element]) -> float:
            return sum(self._worth(row) for row in rows if row not in besides)

        def merit(selector: RowSelector) -> float:
            return fit(selector.rows) - _RISK_WEIGHT * selector.risk

        def promise(selector: RowSelector) -> float:
            """Its merit if a filter could take out the wrong rows."""
            return sum(max(self._worth(row), -0.05) for row in selector.rows) - selector.risk / 8

        plain = list(self._plain(seed))
        best = sorted(plain, key=merit, reverse=True)[:6]
        promising = sorted(plain, key=promise, reverse=True)[:3]
        filtered = [self._filtered(each, seed) for each in (*best[:2], *promising)]
        ranked = sorted({e.css: e for e in (*best, *filtered)}.values(), key=merit, reverse=True)
        return [each for each in ranked if self._excluded.isdisjoint(each.rows)] or [
            RowSelector(_full_path(seed), 20, [seed])
        ]

    def _plain(self, seed: Element) -> Iterator[RowSelector]:
        """For each set of rows that some step and context give, the safest few ways to say it."""
        contexts = sorted(self._contexts(seed), key=lambda context: context.risk)
        holds = cache(_Context.holds)
        for step in dict.fromkeys((*steps_for(seed)[:7], bare_step(seed))):
            by_parent = defaultdict(list)
            for element in self._index.matching(step):
                if (parent := element.getparent()) is not None:
                    by_parent[parent].append(element)
            seen: dict[tuple[Element, ...], int] = defaultdict(int)
            for context in sorted(contexts, key=lambda each: _risk(step, each)):
                parents = tuple(parent for parent in by_parent if holds(context, parent))
                seen[parents] += 1
                if seen[parents] <= 2:
                    rows = [row for parent in parents for row in by_parent[parent]]
                    yield RowSelector(context.css + step.css, _risk(step, context), rows)

    def _contexts(self, seed: Element) -> Iterator[_Context]:
        yield _Context()
        between: tuple[SelectorStep, ...] = ()
        placed: tuple[SelectorStep, ...] = ()
        for height, anchor in enumerate(islice(seed.iterancestors(), _ANCHORS_TRIED)):
            for step in steps_for(anchor)[:3]:
                risk = 0.4 * step.risk + 0.05 * height
                yield _Context((step,), False, risk + 0.1)
                if height < 4:
                    yield _Context((step, *between), True, risk + 0.25 * height)
                if placed != between:
                    yield _Context((step, *placed), True, risk + 2.5 + 0.5 * height)
            is_alone = next(anchor.itersiblings(str(anchor.tag)), None) is None
            place = placed_step(anchor)
            holds_all = anchor in lineage(self._home)
            needs_place = holds_all and not (is_alone and place.place == 1)
            between = (bare_step(anchor), *between)
            placed = (place if needs_place else bare_step(anchor), *placed)
        yield _Context(tuple(map(placed_step, route(self._index.root, seed)[:-1])), True, 12)

    def _filtered(self, selector: RowSelector, seed: Element) -> RowSelector:
        """The selector with tests added that take out what is no row, while that pays."""
        for _ in range(3 + len(self._excluded)):
            wrong = sorted((r for r in selector.rows if self._worth(r) < 0), key=self._worth)
            if not wrong:
                break
            filters = dict.fromkeys(_filters(seed, wrong[:3], self._excluded))
            sample = spread([row for row in selector.rows if self._worth(row) > 0], 150)
            tried = {*sample, *wrong[:150], *self._included.intersection(selector.rows)}

            def gain(test: _Filter, tried: set[Element] = tried) -> float:
                dropped = (row for row in tried if not test.keeps(row))
                return -sum(map(self._worth, dropped)) - _RISK_WEIGHT * test.risk

            best = max(filters, key=gain, default=None)
            if best is None or gain(best) <= 0:
                break
            rows = list(filter(best.keeps, selector.rows))
            selector = RowSelector(selector.css + best.css, selector.risk + best.risk, rows)
        return selector


def _first_words(element: Element) -> str:
    return next((text for text in element.itertext() if text.strip()), "")


def _closer_to(wrong: Element, peers: RowGroup) -> list[Element]:
    """The few rows that are more like an excluded one than like the clicked one."""

    def marks(row: Element) -> frozenset[object]:
        return peers.index.shape(row).union(row.get("class", "").split())

    bad, good = marks(wrong), marks(peers.seed)
    closer = [row for row in peers.rows if overlap(marks(row), bad) > overlap(marks(row), good)]
    return closer if len(closer) < 0.4 * len(peers.rows) else []


def _risk(step: SelectorStep, context: _Context) -> float:
    """A vague step needs a close context, or the next page may have strangers that match it."""
    vagueness = 1.5 * step.vagueness + 0.5 * (not step.is_named)
    anchor_vagueness = min(each.vagueness for each in context.steps) if context.steps else 1.2
    exposure = anchor_vagueness + 0.3 * (not context.is_direct)
    return step.risk + context.risk + vagueness * exposure


@dataclass(frozen=True)
class _Filter:
    step: SelectorStep
    inside: bool
    wanted: bool

    @property
    def css(self) -> str:
        test = f":has({self.step.css})" if self.inside else self.step.css
        return test if self.wanted else f":not({test})"

    @property
    def risk(self) -> float:
        # A class that only the wrong rows have is a sign of them, however it is spelt.
        is_sign = not self.wanted and not self.step.place and not self.step.test
        return (min(self.step.risk, 2) if is_sign else self.step.risk) + 0.5 * self.inside

    def keeps(self, row: Element) -> bool:
        among = row.iterdescendants(self.step.tag or "*") if self.inside else (row,)
        return any(map(self.step.matches, among)) == self.wanted


def _filters(
    seed: Element, wrong: Sequence[Element], excluded: Collection[Element]
) -> Iterator[_Filter]:
    for inner in islice(seed.iterdescendants("*"), 30):
        for step in (steps_for(inner)[0], bare_step(inner)):
            yield _Filter(step, inside=True, wanted=True)
    if seed.tag == "tr" and len(cells := seed.findall("td")) > 1:
        yield _Filter(placed_step(cells[1]), inside=True, wanted=True)
    for row in wrong:
        for step in steps_for(row):
            if step.is_named:
                untagged = SelectorStep("", step.risk, step.classes, step.test)
                yield _Filter(untagged, inside=False, wanted=False)
        for inner in islice(row.iterdescendants("*"), 20):
            yield _Filter(steps_for(inner)[0], inside=True, wanted=False)
        if row in excluded and (link := own_link_step(row)):
            yield _Filter(link, inside=True, wanted=False)
        place = placed_step(row)
        if row in excluded or place.place == 1:
            yield _Filter(place, inside=False, wanted=False)


def _full_path(element: Element) -> str:
    *way, _ = lineage(element)
    return " > ".join(("html", *(placed_step(each).css for each in reversed(way))))
