"""Paths down the tree to one node, by the names and places of the elements on the way."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rowpick.document.nodes import Element, element_of, text_nodes
from rowpick.document.tree import HEADINGS, Content, route
from rowpick.infer.page.index import PageIndex
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.steps import (
    SelectorStep,
    bare_step,
    lasting_steps,
    placed_step,
    steps_for,
)

_PATH, _POSITION = WEIGHTS["risk.paths"], WEIGHTS["risk.positions"]
_STEPS_TRIED = 6
_ANCHORS_TRIED = 8


class SelectorPath(NamedTuple):
    """Steps down from some element. Its XPath starts with a slash, and it may have no CSS."""

    css: str | None
    xpath: str
    risk: float
    is_specific: bool = False
    """Whether it names this very field, and so finds nothing where the field is missing."""

    def then(self, other: "SelectorPath", share: float = 1) -> "SelectorPath":
        """Join another path on. `share` is how much of this path's risk the whole keeps."""
        css = None if self.css is None or other.css is None else self.css + other.css
        is_specific = other.is_specific or (self.is_specific and other.risk < THRESHOLDS.safe_tail)
        risk = share * self.risk + other.risk
        return SelectorPath(css, self.xpath + other.xpath, risk, is_specific)


HERE = SelectorPath("", "", 0)


def _inside(step: SelectorStep, risk: float) -> SelectorPath:
    return SelectorPath(f" {step.css}", f"//{step.xpath}", risk, step.is_specific)


def _child(step: SelectorStep, risk: float) -> SelectorPath:
    return SelectorPath(f" > {step.css}", f"/{step.xpath}", risk)


