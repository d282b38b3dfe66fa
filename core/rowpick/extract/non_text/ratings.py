"""A rating as a number, from wherever the page keeps it: a label, a class, a bar, the stars."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice

from rowpick.document.nodes import Element
from rowpick.document.visible_text import is_hidden, visible_text
from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.non_text.stars import (
    RATING_WORD,
    count_glyphs,
    count_stars,
    is_drawn,
    stars_in,
)
from rowpick.extract.non_text.tooltips import tooltips_of

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLED = re.compile(rf"(?<![a-z])({'|'.join(_WORDS)})(?![a-z])", re.IGNORECASE)
_AND_A_HALF = re.compile(r"(\d)[-_ ]?(and[-_ ]a[-_ ])?(half|½)", re.IGNORECASE)
_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[.,]\d\d?)?)(?![.,]?\d)"
_OUT_OF = re.compile(
    rf"{_NUMBER}(?:\s*/\s*|(?:\s+[^\W\d]+){{1,4}}\s+)(?:5|10|100)(?![.,]?[1-9]|\d)"
)
_COUNT = re.compile(r"\([\d.,]+\)|[\d.,]+\s+(\w+ )?(reviews?|ratings|votes?)\b", re.IGNORECASE)
_STATING_ATTRIBUTE = re.compile(r"data-(.*-)?(rating|rate|score|stars?)(-?value)?")
_VALUE_ATTRIBUTES = ("aria-valuenow", "data-value", "rating", "value", "content")
_CLASS = re.compile(r"(\D*?)(\d{1,3})(?:[-_.](\d))?(\D*)")
_ABOUT_LOOKS = re.compile(r"size|width|col|font|count|max|total|x$|px", re.IGNORECASE)
_FILLER = re.compile(r"[-_]*((?<![a-z])(r|s|is|value|val|bubble))?[-_]*$")
_VARIABLE = re.compile(r"--[\w-]*(?:rating|score|stars|value)\s*:\s*(\d+(?:\.\d+)?)\s*(?:;|$)")
_BAR = re.compile(r"(?:^|;)\s*(?:width|--[\w-]+)\s*:\s*(\d+(?:\.\d+)?)%")
_USUAL_STARS = 5
_LONGEST_REMARK = 60
_ELEMENTS_SEARCHED = 60
_LEVELS_SEARCHED = 3


def rating_of(element: Element) -> int | float | None:
    """The rating, or None where there is none or it could be read in two ways."""
    try:
        return read_rating(element)
    except UnconvertedError:
        return None


def read_rating(element: Element) -> int | float | None:
    """Reads a rating from its element, from one of its stars, or from a box around it."""
    element = whole_rating(element)
    parts = _parts(element)
    for read in (_in_attribute, _in_label, _in_class, _in_unseen_words, _in_bar, count_stars):
        # Stars that each carry their own number, or two ratings in one box, say nothing.
        if len(found := _found(read, parts)) == 1:
            return _tidy(found.pop())
    outer = next(element.iterancestors(), element)
    if stars_in(outer) == [element] and (lone := count_stars(outer)) is not None:
        return _tidy(lone)
    text = visible_text(element)
    glyphs = count_glyphs(text)
    return _tidy(_in_words(text) if glyphs is None else glyphs)


def is_rating(element: Element) -> bool:
    """Whether its markup calls it a rating, so that its number is not some other number."""
    for each in _parts(whole_rating(element)):
        said = (each.get("alt", ""), each.get("src", "").rpartition("/")[2], *tooltips_of(each))
        words = " ".join((_names_of(each), *each.attrib, *said))
        if _speaks_of_rating(words) or len(stars_in(each)) >= 3:
            return True
    return False


def whole_rating(element: Element) -> Element:
    """The element around a star or a bar that is the rating as a whole, or else the element."""
    whole = inner = element
    for outer in islice(element.iterancestors(), _LEVELS_SEARCHED):
        if outer.tag in ("tr", "body") or not is_drawn(visible_text(inner)):
            break
        if is_labelled_rating(outer):
            return outer
        stars = stars_in(outer)
        is_snug = len(outer) <= 2 and is_drawn(visible_text(outer))
        is_marked = RATING_WORD.search(outer.get("class", "")) is not None
        if (inner in stars and len(stars) > 1) or (is_marked and is_snug):
            whole = outer
        elif not is_snug:
            break
        if whole is outer and rating_classes(outer):
            break
        inner = outer
    return whole


def is_labelled_rating(element: Element) -> bool:
    """Whether its label states a rating that its few words, such as a count of votes, do not."""
    labels = filter(_speaks_of_rating, tooltips_of(element))
    is_stated = any(_in_words(each) is not None for each in labels)
    if not is_stated or len(text := visible_text(element)) > _LONGEST_REMARK:
        return False
    return is_drawn(_COUNT.sub("", text))


def rating_classes(element: Element) -> list[str]:
    """The classes that say what the rating is, such as "stars-4"."""
    classes = element.get("class", "")
    if not RATING_WORD.search(classes):
        return []
    return [name for name in classes.split() if _class_number(name) is not None]


def _speaks_of_rating(words: str) -> bool:
    return bool(RATING_WORD.search(words)) or " out of " in words


def _names_of(element: Element) -> str:
    names = (element.get(name, "") for name in ("class", "itemprop", "data-testid"))
    return " ".join((str(element.tag), *names))


def _parts(element: Element) -> list[Element]:
    parts: list[Element] = []
    pending = [element]
    while pending and len(parts) < _ELEMENTS_SEARCHED:
        parts.append(part := pending.pop())
        if part.tag != "svg":
            children = part.iterchildren("*")
            pending += (each for each in children if each.tag == "meta" or not is_hidden(each))
    return parts


def _found(read: Callable[[Element], float | None], parts: list[Element]) -> set[float]:
    """The outermost parts that state a rating speak for those inside them."""
    found: dict[Element, float] = {}
    for part in parts:
        is_spoken_for = bool(found) and any(each in found for each in part.iterancestors())
        if not is_spoken_for and (value := read(part)) is not None:
            found[part] = value
    return set(found.values())


def _tidy(value: float | None) -> int | float | None:
    return None if value is None else int(value) if value == int(value) else round(value, 2)


def _in_attribute(element: Element) -> float | None:
    names = [name for name in element.attrib if _STATING_ATTRIBUTE.fullmatch(name)]
    names = [name for name in names if not re.search("max|min|best|worst|total|count|num", name)]
    is_named = RATING_WORD.search(_names_of(element)) is not None
    if element.get("itemprop") == "ratingValue" or (is_named and element.tag != "input"):
        names += _VALUE_ATTRIBUTES
    values = (re.fullmatch(r"\d{1,3}([.,]\d+)?", element.get(name, "").strip()) for name in names)
    return next((float(value[0].replace(",", ".")) for value in values if value), None)


def _in_label(element: Element) -> float | None:
    own_title = element.findtext("title", "") if element.tag == "svg" else ""
    labels = (*tooltips_of(element), element.get("alt", ""), own_title)
    return next((value for value in map(_in_words, labels) if value is not None), None)


def _in_unseen_words(element: Element) -> float | None:
    is_unseen = len(element) and is_drawn(visible_text(element))
    return _in_words(visible_text(element, hidden=True)) if is_unseen else None


def _in_words(words: str) -> float | None:
    if not words or len(words) > 120:
        return None
    text = _COUNT.sub("", _in_digits(words))
    if found := _OUT_OF.search(text):
        return float(found[1].replace(",", "."))
    numbers = [float(each.replace(",", ".")) for each in re.findall(_NUMBER, text)]
    if len(numbers) == 1 and "%" in text:
        return numbers[0] * _USUAL_STARS / 100
    # Some languages name the scale first.
    if len(numbers) == 2 and max(numbers) in (5, 10):
        numbers = [min(numbers)]
    is_about_rating = RATING_WORD.search(text) or not any(map(str.isalpha, text))
    return numbers[0] if len(numbers) == 1 and numbers[0] <= 10 and is_about_rating else None


def _in_digits(text: str) -> str:
    spelled = _SPELLED.sub(lambda word: str(_WORDS.index(word[0].lower())), text)
    return _AND_A_HALF.sub(r"\1.5", spelled)


def _numbered_names(element: Element) -> list[str]:
    """A picture of stars may have the number in its file's name."""
    file = element.get("src", "").partition("?")[0].rpartition("/")[2].rpartition(".")[0]
    is_numbered = RATING_WORD.search(file) and _class_number(file) is not None
    return rating_classes(element) or ([file] if is_numbered else [])


