"""Dates that say all that their texts do."""

import re
from datetime import datetime
from functools import lru_cache

from rowpick.extract.cells.flaws import lacking
from rowpick.extract.dates.day_ranges import without_weekdays
from rowpick.extract.dates.moments import read_moment
from rowpick.language.locales import dots_its_dates


# A column is read to choose its type, and again to show it.
@lru_cache(maxsize=8192)
def read_whole_date(text: str, locale: str | None, now: datetime) -> tuple[str, tuple[str, ...]]:
    """Reads a date that is as exact as its text, and gives the words around it too."""
    reading = read_moment(text, locale, now)
    words = re.findall(r"[^\W_]+", without_weekdays(reading.rest, locale))
    if not reading.is_whole or any(map(str.isdecimal, "".join(words))) or _is_no_date(text, locale):
        raise lacking("plain date")
    return reading.value, tuple(words)


def _is_no_date(text: str, locale: str | None) -> bool:
    """Whether it only looks like one, as the version "1.2.10" and the season "2011-12" do."""
    if found := re.fullmatch(r"\d\d(\d\d)-(\d\d)", text):
        return int(found[2]) == int(found[1]) + 1
    is_dotted = re.fullmatch(r"\d\.\d\d?\.\d\d", text) is not None
    return is_dotted and not dots_its_dates(locale)
