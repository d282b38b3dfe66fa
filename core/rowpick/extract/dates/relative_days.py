"""A day that is given by how long ago it was."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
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
    from dateparser.date import DateDataParser

    locale, now = locale_of(tag), fetched.astimezone().replace(tzinfo=None)
    settings = {"PARSERS": ["relative-time"], "RELATIVE_BASE": now}
    language = {"no": "nb"}.get(locale.language, locale.language) if locale else "en"
    for skipped in range(min(len(words), 3)):
        if any(map(str.isdecimal, "".join(words[:skipped]))):
            break
        with suppress(ValueError, OverflowError):
            parser = DateDataParser(list(dict.fromkeys((language, "en"))), settings=settings)
            rest = " ".join(words[skipped:])
            # dateparser takes a bare "3 days", which is a length of time, for 3 days ago.
            is_a_length = re.fullmatch(r"[\d.,]+ ?[a-z]+", rest) is not None
            if not is_a_length and (moment := parser.get_date_data(rest).date_obj):
                if re.search(r"\d ?[-–] ?\d", text):
                    raise several("dates")
                return moment.date(), _is_exact(text, now - moment)
    raise lacking("date")


def _is_exact(text: str, since: timedelta) -> bool:
    """A day is coarser than "2 hours ago", and finer than "2 years ago"."""
    days = abs(since.days)
    return not since.seconds and (days <= 2 or re.findall(r"\d+", text) == [str(days)])
