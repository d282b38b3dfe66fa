"""Values that a template marks up in parts and a person reads as one, such as a date or a range."""

import re
from collections.abc import Sequence
from unicodedata import category

from rowpick.document.tree import HEADINGS
from rowpick.document.visible_text import BLOCKS
from rowpick.infer.fields.names import field_word, look_of
from rowpick.infer.fields.prose import LONGEST_LINE, is_named
from rowpick.infer.lists.row_template import Place
from rowpick.infer.scoring import is_most
from rowpick.infer.words.fields import FIELDS_WITH_PARTS

_TEXTS_READ = 8
_LONGEST_UNIT = 20
# A day and a month in any language, or in figures, with perhaps a weekday and a year.
_DATE_IN_PIECES = re.compile(
    r"(\w+,? )?(\d\d?\.? ?[^\W\d]+|[^\W\d]+ ?\d\d?)[., ]*(\d{2,4})?"
    r"|\d\d? \d{4}[-./]\d\d?|\d{4}[-./]\d\d? \d\d?|\d\d?[-./]\d\d? \d{4}|\d{4} \d\d?[-./]\d\d?"
)
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


def reads_as_one(place: Place, parts: Sequence[Place]) -> bool:
    """Whether several values make one as well. `parts` are the places that hold them."""
    if place.parent is None:
        return False
    words = set(map(field_word, place.wrappers)) & FIELDS_WITH_PARTS
    steady = [part for part in parts if part.is_steady] or parts
    is_plain = not any(part.is_steady and (is_named(part) or part.is_labelled) for part in parts)
    is_text = words & {"description", "summary"} or all(e.tag in (None, "p") for e in steady)
    if place.tag in (*HEADINGS, "time", "address") or (is_text and is_plain and _are_bare(parts)):
        return True
    if place.usual_length > LONGEST_LINE:
        return False
    kinds = set(map(_kind_of_value, parts))
    if _kind_of_value(place) and not kinds >= {"", "date"}:
        return True
    if words == {"price"}:
        return all(any(_kind_of_value(e) == "price" for e in part.walk()) for part in parts)
    if any(part.tag in BLOCKS for part in parts):
        return bool(words & {"date", "address", "location"})
    if words == {"title"}:
        return not any(each.tag == "a" for part in parts for each in part.walk())
    is_joined = any(part.tag is None and not part.texts for part in place.parts)
    are_alike = len(kinds) == 1 or ("date" in kinds and all(map(_is_figures, parts)))
    is_range = is_joined and are_alike and len({part.tag for part in parts}) == 1
    return bool(words) or is_range or (place.tag == "td" and is_plain)


def _is_figures(place: Place) -> bool:
    return not any(re.search(r"[^\W\d]", text) for text in place.texts.values())


def _are_bare(parts: Sequence[Place]) -> bool:
    """Whether they are a writer's lines or paragraphs, and no title or price in a `p` each."""
    for part in parts:
        is_field = part.tag == "p" and part.is_steady and part.usual_length < LONGEST_LINE / 2
        if is_field or any(each.tag == "a" and each.is_steady for each in part.parts[:1]):
            return False
    return True


def is_completed_by(part: Place, whole: Place) -> bool:
    """Whether the only value in an element needs the rest: a currency, a unit, or other values."""
    if whole.parent is None:
        return False
    if part.is_series:
        # Names with commas between read as one text.
        others = [each for each in whole.parts if each is not part]
        return any(each.tag is None for each in others) and not any(each.texts for each in others)
    if is_scrap(part, whole):
        return True
    row, text = next(iter(part.texts.items()))
    rest = whole.texts[row].replace(text, "", 1).strip()
    if not 0 < len(rest) <= _LONGEST_UNIT or not part.is_steady:
        return False
    if len(rest) < 5 and any(category(each) == "Sc" or each == "%" for each in rest):
        return True
    is_bare = not is_named(part) and part.tag not in ("a", None, *BLOCKS) and not part.parts
    is_count = re.fullmatch(r"[\d.,]+", text) is not None and whole.texts[row].startswith(text)
    return is_bare and is_count and rest[0].isalpha() and " " not in rest


def is_scrap(part: Place, whole: Place) -> bool:
    """Whether it is the cents of a price or the day of a date, which say nothing alone."""
    if part.tag == "a" or not (kind := _kind_of_value(whole)) or _kind_of_value(part):
        return False
    if set(map(field_word, part.wrappers)) - {"", kind, "year"}:
        return False
    form = r"[\d.,\s]+|[A-Z]{3}" if kind == "price" else r"\W*(\d{1,4}|[^\W\d]{1,9})\W*"
    return all(re.fullmatch(form, text) for text in part.texts.values())


def _kind_of_value(place: Place) -> str:
    """Say whether most of its texts are one price, one date or one time."""
    texts = list(place.texts.values())[:_TEXTS_READ]
    looks = list(map(look_of, texts))
    for kind in ("price", "date", "time"):
        if is_most(looks.count(kind), len(looks)):
            return kind
    if not texts or not all(map(_DATE_IN_PIECES.fullmatch, texts)):
        return ""
    is_called_so = any(each.tag == "time" or field_word(each) == "date" for each in place.wrappers)
    return "date" if is_called_so or all(map(_YEAR.search, texts)) else ""
