"""The date in a text, as ISO 8601. What could be read in two ways is refused, never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timezone
from functools import lru_cache
from typing import NamedTuple

from rowpick.extract.cells.flaws import several, unclear, unread_time
from rowpick.extract.characters import LETTER, lower, plain
from rowpick.extract.dates.calendars import gregorian_year, other_calendar
from rowpick.extract.dates.day_ranges import DAY, has_other_days
from rowpick.extract.dates.days import ORDINAL, days_in, month_numbers, month_pattern
from rowpick.extract.dates.relative_days import relative_day
from rowpick.extract.dates.times import TIME, Clock, has_a_stray_time, time_in
from rowpick.extract.dates.zones import Zone, spelled_zone, zone_at_the_time

_LONGEST_TEXT = 2000
_ISO = re.compile(r"(?:19|20)\d\d-\d\d-\d\d(T\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_ISO_T = re.compile(rf"(?<={DAY})[tT](?=\d)")
_UNKNOWN_MONTH = re.compile(
    rf"(?<![\w.,])\d\d?{ORDINAL} (?:de )?{LETTER}[^\d ]{{2,}}(?: [^\d ]+)?"
    r" (?:1[349]|2[05]|57)\d\d\b"
)
_TIMESTAMP = re.compile(r"1\d{9}(\d{3})?")
_COUNT_OF_DAYS = re.compile(r"[2-6]\d{4}([.,]\d+)?")
# After a time with seconds, a "T" or a space of its own, "-05:00" is an offset and no range.
_CLOSING_OFFSET = re.compile(
    rf"(?:{DAY}t[\d:.,]+|:\d\d:\d\d(?:[.,]\d+)? ?|:\d\d(?: ?[ap]m)? (?=.\d\d:?\d\d))"
    r"(-\d\d(?::?\d\d)?)(?![\d:]| ?[ap]\.?m)"
)


class Moment(NamedTuple):
    """A date that has been read, as ISO 8601, with what else its text held."""

    value: str
    rest: str = ""
    """The words around it, with `DAY` and `TIME` where those stood."""
    is_whole: bool = True
    """It is as exact as the text."""


def read_date(text: str, locale: str | None, fetched: datetime) -> str:
    return read_moment(text, locale, fetched).value


def read_moment(text: str, locale: str | None, fetched: datetime) -> Moment:
    """Reads the date, and keeps all that was written around it."""
    if found := _ISO.fullmatch(text):
        with suppress(ValueError):
            moment = datetime.fromisoformat(text)
            if moment.year <= fetched.year:
                return Moment(moment.isoformat() if found[1] else text)
    if len(text := plain(text).replace("−", "-")) > _LONGEST_TEXT:
        raise unclear("is too long to be a date")
    if _TIMESTAMP.fullmatch(text):
        return Moment(datetime.fromtimestamp(int(text[:10]), UTC).isoformat(), is_whole=False)
    if _COUNT_OF_DAYS.fullmatch(text):
        raise unclear("may be a spreadsheet's count of days: save that column as dates")
    small = lower(text)
    days = days_in(small, locale, fetched)
    if not days:
        return _without_a_day(small, locale, fetched) or _relative_moment(text, locale, fetched)
    if len({day for day, _ in days}) > 1:
        raise several("dates")
    for start, end in sorted((found.span() for _, found in days), reverse=True):
        text = text[:start] + DAY + text[end:]
    return _moment_on(days[0][0], text, locale)


def _moment_on(day: date, rest: str, locale: str | None) -> Moment:
    """The day, at the time and in the zone that the rest of its text gives."""
    if rest == DAY:
        return Moment(day.isoformat())
    zone, clock, rest = _zone_and_clock(rest, locale)
    value = day.isoformat()
    if clock:
        if zone is None:
            zone, rest = zone_at_the_time(rest, day.year, locale)
        moment = datetime.combine(day, clock.at)
        value = (moment.replace(tzinfo=timezone(zone(moment))) if zone else moment).isoformat()
    is_whole = clock.is_whole if clock else zone is None
    return Moment(value, _checked_rest(rest, day.day, locale), is_whole)


@lru_cache(maxsize=2048)
def _zone_and_clock(rest: str, locale: str | None) -> tuple[Zone | None, Clock | None, str]:
    if "-" in rest and (found := _CLOSING_OFFSET.search(lower(rest))):
        rest = f"{rest[: found.start(1)]} UTC{rest[found.start(1) :]}"
    zone, rest = spelled_zone(_ISO_T.sub(" ", rest), locale)
    if clock := time_in(lower(rest), locale):
        rest = rest[: clock.span[0]] + TIME + rest[clock.span[1] :]
    return zone, clock, rest


@lru_cache(maxsize=2048)
def _checked_rest(rest: str, day: int, locale: str | None) -> str:
    """Returns what is left of a text, and refuses it if any of that could change the date."""
    rest = " ".join(lower(rest).split())
    if has_other_days(rest.replace(TIME, " "), day, locale):
        raise several("dates")
    if has_a_stray_time(rest, locale):
        raise unread_time()
    return rest


def _without_a_day(text: str, locale: str | None, now: datetime) -> Moment | None:
    """A month or a year alone is a date too. A day without its year is not."""
    if re.fullmatch(r"(1[5-9]|2[01])\d\d(-(0[1-9]|1[0-2]))?", text):
        return Moment(text)
    month = month_pattern(locale)
    found = re.search(rf"{month},? (?:del? )?(?P<year>\d{{4}})(?!\d)", text)
    if found and not re.search(r"\d\D{0,8}$", text[: found.start()]):
        rest = text[: found.start()] + DAY + text[found.end() :]
        if re.search(rf"{month}|{DAY}\W*(?:{LETTER}+ )?\d+(?! ?{LETTER})", rest):
            raise several("dates")
        year = gregorian_year(found["year"], found, locale, now)
        return Moment(f"{year:04}-{month_numbers(locale)[found['month']]:02}", rest)
    if found := re.fullmatch(r"((?:19|20)\d\d) ?[年년] ?(0?[1-9]|1[0-2]) ?[月월]", text):
        return Moment(f"{found[1]}-{int(found[2]):02}")
    if re.search(r"[\d元] ?[年년] ?\d\d? ?[月월]|(?<![\d.])\d{3}([-/.])\d\d?\1\d\d?(?!\d)", text):
        raise other_calendar()
    if re.search(rf"\d\D{{0,8}}{month}", text) or re.search(rf"{month} ?\d", text):
        advice = 'add it with a "template" clean-up, or take the part with one date'
        raise unclear(f"has no year, or several days: {advice}")
    if _UNKNOWN_MONTH.search(text):
        raise unclear('has a month of another language or calendar: set the column\'s "locale"')
    return None


def _relative_moment(text: str, locale: str | None, fetched: datetime) -> Moment:
    """Reads a text such as "3 days ago" or "yesterday at 3 pm"."""
    now = fetched.replace(microsecond=0)
    may_have_time = re.search(r"\d[:.]\d\d|\d ?[aApP]\.?[mM]", text)
    clock = time_in(lower(text), locale) if may_have_time else None
    if clock is None:
        day, is_whole = relative_day(lower(text), locale, now)
        return Moment(day.isoformat(), is_whole=is_whole)
    day, _ = relative_day(lower(text[: clock.span[0]]).strip(" ,@") or lower(text), locale, now)
    return _moment_on(day, f"{DAY} {text[clock.span[0] :]}", locale)
