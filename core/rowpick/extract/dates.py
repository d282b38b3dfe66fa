"""The date in a text, as ISO 8601. What could be read in two ways is refused, never guessed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache, lru_cache

from rowpick.extract.flaws import UnconvertedError, ambiguous, lacking, several
from rowpick.locales import date_order, locale_of, month_numbers

_LONGEST_TEXT = 2000
_YEAR_FIRST = re.compile(
    r"(?<![\d.])(\d{4})(?:([-/.]) ?|[年년] ?)(\d\d?)(?:\2 ?|[月월] ?)(\d\d?)(?!\d)[日일]?"
)
_NUMBERS = re.compile(r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_TIME = re.compile(
    r"(?<![\d:+-])(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?"
    r"(?: ?(z|utc|gmt)?([+-]\d\d:?\d\d(?= *$))?(?!\w))?"
)
_ORDINAL = r"(?:st|nd|rd|th|er|º|\.)?"
_YEARS_AHEAD = 15


def read_date(text: str, locale: str | None, fetched: datetime) -> str:
    text = " ".join(text.lower().split())
    if len(text) > _LONGEST_TEXT:
        raise UnconvertedError("is too long to be a date", is_alarm=True)
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC).isoformat()
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        problem = "may be a spreadsheet's count of days: save that column as dates"
        raise UnconvertedError(problem, is_alarm=True)
    found = dict(_days_in(text, locale, fetched))
    if len(found) > 1:
        raise several("dates")
    for day, match in found.items():
        at = _time_in(f"{text[: match.start()]} {text[match.end() :].removeprefix('t')}")
        return day.isoformat() if at is None else datetime.combine(day, at).isoformat()
    return _without_a_day(text, locale) or _relative(text, locale, fetched.replace(microsecond=0))


def _days_in(text: str, locale: str | None, now: datetime) -> Iterator[tuple[date, re.Match[str]]]:
    year_first = list(_YEAR_FIRST.finditer(text))
    for found in year_first:
        yield _day(int(found[1]), int(found[3]), int(found[4])), found
    for found in () if year_first else _NUMBERS.finditer(text):
        yield _from_numbers(found, locale, now), found
    for pattern in _worded(locale) if re.search(r"[^\W\d]{3}", text) else ():
        for found in pattern.finditer(text):
            if re.search(r"\d ?([-–&]|to|and) ?$", text[: found.start()]):
                raise several("dates")
            month = month_numbers(locale)[found["month"]]
            yield _day(_year(found["year"], now), month, int(found["day"])), found


@cache
def _month(locale: str | None) -> str:
    names = sorted(month_numbers(locale), key=len, reverse=True)
    return rf"(?<![^\W\d])(?P<month>{'|'.join(map(re.escape, names))})(?![^\W\d])\.?"


@cache
def _worded(locale: str | None) -> list[re.Pattern[str]]:
    month, day = _month(locale), rf"(?<![\d:])(?P<day>\d\d?){_ORDINAL}"
    year = r"(?P<year>\d{4})(?!\d)"
    return [
        re.compile(rf"{day} ?(?:of |de |d['’])?{month},? ?(?:del? )?{year}"),
        re.compile(rf"{month} ?{day},? {year}"),
        re.compile(rf"{day}[-/]{month}[-/](?P<year>\d{{4}}|\d\d)(?!\d)"),
        re.compile(rf"(?<!\d){year}\.? {month} {day}(?![\d:])"),
    ]


def _from_numbers(found: re.Match[str], locale: str | None, now: datetime) -> date:
    first, second, last = found[1], found[3], found[4]
    order = date_order(locale)
    readings: dict[str, date] = {}
    for name, (year, month, day) in {
        "dmy": (last, second, first),
        "mdy": (last, first, second),
        **({"ymd": (first, second, last)} if order == "ymd" and len(last) == 2 else {}),
    }.items():
        with suppress(UnconvertedError):
            readings[name] = _day(_year(year, now), int(month), int(day))
    if order in readings:
        return readings[order]
    days = list(dict.fromkeys(readings.values()))
    if len(days) > 1:
        raise ambiguous(*days[:2])
    if not days:
        raise lacking("date that exists")
    if order in ("dmy", "mdy"):
        # Then the column's other dates, which fit either order, are being read the wrong way.
        problem = f'is not a date as {locale} writes them: set the column\'s "locale"'
        raise UnconvertedError(problem, is_alarm=True)
    return days[0]


def _year(digits: str, now: datetime) -> int:
    if len(digits) > 2:
        return int(digits)
    year = now.year // 100 * 100 + int(digits)
    return year if year <= now.year + _YEARS_AHEAD else year - 100


def _day(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise lacking("date that exists") from None


def _time_in(text: str) -> time | None:
    """The first, since "7:00 pm – 9:00 pm" begins then."""
    if (found := _TIME.search(text)) is None:
        return None
    hour, minute, second = (int(digits or 0) for digits in found.groups()[:3])
    # In "7:00 – 9:00 pm", the half of the day stands only once.
    if not found[4] and re.search(r"\d ?[ap]\.?m\b", text):
        return None
    hour = hour % 12 + 12 * (found[4] == "p") if found[4] else hour
    try:
        return time.fromisoformat(
            f"{hour:02}:{minute:02}:{second:02}{found[6] or 'Z' * bool(found[5])}"
        )
    except ValueError:
        return None


def _without_a_day(text: str, locale: str | None) -> str | None:
    """A month or a year alone is a date too. A day without its year is not."""
    if re.fullmatch(r"(1[5-9]|2[01])\d\d(-(0[1-9]|1[0-2]))?", text):
        return text
    month = _month(locale)
    if found := re.search(rf"{month},? (?:del? )?(?P<year>\d{{4}})(?!\d)", text):
        return f"{found['year']}-{month_numbers(locale)[found['month']]:02}"
    if re.search(rf"\d{_ORDINAL} (of |de )?{month}", text) or re.search(rf"{month} \d", text):
        advice = 'add it with a "template" clean-up, or take the part with one date'
        raise UnconvertedError(f"has no year, or several days: {advice}", is_alarm=True)
    return None


@lru_cache(maxsize=1024)
def _relative(text: str, tag: str | None, fetched: datetime) -> str:
    """Such as "3 days ago", perhaps after a word like "Posted"."""
    words = text.split()
    if len(words) > 8 or not re.search(r"[^\W\d]{2}", text):
        raise lacking("date")
    from dateparser.date import DateDataParser

    locale = locale_of(tag)
    settings = {
        "PARSERS": ["relative-time"],
        "RELATIVE_BASE": fetched.astimezone().replace(tzinfo=None),
    }
    language = {"no": "nb"}.get(locale.language, locale.language) if locale else "en"
    parser = DateDataParser(list(dict.fromkeys((language, "en"))), settings=settings)
    for skipped in range(min(len(words), 3)):
        if any(map(str.isdecimal, "".join(words[:skipped]))):
            break
        with suppress(ValueError, OverflowError):
            rest = " ".join(words[skipped:])
            # dateparser takes a bare "3 days", which is a length of time, for 3 days ago.
            is_a_length = re.fullmatch(r"[\d.,]+ ?[a-z]+", rest) is not None
            if not is_a_length and (moment := parser.get_date_data(rest).date_obj):
                return str(moment.date().isoformat())
    raise lacking("date")
