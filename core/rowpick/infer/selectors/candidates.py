"""Selectors that may lead from a row, or from the top of the page, to one node."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rowpick.document.nodes import Element, TextNode, element_of
from rowpick.document.tree import Content, lineage, siblings_before, text_of
from rowpick.document.xpath import xpath_string
from rowpick.infer.page.click_targets import shows_by_markup
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.labels import (
    SURE,
    ValueLabel,
    icon_before,
    icon_in,
    labels_of,
    leading_label,
)
from rowpick.infer.selectors.paths import HERE, PathFinder, SelectorPath, order
from rowpick.infer.selectors.steps import bare_step

_CURRENCY = re.compile("[$€£¥₹₽₩]")
_UNIT = re.compile(r"\d\W{0,2}([^\W\d]{2,}?)s?\b")


@dataclass(frozen=True)
class Candidate:
    selector: str
    risk: float
    is_specific: bool = False
    """Whether it names this very field, and so finds nothing where the field is missing."""


class CandidateFinder:
    """The ways to nodes of one page, from a row or (`in_row` false) from its top."""

    def __init__(self, index: PageIndex, *, in_row: bool) -> None:
        self._index = index
        self._in_row = in_row
        self._paths = PathFinder(index, in_row=in_row)

    def candidates(self, scope: Element, node: Content) -> list[Candidate]:
        """Safest first. They are guesses: only running them shows which find the node."""
        found: dict[str, Candidate] = {}
        for path in self.paths(scope, node):
            selector = self._written(path)
            found.setdefault(selector, Candidate(selector, path.risk, path.is_specific))
        return list(found.values())

    def paths(self, scope: Element, node: Content) -> list[SelectorPath]:
        if isinstance(node, Element) and shows_by_markup(node):
            self._paths.overlook_value_of(node)
        floating = [
            *self._by_label(scope, node),
            *self._by_leading_label(scope, node),
            *self._by_icon(scope, node),
        ]
        # The same words may stand elsewhere too, as in a list of related items.
        anchors = [] if self._in_row else self._paths.anchors(scope, element_of(node))
        tops = sorted((path for _, path in anchors), key=order)[:4]
        anchored = [top.then(path, 0.3) for top in tops for path in floating]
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

    def _onward(self, start: SelectorPath, value: Content, node: Content) -> Iterator[SelectorPath]:
        """From an element that is well described to a node in it, where little can go wrong."""
        tails = self._paths.to(value, node) if isinstance(value, Element) else [HERE]
        for tail in tails[:3]:
            whole = start.then(tail.at_risk(0.25 * tail.risk))
            yield replace(whole, is_specific=start.is_specific)

    def _by_label(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        for label in labels_of(node, scope):
            doubt = label.doubt
            if self._in_row:
                # Other rows show whether a name is enough, and a name reads better.
                doubt += 0.8 if doubt < SURE else 2.2
            elif self._index.is_about_item(label.text) and not label.is_marked:
                doubt += 5
            for step in label.xpaths:
                start = SelectorPath(None, f"//{step}/{_hop(label)}", 0.5 + doubt, doubt < SURE)
                yield from self._onward(start, label.value, node)
                doubt += 0.1

    def _by_leading_label(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """For a value that has its label inside it: "Weight: 2 kg"."""
        values: list[Content] = [node] if isinstance(node, TextNode) else []
        for value in (*values, *islice(lineage(node), 2)):
            if value is scope or (leading := leading_label(value)) is None:
                continue
            name = bare_step(value).xpath if isinstance(value, Element) else "text()"
            step = f"//{name}[starts-with(normalize-space(), {xpath_string(leading)})]"
            risk = (1.5 if value is node else 2.2) + 0.8 * self._in_row
            if not self._in_row and self._index.is_about_item(leading):
                risk += 5
            yield from self._onward(SelectorPath(None, step, risk), value, node)
            if isinstance(value, Element):
                # The elements around it begin with the same words.
                innermost = SelectorPath(None, f"{step}[not(.//{name})]", risk + 0.2)
                yield from self._onward(innermost, value, node)
            return

    def _by_icon(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """An icon is a label without words."""
        for element in islice(lineage(node), 3):
            if element is scope:
                return
            own = bare_step(element)
            for icon, is_inside in ((icon_in(element), True), (icon_before(element), False)):
                steps = [] if icon is None else self._paths.steps(icon)
                for step in (each for each in steps if each.is_named):
                    css = f" {own.css}:has(> {step.css})"
                    xpath = f"//{own.xpath}[{step.xpath}]"
                    if not is_inside:
                        css = f" {step.css} + {own.css}"
                        xpath = f"//{step.xpath}/following-sibling::*[1]/self::{own.xpath}"
                    # Of `icon icon-phone`, the longer name is the one that tells icons apart.
                    risk = 2.2 + step.risk - min(len(step.css), 20) / 50
                    yield from self._onward(SelectorPath(css, xpath, risk), element, node)

    def _by_unit(self, scope: Element, node: Content) -> Iterator[SelectorPath]:
        """For a number among its like, by what it counts: "3 beds", "£20"."""
        text = text_of(node)
        parent = node.parent if isinstance(node, TextNode) else node.getparent()
        if len(text) > 40 or node is scope or parent is None:
            return
        name = "text()" if isinstance(node, TextNode) else bare_step(node).xpath
        # A word after a number may be a month, so it is taken only where rows bear it out.
        units = [(unit, 3.8) for unit in _CURRENCY.findall(text)[:1]]
        units += [(unit, 5.6) for unit in _UNIT.findall(text)[:1] if self._in_row]
        for unit, risk in units:
            last = SelectorPath(None, f"/{name}[contains(., {xpath_string(unit)})]", risk)
            yield from (top.then(last, 0.5) for top in self._paths.to(scope, parent)[:2])


def _hop(label: ValueLabel) -> str:
    """The step from a label to its value."""
    name = "text()" if isinstance(label.value, TextNode) else bare_step(label.value).xpath
    passed = []
    for node in siblings_before(label.value):
        if node == label.node:
            break
        passed.append(node)
    if isinstance(label.value, TextNode):
        place = 1 + sum(isinstance(node, TextNode) for node in passed)
        return f"following-sibling::text()[{place}]"
    elements = [node for node in passed if isinstance(node, Element) and isinstance(node.tag, str)]
    place = 1 + sum(name in ("*", each.tag) for each in elements)
    if name in ("td", "dd") or elements or label.is_alone_with_value:
        return f"following-sibling::{name}[{place}]"
    # Where labels and values share a parent, a value of another make must not give the next one.
    return f"following-sibling::*[1]/self::{name}"
