"""The places in a list's rows that hold a value without words: ratings, icons, form fields."""

import re
from collections.abc import Iterator

from rowpick.document.nodes import Element
from rowpick.document.tree import count_siblings, is_shown, route, text_of
from rowpick.document.visible_text import BLOCKS
from rowpick.extract.non_text.controls import controls_in, is_button, kind_of_control
from rowpick.extract.non_text.icons import has_words, label_of_icon, name_of
from rowpick.extract.non_text.pictures import own_picture
from rowpick.extract.non_text.ratings import is_labelled_rating, is_rating, rating_of
from rowpick.infer.lists.slots import Runs, Slot, align, is_common, makes
from rowpick.infer.page.click_targets import is_dash, is_wordless, subject_of
from rowpick.infer.scoring import is_most
from rowpick.infer.words.icons import FLAG, POINTER_ICON

_ELEMENTS_SEARCHED = 150
_MOST_WORDS = 6


def icon_slots(runs: Runs) -> list[Slot]:
    """Most icons are decoration or buttons, so a place counts only where its value varies."""
    found = align(runs, _icons_in, _place_of_icon)
    slots = []
    for (place, repeat), icons in found.items():
        if not is_common(icons, runs) or (repeat and len(icons) < len(found[place, 0])):
            continue
        if _is_telling(list(icons.values()), len(runs), is_alone=(place, 1) not in found):
            slots.append(Slot(icons, is_icon=True))
    return slots


def _place_of_icon(_row: Element, part: Element, icon: Element) -> object:
    cell = next(icon.iterancestors("td"), None)
    column = None if cell is None else count_siblings(cell, "*", preceding=True, most=60)
    return makes(route(part, icon)[-3:-1]), column, icon.tag, kind_of_control(icon), is_flag(icon)


def _icons_in(top: Element) -> Iterator[Element]:
    pending, seen = list(top.iterchildren("*", reversed=True)), set()
    for _ in range(_ELEMENTS_SEARCHED):
        if not pending:
            return
        element = pending.pop()
        if is_button(element) or element.get("role") == "button":
            continue
        if kind_of_control(element) in ("hidden", "password") or not _is_seen(element):
            continue
        if not _is_icon(element):
            pending += element.iterchildren("*", reversed=True)
            continue
        subject = subject_of(element)
        icon = subject if isinstance(subject, Element) and subject.tag != "td" else element
        if icon not in seen and top in icon.iterancestors():
            seen.add(icon)
            yield icon


def _is_seen(element: Element) -> bool:
    """A box that a style sheet draws has its real one hidden."""
    return is_shown(element) or kind_of_control(element) in ("checkbox", "radio")


def _is_icon(element: Element) -> bool:
    if kind_of_control(element) or is_labelled_rating(element):
        return True
    if is_dash(element):
        return False
    is_whole = element.tag == "svg" or not len(element)
    return (is_whole or _is_labelled(element)) and is_wordless(element)


def _is_labelled(element: Element) -> bool:
    has_label = element.get("aria-label") or element.get("title")
    has_unseen_parts_only = not any(map(is_shown, element))
    return (bool(has_label) and element.tag != "a") or has_unseen_parts_only


def is_flag(icon: Element) -> bool:
    return FLAG.search(f"{icon.get('class', '')} {own_picture(icon) or ''}") is not None


def _is_telling(icons: list[Element], rows: int, *, is_alone: bool) -> bool:
    first = icons[0]
    if controls_in(first):
        return True
    if is_rating(first) and rating_of(first) is not None:
        return len(set(map(rating_of, icons))) > 1
    if first.tag == "a" or (next(first.iterancestors("a"), None) is not None and not is_alone):
        return False
    labels = [label for label in map(label_of_icon, icons) if label]
    is_badge = is_alone and not is_most(len(icons), rows)
    if not labels:
        names = {name for name in map(name_of, icons) if name and not POINTER_ICON.match(name)}
        # Icons in front of a row's details change places where a row lacks one of them.
        is_tick = is_badge and bool(names) and not any(map(_introduces_words, icons))
        return is_tick or (is_alone and len(names) > 1)
    return (len(set(labels)) > 1 or is_badge) and all(map(_is_a_name, labels))


def _introduces_words(icon: Element) -> bool:
    after = next(icon.itersiblings("*"), None)
    is_inline = after is not None and after.tag not in BLOCKS
    beside = text_of(after) if after is not None and is_inline else ""
    return has_words((icon.tail or "") + beside) or next(icon.iterancestors("a"), None) is not None


def _is_a_name(label: str) -> bool:
    """Whether it is short, and so no description of a picture, nor a time or an address."""
    is_short = has_words(label) and len(label.split()) <= _MOST_WORDS
    return is_short and not re.search(r"\d{3}|\d[:/]\d|://", label)
