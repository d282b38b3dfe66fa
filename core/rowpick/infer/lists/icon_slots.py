"""The places in a list's rows that hold a value without words: ratings, icons, form fields."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.text import BLOCKS
from rowpick.document.tree import is_shown, route, text_of
from rowpick.extract.takes.controls import controls_in, is_button, kind_of_control
from rowpick.extract.takes.icons import has_words, label_of_icon, name_of
from rowpick.extract.takes.pictures import own_picture
from rowpick.extract.takes.ratings import is_labelled_rating, is_rating, rating_of
from rowpick.infer.lists.slots import Slot
from rowpick.infer.page.click_targets import is_dash, is_wordless, subject_of
from rowpick.infer.page.index import stable_classes

_ELEMENTS_SEARCHED = 150
_LEAST_FILLED = 0.15
_MOST_WORDS = 6
# Such an icon opens or closes something.
_POINTER = re.compile("angle|caret|chevron")
_FLAG = re.compile(r"flags?(?![a-z])|(?<!\S)fi-", re.IGNORECASE)


def icon_slots(parts: Mapping[Element, Sequence[Element]]) -> list[Slot]:
    """Most icons are decoration or buttons, so a place counts only where its value varies."""
    found: dict[tuple[object, int], dict[Element, Element]] = defaultdict(dict)
    for row, elements in parts.items():
        repeats: Counter[object] = Counter()
        for part in elements:
            for sign in _signs_in(part):
                way = tuple((each.tag, stable_classes(each)) for each in route(part, sign)[-3:-1])
                key = (way, _place_in_table(sign), sign.tag, kind_of_control(sign), is_flag(sign))
                found[key, repeats[key]][row] = sign
                repeats[key] += 1
    return [
        Slot(signs)
        for (key, repeat), signs in found.items()
        if len(signs) >= max(_LEAST_FILLED * len(parts), 2)
        and _is_telling(list(signs.values()), len(parts), is_alone=(key, 1) not in found)
        and not (repeat and len(signs) < len(found[key, 0]))
    ]


def _signs_in(top: Element) -> Iterator[Element]:
    pending, seen = list(top.iterchildren("*", reversed=True)), set()
    for _ in range(_ELEMENTS_SEARCHED):
        if not pending:
            return
        element = pending.pop()
        if is_button(element) or element.get("role") == "button":
            continue
        if kind_of_control(element) in ("hidden", "password") or not _is_seen(element):
            continue
        if not _is_sign(element):
            pending += element.iterchildren("*", reversed=True)
            continue
        subject = subject_of(element)
        sign = subject if isinstance(subject, Element) and subject.tag != "td" else element
        if sign not in seen and top in sign.iterancestors():
            seen.add(sign)
            yield sign


def _is_seen(element: Element) -> bool:
    """A box that a style sheet draws has its real one hidden."""
    return is_shown(element) or kind_of_control(element) in ("checkbox", "radio")


def _is_sign(element: Element) -> bool:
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


def is_flag(sign: Element) -> bool:
    return _FLAG.search(f"{sign.get('class', '')} {own_picture(sign) or ''}") is not None


def _place_in_table(sign: Element) -> int | None:
    cell = next(sign.iterancestors("td"), None)
    return None if cell is None else len(list(islice(cell.itersiblings(preceding=True), 60)))


def _is_telling(signs: list[Element], rows: int, *, is_alone: bool) -> bool:
    first = signs[0]
    if controls_in(first):
        return True
    if is_rating(first) and rating_of(first) is not None:
        return len(set(map(rating_of, signs))) > 1
    if first.tag == "a" or (next(first.iterancestors("a"), None) is not None and not is_alone):
        return False
    labels = [label for label in map(label_of_icon, signs) if label]
    is_badge = is_alone and len(signs) <= 0.7 * rows
    if not labels:
        names = {name for name in map(name_of, signs) if name and not _POINTER.match(name)}
        # Icons in front of a row's details change places where a row lacks one of them.
        is_tick = is_badge and bool(names) and not any(map(_introduces_words, signs))
        return is_tick or (is_alone and len(names) > 1)
    return (len(set(labels)) > 1 or is_badge) and all(map(_is_a_name, labels))


def _introduces_words(icon: Element) -> bool:
    after = next(icon.itersiblings("*"), None)
    is_inline = after is not None and after.tag not in BLOCKS
    beside = text_of(after) if after is not None and is_inline else ""
    return has_words((icon.tail or "") + beside) or next(icon.iterancestors("a"), None) is not None


def _is_a_name(label: str) -> bool:
    """And no description of the row's picture, nor a time or an address."""
    is_short = has_words(label) and len(label.split()) <= _MOST_WORDS
    return is_short and not re.search(r"\d{3}|\d[:/]\d|://", label)
