"""Which places of a row's template hold a value in words, as a whole or as a part of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from unicodedata import category

from rowpick.document.nodes import Element, TextNode
from rowpick.document.tree import HEADINGS, text_of
from rowpick.document.visible_text import BLOCKS, paragraphs
from rowpick.extract.non_text.icons import FOR_SCREEN_READERS
from rowpick.infer.fields.names import field_word, look_of
from rowpick.infer.lists.row_template import Place
from rowpick.infer.lists.slots import Slot, is_split_price
from rowpick.infer.page.class_names import NameRole, role_of, stable_classes
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.words.boilerplate import CALL_TO_ACTION
from rowpick.infer.words.fields import BADGE_CLASS, FIELDS_WITH_PARTS

_LONGEST_BADGE = 40
_LONGEST_LINE = 120
_CONTROLS = ("select", "textarea", "svg")
_ONE_VALUE = ("price", "date", "time")
_DATE_IN_ANY_LANGUAGE = re.compile(r"(\w+,? )?(\d\d?\.? ?[^\W\d]+|[^\W\d]+ ?\d\d?)[., ]*(\d{2,4})?")


def text_slots(template: Sequence[Place]) -> list[Slot]:
    """Find the slots of text, in the order of the page."""
    return [slot for place in template if _says_something(place) for slot in _slots_at(place)]


def _slots_at(place: Place) -> Iterator[Slot]:
    every = [part for part in place.parts if _says_something(part)]
    parts = [part for part in every if not _is_aside(part)] or every
    if not parts or _is_one_price(place):
        if len(set(place.texts.values())) > 1 or _is_badge(place):
            yield _slot(place)
        elif len(place.texts) == 1:
            yield replace(_slot(place), is_stray=True)
    elif _is_prose(place, parts):
        yield from _in_prose(place, parts)
    elif len(parts) == 1:
        yield from _around_one(place, parts[0])
    else:
        yield from _side_by_side(place, parts)
    for part in every:
        yield from () if part in parts else _slots_at(part)


def _side_by_side(place: Place, parts: list[Place]) -> Iterator[Slot]:
    if _reads_as_one(place, parts):
        parts = [part for part in parts if not _is_scrap(part, place)]
        yield _slot(place, is_whole=bool(parts))
    if _is_marked_by_a_writer(place):
        # The bare texts after the first are the ends of sentences.
        texts = [part for part in parts if part.tag is None and not part.is_labelled]
        parts = [e for e in parts if e not in texts[1:] and not _is_incidental(e, place)]
    for part in parts:
        yield from _slots_at(part)


def _slot(place: Place, *, is_whole: bool = False) -> Slot:
    slot = place.slot({row: place.nodes[row] for row in place.texts})
    return replace(slot, is_whole=is_whole, is_aside=any(map(_is_aside, place.line)))


def _says_something(place: Place) -> bool:
    """Whether it has words that the template did not put there, as it did labels and buttons."""
    if place.tag in _CONTROLS or not place.texts:
        return False
    texts = set(place.texts.values())
    if place.tag in ("dt", "th") and place.parent is not None and len(texts) == 1:
        return False
    if _is_label(place) or _is_connective(place) or all(map(CALL_TO_ACTION.match, texts)):
        return False
    if len({text.casefold().removesuffix("s") for text in texts}) > 1 or place.parent is None:
        return True
    # The same words are a badge where they come and go. A lone row does not show which they are.
    return len(place.texts) < len(place.parent.nodes) or _is_only_in_some(place)


def _is_label(place: Place) -> bool:
    """A title may end in a colon too, but differs from row to row."""
    texts = set(place.texts.values())
    return len(texts) <= max(len(place.texts) / 2, 1) and all(each[-1] in ":：" for each in texts)


def _is_connective(place: Place) -> bool:
    """Whether it is like the "Started by" or "Answered by" before a name."""
    first, texts = place.first, set(place.texts.values())
    if not isinstance(first, TextNode) or len(texts) > min(len(place.texts) / 4, 3):
        return False
    after = first.owner.getnext() if first.is_tail else next(iter(first.owner), None)
    is_before_value = after is not None and after.tag not in BLOCKS and bool(text_of(after))
    return is_before_value and all(text[-1].isalpha() and len(text) < 25 for text in texts)


def _is_only_in_some(place: Place) -> bool:
    """Whether it is a value of something that only some rows have, and no label in that."""
    assert place.parent is not None
    if len(place.texts) == len(place.line[-1].nodes):
        return False
    return len(place.texts) == 1 or place.texts == place.parent.texts or _is_called_a_badge(place)


def _is_badge(place: Place) -> bool:
    """Whether words that are the same wherever they stand mark their rows out."""
    text = next(iter(place.texts.values()))
    is_marked = _is_called_a_badge(place) or any(map(is_struck, _elements_around(place)))
    if len(text) > _LONGEST_BADGE or len(place.texts) == len(place.line[-1].nodes):
        return False
    return is_marked or (len(place.texts) > 1 and place.tag is not None)


def _is_called_a_badge(place: Place) -> bool:
    return any(BADGE_CLASS.search(each.get("class", "")) for each in _elements_around(place))


def _elements_around(place: Place) -> Iterator[Element]:
    """Give its first node, and the wrappers of that which hold no other words."""
    for each in place.line[:3]:
        row = next(iter(place.texts))
        if isinstance(node := each.nodes[row], Element) and each.texts[row] == place.texts[row]:
            yield node


def _is_aside(place: Place) -> bool:
    first = place.first
    if not isinstance(first, Element):
        return False
    return first.tag in ("button", "label") or bool(
        FOR_SCREEN_READERS.search(first.get("class", ""))
    )


def _is_one_price(place: Place) -> bool:
    elements = (node for node in place.nodes.values() if isinstance(node, Element))
    return is_most(sum(map(is_split_price, elements)), len(place.texts))


def _is_prose(place: Place, parts: list[Place]) -> bool:
    """Whether it is running text of its own, in which parts may be marked up."""
    texts = [part for part in parts if part.tag is None]
    blocks = [part for part in place.parts if part.tag in BLOCKS and part.texts]
    if not texts or any(map(_is_named, blocks)):
        return False
    if sum(part.is_labelled and _is_steady(part, place) for part in texts) > 1:
        return False
    if blocks:
        is_long = _usual_length(texts[0]) > _LONGEST_LINE and parts[0] is texts[0]
        is_loose = _is_a_text(place) and not any(_is_steady(each, place) for each in blocks)
        return place.parent is not None and (is_long or is_loose)
    # A template gives each row the same number of lines, give or take one, and a writer does not.
    lines = [_lines_in(node) for node in place.nodes.values() if isinstance(node, Element)]
    is_in_lines = is_most(sum(count > 1 for count in lines), len(lines))
    is_long = _usual_length(place) > _LONGEST_LINE
    return not is_in_lines or (is_long and len(set(lines)) > 3 and _is_all_loose(place, parts))


def _is_all_loose(place: Place, parts: list[Place]) -> bool:
    return not any(part.is_labelled and _is_steady(part, place) for part in parts)


def _usual_length(place: Place) -> float:
    return median(map(len, place.texts.values()))


def _is_marked_by_a_writer(place: Place) -> bool:
    has_prose = any(
        part.tag is None and part.texts and _usual_length(part) > _LONGEST_BADGE
        for part in place.parts
    )
    return has_prose and any(_is_incidental(part, place) for part in place.parts)


def _is_incidental(part: Place, prose: Place) -> bool:
    """Whether a writer or a search marked it up, as with a bold word, and no template did."""
    is_inline = part.tag not in (None, *BLOCKS) and bool(part.texts)
    return is_inline and not _is_label(part) and not _is_of_the_template(part, prose)


def _lines_in(element: Element) -> int:
    has_breaks = element.find("br") is not None
    return len(list(filter(None, paragraphs(element).splitlines()))) if has_breaks else 1


def _in_prose(place: Place, parts: list[Place]) -> Iterator[Slot]:
    """Give the whole, and the parts of it that a template marked up and no writer."""
    marked = [part for part in parts if part.tag and _is_of_the_template(part, place)]
    rest = [part for part in parts if part.tag is None and _is_steady(part, place)]
    if not marked or len(rest) > len(marked) or any(_is_incidental(e, place) for e in place.parts):
        rest = []
    chosen = [part for part in parts if part in (*marked, *rest) and not _is_scrap(part, place)]
    yield _slot(place, is_whole=any(e in chosen for e in rest) and len(chosen) > 1)
    for part in chosen:
        yield from _slots_at(part)


def _is_of_the_template(part: Place, prose: Place) -> bool:
    if _is_named(part) or any(map(_is_named, part.parts)):
        return True
    variety = len(set(part.texts.values()))
    if (
        variety == 1 < len(part.texts)
        and isinstance(part.first, Element)
        and part.first.get("class")
    ):
        return True
    if not _is_steady(part, prose) or (
        part.tag != "a" and variety <= 3 < len(part.texts) and part.is_by_count
    ):
        return False
    at_edge = sum(_is_at_edge(text, prose.texts[row]) for row, text in part.texts.items())
    is_in_a_line = part.tag == "a" and _usual_length(prose) <= _LONGEST_LINE
    is_alone = _lines_in_most(prose) and not part.is_series
    return at_edge >= THRESHOLDS.nearly_all * len(part.texts) or is_in_a_line or is_alone


def _lines_in_most(place: Place) -> bool:
    """Whether each row has the same number of lines, and more than one."""
    lines = {_lines_in(node) for node in place.nodes.values() if isinstance(node, Element)}
    return len(lines) <= 2 and min(lines) > 1


def _is_at_edge(part: str, whole: str) -> bool:
    return whole.startswith(part) or whole.endswith(part)


def _is_steady(part: Place, whole: Place) -> bool:
    return is_most(len(part.texts), len(whole.texts))


def _is_named(place: Place) -> bool:
    """Whether its markup says what it is. A class that marks a search's hits does not."""
    first = place.first
    if not isinstance(first, Element) or first.tag == "mark":
        return False
    if first.tag in ("time", "cite") or first.get("itemprop") or is_struck(first):
        return True
    names = [name for name in stable_classes(first) if role_of(name) is NameRole.MEANINGFUL]
    return bool(names) and not re.search("highlight|match|keyword|hit", " ".join(names), re.I)


