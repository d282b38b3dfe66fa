"""Running text in a row's template, and which of its markup is the template's and no writer's."""

import re
from collections.abc import Sequence

from rowpick.document.nodes import Element
from rowpick.document.tree import HEADINGS
from rowpick.document.visible_text import BLOCKS, paragraphs
from rowpick.infer.fields.template_words import is_label
from rowpick.infer.lists.row_template import Place
from rowpick.infer.page.class_names import NameRole, role_of, stable_classes
from rowpick.infer.page.similarity import is_struck
from rowpick.infer.scoring import THRESHOLDS, is_most

LONGEST_LINE = 120
_SENTENCE = 40
_LONGEST_OPENING = 20
_ARTICLE = 1000
_SEARCH_HIT = re.compile("highlight|match|keyword|(?<![a-z])hit", re.IGNORECASE)


def is_prose(place: Place, parts: Sequence[Place]) -> bool:
    """Whether it is one running text, and no set of lines or blocks that each hold a value.

    `parts` are those of its parts that say something.
    """
    texts = [part for part in parts if part.tag is None]
    if not any(len(each.texts) > THRESHOLDS.rare * len(place.texts) for each in texts):
        return False
    if sum(each.is_labelled and each.is_steady for each in texts) > 1:
        return False
    blocks = [each for each in place.parts if each.tag in BLOCKS and each.is_steady]
    if blocks or (place.parent is None and any(each.tag in BLOCKS for each in parts)):
        is_long = parts[0] is texts[0] and texts[0].usual_length > LONGEST_LINE
        return is_long and place.parent is not None and not any(map(is_named, blocks))
    lines = _line_counts(place)
    if not is_most(sum(count > 1 for count in lines), len(lines)):
        return True
    # A title may be broken into lines, and a template gives each row about as many as the next.
    is_title = any(each.tag in ("a", *HEADINGS) for each in place.line[:2])
    is_uneven = len(set(lines)) > 2 and place.usual_length > _SENTENCE
    has_fields = any(e.is_steady and (e.is_labelled or is_named(e) or e.tag == "a") for e in parts)
    return (is_title and len(texts) == len(parts)) or (is_uneven and not has_fields)


def first_paragraph(place: Place, parts: Sequence[Place]) -> Place | None:
    """Find the first paragraph of a writer's text in several, or None if it is no such text."""
    own = [part for part in parts if part.tag == "p"]
    if place.parent is None or not (len(own) > 1 or (own and own[0].is_series)):
        return None
    steady = [part for part in parts if part.is_steady]
    # A long text may have a box or two in it, such as buttons for sharing, but not the row's title.
    is_long = place.usual_length > _ARTICLE
    if any(e.tag in HEADINGS[:3] or (not is_long and _is_a_field(e)) for e in steady):
        return None
    first = max(own, key=lambda part: len(part.texts))
    return None if _opens_with_a_link(first) else first


def _is_a_field(part: Place) -> bool:
    if part.tag != "p":
        return is_named(part) or part.tag in HEADINGS
    is_short = part.usual_length < LONGEST_LINE / 2
    return _opens_with_a_link(part) or (not part.is_series and (is_short or is_named(part)))


def _opens_with_a_link(paragraph: Place) -> bool:
    return any(each.tag == "a" and each.is_steady for each in paragraph.parts[:1])


def is_of_the_template(part: Place, prose: Place) -> bool:
    """Whether an element in running text is a value, and no bold word or link of a writer's."""
    if is_named(part) or any(map(is_named, part.parts)):
        return True
    if part.variety == 1 < len(part.texts) and any(each.get("class") for each in part.wrappers):
        return True
    is_search_hit = part.tag != "a" and part.is_by_count and part.variety <= 3 < len(part.texts)
    if not part.is_steady or is_search_hit:
        return False
    if part.tag == "a" and prose.usual_length <= LONGEST_LINE:
        return True
    at_edge = 0
    for row, text in part.texts.items():
        # A number or a date may stand before a title.
        opens = 0 <= prose.texts[row].find(text) <= _LONGEST_OPENING
        at_edge += opens or prose.texts[row].endswith(text)
    lines = set(_line_counts(prose))
    is_in_even_lines = len(lines) <= 2 and min(lines) > 1 and not part.is_series
    return is_in_even_lines or at_edge >= THRESHOLDS.nearly_all * len(part.texts)


def is_incidental(part: Place, prose: Place) -> bool:
    """Whether a writer or a search marked it up, and so broke the text around it into scraps."""
    is_inline = part.tag not in (None, *BLOCKS) and bool(part.texts)
    return is_inline and not is_label(part) and not is_of_the_template(part, prose)


def is_marked_by_a_writer(place: Place) -> bool:
    has_prose = any(part.tag is None and part.usual_length > _SENTENCE for part in place.parts)
    return has_prose and any(is_incidental(part, place) for part in place.parts)


def is_named(place: Place) -> bool:
    """Whether its markup says what it is."""
    first = place.first
    if not isinstance(first, Element) or first.tag == "mark":
        return False
    if first.tag in ("time", "cite") or first.get("itemprop") or is_struck(first):
        return True
    names = [name for name in stable_classes(first) if role_of(name) is NameRole.MEANINGFUL]
    return bool(names) and not any(map(_SEARCH_HIT.search, names))


def _line_counts(place: Place) -> list[int]:
    counts = []
    for element in place.elements.values():
        lines = paragraphs(element).splitlines() if element.find("br") is not None else ["one"]
        counts.append(sum(map(bool, lines)))
    return counts
