"""A rating that is drawn as a row of stars, of which some are full."""

import re
from functools import lru_cache
from itertools import groupby, islice
from typing import TypeAlias

from rowpick.document.nodes import Element
from rowpick.document.visible_text import is_hidden, visible_text
from rowpick.extract.cells.flaws import UnconvertedError

Look: TypeAlias = frozenset[str]
"""All that can make one star look unlike another."""

RATING_WORD = re.compile(
    r"stars?(?![a-z])|(?<![a-z])(rating|rated?(?![a-z])|score|sterne?|[ée]toile|estrel+a|stell[ae]"
    r"|bewert)|rating(?![a-z])|звезд|звёзд|рейтинг|[★☆⭐星]",
    re.IGNORECASE,
)
_GLYPHS = {"★": 1, "⭐": 1, "✭": 1, "✮": 1, "☆": 0, "✩": 0, "½": 0.5, "⯪": 0.5, "⯨": 0.5}
_STAR = re.compile(r"star(?!t)|[★☆⭐✭✮✩⯪⯨]", re.IGNORECASE)
_ALL_STARS = re.compile(r"stars[^/]*$|rating[^/]*$", re.IGNORECASE)
_LIGATURE = re.compile(r"star(_\w+)?|grade")
_EMPTY = frozenset(
    {"empty", "off", "outline", "border", "o", "far", "regular", "inactive", "unfilled", "☆", "✩"}
)
_FULL = frozenset({"full", "filled", "on", "active", "checked", "selected"})
_SOLID = frozenset({"fa", "fas", "solid", "fill", "glyphicon", "⭐"})
_HALF = frozenset({"half", "½", "⯪", "⯨"})
_LOOK_ATTRIBUTES = "class", "src", "href", "xlink:href", "fill", "style", "data-prefix", "data-icon"
_POSITION = re.compile(r"(?<=star)[-_]*\d\b", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\x00-\x7f]")
_MOST_STARS = 10
_ROWS_COMPARED = 200


def is_drawn(text: str) -> bool:
    """Whether the text is no more than stars, as glyphs or as an icon font's names for them."""
    return not _LIGATURE.sub("", text).strip(" \ufe0f" + "".join(_GLYPHS))


def stars_in(element: Element) -> list[Element]:
    """Finds the element's children that are the stars of one rating."""
    if len(element) > 2 * _MOST_STARS:
        return []
    drawn = [each for each in element.iterchildren("*") if _could_be_star(each)]
    stars = [each for each in drawn if _STAR.search(" ".join(_look(each)))]
    if len(drawn) >= 3 and len({each.tag for each in drawn}) == 1:
        is_rating = RATING_WORD.search(element.get("class", "")) is not None
        stars = drawn if is_rating and len(stars) < 3 else stars
    return stars if len(stars) <= _MOST_STARS else []


def count_glyphs(text: str) -> float | None:
    worths = [_GLYPHS[each] for each in text if each in _GLYPHS]
    return sum(worths) if worths and is_drawn(text) else None


def count_stars(row: Element) -> float | None:
    """Stars fill up from the start, so of two looks the first is the full one."""
    looks = [_look(star) for star in stars_in(row)]
    if not looks or (len(looks) == 1 and not _is_one_star(looks[0], row)):
        return None
    wholes = [look for look in looks if not _says(look, _HALF)]
    halves = (len(looks) - len(wholes)) / 2
    runs = [look for look, _ in groupby(wholes)]
    if len(runs) > 2 or halves > 0.5:
        return None
    if len(runs) == 2:
        is_reversed = _stated_fullness(runs[0]) < _stated_fullness(runs[1])
        return wholes.count(runs[is_reversed]) + halves
    if halves:
        return next(place for place, look in enumerate(looks) if _says(look, _HALF)) + halves
    return len(looks) if _are_full(runs[0], row) else 0


def _could_be_star(element: Element) -> bool:
    if element.tag in ("br", "input", "meta", "script") or is_hidden(element):
        return False
    inner = element
    while inner.tag != "svg" and len(inner) == 1:
        inner = inner[0]
    if inner.tag != "svg" and len(inner):
        return False
    text = visible_text(element)
    is_one = len(text.rstrip("\ufe0f")) <= 1 or _LIGATURE.fullmatch(text) is not None
    return is_one and is_drawn(text)


def _look(star: Element) -> Look:
    parts = {visible_text(star)}
    for each in islice(star.iter("*"), 4):
        for name in _LOOK_ATTRIBUTES:
            if name != "href" or each.tag != "a":
                parts.update(_POSITION.sub("", each.get(name, "")).split())
        # A full star and an empty one may differ only in the line that is drawn.
        parts.add(str(hash(each.get("d", ""))))
    return frozenset(parts)


def _says(look: Look, words: frozenset[str]) -> bool:
    return any(word.lower() in words for part in look for word in _WORD.findall(part))


def _stated_fullness(look: Look) -> int:
    return -1 if _says(look, _EMPTY) else int(_says(look, _FULL))


def _is_one_star(look: Look, row: Element) -> bool:
    """A lone element may as well be a sprite of all five, for something that nobody has rated."""
    if any(_ALL_STARS.search(part) for part in look):
        return False
    is_picture = next(row.iter("img"), None) is not None
    if is_picture or _says(look, _SOLID | _FULL | _HALF) or not look.isdisjoint(_GLYPHS):
        return True
    full, _ = _looks_on_page(row.getroottree().getroot(), str(row.tag), row.get("class"))
    return look in full


def _are_full(look: Look, row: Element) -> bool:
    """Where all the stars look alike, the page's other ratings show what that look means."""
    if stated := _stated_fullness(look):
        return stated > 0
    full, empty = _looks_on_page(row.getroottree().getroot(), str(row.tag), row.get("class"))
    if look in full or look in empty:
        return look not in empty
    stars = stars_in(row)
    # A style sheet can colour a glyph either way, but not a picture file.
    is_picture = next(stars[0].iter("img"), None) is not None
    if is_picture or len(stars) not in (5, 10) or _says(look, _SOLID):
        return True
    raise UnconvertedError("shows stars that may be all full or all empty", is_alarm=False)


@lru_cache(maxsize=4)
def _looks_on_page(root: Element, tag: str, classes: str | None) -> tuple[set[Look], set[Look]]:
    """The looks of full stars and of empty ones, in the page's ratings that are made like this."""
    alike = (each for each in root.iter(tag) if each.get("class") == classes and len(each))
    full: set[Look] = set()
    empty: set[Look] = set()
    for row in islice(alike, _ROWS_COMPARED):
        looks = [_look(star) for star in stars_in(row)]
        if len(set(looks)) > 1:
            last, first = sorted((looks[-1], looks[0]), key=_stated_fullness)
            full.add(first)
            empty.add(last)
        elif 1 < len(looks) < 5:
            # This page draws no empty stars.
            full.add(looks[0])
    return full, empty
