"""Carousels and calendars, whose arrows say "next" but turn no page of the list."""

import re
from collections.abc import Iterable
from itertools import islice, pairwise

from rowpick.document.nodes import Element
from rowpick.document.tree import lineage
from rowpick.infer.scoring import is_most
from rowpick.infer.words import pagination as words

_LEVELS = 6
_SHORTEST_MONTH, _LONGEST_MONTH, _WEEK = 28, 31, 7
_TEXTS_OF_A_CALENDAR = 150
_MOST_CELLS = 60
_LINKS_AROUND_A_MONTH = 5
# An arrow shares a box with its twin, a heading or a counter, before it shares one with content.
_ELEMENTS_BESIDE_AN_ARROW = 16
_MOST_PAGERS = 2


def turns_a_calendar(control: Element, captions: Iterable[str]) -> bool:
    """Whether the control says that it changes the month, or stands by a grid of days."""
    if any(map(words.SAYS_MONTH.search, captions)):
        return True
    for box in islice(control.iterancestors(), _LEVELS):
        if len(_texts(box)) >= _SHORTEST_MONTH:
            return _is_calendar(box)
    return False


def _is_calendar(box: Element) -> bool:
    """A pager may count to 30 as well, but not in weeks, and it names no year and no weekdays."""
    texts = _texts(box)
    numbers = [int(text) if re.fullmatch(r"[0-9]{1,3}", text) else 0 for text in texts]
    in_order = sum(0 < day == later - 1 for day, later in pairwise(numbers))
    has_days = {1, _SHORTEST_MONTH} <= set(numbers) and in_order > _SHORTEST_MONTH / 2
    if not has_days or _LONGEST_MONTH + 1 in numbers or len(texts) == _TEXTS_OF_A_CALENDAR:
        return False
    grid = box
    while inner := [
        each for each in grid.iterchildren("*") if len(_texts(each)) >= _SHORTEST_MONTH
    ]:
        grid = inner[0]
    if box.xpath("count(.//a)") - grid.xpath("count(.//a)") > _LINKS_AROUND_A_MONTH:
        return False
    heads = texts[: numbers.index(1)]
    weeks = sum(len(line) in (_WEEK, _WEEK + 1) for line in grid)
    is_headed = len(heads) >= _WEEK or any(map(words.YEAR.search, heads))
    return (is_headed or weeks > 3) and len(grid) <= _MOST_CELLS


def _texts(element: Element) -> list[str]:
    return list(islice(filter(None, map(str.strip, element.itertext())), _TEXTS_OF_A_CALENDAR))


def turns_a_carousel(control: Element, *, has_address: bool) -> bool:
    """Whether the control is named as a carousel's, or lies in one or just beside it."""
    for around in islice(lineage(control), _LEVELS):
        if around.tag in ("body", "main") or next(around.iter("h1", "main"), None) is not None:
            break
        if _is_named_carousel(around):
            return True
    return not has_address and (_is_beside_a_carousel(control) or _is_in_every_row(control))


def _is_named_carousel(element: Element) -> bool:
    """A class such as `has-slider` is about something inside the element."""
    names = [element.get(each, "") for each in ("id", "aria-roledescription")]
    names += (name for name in element.get("class", "").split() if not name.startswith("has-"))
    names += (name for name in element.attrib if name.startswith("data-"))
    return words.WIDGET_NAME.search(" ".join((str(element.tag), *names))) is not None


def _is_carousel(element: Element) -> bool:
    is_a_track = len(element) > 1 and words.SLID_ASIDE.search(element.get("style", "")) is not None
    return is_a_track or _is_named_carousel(element)


def _is_beside_a_carousel(control: Element) -> bool:
    """Whether one carousel is most of the nearest box. A list's rows may each hold a small one."""
    for box in islice(control.iterancestors(), _LEVELS):
        for inner in islice(box.iterdescendants("*"), 40):
            if _is_carousel(inner) and is_most(_size(inner), _size(box)):
                return sum(map(_is_carousel, box.iterfind(_path_to(inner, box)))) == 1
        if _size(box) > _ELEMENTS_BESIDE_AN_ARROW:
            break
    return False


def _is_in_every_row(control: Element) -> bool:
    """A list has a pager above it and one below at most."""
    box = list(islice(lineage(control), _LEVELS + 1))[-1]
    as_deep = box.iterfind(_path_to(control, box)) if box is not control else ()
    same_tag = (each for each in as_deep if each.tag == control.tag)
    return sum(_make(each) == _make(control) for each in islice(same_tag, 100)) > _MOST_PAGERS


def _make(control: Element) -> object:
    parts = (control.getparent(), *islice(control.iter("*"), 3))
    names = ("class", "aria-label", "title", "src", "d")
    marks = [each.get(name) for each in parts if each is not None for name in names]
    beside = {each.tag for each in islice(control.itersiblings(preceding=True), 3)}
    return "".join(control.itertext()).strip(), marks, beside


def _path_to(inner: Element, box: Element) -> str:
    """Give the path to all that lies as deep in the box."""
    return "/".join("*" * (list(inner.iterancestors()).index(box) + 1))


def _size(element: Element) -> int:
    return int(element.xpath("count(.//*)"))
