"""CandidateFinder down the tree to one node, by the names and places of the elements on the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rowpick.document.nodes import Element, element_of, text_nodes
from rowpick.document.tree import HEADINGS, Content, route
from rowpick.infer.page.click_targets import lasting_steps
from rowpick.infer.page.index import PageIndex
from rowpick.infer.selectors.steps import (
    POSITION_RISK,
    SelectorStep,
    bare_step,
    last_step,
    placed_step,
    steps_for,
)

_STEPS_TRIED = 6
_ANCHORS_TRIED = 8
_ANCHOR_SHARE = 0.5
"""An anchor only narrows the search, so it counts for less than the last step."""
_FIRST_OF_SEVERAL = 1.2
"""The risk in relying on the first match where there are others."""
_FIRST_IN_LIST = 0.3
"""The same where the others are the later items of one list, which never come first."""


@dataclass(frozen=True)
class SelectorPath:
    """Its XPath starts with a slash, to follow whatever leads to its top. Some have no CSS."""

    css: str | None
    xpath: str
    risk: float
    is_specific: bool = False
    """Whether it names this very field, and so finds nothing where the field is missing."""

    def then(self, other: "SelectorPath", share: float = 1) -> "SelectorPath":
        """`share` is how much of this path's risk the whole keeps."""
        css = None if self.css is None or other.css is None else self.css + other.css
        is_specific = other.is_specific or (self.is_specific and other.risk < 2.2)
        return SelectorPath(
            css, self.xpath + other.xpath, share * self.risk + other.risk, is_specific
        )

    def at_risk(self, risk: float) -> "SelectorPath":
        return replace(self, risk=risk)


HERE = SelectorPath("", "", 0)


def inside(step: SelectorStep, risk: float) -> SelectorPath:
    return SelectorPath(f" {step.css}", f"//{step.xpath}", risk, step.is_specific and risk < 1.6)


def child(step: SelectorStep, risk: float) -> SelectorPath:
    return SelectorPath(f" > {step.css}", f"/{step.xpath}", risk)


