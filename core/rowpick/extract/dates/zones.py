"""The zone that a text gives its time, in figures or by name."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial

from rowpick.extract.characters import LETTER, joins, lower, plain
from rowpick.extract.dates.times import TIME
from rowpick.extract.dates.zone_names import (
    abbreviations,
    agreed_offset,
    place_names,
    region_words,
    unknown_zone,
    zone_called,
    zone_names,
)
from rowpick.locales import locale_of, territory_of

Zone = Callable[[datetime], timedelta]
"""From what its clocks show to their offset from UTC."""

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
    """Such as "GMT+2", and the text without it. It comes first, as it may seem to hold a time."""
    small = lower(text)
    for pattern in _offset_patterns(locale) if _SIGNED.search(text) else ():
        if found := pattern.search(small):
            return _fixed(_offset(found)), _without(text, *found.span())
    if "/" in text and (found := _ZONE_ID.search(text)) and zone_called(found[0]):
        zone = partial(agreed_offset, found[0], [((found[0],), "generic")])
        return zone, _without(text, *found.span())
    if (name := _name_in(_DIGITS.sub("0", small), locale)) and name in small:
        tables = (zone_names(locale, "long"), zone_names(locale, "short"), zone_names("en", "long"))
        meanings = next((each[name] for each in tables if name in each), None)
        zone = partial(agreed_offset, name, meanings or place_names(locale)[name])
        return zone, _without(text, small.index(name), small.index(name) + len(name))
    return None, text


@lru_cache(maxsize=1024)
def zone_at_the_time(text: str, year: int, locale: str | None) -> tuple[Zone | None, str]:
    """Such as "EST", which is a zone only beside `TIME`, and the text without it."""
    if found := _AT_THE_TIME.search(lower(text)):
        offset = _offset(found) if found["sign"] else timedelta()
        return _fixed(offset), _without(text, *found.span())
    if found := _ENGLISH_NAME.search(lower(text)):
        # People write "pst" and "Eastern", where CLDR has "PST" and "Eastern Time".
        short, long = zone_names("en", "short"), zone_names("en", "long")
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
    parts = dict.fromkeys(lower(plain(each)).partition("%s") for each in forms)
    named = (
        re.compile(rf"(?<![a-z]){re.escape(head.strip())} ?{_OFFSET}{re.escape(tail)}")
        for head, _, tail in parts
    )
    return [*named, _FOUR_FIGURES]


@lru_cache(maxsize=1024)
def _name_in(text: str, locale: str | None) -> str | None:
    """A short name in English letters could be any word, so it has to stand beside the time."""
    if "0" not in text or not re.search(rf"{LETTER}\S*{LETTER}", text):
        return None
    short = (name for name in zone_names(locale, "short") if not name.isascii())
    names = [*zone_names(locale, "long"), *zone_names("en", "long"), *short]
    if any(word in text for word in region_words(locale)):
        names += place_names(locale)
    found = [name for name in names if name in text and _stands_alone(name, text)]
    return max(found, key=len, default=None)


def _stands_alone(name: str, text: str) -> bool:
    before, _, after = text.partition(name)
    return not joins(before, name) and not joins(name, after)


def _abbreviated(name: str, year: int, locale: str | None) -> Zone | None:
    """The locale's own country comes first: "IST" is one thing in Ireland, another in India."""
    if meanings := zone_names(locale, "short").get(lower(name)):
        return partial(agreed_offset, name, meanings)
    offsets = abbreviations(territory_of(locale), year).get(name)
    for tag in () if offsets else ("en", "en-GB"):
        if meanings := zone_names(tag, "short").get(lower(name)):
            return partial(agreed_offset, name, meanings)
    offsets = offsets or abbreviations("", year).get(name, set())
    if len(offsets) == 1:
        return _fixed(min(offsets))
    if offsets or (name.endswith("T") and name.isupper() and len(name) in (3, 4) and name != "SAT"):
        raise unknown_zone(name)
    return None