def _in_class(element: Element) -> float | None:
    names = _numbered_names(element)
    if len(names) != 1 or (found := _class_number(names[0])) is None:
        return None
    family, digits, tenths = found[1], found[2], found[3]
    if tenths or len(digits) == 1:
        return float(f"{digits}.{tenths or 0}")
    # `star-40` is four stars beside `star-45`, two beside `star-100`, and forty beside `star-7`.
    others = _numbers_in_family(element.getroottree().getroot(), family)
    if any(len(each) == 1 and each != "0" for each in others):
        return int(digits)
    if max(map(int, (digits, *others))) > 10 * _USUAL_STARS:
        return int(digits) * _USUAL_STARS / 100
    if digits == "10" and others <= {"10", "0"}:
        raise UnconvertedError("has a class that may mean 1 or 10", is_alarm=False)
    return int(digits) / 10


@lru_cache(maxsize=1024)
def _class_number(name: str) -> re.Match[str] | None:
    found = _CLASS.fullmatch(_in_digits(name))
    if found is None or _ABOUT_LOOKS.search(found[1] + found[4]):
        return None
    # The number must stand alone, or right beside the word that says what it counts.
    before, after = _FILLER.sub("", found[1]), found[4].lstrip("-_")
    beside = (re.split(r"[-_]+", before)[-1], re.split(r"[-_]+", after)[0])
    return found if not (before or after) or any(map(RATING_WORD.search, beside)) else None


@lru_cache(maxsize=4)
def _numbers_in_family(root: Element, family: str) -> frozenset[str]:
    path = "//*[contains(@class, $family) or contains(@src, $family)]"
    alike: list[Element] = root.xpath(path, family=family)
    found = (_class_number(name) for each in alike for name in _numbered_names(each))
    return frozenset(each[2] for each in found if each and each[1] == family)


def _in_bar(element: Element) -> float | None:
    """Full stars are laid over empty ones, and cut off at a share of the width."""
    style = element.get("style", "")
    if variable := _VARIABLE.search(style):
        return float(variable[1])
    if (bar := _BAR.search(style)) is None or float(bar[1]) > 100:
        return None
    if any(_BAR.search(each.get("style", "")) for each in element.iterdescendants("*")):
        return None
    stars = len(stars_in(element)) or count_glyphs(visible_text(element)) or 0
    return float(bar[1]) * max(stars, _USUAL_STARS) / 100