def _around_one(place: Place, part: Place) -> Iterator[Slot]:
    """Give the only value in it, with the sign or the unit beside that if it is a bare number."""
    inner = list(_slots_at(part))
    if (part.is_series and len(inner) == 1 and _is_one_text(place, part)) or (
        len(inner) == 1 and not part.is_series and _completes(place, part)
    ):
        yield _slot(place)
    else:
        yield from inner


def _is_one_text(place: Place, series: Place) -> bool:
    """Whether a series reads as one text, as do paragraphs, and names with commas between."""
    others = [part for part in place.parts if part is not series]
    if place.parent is None or any(part.texts for part in others):
        return False
    return series.tag == "p" or any(part.tag is None for part in others)


def _completes(place: Place, part: Place) -> bool:
    if place.parent is not None and _is_scrap(part, place):
        return True
    row, text = next(iter(part.texts.items()))
    rest = place.texts[row].replace(text, "", 1).strip()
    if (
        not rest
        or len(rest) > _LONGEST_BADGE
        or place.parent is None
        or not _is_steady(part, place)
    ):
        return False
    if any(category(each) == "Sc" or each == "%" for each in rest) and len(rest) < 5:
        return True
    is_bare = not _is_named(part) and part.tag not in ("a", None, *BLOCKS) and not part.parts
    is_count = re.fullmatch(r"[\d.,]+", text) and place.texts[row].startswith(text)
    return is_bare and bool(is_count) and rest[0].isalpha() and " " not in rest


