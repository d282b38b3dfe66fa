"""Selectors for a next link that stay right on later pages and find nothing on the last.

A position never does: page 2 gains a "Previous" link, and the last page still has a last link.
So these rest on what says "next", or on standing just after the present page's number.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rowpick.document.nodes import Element
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import normalized, text_of
from rowpick.infer.page.class_names import is_plain
from rowpick.infer.pagination.next_links import NextLink, says_rel_next
from rowpick.infer.pagination.number_selectors import after_current
from rowpick.infer.pagination.page_numbers import current_before, label_of
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.candidates import Candidate
from rowpick.infer.selectors.steps import AttributeTest, SelectorStep, bare_step, steps_for, tag_of
from rowpick.infer.words import pagination as words

_RISK = WEIGHTS["risk.next_selectors"]


class _PagerWay(NamedTuple):
    selector: str
    risk: float
    needs_pager: bool = False
    """Whether it is too common to stand well without the pager's name before it."""


def next_selectors(link: NextLink) -> Iterator[Candidate]:
    """Give the selectors worth trying for the link, alone and after each name of its pager."""
    element = link.element
    steps = (step for each in islice(element.iterancestors(), 6) for step in steps_for(each)[:2])
    pagers = sorted((step for step in steps if step.risk < THRESHOLDS.pager), key=_pager_risk)[:5]
    ways: list[_PagerWay] = []
    # An arrow that stands where the next number would may lead a whole block on from other pages.
    if (current := current_before(element)) is not None:
        found = after_current(element, current)
        ways += (_PagerWay(each.selector, each.risk, needs_pager=True) for each in found)
    elif label_of(element) is None:
        ways += (*_by_markup(element), *_by_wording(element), *_by_any_name(element))
    for selector, risk, needs_pager in ways:
        yield Candidate(selector, risk + _RISK.without_pager * needs_pager)
        for step in pagers:
            start = f"//{step.xpath}" if selector.startswith("//") else f"{step.css} "
            yield Candidate(start + selector, risk + _RISK.pager_share * _pager_risk(step))


def _pager_risk(step: SelectorStep) -> float:
    return step.risk + (0 if words.PAGER_NAME.search(step.css) else _RISK.unnamed_pager)


def _by_markup(link: Element) -> Iterator[_PagerWay]:
    tag, rel = bare_step(link).css, link.get("rel", "")
    if says_rel_next(link):
        operator = "=" if rel.lower() == "next" else "*="
        test = AttributeTest("rel", operator, re.findall("(?i)next", rel)[0])
        yield _PagerWay(tag + test.css, _RISK.rel_next if link.tag == "a" else _RISK.rel_in_head)
    for css, risk in _forward_steps(link):
        yield _PagerWay(css, risk)
    for around in islice(link.iterancestors(), 2):
        if len(list(islice(around.iter(str(link.tag)), 2))) == 1:
            for css, risk in _forward_steps(around):
                yield _PagerWay(f"{css} {tag}", risk)
    for inner in islice(link.iterdescendants("*"), 4):
        for css, risk in _forward_steps(inner):
            yield _PagerWay(f"{tag}:has({css})", risk + _RISK.on_inner, needs_pager=True)


def _forward_steps(element: Element) -> Iterator[tuple[str, float]]:
    """Give the CSS and the risk of each class or attribute that says "next"."""
    tag = tag_of(element)
    for name in element.get("class", "").split():
        if words.FORWARD_NAME.search(name) and is_plain(name):
            risk = _RISK.next_class if "next" in name.lower() else _RISK.forward_class
            yield f"{tag}.{name}", risk
    for name, value in element.items():
        mentions_it = words.FORWARD_NAME.search(value) or words.MENTIONS_NEXT.search(value)
        if not (
            mentions_it or words.SAYS_NEXT.fullmatch(value) or words.ONE_ARROW.fullmatch(value)
        ):
            continue
        if name == "src":
            if file := value.rpartition("/")[2].partition("?")[0]:
                yield tag + AttributeTest(name, "*=", file).css, _RISK.picture
        elif name not in ("class", "href", "style", "rel") and is_plain(name):
            lasting = re.split(r"\d", value)[0]
            if len(value) < 60 and (lasting == value or len(lasting) > 3):
                test = AttributeTest(name, "=" if lasting == value else "^=", lasting)
                yield tag + test.css, _RISK.attribute


def _by_wording(link: Element) -> Iterator[_PagerWay]:
    text, tag = normalized(link), bare_step(link).xpath
    if not text_of(link):
        return
    is_arrow = not re.search(r"\w", text)
    lasting = max(re.split(r"\d+", text), key=len).strip()
    test = "normalize-space()={}" if lasting == text else "contains(normalize-space(), {})"
    yield _PagerWay(f"//{tag}[{test.format(xpath_string(lasting))}]", _RISK.words, is_arrow)


def _by_any_name(link: Element) -> Iterator[_PagerWay]:
    """Describe a link that only a person could tell is the next one."""
    tag = bare_step(link).css
    for element in islice(link.iter("*"), 4):
        for step in steps_for(element)[:4]:
            css = step.css if element is link else f"{tag}:has({step.css})"
            if step.is_named:
                yield _PagerWay(css, _RISK.any_name + step.risk, needs_pager=True)
    if drawing := next((each.get("d") for each in link.iter("path")), None):
        test = AttributeTest("d", "^=", drawing[:24])
        yield _PagerWay(f"{tag}:has(path{test.css})", _RISK.drawing, needs_pager=True)