class PathFinder:
    """Finds paths in one page: from its rows, or (`in_row` false) from its top."""

    def __init__(self, index: PageIndex, *, in_row: bool) -> None:
        self._index = index
        self._in_row = in_row
        self._steps: dict[Element, list[SelectorStep]] = {}
        self._sibling_steps: dict[Element, list[SelectorStep]] = {}

    def to(self, scope: Element, node: Content) -> list[SelectorPath]:
        """Safest first."""
        endings = _endings(node)
        paths = self._to_element(scope, element_of(node))
        return sorted((path.then(end) for path in paths for end in endings), key=order)

    def anchors(self, scope: Element, element: Element) -> Iterator[tuple[Element, SelectorPath]]:
        """The named elements between the scope and this one, nearest first."""
        around = route(scope, element)[-2::-1]
        named = (each for each in around if self.steps(each)[0].risk < 4)
        for anchor in islice(named, _ANCHORS_TRIED):
            best = sorted(self._by_name(scope, anchor), key=order)[:2]
            # `.card` and `div.card` would make every path twice.
            is_twin = len(best) == 2 and best[1].risk - best[0].risk < 0.02
            yield from ((anchor, path) for path in best[: 2 - is_twin])

    def steps(self, element: Element) -> list[SelectorStep]:
        if element not in self._steps:
            item_words = None if self._in_row else self._index.item_words
            steps = steps_for(element, item_words)[:_STEPS_TRIED]
            self._steps[element] = list(dict.fromkeys((*steps, bare_step(element))))
        return self._steps[element]

    def overlook_value_of(self, element: Element) -> None:
        """For an element whose classes or labels are its value, and so differ from row to row."""
        self._steps[element] = lasting_steps(element, self.steps(element))

    def _to_element(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        if element is scope:
            yield HERE
            return
        yield from self._direct(scope, element)
        for anchor, top in self.anchors(scope, element):
            if anchor.tag in HEADINGS and element.tag == "a":
                # A row's first link may be anything; its heading's link is its title.
                yield top.then(inside(bare_step(element), 0.1))
            yield from (top.then(tail, _ANCHOR_SHARE) for tail in self._direct(anchor, element))

    def _direct(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        yield from self._by_name(scope, element)
        yield from self._by_descent(scope, element)

    def _by_name(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        """One step, for which the element is the first match in the scope."""
        depth = len(route(scope, element))
        for step in self.steps(element):
            matches = self._first_few(scope, step)
            if matches[:1] != [element]:
                continue
            # The more there is in the scope, the likelier that a vague step meets a stranger.
            exposure = 0.35 * min(depth - 1, 3 if self._in_row else 8)
            risk = step.risk + step.vagueness * (exposure + 0.2) + _crowding(matches)
            yield inside(step, risk)
            loose = replace(step, tag="")
            can_stand_alone = step.tag and step.is_named and step.risk < 1.5
            if can_stand_alone and self._first_few(scope, loose) == matches:
                yield inside(loose, risk - 0.01)

    def _by_descent(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        """Child by child, which always arrives."""
        *between, _ = route(scope, element)
        exact = loose = placed = HERE
        for each in between:
            step = self._among_siblings(each)[0]
            exact = exact.then(child(step, 0.25 + 0.2 * step.risk + 1.6 * bool(step.place)))
            # Without the position, an earlier sibling does no harm unless it holds a match too.
            step = self.steps(each)[0]
            loose = loose.then(child(step, 0.35 + 0.2 * step.risk))
            placed = placed.then(child(placed_step(each), 2.8)) if self._in_row else exact
        for step in self._among_siblings(element):
            yield from (way.then(child(step, step.risk + 0.1)) for way in {exact: 0, loose: 0})
        last = placed_step(element)
        yield placed.then(child(last, last.risk + 0.1))

    def _among_siblings(self, element: Element) -> list[SelectorStep]:
        """Steps that tell it from its siblings, safest first."""
        if element not in self._sibling_steps:
            steps = [placed_step(element)]
            for step in self.steps(element):
                tag = step.tag or "*"
                if not any(map(step.matches, element.itersiblings(tag, preceding=True))):
                    has_others = any(map(step.matches, islice(element.itersiblings(tag), 50)))
                    steps.append(replace(step, risk=step.risk + _FIRST_OF_SEVERAL * has_others))
            if steps[0].place > 1 and (last := last_step(element)):
                steps.append(last)
            self._sibling_steps[element] = sorted(steps, key=lambda step: step.risk)
        return self._sibling_steps[element]

    def _first_few(self, scope: Element, step: SelectorStep) -> list[Element]:
        if scope is self._index.root:
            return self._index.matching(step)[:3]
        return list(islice(filter(step.matches, scope.iterdescendants(step.tag or "*")), 3))


def order(path: SelectorPath) -> float:
    """By risk, and then the shorter."""
    return path.risk + len(path.css or path.xpath) / 2000


def _crowding(matches: list[Element]) -> float:
    first, *others = matches
    if not others:
        return 0
    item = next(first.iterancestors("li"), None) if first.tag != "li" else first
    in_list = item is not None and all(_tags_above(each) == _tags_above(first) for each in others)
    return _FIRST_IN_LIST if in_list else _FIRST_OF_SEVERAL


def _tags_above(element: Element) -> list[object]:
    return [each.tag for each in element.iterancestors()]


def _endings(node: Content) -> list[SelectorPath]:
    """The steps from an element to its bare text."""
    if isinstance(node, Element):
        return [HERE]
    texts = text_nodes(node.parent)
    endings = [SelectorPath(None, f"/text()[{texts.index(node) + 1}]", POSITION_RISK)]
    filled = [text for text in texts if text.text.strip(" \t\r\n")]
    if node in filled:
        place = filled.index(node) + 1
        step = "/text()[normalize-space()]"
        endings.append(
            SelectorPath(None, f"{step}[{place}]", 1.8)
            if place > 1
            else SelectorPath(None, step, 0.2)
        )
        if place > 1 and node == filled[-1]:
            endings.append(SelectorPath(None, f"{step}[last()]", 1.9))
    return endings
