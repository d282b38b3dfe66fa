"""Selectors that may lead from a row, or from the top of the page, to one node."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rowpick.document.nodes import Element, TextNode, element_of, text_nodes
from rowpick.infer.labels import Label, labels_of, leading_label, siblings_before
from rowpick.infer.quoting import xpath_string
from rowpick.infer.steps import POSITION_RISK, Step, bare_step, last_step, placed_step, steps_for
from rowpick.infer.survey import Survey
from rowpick.infer.tree import Content, route

_STEPS_TRIED = 6
_ANCHORS_TRIED = 8
_ANCHOR_SHARE = 0.5
"""An anchor only narrows the search, so it counts for less than the last step."""
_FIRST_OF_SEVERAL = 1.3
"""The risk in relying on the first match where there are others."""


@dataclass(frozen=True)
class Candidate:
    selector: str
    risk: float


@dataclass(frozen=True)
class Path:
    """A way down the tree. Its XPath starts with a slash, to follow whatever leads to its top."""

    css: str | None
    xpath: str
    risk: float

    def then(self, other: "Path", risk: float) -> "Path":
        css = None if self.css is None or other.css is None else self.css + other.css
        return Path(css, self.xpath + other.xpath, risk)


_HERE = Path("", "", 0)


def _inside(step: Step, risk: float) -> Path:
    return Path(f" {step.css}", f"//{step.xpath}", risk)


def _child(step: Step, risk: float) -> Path:
    return Path(f" > {step.css}", f"/{step.xpath}", risk)


class Ways:
    """The ways to nodes of one page, from a row or (`in_row` false) from its top."""

    def __init__(self, survey: Survey, *, in_row: bool) -> None:
        self._survey = survey
        self._in_row = in_row
        self._item_words = frozenset() if in_row else survey.item_words
        self._steps: dict[Element, list[Step]] = {}

    def candidates(self, scope: Element, node: Content) -> list[Candidate]:
        """Safest first. They are guesses: only running them shows which find the node."""
        found: dict[str, Candidate] = {}
        for path in self.paths(scope, node):
            selector = self._written(path)
            found.setdefault(selector, Candidate(selector, path.risk))
        return list(found.values())

    def paths(self, scope: Element, node: Content) -> list[Path]:
        paths = [*self._by_structure(scope, node), *self._by_label(scope, node)]
        return sorted(paths, key=lambda path: path.risk + len(path.xpath) / 1000)

    def _written(self, path: Path) -> str:
        if path.css:
            if self._in_row:
                return f":scope{path.css}" if path.css.startswith(" >") else path.css.strip()
            return path.css.removeprefix(" >").strip()
        if self._in_row:
            return f".{path.xpath}"
        return path.xpath if path.xpath.startswith("//") else f"/html{path.xpath}"

    def _by_structure(self, scope: Element, node: Content) -> Iterator[Path]:
        endings = _endings(node)
        for path in self._to_element(scope, element_of(node)):
            yield from (path.then(end, path.risk + end.risk) for end in endings)

    def _to_element(self, scope: Element, element: Element) -> Iterator[Path]:
        if element is scope:
            yield _HERE
            return
        yield from self._direct(scope, element)
        anchors = route(scope, element)[-2::-1]
        named = (each for each in anchors if self._steps_for(each)[0].risk < 4)
        for anchor in islice(named, _ANCHORS_TRIED):
            tops = list(self._by_name(scope, anchor, anchoring=True))[:2]
            tails = list(self._direct(anchor, element)) if tops else []
            for top in tops:
                yield from (top.then(t, _ANCHOR_SHARE * top.risk + t.risk) for t in tails)

    def _direct(self, scope: Element, element: Element) -> Iterator[Path]:
        yield from self._by_name(scope, element)
        yield from self._by_descent(scope, element)

    def _by_name(
        self, scope: Element, element: Element, *, anchoring: bool = False
    ) -> Iterator[Path]:
        """One step, for which the element is the first match in the scope."""
        depth = len(route(scope, element))
        for step in self._steps_for(element):
            first, *others = self._first_two(scope, step)
            if first is not element:
                continue
            # The more there is in the scope, the likelier that a vague step meets a stranger.
            vagueness = min(max(step.risk - 1.2, 0), 1) * 0.35 * min(depth - 1, 6)
            risk = step.risk + vagueness + _FIRST_OF_SEVERAL * bool(others)
            if step.is_named and step.risk < 1.5 and step.tag:
                loose = replace(step, tag="")
                if self._first_two(scope, loose) == [first, *others]:
                    yield _inside(loose, risk - 0.01)
                    if anchoring:
                        continue
            yield _inside(step, risk)

    def _by_descent(self, scope: Element, element: Element) -> Iterator[Path]:
        """Child by child, which always arrives."""
        *between, _ = route(scope, element)
        way = _HERE
        for each in between:
            step = self._among_siblings(each)[0]
            way = way.then(_child(step, 0), way.risk + 0.25 + 0.6 * step.risk * bool(step.place))
        for step in self._among_siblings(element):
            yield way.then(_child(step, 0), way.risk + step.risk + 0.1)
        if self._in_row and between:
            placed = [_child(placed_step(each), 0) for each in (*between, element)]
            css = "".join(path.css or "" for path in placed)
            yield Path(css, "".join(path.xpath for path in placed), 4 + 1.5 * len(placed))

    def _among_siblings(self, element: Element) -> list[Step]:
        """Steps that tell it from its siblings, safest first."""
        steps = [placed_step(element)]
        for step in self._steps_for(element):
            if not any(map(step.matches, element.itersiblings("*", preceding=True))):
                is_alone = not any(map(step.matches, element.itersiblings("*")))
                steps.append(replace(step, risk=step.risk + _FIRST_OF_SEVERAL * (not is_alone)))
        if steps[0].place > 1 and (last := last_step(element)):
            steps.append(last)
        return sorted(steps, key=lambda step: step.risk)

    def _by_label(self, scope: Element, node: Content) -> Iterator[Path]:
        for label in labels_of(node, scope):
            risk = 0.3 + label.doubt
            risk += 3 * any(word in label.text.lower() for word in self._item_words)
            tails = [_HERE]
            if isinstance(label.value, Element):
                tails = sorted(self._by_structure(label.value, node), key=lambda p: p.risk)[:3]
            start = Path(None, f"//{label.xpath}/{_hop(label)}", risk)
            for top in (_HERE, *self._around(scope, element_of(label.value))):
                for tail in tails:
                    yield top.then(start, 0).then(tail, top.risk + risk + 0.25 * tail.risk)
        if leading := leading_label(node):
            name = bare_step(node).xpath if isinstance(node, Element) else "text()"
            test = f"[starts-with(normalize-space(), {xpath_string(leading)})]"
            is_title = name in ("h1", "h2", "h3", "a")
            yield Path(None, f"//{name}{test}", 6 if is_title else 1.6)
            if isinstance(node, Element):
                yield Path(None, f"//{name}{test}[not(.//{name})]", 6 if is_title else 1.9)

    def _around(self, scope: Element, element: Element) -> list[Path]:
        """A few named parts of the page around it, for when its label is used elsewhere too."""
        anchors = () if self._in_row else route(scope, element)[-2::-1][:_ANCHORS_TRIED]
        paths = (path for each in anchors for path in self._by_name(scope, each, anchoring=True))
        best = sorted(paths, key=lambda path: path.risk)[:2]
        return [replace(path, risk=0.3 * path.risk) for path in best]

    def _steps_for(self, element: Element) -> list[Step]:
        if element not in self._steps:
            steps = steps_for(element, self._item_words)[:_STEPS_TRIED]
            self._steps[element] = list(dict.fromkeys((*steps, bare_step(element))))
        return self._steps[element]

    def _first_two(self, scope: Element, step: Step) -> list[Element]:
        if scope is self._survey.root:
            return self._survey.matching(step)[:2]
        return list(islice(filter(step.matches, scope.iterdescendants(step.tag or "*")), 2))


def _hop(label: Label) -> str:
    """The step from a label to its value."""
    name = "text()" if isinstance(label.value, TextNode) else bare_step(label.value).xpath
    passed = []
    for node in siblings_before(label.value):
        if node == label.node:
            break
        passed.append(node)
    if isinstance(label.value, TextNode):
        place = 1 + sum(isinstance(node, TextNode) for node in passed)
    else:
        place = 1 + sum(isinstance(node, Element) and name in ("*", node.tag) for node in passed)
    return f"following-sibling::{name}[{place}]"


def _endings(node: Content) -> list[Path]:
    """The steps from an element to its bare text."""
    if isinstance(node, Element):
        return [_HERE]
    texts = text_nodes(node.parent)
    endings = [Path(None, f"/text()[{texts.index(node) + 1}]", POSITION_RISK)]
    filled = [text for text in texts if text.text.strip(" \t\r\n")]
    if node in filled:
        place = filled.index(node) + 1
        step = "/text()[normalize-space()]"
        endings.append(Path(None, f"{step}[{place}]", 1.5) if place > 1 else Path(None, step, 0.2))
        if place > 1 and node == filled[-1]:
            endings.append(Path(None, f"{step}[last()]", 1.6))
    return endings
