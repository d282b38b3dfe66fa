"""The days that a text names, in digits or with a month's name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from itertools import product

from rowpick.extract.cells.flaws import UnconvertedError, ambiguous, lacking, unclear
from rowpick.extract.characters import LETTER, folded
from rowpick.extract.dates.calendars import gregorian_year
from rowpick.language.locales import date_order, english_and, locale_of

ORDINAL = r"(?:st|nd|rd|th|ᵉʳ|er|re|\.?[º°ª]|o(?= )|-?го|-?е|\.)?"
_YEAR_FIRST = re.compile(
    r"(?<![\d.])(\d{4})(?:([-/.]) ?| ?[年년] ?)(\d\d?)(?:\2 ?| ?[月월] ?)(\d\d?)(?!\d)"
    r"(?: ?[日일号號])?"
)
_NUMBERS = re.compile(
    r"(?<![\d./])(?<!\d{3}-)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:]|[./]\d)"
)
_ANY_LETTER = re.compile(LETTER)
_FOUR_DIGITS = re.compile(r"\d{4}")
_DAY = rf"(?<![\d:])(?P<day>\d\d?)(?!\d){ORDINAL}"
_YEAR = r"(?<!\d)(?P<year>\d{4})(?!\d)"
_SHORT_YEAR = r"(?P<year>\d{4}|\d\d)(?![\d:])"


def days_in(text: str, locale: str | None, now: datetime) -> list[tuple[date, re.Match[str]]]:
    """Finds each day, with the match that names it. The text is plain, and in lower case."""
    days = []
    for found in _YEAR_FIRST.finditer(text):
        year = gregorian_year(found[1], found, locale, now)
        days.append((_day(year, int(found[3]), int(found[4])), found))
    if not days:
        in_digits = (each for each in _NUMBERS.finditer(text) if _is_a_day(each, locale))
        days = [(_from_numbers(each, locale, now), each) for each in in_digits]
    if not _ANY_LETTER.search(text):
        return days
    for pattern in _worded(locale):
        if days and not _FOUR_DIGITS.search(text.replace(days[0][1][0], "", 1)):
            break
        for found in pattern.finditer(text):
            if not any(found.start() < to.end() and to.start() < found.end() for _, to in days):
                year = gregorian_year(found["year"], found, locale, now)
                month = month_numbers(locale)[found["month"]]
                days.append((_day(year, month, int(found["day"])), found))
    return days


def _is_a_day(found: re.Match[str], locale: str | None) -> bool:
    if len(found[4]) == 1:
        return len(found[1]) == 2 and date_order(locale) == "ymd"
    # Some countries write "19.32.00" for a time, which then follows the year.
    before = found.string[: found.start()]
    follows_a_year = before and re.search(r"\d{4},? (?:(?:kl|klo|pukul)\.? )?$", before)
    return not (follows_a_year and re.fullmatch(r"\d\d?\.\d\d\.\d\d", found[0]))


@cache
def month_numbers(tag: str | None) -> dict[str, int]:
    """Maps lower-case names to months. Pages in any language often leave theirs in English."""
    months = {"sept": 9}
    for locale in english_and(tag):
        own: dict[str, set[int]] = {}
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
            for number, name in locale.months[context][width].items():
                own.setdefault(folded(name).rstrip("."), set()).add(number)
        months |= {name: min(numbers) for name, numbers in own.items() if len(numbers) == 1}
    return {name: number for name, number in months.items() if not name.isdecimal()}


@cache
def month_pattern(locale: str | None) -> str:
    return rf"(?<!{LETTER}){_any_month(locale)}(?!{LETTER})\.?"


def _any_month(locale: str | None) -> str:
    names = sorted(month_numbers(locale), key=len, reverse=True)
    # Vietnamese numbers its months, and the first must not be found in the twelfth.
    ends = (re.escape(name) + r"(?!\d)" * name[-1].isdecimal() for name in names)
    return rf"(?P<month>{'|'.join(ends)})"


@cache
def _worded(locale: str | None) -> list[re.Pattern[str]]:
    month = month_pattern(locale)
    usual = [
        rf"{_DAY} ?(?:of |de |d['’])?{month},? ?(?:del? )?{_YEAR}",
        rf"{month} ?{_DAY}(?:, ?| ){_YEAR}",
        rf"{_DAY}[-/]{month}[-/]{_SHORT_YEAR}",
        rf"{_DAY} {month},? ['’]{_SHORT_YEAR}",
        rf"{month} {_DAY},? ['’]{_SHORT_YEAR}",
        rf"{month}[-/]{_DAY}[-/]{_YEAR}",
        rf"{_YEAR}\.?[ -]{month}[ -]{_DAY}(?![\d:])",
    ]
    return [re.compile(each) for each in dict.fromkeys((*_as_the_locale_writes(locale), *usual))]


def _as_the_locale_writes(tag: str | None) -> Iterator[str]:
    """CLDR's own patterns, with their words between the day, the month and the year."""
    from babel.dates import tokenize_pattern

    locale = locale_of(tag)
    if locale is None or locale.language == "en":
        return
    fields = {"d": _DAY, "y": _YEAR, "M": _any_month(tag), "L": _any_month(tag), "G": r"\D{0,8}?"}
    for length in ("long", "medium", "full"):
        tokens = tokenize_pattern(locale.date_formats[length].pattern)
        names = [part[0] if kind == "field" else "" for kind, part in tokens]
        places = [place for place, name in enumerate(names) if name and name in "dyML"]
        is_worded = any(tokens[place][1] in (("M", 3), ("M", 4), ("L", 4)) for place in places)
        inner = range(places[0], places[-1] + 1)
        if is_worded and len(places) == 3 and all(names[each] in ("", *fields) for each in inner):
            parts = [fields.get(names[each]) or _loosely(str(tokens[each][1])) for each in inner]
            yield rf"(?<!{LETTER})" * (names[places[0]] == "M") + r"\.? ?".join(parts)


def _loosely(words: str) -> str:
    return re.escape(folded(words).strip(". ")).replace(r"\ ", " ?")


def _from_numbers(found: re.Match[str], locale: str | None, now: datetime) -> date:
    first, second, last = found[1], found[3], found[4]
    order = date_order(locale)
    readings: dict[str, date] = {}
    orders = {"dmy": (last, second, first), "mdy": (last, first, second)} if last[1:] else {}
    if order == "ymd" and len(last) <= 2:
        orders["ymd"] = (first, second, last)
    for name in sorted(orders, key=lambda each: each != order):
        digits, month, day = orders[name]
        year = gregorian_year(digits, found, locale, now)
        with suppress(UnconvertedError):
            readings[name] = _day(year, int(month), int(day))
            if name == order:
                return readings[name]
    days = list(dict.fromkeys(readings.values()))
    if len(days) > 1:
        raise ambiguous(*days[:2])
    if not days:
        raise lacking("date that exists")
    if order in ("dmy", "mdy"):
        # Then the column's other dates, which fit either order, are being read the wrong way.
        raise unclear(f'is not a date as {locale} writes them: set the column\'s "locale"')
    return days[0]


def _day(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise lacking("date that exists") from None
