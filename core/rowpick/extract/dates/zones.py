"""The zone that a text gives its time, in figures or by name."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial

from rowpick.extract.characters import LETTER, folded, joins, lower
from rowpick.extract.dates import zone_names
from rowpick.extract.dates.times import TIME
from rowpick.extract.dates.zone_names import agreed_offset, names_in, unknown_zone
from rowpick.language.locales import locale_of, territory_of

Zone = Callable[[datetime], timedelta]
"""A zone is a function from what its clocks show to their offset from UTC."""

_OFFSET = r"(?P<sign>[-+−–]) ?(?P<hours>\d\d?)(?:[:.]?(?P<minutes>[0-5]\d))?(?![\d:])"
_SIGNED = re.compile(r"[-+−–] ?\d")
_DIGITS = re.compile(r"\d+")
_FOUR_FIGURES = re.compile(r"(?<![^ (\[])(?P<sign>[-+−])(?P<hours>[01]\d)(?P<minutes>00|30|45)\b")
_AT_THE_TIME = re.compile(
    rf"(?<={TIME}) ?(?:z(?!{LETTER})|\(?(?=\+\d){_OFFSET}\)?)|\b(?:utc|gmt)\b"
)
_ABBREVIATION = re.compile(rf"(?<={TIME})[ ,]*\(?([A-Z][A-Za-z]?[A-Z]{{1,4}})(?!\w| [A-Z]{{2}})\)?")
_ENGLISH_NAME = re.compile(rf"(?<={TIME}) \(?([a-z]{{3,8}})\)?$")
_LEADING_ABBREVIATION = re.compile(rf"\b([A-Z]{{2,5}}) (?={TIME})")
_ZONE_ID = re.compile(r"[A-Z][a-z]+(?:/[A-Z][\w-]+){1,2}")
_FURTHEST = timedelta(hours=14)


def spelled_zone(text: str, locale: str | None) -> tuple[Zone | None, str]:
    """Takes a zone like "GMT+2" out of the text. That comes first, as it may look like a time."""
    small = lower(text)
    if _SIGNED.search(text):
        for pattern in _offset_patterns(locale):
            if found := pattern.search(small):
                return _fixed(_offset(found)), _without(text, *found.span())
    if "/" in text and (found := _ZONE_ID.search(text)) and zone_names.zone_called(found[0]):
        zone = partial(agreed_offset, found[0], [((found[0],), "generic")])
        return zone, _without(text, *found.span())
    if (name := _name_in(_DIGITS.sub("0", small), locale)) and name in small:
        tables = (names_in(locale, "long"), names_in(locale, "short"), names_in("en", "long"))
        meanings = next((each[name] for each in tables if name in each), None)
        zone = partial(agreed_offset, name, meanings or zone_names.place_names(locale)[name])
        return zone, _without(text, small.index(name), small.index(name) + len(name))
    return None, text


@lru_cache(maxsize=1024)
def zone_at_the_time(text: str, year: int, locale: str | None) -> tuple[Zone | None, str]:
    """Takes out of the text a zone like "EST", which is one only beside `TIME`."""
    if found := _AT_THE_TIME.search(lower(text)):
        offset = _offset(found) if found["sign"] else timedelta()
        return _fixed(offset), _without(text, *found.span())
    if found := _ENGLISH_NAME.search(lower(text)):
        # People write "pst" and "Eastern", where CLDR has "PST" and "Eastern Time".
        short, long = names_in("en", "short"), names_in("en", "long")
        meanings = short.get(found[1]) or long.get(f"{found[1]} time")
        if meanings and territory_of(locale or "en") in ("US", "CA"):
            return partial(agreed_offset, found[1], meanings), _without(text, *found.span())
    found = _ABBREVIATION.search(text) or _LEADING_ABBREVIATION.search(text)
    if found and (zone := _abbreviated(found[1], year, locale)):
        return zone, _without(text, *found.span())
    return None, text


def _without(text: str, start: int, end: int) -> str:
    return re.sub(r"\( *\)|\[ *\]", "", text[:start] + text[end:])


def _fixed(offset: timedelta) -> Zone:
    return lambda _: offset


def _offset(found: re.Match[str]) -> timedelta:
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    if offset > _FURTHEST:
        raise unknown_zone(found[0])
    return offset if found["sign"] == "+" else -offset


@cache
def _offset_patterns(tag: str | None) -> list[re.Pattern[str]]:
    locale = locale_of(tag)
    forms = ["GMT%s", "UTC%s", "UT%s", *([locale.zone_formats["gmt"]] if locale else [])]
    patterns = []
    for form in dict.fromkeys(map(folded, forms)):
        head, _, tail = form.partition("%s")
        patterns.append(rf"(?<![a-z]){re.escape(head.strip())} ?{_OFFSET}{re.escape(tail)}")
    return [*map(re.compile, patterns), _FOUR_FIGURES]


@lru_cache(maxsize=1024)
def _name_in(text: str, locale: str | None) -> str | None:
    """A short name in English letters could be any word, so it has to stand beside the time."""
    if "0" not in text or not re.search(rf"{LETTER}\S*{LETTER}", text):
        return None
    short = (name for name in names_in(locale, "short") if not name.isascii())
    names = [*names_in(locale, "long"), *names_in("en", "long"), *short]
    if any(word in text for word in zone_names.region_words(locale)):
        names += zone_names.place_names(locale)
    for name in sorted((name for name in names if name in text), key=len, reverse=True):
        before, _, after = text.partition(name)
        if not joins(before, name) and not joins(name, after):
            return name
    return None


def _abbreviated(name: str, year: int, locale: str | None) -> Zone | None:
    """The locale's own country comes first: "IST" is one thing in Ireland, another in India."""
    offsets = zone_names.abbreviations(territory_of(locale), year).get(name)
    tags = (locale,) if offsets else (locale, "en", "en-GB")
    for tag in tags:
        if meanings := names_in(tag, "short").get(lower(name)):
            return partial(agreed_offset, name, meanings)
    offsets = offsets or zone_names.abbreviations("", year).get(name, set())
    if len(offsets) == 1:
        return _fixed(min(offsets))
    if offsets or (name.endswith("T") and name.isupper() and len(name) in (3, 4) and name != "SAT"):
        raise unknown_zone(name)
    return None
