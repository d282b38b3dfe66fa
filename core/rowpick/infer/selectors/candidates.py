"""Selectors that may lead from a row, or from the top of the page, to one node."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from rowpick.document.nodes import Element, TextNode, element_of
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import (
    Content,
    lineage,
    normalized,
    parent_of,
    route,
    siblings_before,
    text_of,
)
from rowpick.infer.page.click_targets import shows_by_markup
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.labels import ValueLabel, icons_at, labels_of, leading_label, marks_of
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.paths import HERE, PathFinder, SelectorPath, order
from rowpick.infer.selectors.steps import SelectorStep, bare_step
from rowpick.infer.words.fields import PLURAL_LABEL

_RISK = WEIGHTS["risk.landmarks"]
_LONGEST_MARK = 80
_CURRENCY = re.compile("[$€£¥₹₽₩]")
_UNIT = re.compile(r"\d\W{0,2}([^\W\d]{2,}?)s?\b")


class Candidate(NamedTuple):
    """A selector that may be the one, with the risk that it fails on another page."""

    selector: str
    risk: float
    is_specific: bool = False
    """Whether it names this very field, and so finds nothing where the field is missing."""

    def __str__(self) -> str:
        return self.selector


class CandidateFinder:
    """Writes selectors for the nodes of one page, from a row or (`in_row` false) from its top."""

    def __init__(self, index: PageIndex, *, in_row: bool) -> None:
        self._index = index
        self._in_row = in_row
        self._paths = PathFinder(index, in_row=in_row)

    def candidates(self, scope: Element, node: Content) -> list[Candidate]:
        """Give guesses, safest first. Only running them shows which find the node."""
        found: dict[str, Candidate] = {}
        for path in self.paths(scope, node):
            selector = self._written(path)
            found.setdefault(selector, Candidate(selector, path.risk, path.is_specific))
        return list(found.values())

    def paths(self, scope: Element, node: Content) -> list[SelectorPath]:
        if isinstance(node, Element) and shows_by_markup(node):
            self._paths.overlook_value_of(node)
        landmarks = (self._by_label, self._by_leading_label, self._by_icon)
        floating = [path for find in landmarks for path in find(scope, node)]
        # The same words may stand elsewhere too, as in a list of related items.
        anchors = [] if self._in_row else self._paths.anchors(scope, element_of(node))
        tops = sorted((path for _, path in anchors), key=order)[:4]
        anchored = [top.then(path, _RISK.anchor_share) for top in tops for path in floating]
        plain = self._paths.to(scope, node)
        return sorted((*plain, *floating, *anchored, *self._by_unit(scope, node)), key=order)

    def _written(self, path: SelectorPath) -> str:
        if path.css:
            if self._in_row:
                return f":scope{path.css}" if path.css.startswith(" >") else path.css.strip()
            return path.css.removeprefix(" >").strip()
        if self._in_row:
            return f".{path.xpath}"
        return path.xpath if path.xpath.startswith("//") else f"/html{path.xpath}"

    def _on_to(self, start: SelectorPath, value: Content, node: Content) -> Iterator[SelectorPath]:
        """Go from an element that is well described to a node in it, where little can go wrong."""
        tails = self._paths.to(value, node) if isinstance(value, Element) else [HERE]
        for tail in tails[:3]:
            yield start.then(tail._replace(risk=_RISK.tail_share * tail.risk))

    def _by_label(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        for label in labels_of(node, scope):
            doubt = label.doubt
            if self._in_row and doubt > THRESHOLDS.no_label:
                continue
            if self._in_row:
                doubt += _RISK.label_in_row if label.is_sure else _RISK.doubtful_label_in_row
            elif self._index.is_about_item(label.text) and not label.is_marked:
                doubt += _RISK.label_about_item
            for step in _label_steps(label):
                start = SelectorPath(None, f"//{step}/{_hop(label)}", _RISK.label + doubt)
                yield from self._on_to(start, label.value, node)
                doubt += _RISK.later_spelling

    def _by_leading_label(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """Find a value that has its label inside it: "Weight: 2 kg"."""
        values: list[Content] = [node] if isinstance(node, TextNode) else []
        for value in (*values, *islice(lineage(node), 2)):
            if value is scope or (leading := leading_label(value)) is None:
                continue
            name = _name(value)
            step = f"//{name}[starts-with(normalize-space(), {xpath_string(leading)})]"
            risk = _RISK.own_leading_label if value is node else _RISK.outer_leading_label
            if self._in_row:
                risk += _RISK.label_in_row
            elif self._index.is_about_item(leading):
                risk += _RISK.label_about_item
            yield from self._on_to(SelectorPath(None, step, risk), value, node)
            if isinstance(value, Element):
                # The elements around it begin with the same words.
                innermost = SelectorPath(None, f"{step}[not(.//{name})]", risk + _RISK.innermost)
                yield from self._on_to(innermost, value, node)
            return

    def _by_icon(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """An icon is a label without words."""
        for element in reversed(route(scope, node)[-3:]):
            own = bare_step(element)
            for icon in icons_at(element):
                for step in (each for each in self._paths.steps(icon) if each.is_named):
                    css, xpath = f" {own.css}:has(> {step.css})", f"//{own.xpath}[{step.xpath}]"
                    if icon.getparent() is not element:
                        css = f" {step.css} + {own.css}"
                        xpath = f"//{step.xpath}/following-sibling::*[1]/self::{own.xpath}"
                    risk = _icon_risk(step)
                    yield from self._on_to(SelectorPath(css, xpath, risk), element, node)
                for test, risk in self._tests_inside(icon):
                    found = f"{bare_step(icon).xpath}[{test}]"
                    xpath = f"//{own.xpath}[{found}]"
                    if icon.getparent() is not element:
                        xpath = f"//{found}/following-sibling::*[1]/self::{own.xpath}"
                    yield from self._on_to(SelectorPath(None, xpath, risk), element, node)

    def _tests_inside(self, icon: Element) -> Iterator[tuple[str, float]]:
        """Tell an icon by the drawing or the file that it shows, or by the icon that it wraps."""
        for part, value in marks_of(icon):
            if len(value) <= _LONGEST_MARK:
                test = f"@*={xpath_string(value)}"
                yield test if part is icon else f".//*[{test}]", _RISK.icon + _RISK.drawing
        for inner in icon.findall("*")[:1] if icon.tag == "span" else ():
            for step in (each for each in self._paths.steps(inner) if each.is_named):
                yield step.xpath, _icon_risk(step)

    def _by_unit(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """Find a number among its like by what it counts: "3 beds", "£20"."""
        text, parent = text_of(node), parent_of(node)
        if len(text) > 40 or node is scope or parent is None:
            return
        units = [(unit, _RISK.currency) for unit in _CURRENCY.findall(text)[:1]]
        units += [(unit, _RISK.unit) for unit in _UNIT.findall(text)[:1] if self._in_row]
        for unit, risk in units:
            last = SelectorPath(None, f"/{_name(node)}[contains(., {xpath_string(unit)})]", risk)
            for top in self._paths.to(scope, parent)[:2]:
                yield top.then(last, WEIGHTS["risk.paths"].anchor_share)


def _icon_risk(step: SelectorStep) -> float:
    """Of `icon icon-phone`, the longer name is the one that tells icons apart."""
    return _RISK.icon + step.risk + _RISK.icon_letter * min(len(step.css), 20)


def _name(node: Content) -> str:
    return "text()" if isinstance(node, TextNode) else bare_step(node).xpath


def _label_steps(label: ValueLabel) -> list[str]:
    """Write steps that find the label by its words, the one that lasts best first."""
    written, text = normalized(label.node), label.text
    tests = [f"normalize-space()={xpath_string(written)}"]
    if written != text and text in written:
        # No-break spaces and hidden help texts are in the markup, but not in what is read.
        test = "starts-with(normalize-space()" if written.startswith(text) else "contains(."
        tests.insert(0, f"{test}, {xpath_string(text)})")
    elif counted := PLURAL_LABEL.fullmatch(written):
        stem, ending, colon = counted.groups()
        other = {"y": "ies", "ies": "y", "s": "", "": "s"}[ending.lower()]
        other = other.upper() if stem.isupper() else other
        tests[0] += f" or normalize-space()={xpath_string(stem + other + colon)}"
    return [f"{_name(label.node)}[{test}]" for test in tests]


def _hop(label: ValueLabel) -> str:
    """Write the step from a label to its value."""
    name = _name(label.value)
    passed = list(takewhile(lambda node: node != label.node, siblings_before(label.value)))
    if isinstance(label.value, TextNode):
        place = 1 + sum(isinstance(node, TextNode) for node in passed)
        return f"following-sibling::text()[{place}]"
    elements = [node for node in passed if isinstance(node, Element) and isinstance(node.tag, str)]
    place = 1 + sum(name in ("*", each.tag) for each in elements)
    if name in ("td", "dd") or elements or label.is_alone_with_value:
        return f"following-sibling::{name}[{place}]"
    # Where labels and values share a parent, a value of another make must not give the next one.
    return f"following-sibling::*[1]/self::{name}"