def _reads_as_one(place: Place, parts: list[Place]) -> bool:
    """Whether several values make one as well, as do a range, an address and a date in pieces."""
    if place.parent is None:
        return False
    if place.tag in (*HEADINGS, "time", "address"):
        return True
    if _is_a_text(place) and not any(map(_is_named, parts)):
        return True
    if _usual_length(place) > _LONGEST_LINE:
        return False
    kinds = {_kind_of_value(part) for part in parts}
    if _kind_of_value(place) and (len(kinds) == 1 or "" not in kinds or "date" not in kinds):
        return True
    words = {field_word(each) for each in _elements_around(place)} & FIELDS_WITH_PARTS
    if words == {"price"}:
        return all(map(_has_a_price, parts))
    if any(part.tag in BLOCKS for part in parts) and not words & {"date", "address", "location"}:
        return False
    if words == {"title"}:
        return not any(each.tag == "a" for part in parts for each in part.walk())
    is_joined = any(part.tag is None and not part.texts for part in place.parts)
    return bool(words) or (is_joined and len({(e.tag, _kind_of_value(e)) for e in parts}) == 1)


def _has_a_price(place: Place) -> bool:
    return any(_kind_of_value(each) == "price" for each in place.walk() if each.texts)


def _is_a_text(place: Place) -> bool:
    words = map(field_word, _elements_around(place))
    return any(word in ("description", "summary", "address") for word in words)


def _kind_of_value(place: Place) -> str:
    """Say whether most of its texts are one price, one date or one time."""
    texts = list(place.texts.values())[:8]
    looks = [look_of(text) for text in texts]
    for kind in _ONE_VALUE:
        if is_most(looks.count(kind), len(looks)):
            return kind
    first = place.first
    is_called_so = isinstance(first, Element) and (
        first.tag == "time" or field_word(first) == "date"
    )
    return "date" if is_called_so and all(map(_DATE_IN_ANY_LANGUAGE.fullmatch, texts)) else ""


def _is_scrap(part: Place, whole: Place) -> bool:
    """Whether it is the cents of a price or the day of a date, which say nothing alone."""
    if not (kind := _kind_of_value(whole)) or _kind_of_value(part):
        return False
    form = r"[\d.,\s]+|[A-Z]{3}" if kind == "price" else r"\W*\w+\W*"
    return all(re.fullmatch(form, text) for text in part.texts.values())
