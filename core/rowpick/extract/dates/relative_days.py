"""A day that is given by how long ago it was."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from rowpick.extract.cells.flaws import lacking, several
from rowpick.language.locales import locale_of

_MOST_WORDS = 8


@lru_cache(maxsize=1024)
def relative_day(text: str, tag: str | None, fetched: datetime) -> tuple[date, bool]:
    """Reads "3 days ago", perhaps after a word like "Posted". Also says whether it is exact."""
    words = text.split()
    if len(words) > _MOST_WORDS or not re.search(r"[^\W\d]{2}", text):
        raise lacking("date")
    locale, now = locale_of(tag), fetched.astimezone().replace(tzinfo=None)
    language = {"no": "nb"}.get(locale.language, locale.language) if locale else "en"
    for skipped in range(min(len(words), 3)):
        if any(map(str.isdecimal, "".join(words[:skipped]))):
            break
        with suppress(ValueError, OverflowError):
            rest = " ".join(words[skipped:])
            # dateparser takes a bare "3 days", which is a length of time, for 3 days ago.
            is_a_length = re.fullmatch(r"[\d.,]+ ?[a-z]+", rest) is not None
            if not is_a_length and (moment := _moment_meant(rest, language, now)):
                if re.search(r"\d ?[-–] ?\d", text):
                    raise several("dates")
                return moment.date(), _is_exact(text, now - moment)
    raise lacking("date")


def _moment_meant(text: str, language: str, now: datetime) -> datetime | None:
    """Each page has a moment of its own, so the slow parser is asked about its whole day."""
    start, end = (datetime.combine(now, at) for at in (time.min, time(23, 59, 59)))
    if (earliest := _parsed(text, language, start)) is None:
        return None
    moves_with_the_clock = _parsed(text, language, end) == earliest + (end - start)
    return earliest + (now - start) if moves_with_the_clock else _parsed(text, language, now)


@lru_cache(maxsize=4096)
def _parsed(text: str, language: str, now: datetime) -> datetime | None:
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["relative-time"], "RELATIVE_BASE": now}
    parser = DateDataParser(list(dict.fromkeys((language, "en"))), settings=settings)
    moment: datetime | None = parser.get_date_data(text).date_obj
    # A zone's name in the text does not change how long ago it was.
    return moment and moment.replace(tzinfo=None)


def _is_exact(text: str, since: timedelta) -> bool:
    """A day is coarser than "2 hours ago", and finer than "2 years ago"."""
    days = abs(since.days)
    return not since.seconds and (days <= 2 or re.findall(r"\d+", text) == [str(days)])
