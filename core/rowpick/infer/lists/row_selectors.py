"""The best selectors for the rows of a list."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from math import fsum

from rowpick.document.nodes import Element
from rowpick.document.tree import common_ancestor, holder, lineage, route, spread
from rowpick.infer.lists.row_groups import RowGroup, first_words, group_of
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.similarity import counterparts, row_similarity
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.infer.selectors.steps import (
    SelectorStep,
    bare_step,
    own_link_step,
    placed_step,
    steps_for,
)

_RANKING, _WORTH = WEIGHTS["points.row_selector"], WEIGHTS["points.row_worth"]
_CONTEXT, _FILTER = WEIGHTS["risk.row_contexts"], WEIGHTS["risk.filters"]
# No evidence may outweigh what the user has said.
_FORBIDDEN, _DEMANDED = -1_000_000, 1000
_ANCHORS_TRIED = 8
_MOST_LAYOUTS = 4


@dataclass(frozen=True, eq=False)
class RowSelector:
    """CSS for the rows of a list, with its risk and what it matches in this page."""

    css: str
    risk: float
    rows: Sequence[Element]

    def __str__(self) -> str:
        return self.css


@dataclass(frozen=True, eq=False)
class _RowContext:
    """Where rows stand: as children along `steps`, or anywhere below one step."""

    steps: tuple[SelectorStep, ...] = ()
    is_direct: bool = False
    risk: float = 0

    @property
    def css(self) -> str:
        joined = " > ".join(step.css for step in self.steps)
        return joined + (" > " if self.is_direct else " " if self.steps else "")

    def holding(
        self, index: PageIndex, lines: Mapping[Element, Sequence[Element]]
    ) -> list[Element]:
        """Give the parents whose children stand here. Each comes with its lineage."""
        if not self.steps:
            return list(lines)
        if not self.is_direct:
            anchors = set(self.steps[0].all_in(index))
            return [parent for parent, line in lines.items() if not anchors.isdisjoint(line)]
        found = [line for line in lines.values() if len(line) >= len(self.steps)]
        # The anchor is the step that turns most away.
        for height, step in reversed(list(enumerate(reversed(self.steps)))):
            found = [line for line in found if step.matches(line[height])]
        return [line[0] for line in found]


def rank_rows(
    group: RowGroup, included: Collection[Element] = (), excluded: Collection[Element] = ()
) -> list[RowSelector]:
    """Give selectors that take the included rows and not the excluded ones, best first."""
    ranking = _RowRanking(group, {group.seed, *included}, set(excluded))
    ranked = ranking.around(group.seed)
    strangers = dict.fromkeys((*included, *ranking.others))
    if ranking.taught and ranking.takes_strays(ranked[0]):
        # One selector for all layouts would take other things too.
        ranked = ranking.around(group.seed, besides=ranking.taught)
    # Rows of quite another make need a selector of their own beside the first.
    for row in strangers:
        is_affordable = row in included or ranked[0].css.count(", ") < _MOST_LAYOUTS - 1
        if row not in ranked[0].rows and is_affordable:
            extra = ranking.around(row, besides={*ranked[0].rows})[0]
            css, risk = f"{ranked[0].css}, {extra.css}", ranked[0].risk + extra.risk
            ranked = [RowSelector(css, risk, [*ranked[0].rows, *extra.rows])]
    return [each for each in ranked if set(included) <= set(each.rows)]


class _RowRanking:
    """Tries selectors for one list, and weighs each by the elements that it takes for rows."""

    def __init__(self, group: RowGroup, included: set[Element], excluded: set[Element]) -> None:
        self._group = group
        self._index = group.index
        self._included = included
        self._excluded = excluded
        self._pool = set(group.pool)
        missed = (row for row in included if row not in self._pool or group.belonging(row) <= 0)
        holders = {each for row in (*group.rows, *included) for each in row.iterancestors()}
        self.taught = {like for row in missed for like in _titled_rows(group_of(self._index, row))}
        self.taught -= {*holders, *group.rows}
        self._suspects = {like for row in excluded for like in _closer_to(row, group)}
        self.others = [row for row in group.others if row not in self._suspects | excluded]
        self.taught.update(self.others)
        self._home = common_ancestor([*spread(group.rows, 20), *included])
        self._worth = cache(self._weigh)

    def _weigh(self, element: Element) -> float:
        """What taking this element for a row gains or loses."""
        if element in self._excluded:
            return _FORBIDDEN
        if element in self._included:
            return _DEMANDED
        if element in self._suspects:
            return _WORTH.like_an_excluded_row
        if element in self.taught:
            return _WORTH.like_a_missed_row
        if element in self._pool:
            return self._group.belonging(element)
        if not self._group.is_same_make(element) or self._is_part_of_row(element):
            return _WORTH.no_row
        # The same make by another route: a row if it is within the list, as a reply is.
        belonging = self._group.belonging(element)
        is_within = self._home in lineage(element)
        return belonging if is_within else min(belonging, _WORTH.outside_the_list)

    def takes_strays(self, selector: RowSelector) -> bool:
        """Whether any of its matches is not a row."""
        return any(self._worth(row) < 0 for row in selector.rows)

    def _is_part_of_row(self, element: Element) -> bool:
        """Whether it wraps rows, or lies in one without being an item of its own."""
        row = holder(element, self._pool)
        if row is None:
            return any(each in self._pool for each in element.iter(str(element.tag)))
        return first_words(row) == first_words(element)

    def around(self, seed: Element, besides: Collection[Element] = ()) -> list[RowSelector]:
        """Rank selectors that take this row. Those `besides` are taken already."""

        def features(selector: RowSelector) -> Features:
            worth = fsum(self._worth(row) for row in selector.rows if row not in besides)
            return {"rows": worth, "risk": selector.risk}

        def if_filtered(selector: RowSelector) -> Features:
            least = _WORTH.filtered_out
            worth = fsum(
                max(self._worth(row), least) for row in selector.rows if row not in besides
            )
            return {"rows": worth, "risk": selector.risk}

        plain = list(self._plain(seed))
        best = list(_RANKING.rank(plain, features))[:6]
        promising = list(_RANKING.rank(plain, if_filtered))[:3]
        filtered = [
            self._filtered(each, seed, besides) for each in dict.fromkeys((*best[:2], *promising))
        ]
        distinct = {each.css: each for each in (*best, *filtered)}.values()
        obedient = [each for each in distinct if self._excluded.isdisjoint(each.rows)]
        if not obedient:
            way = " > ".join(placed_step(each).css for each in route(self._index.root, seed))
            return [RowSelector(f"html > {way}", _CONTEXT.from_the_top, [seed])]
        return list(_RANKING.rank(obedient, features, "Rows' selector"))

    def _plain(self, seed: Element) -> Iterator[RowSelector]:
        """Give the safest few selectors for each set of rows that some step and context match."""
        contexts = sorted(self._contexts(seed), key=lambda context: context.risk)
        for step in dict.fromkeys((*steps_for(seed)[:7], bare_step(seed))):
            by_parent = defaultdict(list)
            for element in step.all_in(self._index):
                if (parent := element.getparent()) is not None:
                    by_parent[parent].append(element)
            lines = {parent: list(lineage(parent)) for parent in by_parent}
            seen: dict[tuple[Element, ...], int] = defaultdict(int)
            for context in sorted(contexts, key=lambda each: _risk(step, each)):
                parents = tuple(context.holding(self._index, lines))
                seen[parents] += 1
                if seen[parents] <= 2:
                    rows = [row for parent in parents for row in by_parent[parent]]
                    yield RowSelector(context.css + step.css, _risk(step, context), rows)

    def _contexts(self, seed: Element) -> Iterator[_RowContext]:
        yield _RowContext()
        between: tuple[SelectorStep, ...] = ()
        placed: tuple[SelectorStep, ...] = ()
        for height, anchor in enumerate(islice(seed.iterancestors(), _ANCHORS_TRIED)):
            for step in steps_for(anchor)[:3]:
                risk = _CONTEXT.anchor_share * step.risk + _CONTEXT.anchor_level * height
                yield _RowContext((step,), False, risk + _CONTEXT.anywhere_below)
                if height < 4:
                    yield _RowContext((step, *between), True, risk + _CONTEXT.child_level * height)
                if placed != between:
                    risk += _CONTEXT.placed + _CONTEXT.placed_level * height
                    yield _RowContext((step, *placed), True, risk)
            is_alone = next(anchor.itersiblings(str(anchor.tag)), None) is None
            place = placed_step(anchor)
            holds_all = anchor in lineage(self._home)
            needs_place = holds_all and not (is_alone and place.place == 1)
            between = (bare_step(anchor), *between)
            placed = (place if needs_place else bare_step(anchor), *placed)
        whole_way = tuple(map(placed_step, route(self._index.root, seed)[:-1]))
        yield _RowContext(whole_way, True, _CONTEXT.from_the_top)

    def _filtered(
        self, selector: RowSelector, seed: Element, besides: Collection[Element]
    ) -> RowSelector:
        """The selector with tests added that take out what is no row, while that pays."""
        for _ in range(3 + len(self._excluded)):
            wrong = sorted((r for r in selector.rows if self._worth(r) < 0), key=self._worth)
            if not wrong:
                break
            tests = dict.fromkeys(_filters(seed, wrong[:3], self._excluded))
            filters = [each for each in tests if each.keeps(seed)]
            sample = spread([row for row in selector.rows if self._worth(row) > 0], 150)
            tried = {*sample, *wrong[:150], *self._included.intersection(selector.rows)}
            tried = tried.difference(besides) | {seed}

            def gain(test: _RowFilter, tried: set[Element] = tried) -> float:
                dropped = (row for row in tried if not test.keeps(row))
                return _RANKING.score({"rows": -fsum(map(self._worth, dropped)), "risk": test.risk})

            best = max(filters, key=gain, default=None)
            if best is None or gain(best) <= 0:
                break
            rows = list(filter(best.keeps, selector.rows))
            selector = RowSelector(selector.css + best.css, selector.risk + best.risk, rows)
        return selector


def _titled_rows(group: RowGroup) -> list[Element]:
    """Give the rows that have a title where the seed has, since one example shows little else."""
    way = route(group.seed, group.title)
    return [row for row in group.rows if counterparts(row, way)]


def _closer_to(wrong: Element, group: RowGroup) -> list[Element]:
    """Find the few rows that are more like an excluded one than like the clicked one."""
    # A state, such as `featured`, may be just what sets the excluded row apart.
    alike = partial(row_similarity, group.index, classes_of=_all_classes)
    rows = (*group.rows, *group.others)
    closer = [row for row in rows if alike(row, wrong) > alike(row, group.seed)]
    return closer if len(closer) < THRESHOLDS.large_part * len(rows) else []


def _all_classes(row: Element) -> frozenset[str]:
    return frozenset(row.get("class", "").split())


def _risk(step: SelectorStep, context: _RowContext) -> float:
    """A vague step needs a close context, or the next page may have strangers that match it."""
    vagueness = _CONTEXT.vague_step * step.vagueness + _CONTEXT.unnamed_step * (not step.is_named)
    of_anchor = min((each.vagueness for each in context.steps), default=_CONTEXT.no_anchor)
    exposure = of_anchor + _CONTEXT.indirect * (not context.is_direct)
    return step.risk + context.risk + vagueness * exposure


@dataclass(frozen=True)
class _RowFilter:
    """A test that a row, or something `inside` it, must pass or, unless it is `wanted`, fail."""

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
        risk = min(self.step.risk, _FILTER.class_of_wrong_rows) if is_sign else self.step.risk
        return risk + _FILTER.inside * self.inside

    def keeps(self, row: Element) -> bool:
        among = row.iterdescendants(self.step.tag or "*") if self.inside else (row,)
        return any(map(self.step.matches, among)) == self.wanted


def _filters(
    seed: Element, wrong: Sequence[Element], excluded: Collection[Element]
) -> Iterator[_RowFilter]:
    for inner in islice(seed.iterdescendants("*"), 30):
        for step in (steps_for(inner)[0], bare_step(inner)):
            yield _RowFilter(step, inside=True, wanted=True)
    if seed.tag == "tr" and len(cells := seed.findall("td")) > 1:
        yield _RowFilter(placed_step(cells[1]), inside=True, wanted=True)
    for row in wrong:
        for step in steps_for(row):
            if step.is_named:
                yield _RowFilter(replace(step, tag=""), inside=False, wanted=False)
        for inner in islice(row.iterdescendants("*"), 20):
            yield _RowFilter(steps_for(inner)[0], inside=True, wanted=False)
        if row in excluded and (link := own_link_step(row)):
            yield _RowFilter(link, inside=True, wanted=False)
        place = placed_step(row)
        if row in excluded or place.place == 1:
            yield _RowFilter(place, inside=False, wanted=False)
