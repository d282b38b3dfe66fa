"""XPath for the link after the present page's number, which goes on from block to block."""

import re
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Element, TextNode
from rowpick.document.selecting.xpath import xpath_string
from rowpick.document.tree import (
    Content,
    common_ancestor,
    lineage,
    normalized,
    parent_of,
    siblings_before,
    text_of,
)
from rowpick.infer.pagination.next_links import goes_on
from rowpick.infer.pagination.page_numbers import controls_after_block, label_of, number_of
from rowpick.infer.scoring import WEIGHTS
from rowpick.infer.selectors.candidates import Candidate
from rowpick.infer.selectors.steps import AttributeTest, SelectorStep, bare_step, steps_for, tag_of
from rowpick.infer.words import pagination as words

_RISK = WEIGHTS["risk.next_selectors"]
_SEPARATORS = "[]()|,.…-–\u00a0 "
_OF_GAPS, _ARROWS = ".…-–", "»›>"


def after_current(link: Element, current: Content) -> Iterator[Candidate]:
    """Give selectors for the link, each from another way to tell the present page's label.

    On a block's last page they find the link to the next block. On the very last page, what
    follows the label may lead back or change the page size, so the link's own label is tested.
    """
    later = controls_after_block(link)
    block_link = next(filter(goes_on, later), None)
    # Bare numbers stand all over a page, so they alone do not show where the pager is.
    must_count = any(map(number_of, later)) or isinstance(current, TextNode)
    must_count = must_count or _has_numbered_caption(current)
    is_plain = number_of(link) is not None
    for mark, risk in _marks(current, bare_step(link).xpath):
        if not must_count or not is_plain:
            test = _is_label(link, current, block_link, may_be_arrow=not later)
            yield Candidate(f"//{mark}/{_onward(link, current, block_link, f'[1][{test}]')}", risk)
        if is_plain:
            test = _is_one_more(link, current, mark, block_link)
            if not later:
                gap = _is_label(link, current, None, may_be_arrow=True)
                test += f" or {gap} and not({_without('.', _wording(link))} > 0)"
            onward = _onward(link, current, block_link, f"[position() < 5][{test}][1]")
            yield Candidate(f"//{mark}/{onward}", risk + _RISK.counting)


def _marks(current: Content, link_tag: str) -> Iterator[tuple[str, float]]:
    """Give XPath steps that find the present page's label, each with its risk."""
    others = _SEPARATORS + _wording(current)
    is_number = f"[{_without('.', others)} > 0][not(ancestor::{link_tag})]"
    if isinstance(current, TextNode):
        yield f"text(){is_number}", _RISK.after_bare_number
        return
    own = bare_step(current).xpath
    for element in islice(current.iter("*"), 3):
        for step in _current_steps(element):
            mark = step.xpath if element is current else f"{own}[.//{step.xpath}]"
            yield mark, _RISK.after_marked_number
    if next(current.iter(link_tag), None) is None:
        yield f"{own}[not(.//{link_tag})]{is_number}", _RISK.after_unlinked_number
    live = "descendant-or-self::*[@href != '#' and @href != '' or @onclick]"
    yield f"{own}[not({live})]{is_number}", _RISK.after_dead_link


def _current_steps(element: Element) -> Iterator[SelectorStep]:
    tag = tag_of(element)
    if (value := element.get("aria-current", "false")) != "false":
        yield SelectorStep(tag, 0, test=AttributeTest("aria-current", "=", value))
    for name in element.get("class", "").split():
        if words.CURRENT_CLASS.search(name):
            yield SelectorStep(tag, 0, (name,))
    if tag in words.EMPHASIS_TAGS:
        yield SelectorStep(tag, 0)
    if element.get("disabled") is not None:
        yield SelectorStep(tag, 0, test=AttributeTest("disabled"))
    if "bold" in element.get("style", ""):
        yield SelectorStep(tag, 0, test=AttributeTest("style", "*=", "bold"))


