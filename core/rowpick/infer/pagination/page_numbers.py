"""Reading a pager's labels: numbers, ranges such as "11-20", and which is the present page's."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from rowpick.document.nodes import Element, TextNode, element_of
from rowpick.document.tree import Content, lineage, siblings_before, text_of
from rowpick.infer.words import pagination as words

CONTROLS = ("a", "button")
_CONTROLS_OF_A_PAGER = 60
_LONGEST_ASIDE = 10
_PARTS_OF_AN_ITEM = 4
_TEXT_BESIDE_NUMBERS = 80


class PageLabel(NamedTuple):
    """The first and the last page or row that a label names. For a plain number they are one."""

    first: int
    last: int


def number_of(node: Content) -> int | None:
    found = words.PAGE_NUMBER.fullmatch(text_of(node))
    return int(found[1]) if found else None


def label_of(node: Content) -> PageLabel | None:
    text = text_of(node)
    if found := words.PAGE_NUMBER.fullmatch(text):
        return PageLabel(int(found[1]), int(found[1]))
    if found := words.PAGE_RANGE.fullmatch(text):
        first, last = (int(re.sub(r"\D", "", each)) for each in found.groups())
        return PageLabel(first, last) if first <= last else None
    return None


def is_ellipsis(node: Content) -> bool:
    return words.ELLIPSIS.fullmatch(text_of(node)) is not None


def current_before(link: Element) -> Content | None:
    """Give the present page's label, if the link is what the pager has next after it.

    That is the next number or range. After the last number of a block it may be any link.
    """
    text, label = text_of(link), label_of(link)
    for item in islice(lineage(link), 3):
        if item is not link and (len(item) > _PARTS_OF_AN_ITEM or text_of(item) != text):
            break
        before = list(islice(_worded_before(item), 2))
        if not before:
            continue
        if label is not None:
            is_in_order = _last_number(before[0]) == label.first - 1
        else:
            is_in_order = len(before) == 2 and _counts_on(before[1], before[0])
        return before[0] if is_in_order and _is_current(before[0], item) else None
    return None


def _worded_before(item: Element) -> Iterator[Content]:
    """Pass over separators, and over a word such as "page" that is there for screen readers."""
    for before in islice(siblings_before(item), 12):
        if isinstance(before, Element) and not isinstance(before.tag, str):
            continue
        text = text_of(before)
        is_aside = len(text) <= _LONGEST_ASIDE and not _controls_in(before)
        if re.search(r"\d" if is_aside else r"\w", text):
            yield before


def _last_number(node: Content) -> int | None:
    """Bare text may hold a caption too, as in "Page 1 of 9: 1"."""
    if label := label_of(node):
        return label.last
    found = re.search(r"(?<!\d)(\d{1,9})\W*$", node.text) if isinstance(node, TextNode) else None
    return int(found[1]) if found else None


def _counts_on(earlier: Content, later: Content) -> bool:
    one, other = label_of(earlier), label_of(later)
    is_plain_link = bool(_controls_in(earlier)) and not _is_marked(element_of(earlier))
    return bool(one and other and one.last + 1 == other.first and is_plain_link)


def _controls_in(node: Content) -> list[Element]:
    return [] if isinstance(node, TextNode) else list(islice(node.iter(*CONTROLS), 2))


def _is_current(item: Content, following: Element) -> bool:
    if isinstance(item, TextNode) or not _controls_in(item):
        return True
    if _is_marked(item) and not _is_marked(following):
        return True
    return not _is_live(item) and _is_live(following)


def _is_live(item: Element) -> bool:
    return any(
        each.get("href", "#") not in ("", "#") or each.get("onclick") for each in _controls_in(item)
    )


def _is_marked(item: Element) -> bool:
    return any(
        each.get("aria-current", "false") != "false"
        or words.MARKS_CURRENT.search(each.get("class", "").replace("inactive", ""))
        or each.tag in words.EMPHASIS_TAGS
        or each.get("disabled") is not None
        or "bold" in each.get("style", "")
        for each in islice(item.iter("*"), 4)
    )


def next_number_near(control: Element) -> Element | None:
    """Find the link to the next number in the pager that the control belongs to."""
    for around in islice(control.iterancestors(), 3):
        nearby = islice(around.iter(*CONTROLS), _CONTROLS_OF_A_PAGER)
        found = [each for each in nearby if label_of(each) and current_before(each) is not None]
        if found:
            # Beside plain numbers, ranges name blocks of pages.
            return min(found, key=lambda each: number_of(each) is None)
    return None


def controls_after_block(link: Element) -> list[Element]:
    """Give the first few controls after the run of numbers that goes on from this link."""
    last = label_of(link)
    if last is None:
        return [link]
    length = None
    for around in islice(link.iterancestors(), 4):
        inner, length = length, len(text_of(around))
        has_numbers = inner is not None and inner > len(text_of(link))
        if (
            inner
            and has_numbers
            and (around.tag == "body" or length - inner > _TEXT_BESIDE_NUMBERS)
        ):
            break
        controls = dropwhile(lambda each: each is not link, around.iter(*CONTROLS))
        later = list(islice(controls, 1, _CONTROLS_OF_A_PAGER))
        reached = last.last
        for place, control in enumerate(later):
            label = label_of(control)
            is_like = (number_of(control) is None) == (number_of(link) is None)
            if label is None or label.first != reached + 1 or not is_like:
                return later[place : place + 4]
            reached = label.last
    return []


def leads_further(one: Element, other: Element) -> bool:
    """Whether two controls differ in a number of their address or script, and `one` has more."""
    for name in ("href", "onclick", *(each for each in one.attrib if each.startswith("data-"))):
        own, theirs = (re.split(r"(\d{1,9})", each.get(name, "")) for each in (one, other))
        if own[::2] == theirs[::2] and own != theirs:
            pairs = [(int(a), int(b)) for a, b in zip(own[1::2], theirs[1::2], strict=True)]
            return all(a >= b for a, b in pairs)
    return False
