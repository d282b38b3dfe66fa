"""CLDR's words for the parts of a day, such as "p. m.", "abends" and "下午"."""

import re
from functools import cache, lru_cache
from itertools import product

from rowpick.extract.cells.flaws import unread_time
from rowpick.extract.characters import LETTER, folded
from rowpick.language.locales import english_and

Tags = tuple[str | None, ...]
"""The locales whose words count, besides English."""

_MORNING, _AFTERNOON = (0, 12), (12, 24)


def hour_in_period(hour: int, name: str, tags: Tags, *, leads: bool) -> int:
    """The hour from 0 to 23. `leads` says that the period's name stands before the hour."""
    hours = _periods(tags, leads=leads)[_key(name)]
    if len(hours) != 1:
        raise unread_time()
    ((start, end),) = hours
    readings = (hour % 12, hour % 12 + 12) if hour <= 12 else (hour,)
    length = (end - start) % 24
    fitting = [each for each in readings if (each - start) % 24 < length]
    if not fitting and (start, end) not in (_MORNING, _AFTERNOON):
        # People disagree by an hour or two on when the evening begins.
        fitting = [each for each in readings if (each - start + 2) % 24 < length + 4]
    # Twelve at night may belong to the day that ends, or to the one that begins.
    is_midnight = fitting == [0] and hour == 12 and start > 12
    if len(fitting) != 1 or is_midnight:
        raise unread_time()
    return fitting[0]


def any_period(tags: Tags, *, leads: bool) -> str:
    """A pattern for the names of all periods, with or without their full stops and spaces."""
    names = sorted(set(_periods(tags, leads=leads)) - {"a", "p"}, key=len, reverse=True)
    return "|".join(r"\.? ?".join(map(re.escape, name)) for name in names)


@cache
def noon_pattern(tag: str | None) -> re.Pattern[str]:
    names = (each.day_periods["format"]["wide"].get("noon", "noon") for each in english_and(tag))
    spelled = "|".join(re.escape(folded(name)) for name in names)
    return re.compile(rf"(?<!{LETTER})(?:{spelled})(?!{LETTER})")


@lru_cache(maxsize=256)
def _key(name: str) -> str:
    return re.sub(r"[. ]", "", folded(name))


@cache
def _periods(tags: Tags, *, leads: bool) -> dict[str, set[tuple[int, int]]]:
    """The hours that each word such as "pm" or "下午" covers. An earlier locale's word wins."""
    periods = {"a": {_MORNING}, "p": {_AFTERNOON}}
    for locale in english_and(*reversed(tags)):
        rules = locale.day_period_rules.get(None, {})
        hours = {"am": _MORNING, "pm": _AFTERNOON, "noon": (12, 13), "midnight": (23, 1)}
        for name, (rule, *_) in rules.items():
            if "from" in rule:
                hours[name] = (rule["from"] // 3600, rule["before"] // 3600)
        own: dict[str, set[tuple[int, int]]] = {}
        # "Evening 7:30" is a time, where "10:00 Evening class" is a time and a title.
        contexts = ("format", "stand-alone") if leads else ("format",)
        for context, width in product(contexts, ("abbreviated", "wide", "narrow")):
            for name, word in locale.day_periods[context][width].items():
                if name in hours and (width != "narrow" or len(_key(word).encode()) > 4):
                    own.setdefault(_key(word), set()).add(hours[name])
        periods |= {word: _merged(spans) for word, spans in own.items()}
    return periods


def _merged(spans: set[tuple[int, int]]) -> set[tuple[int, int]]:
    """One word may name a half of the day and a part of it, or two parts that meet."""
    if halves := spans & {_MORNING, _AFTERNOON}:
        return halves
    covered = {(start + each) % 24 for start, end in spans for each in range((end - start) % 24)}
    starts = [hour for hour in covered if (hour - 1) % 24 not in covered]
    return {(start, (start + len(covered)) % 24) for start in starts}