class PathFinder:
    """Finds paths in one page: from its rows, or (`in_row` false) from its top."""

    def __init__(self, index: PageIndex, *, in_row: bool) -> None:
        self._index = index
        self._in_row = in_row
        self._steps: dict[Element, list[SelectorStep]] = {}
        self._sibling_steps: dict[Element, list[SelectorStep]] = {}

    def to(self, scope: Element, node: Content) -> list[SelectorPath]:
        """Give the paths from the scope to the node, safest first."""
        endings = _endings(node)
        paths = self._to_element(scope, element_of(node))
        return sorted((path.then(end) for path in paths for end in endings), key=order)

    def anchors(self, scope: Element, element: Element) -> Iterator[tuple[Element, SelectorPath]]:
        """The named elements between the scope and this one, nearest first."""
        around = route(scope, element)[-2::-1]
        named = (each for each in around if self.steps(each)[0].risk < THRESHOLDS.anchor)
        for anchor in islice(named, _ANCHORS_TRIED):
            best = sorted(self._by_name(scope, anchor), key=order)[:2]
            # `.card` and `div.card` would make every path twice.
            is_tied = len(best) == 2 and best[1].risk - best[0].risk < THRESHOLDS.same_risk
            yield from ((anchor, path) for path in best[: 2 - is_tied])

    def steps(self, element: Element) -> list[SelectorStep]:
        if element not in self._steps:
            item_words = None if self._in_row else self._index.item_words
            steps = steps_for(element, item_words)[:_STEPS_TRIED]
            self._steps[element] = list(dict.fromkeys((*steps, bare_step(element))))
        return self._steps[element]

    def overlook_value_of(self, element: Element) -> None:
        """Leave out the classes and labels that are this element's value, and differ by row."""
        self._steps[element] = lasting_steps(element, self.steps(element))

    def _to_element(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        if element is scope:
            yield HERE
            return
        yield from self._direct(scope, element)
        for anchor, top in self.anchors(scope, element):
            if anchor.tag in HEADINGS and element.tag == "a":
                # A row's first link may be anything; its heading's link is its title.
                yield top.then(_inside(bare_step(element), _PATH.link_of_heading))
            for tail in self._direct(anchor, element):
                yield top.then(tail, _PATH.anchor_share)

    def _direct(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        yield from self._by_name(scope, element)
        yield from self._by_descent(scope, element)

    def _by_name(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        """Give single steps for which the element is the first match in the scope."""
        depth = len(route(scope, element))
        for step in self.steps(element):
            matches = self._first_few(scope, step)
            if matches[:1] != [element]:
                continue
            # The more there is in the scope, the likelier that a vague step meets a stranger.
            exposure = _PATH.exposure_by_level * min(depth - 1, 3 if self._in_row else 8)
            risk = step.risk + step.vagueness * (exposure + _PATH.exposure) + _crowding(matches)
            yield _inside(step, risk)
            loose = replace(step, tag="")
            can_stand_alone = step.tag and step.is_named and step.risk < THRESHOLDS.lasting_name
            if can_stand_alone and self._first_few(scope, loose) == matches:
                yield _inside(loose, risk + _PATH.without_tag)

    def _by_descent(self, scope: Element, element: Element) -> Iterator[SelectorPath]:
        """Go child by child, which always arrives."""
        *between, _ = route(scope, element)
        exact = loose = placed = HERE
        for each in between:
            step = self._among_siblings(each)[0]
            risk = _PATH.exact_child + _PATH.child_share * step.risk
            exact = exact.then(_child(step, risk + _PATH.child_by_place * bool(step.place)))
            # Without the position, an earlier sibling does no harm unless it holds a match too.
            step = self.steps(each)[0]
            loose = loose.then(_child(step, _PATH.loose_child + _PATH.child_share * step.risk))
            if self._in_row:
                placed = placed.then(_child(placed_step(each), _PATH.only_by_place))
        for step in self._among_siblings(element):
            for way in dict.fromkeys((exact, loose)):
                yield way.then(_child(step, step.risk + _PATH.last_child))
        last = placed_step(element)
        yield (placed if self._in_row else exact).then(_child(last, last.risk + _PATH.last_child))

    def _among_siblings(self, element: Element) -> list[SelectorStep]:
        """Give steps that tell the element from its siblings, safest first."""
        if element not in self._sibling_steps:
            steps = [placed_step(element)]
            for step in self.steps(element):
                tag = step.tag or "*"
                if not any(map(step.matches, element.itersiblings(tag, preceding=True))):
                    has_others = any(map(step.matches, islice(element.itersiblings(tag), 50)))
                    crowding = _POSITION.first_of_several * has_others
                    steps.append(replace(step, risk=step.risk + crowding))
            last = SelectorStep(steps[0].tag, _POSITION.last_place, place=-1)
            if steps[0].place > 1 and last.matches(element):
                steps.append(last)
            self._sibling_steps[element] = sorted(steps, key=lambda step: step.risk)
        return self._sibling_steps[element]

    def _first_few(self, scope: Element, step: SelectorStep) -> list[Element]:
        if scope is self._index.root:
            return step.all_in(self._index)[:3]
        return list(islice(filter(step.matches, scope.iterdescendants(step.tag or "*")), 3))


def order(path: SelectorPath) -> float:
    """Sort paths by risk, and then by length."""
    return path.risk + _PATH.letter * len(path.css or path.xpath)


def _crowding(matches: list[Element]) -> float:
    first, *others = matches
    if not others:
        return 0
    item = next(first.iterancestors("li"), None) if first.tag != "li" else first
    in_list = item is not None and all(_tags_above(each) == _tags_above(first) for each in others)
    return _POSITION.first_in_list if in_list else _POSITION.first_of_several


def _tags_above(element: Element) -> list[object]:
    return [each.tag for each in element.iterancestors()]


def _endings(node: Content) -> list[SelectorPath]:
    """The steps from an element to its bare text."""
    if isinstance(node, Element):
        return [HERE]
    texts = text_nodes(node.parent)
    risks = {f"/text()[{texts.index(node) + 1}]": _POSITION.position}
    filled = [text for text in texts if text.text.strip(" \t\r\n")]
    step = "/text()[normalize-space()]"
    if node in filled[:1]:
        risks[step] = _POSITION.first_text
    elif node in filled:
        risks[f"{step}[{filled.index(node) + 1}]"] = _POSITION.later_text
        if node == filled[-1]:
            risks[f"{step}[last()]"] = _POSITION.last_text
    return [SelectorPath(None, xpath, risk) for xpath, risk in risks.items()]
