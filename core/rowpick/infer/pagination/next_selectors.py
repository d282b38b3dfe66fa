"""Selectors for a next link that stay right on later pages and find nothing on the last.

A position never does: page 2 gains a "Previous" link, and the last page still has a last link.
So these rest on what says "next", or on standing just after the present page's number.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import lineage, normalized, text_of
from rowpick.document.xpath import xpath_string
from rowpick.infer.page.class_names import is_plain
from rowpick.infer.pagination.next_links import ScoredLink, number_of
from rowpick.infer.selectors.candidates import Candidate
from rowpick.infer.selectors.steps import AttributeTest, SelectorStep, bare_step, steps_for
from rowpick.infer.words import pagination as words

_FORWARD = re.compile(r"next|right|forward|older|more|suiv|weiter", re.IGNORECASE)
_CURRENT = re.compile(r"cur|active|sel|^(on|now|this)", re.IGNORECASE)
_IS_NUMBER = "number(translate(., '[]()|,.\u00a0', ''))>0"


def next_selectors(document: Document, link: ScoredLink) -> Iterator[Candidate]:
    element = link.element
    pagers = [step for each in islice(element.iterancestors(), 6) for step in steps_for(each)[:2]]
    pagers = sorted((step for step in pagers if step.risk < 4.5), key=_pager_risk)[:5]
    if link.current is not None:
        ways = list(_after_current(link))
    elif number_of(element) is None:
        ways = [*_by_markup(element), *_by_wording(element), *_by_any_name(element)]
    else:
        ways = []
    for way, needs_pager in ways:
        yield replace(way, risk=way.risk + 1.5 * needs_pager)
        for step in pagers:
            start = step.xpath if way.selector.startswith("//") else None
            selector = f"//{start}{way.selector}" if start else f"{step.css} {way.selector}"
            yield Candidate(selector, way.risk + 0.3 * _pager_risk(step))


def _pager_risk(step: SelectorStep) -> float:
    return step.risk + (0 if words.PAGER_NAME.search(step.css) else 1.5)


def _by_markup(link: Element) -> Iterator[tuple[Candidate, bool]]:
    """Each with whether it is too common to stand without the pager's name before it."""
    tag = bare_step(link).css
    if "next" in link.get("rel", "").lower().split():
        operator = "=" if link.get("rel", "").lower() == "next" else "*="
        test = AttributeTest("rel", operator, re.findall("(?i)next", link.get("rel", ""))[0])
        yield Candidate(tag + test.css, 0.3 if link.tag == "a" else 1.4), False
    for step in _forward_steps(link):
        yield Candidate(step.css, step.risk), False
    for around in islice(link.iterancestors(), 2):
        if len(list(islice(around.iter(str(link.tag)), 2))) == 1:
            for step in _forward_steps(around):
                yield Candidate(f"{step.css} {tag}", step.risk + 0.1), False
    for inner in islice(link.iterdescendants("*"), 4):
        for step in _forward_steps(inner):
            yield Candidate(f"{tag}:has({step.css})", step.risk + 1), True


def _forward_steps(element: Element) -> Iterator[SelectorStep]:
    tag = bare_step(element).tag
    for name in element.get("class", "").split():
        if _FORWARD.search(name) and is_plain(name):
            yield SelectorStep(tag, 1 if "next" in name.lower() else 2.4, (name,))
    for name, value in element.items():
        says_next = _FORWARD.search(value) or words.MENTIONS_NEXT.search(value)
        says_next = (
            says_next or words.SAYS_NEXT.fullmatch(value) or words.ONE_ARROW.fullmatch(value)
        )
        if name == "src":
            value = value.rpartition("/")[2].partition("?")[0]
            if says_next and value:
                yield SelectorStep(tag, 1.8, test=AttributeTest(name, "*=", value))
        elif says_next and name not in ("class", "href", "style", "rel") and is_plain(name):
            lasting = re.split(r"\d", value)[0]
            if len(value) < 60 and (lasting == value or len(lasting) > 3):
                yield SelectorStep(
                    tag, 1.2, test=AttributeTest(name, "=" if lasting == value else "^=", lasting)
                )


def _by_wording(link: Element) -> Iterator[tuple[Candidate, bool]]:
    text, tag = normalized(link), bare_step(link).xpath
    if not text_of(link):
        return
    is_arrow = not re.search(r"\w", text)
    lasting = max(re.split(r"\d+", text), key=len).strip()
    if lasting == text:
        test = f"normalize-space()={xpath_string(text)}"
    else:
        test = f"contains(normalize-space(), {xpath_string(lasting)})"
    is_doubtful = words.TWO_ARROWS.fullmatch(text) is not None
    yield Candidate(f"//{tag}[{test}]", 1.6 + 0.3 * is_arrow + 0.5 * is_doubtful), is_arrow


def _by_any_name(link: Element) -> Iterator[tuple[Candidate, bool]]:
    """For a link that only a person could tell is the next one."""
    for element in islice(link.iter("*"), 4):
        for step in steps_for(element)[:4]:
            css = step.css if element is link else f"{bare_step(link).css}:has({step.css})"
            if step.is_named:
                yield Candidate(css, 4 + step.risk), True
    if drawing := next((each.get("d") for each in link.iter("path")), None):
        yield (
            Candidate(
                f"{bare_step(link).css}:has(path{AttributeTest('d', '^=', drawing[:24]).css})", 5
            ),
            True,
        )


def _after_current(link: ScoredLink) -> Iterator[tuple[Candidate, bool]]:
    current = link.current
    assert current is not None
    parent = current.getparent() if isinstance(current, Element) else current.parent
    item = next(each for each in lineage(link.element) if each.getparent() is parent)
    tag = bare_step(item).xpath
    onward = f"following-sibling::{tag}[1]" + ("" if item is link.element else "//a")
    # On the last page, what follows the number may be a link back to the first.
    onward += f"[{_IS_NUMBER}]" if not normalized(link.element).isdecimal() else "[. > 0]"
    if not isinstance(current, Element):
        # The present page's number is bare text, perhaps among separators and after a caption.
        others = "".join(dict.fromkeys(re.sub(r"[\d\s]", "", current.text) + "|\u00a0"))
        number = f"translate(preceding-sibling::text()[1], {xpath_string(others)}, '')"
        yield Candidate(f"//{tag}[translate(., '[]', '') - 1 = {number}]", 4), True
        return
    own = bare_step(current).xpath
    for element in islice(current.iter("*"), 3):
        for step in _current_steps(element):
            mark = step.xpath if element is current else f"{own}[.//{step.xpath}]"
            yield Candidate(f"//{mark}/{onward}", 2.6), True
    if next(current.iter("a"), None) is None:
        yield Candidate(f"//{own}[not(.//a)][{_IS_NUMBER}]/{onward}", 3.4), True
    yield Candidate(f"//{own}[not(descendant-or-self::a/@href)][{_IS_NUMBER}]/{onward}", 3.8), True


def _current_steps(element: Element) -> Iterator[SelectorStep]:
    tag = bare_step(element).tag
    if (value := element.get("aria-current", "false")) != "false":
        yield SelectorStep(tag, 0, test=AttributeTest("aria-current", "=", value))
    for name in element.get("class", "").split():
        if _CURRENT.search(name):
            yield SelectorStep(tag, 0, (name,))
    if tag in ("b", "strong"):
        yield SelectorStep(tag, 0)
