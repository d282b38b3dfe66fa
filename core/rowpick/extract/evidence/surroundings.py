"""Where a cell stands on its page, and what stands with it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import cast

from rowpick.document.nodes import Element

# A cell's surroundings are the smallest part of the page around it with so many elements.
_SURROUNDINGS = 30
_NEIGHBOURS = 3
_LETTERS_OF_AN_ARTICLE = 600
_LEVELS_OF_A_TILE = 3


def kind_of(element: Element) -> tuple[str, str]:
    """The first class names the kind of element, and later ones its state."""
    return str(element.tag), re.split(r"[\s\d]", element.get("class", "").strip())[0]


def place_of(element: Element) -> list[tuple[str, str]]:
    return [kind_of(each) for each in (element, *islice(element.iterancestors(), 2))]


def surroundings_of(cell: Element) -> Iterator[Element]:
    box = _box_around(cell, _SURROUNDINGS)
    return islice(box.iter("*"), box.tag == "body", 4 * _SURROUNDINGS)


def neighbours_of(anchor: Element, others: Iterable[Element]) -> set[Element]:
    """What shares its box, but for the parts that hold one of the others.

    On a page with little of its own, the surroundings are mostly frame, and these are not.
    """
    parent = anchor.getparent()
    if parent is None or parent.tag in ("html", "head"):
        return set()
    box = _box_around(parent, _NEIGHBOURS)
    holders = {outer for each in (anchor, *others) for outer in (each, *each.iterancestors())}
    return set(islice(box.iterchildren("*"), _SURROUNDINGS)) - holders


def heads_an_article(heading: Element) -> bool:
    """Whether paragraphs follow it that are far longer than a notice is."""
    for box in islice(heading.iterancestors(), 2):
        texts = box.xpath("(p | */p)//text()", smart_strings=False) if box.tag != "body" else []
        if sum(map(len, cast(list[str], texts))) > _LETTERS_OF_AN_ARTICLE:
            return True
    return False


def is_in_a_tile(cell: Element) -> bool:
    """Whether it is part of one of several links to other things, as recommendations are."""
    for tile in islice(cell.iterancestors(), _LEVELS_OF_A_TILE):
        if tile.tag in ("body", "html") or next(tile.iter("h1"), None) is not None:
            break
        after = next(tile.itersiblings("*"), None)
        if after is not None and kind_of(after) == kind_of(tile):
            return all(next(each.iter("a"), None) is not None for each in (tile, after))
    return False


def _box_around(start: Element, size: int) -> Element:
    """Climbs to a box of that size. The body holds the site's frame, so it is a last resort."""
    element = start
    for outer in start.iterancestors():
        is_enough = next(islice(element.iter("*"), size, None), None) is not None
        is_frame = outer.tag in ("html", "head") or (outer.tag == "body" and element is not start)
        if is_enough or is_frame:
            break
        element = outer
    return element
