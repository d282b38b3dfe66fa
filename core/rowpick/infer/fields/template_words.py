"""Telling a template's own words, such as labels and buttons, from those that differ by item."""

import re

from rowpick.document.nodes import Element, TextNode
from rowpick.document.tree import text_of
from rowpick.document.visible_text import BLOCKS
from rowpick.extract.non_text.icons import FOR_SCREEN_READERS
from rowpick.infer.lists.row_template import Place
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.scoring import is_most
from rowpick.infer.words.boilerplate import CALL_TO_ACTION
from rowpick.infer.words.fields import BADGE_CLASS

_LONGEST_BADGE = 60
_LONGEST_PREPOSITION = 3
_PAGES = re.compile(r"(\d+ \w+ )?\D{0,14}(1[ ,]+2|2[ ,]+3)\b[\d\s.,…]*\D{0,14}")


def says_something(place: Place) -> bool:
    """Whether it has words about the items, and not just those that the template put there."""
    if not place.texts or place.tag in ("select", "textarea", "svg"):
        return False
    # The initial that stands in for a portrait is a picture.
    if place.usual_length == 1 and any(each.get("role") == "img" for each in place.wrappers):
        return False
    if is_label(place) or _is_connective(place) or _is_a_button(place) or is_pager(place):
        return False
    spellings = {text.casefold().removesuffix("s") for text in place.texts.values()}
    if len(spellings) > 1 or place.parent is None or len(place.texts) < len(place.parent.nodes):
        return True
    # It has the same words wherever its parent stands, so only that coming and going says anything.
    is_all_of_parent = len(place.texts) == 1 or place.texts == place.parent.texts
    return _is_in_some_rows(place) and (is_all_of_parent or _is_called_a_badge(place))


def is_label(place: Place) -> bool:
    """A title may end in a colon too, but differs from row to row."""
    if place.tag in ("dt", "th") and place.parent is not None and place.variety == 1:
        return True
    recurs = place.variety <= max(len(place.texts) / 2, 1)
    return recurs and all(text[-1] in ":：" for text in place.texts.values())


def is_badge(place: Place) -> bool:
    """Whether words that are the same wherever they stand mark their rows out."""
    if place.usual_length > _LONGEST_BADGE or not _is_in_some_rows(place):
        return False
    is_marked = _is_called_a_badge(place) or any(map(is_struck, place.wrappers))
    return is_marked or (len(place.texts) > 1 and place.tag is not None)


def is_aside(place: Place) -> bool:
    """Whether its words are those of a control, or are there only for screen readers."""
    if not isinstance(first := place.first, Element):
        return False
    is_unseen = FOR_SCREEN_READERS.search(first.get("class", "")) is not None
    return is_unseen or first.tag in ("button", "label")


def is_pager(place: Place) -> bool:
    """Whether it is the "1 2 3 … 9" that leads to the later pages of a row's own thread."""
    if place.parent is None or len(place.texts) == len(place.line[-1].nodes):
        return False
    if place.tag == "a" and place.is_series:
        return all(map(str.isdecimal, place.texts.values()))
    return is_most(sum(map(bool, map(_PAGES.fullmatch, place.texts.values()))), len(place.texts))


def _is_a_button(place: Place) -> bool:
    """An element that only begins with a button may hold values after it."""
    is_control = place.tag in ("a", "button") and not any(e.tag in BLOCKS for e in place.parts)
    is_one_thing = is_control or not place.parts
    return is_one_thing and all(map(CALL_TO_ACTION.match, place.texts.values()))


def _is_connective(place: Place) -> bool:
    """Whether it is like the "Started by" or "Answered by" before a name."""
    first = place.first
    if not isinstance(first, TextNode) or place.variety > min(len(place.texts) / 4, 3):
        return False
    after = first.owner.getnext() if first.is_tail else next(iter(first.owner), None)
    if after is None or after.tag in BLOCKS or not text_of(after):
        return False
    if any(re.search(r"\d", text) for text in place.texts.values()):
        return False
    last_words = (text.split()[-1] for text in place.texts.values())
    return all(word.islower() and len(word) <= _LONGEST_PREPOSITION for word in last_words)


def _is_in_some_rows(place: Place) -> bool:
    return len(place.texts) < len(place.line[-1].nodes)


def _is_called_a_badge(place: Place) -> bool:
    return any(BADGE_CLASS.search(each.get("class", "")) for each in place.wrappers)