def _onward(link: Element, current: Content, block_link: Element | None, tests: str) -> str:
    """Write the step from the present page's label to the controls after it that pass the tests."""
    parent, tag = parent_of(current), bare_step(link).xpath
    item = next(each for each in lineage(link) if each.getparent() is parent)
    if block_link is not None:
        beside = next((each for each in lineage(block_link) if each.getparent() is parent), None)
        if beside is None or beside.tag != item.tag:
            pager = steps_for(common_ancestor((current, block_link)))[0]
            return f"following::{tag}{tests}[ancestor::{pager.xpath}]"
    if item is link:
        return f"following-sibling::{tag}{tests}"
    return f"following-sibling::{bare_step(item).xpath}[.//{tag}]{tests}//{tag}"


def _is_label(
    link: Element, current: Content, block_link: Element | None, *, may_be_arrow: bool
) -> str:
    """Test for a number, a range or an ellipsis. With noughts for its signs, each is a number.

    A list of one block shows no way on, though a longer list of the same site may have an arrow.
    """
    signs = _OF_GAPS + _ARROWS * may_be_arrow
    dropped = _wording(current if label_of(link) is None else link)
    if block_link is not None and label_of(block_link) is not None:
        dropped += _wording(block_link)
    letters = xpath_string("".join(dict.fromkeys(f"{signs}, {dropped}")))
    test = f"translate(., {letters}, '{'0' * len(signs)}') >= 0"
    is_covered = block_link is None or set(_wording(block_link) or "?") <= set(signs + dropped)
    return test if block_link is None or is_covered else f"{test} or {_is_like(block_link)}"


def _is_one_more(link: Element, current: Content, mark: str, block_link: Element | None) -> str:
    """Test for the very next number, where the pager shows others that must not be taken."""
    number = f"{_without('.', _wording(link))} - 1"
    if isinstance(current, TextNode):
        others = "".join(dict.fromkeys(_SEPARATORS + _wording(current)))
        spaces = xpath_string(" " * len(others))
        spaced = f"translate(preceding-sibling::text()[1], {xpath_string(others)}, {spaces})"
        test = f"contains(concat(' ', normalize-space({spaced}), '$'), concat(' ', {number}, '$'))"
    else:
        test = f"{number} = {_without(f'preceding::{mark}[1]', _wording(current))}"
    if block_link is None:
        return test
    test += f" or {_is_like(block_link)}"
    if _has_numbered_caption(current):
        # The caption's number may be taken for the present page's, and the way back follows it.
        test += f" and preceding::{bare_step(link).xpath}[1][{_without('.', _wording(link))} > 0]"
    return test


def _is_like(block_link: Element) -> str:
    """Test for the link to the next block, whose numbers change from one block to the next."""
    text = normalized(block_link)
    lasting = max(re.split(r"\d+", text), key=len).strip()
    if lasting:
        test = "normalize-space()={}" if lasting == text else "contains(., {})"
        return test.format(xpath_string(lasting))
    for element in islice(block_link.iter("*"), 4):
        for name in ("class", "src", "alt", "title", "aria-label"):
            if found := words.FORWARD_NAME.search(element.get(name, "")):
                return f"descendant-or-self::*[{AttributeTest(name, '*=', found[0]).xpath}]"
    return "not(normalize-space())"


def _has_numbered_caption(current: Content) -> bool:
    """Whether the label shares its parent with a caption such as "Page 1 of 9"."""
    if len(re.findall(r"\d+", normalized(current))) > 1 and label_of(current) is None:
        return True
    for before in siblings_before(current):
        if isinstance(before, Element) and not isinstance(before.tag, str):
            continue
        is_caption = isinstance(before, TextNode) or not before.xpath("descendant-or-self::a")
        if is_caption and re.search(r"\d", text_of(before)):
            return True
    return False


def _wording(label: Content) -> str:
    """Give the characters of a label besides its digits."""
    return re.sub(r"\d", "", normalized(label))


def _without(node: str, characters: str) -> str:
    unique = "".join(dict.fromkeys(characters))
    return f"translate({node}, {xpath_string(unique)}, '')" if unique else node
