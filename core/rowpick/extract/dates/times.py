"""The time of day beside a date. One that cannot be read is refused, and not left out."""

import re
from dataclasses import dataclass
from datetime import time
from functools import cache

from rowpick.extract.cells.flaws import unread_time
from rowpick.extract.characters import LETTER, SPACED_LETTER, folded
from rowpick.extract.dates.day_periods import Tags, any_period, hour_in_period, noon_pattern
from rowpick.extract.dates.day_ranges import DAY
from rowpick.language.locales import locale_of

TIME = "\ue001"
"""Stands in a text for the time that has been taken out of it."""

_HOURS = r"uhr|uur|hrs?|hs|horas?|heures?|o['’]clock|h|น\.?|ч\.?"
_CLOCK = (
    r"(?<![\d:+$€£])(?<!\d[.,])(?P<hour>\d\d?)(?:"
    r"(?::|(?P<dot>\.))(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?P<part>[.,]\d+)?)?(?![\d%])"
    r"|(?P<unit> ?(?:h|u(?=\d)|時(?!間)|时(?!间)|点|點|시(?!간)|นาฬิกา))"
    r"(?: ?(?P<count>\d\d?(?!\d)|半|반)"
    r"(?: ?(?:min|分|분|นาที)(?: ?(?P<ticks>\d\d?) ?(?:s|秒|초|วินาที))?)?)?(?![a-z])"
    rf"|(?![\d:]|[.,]\d))(?P<word> ?(?:{_HOURS})(?!{LETTER}))?"
)
_JOINS = re.compile(rf" ?(?:[-–—~]|{LETTER}{{1,5}}(?: {LETTER}{{1,3}})?) ?")
_AFTER_THE_DAY = re.compile(rf"{DAY}\W*(?:{LETTER}{{1,4}}\.? ){{0,2}}$")
_EAST_ASIAN = re.compile("[\u3040-\ud7a3]")
_STRAY = re.compile(
    rf"\d:\d|{DAY}[ ,t]*(?:(?!no|nr|vol){LETTER}{{1,3}}\.? |@ ?)?\d[\d.]*(?: ?(?:hrs|hours|h|z))?$"
    r"|\d ?[ap]\.?m\b|\b(?:half|quarter) (?:past|to)\b|\bat midnight\b"
)
_CUT_SHORT = re.compile(rf"{TIME}(?:[:.]?\d| \d+$| ?[-–]\d)")


@dataclass(frozen=True)
class Clock:
    at: time
    span: tuple[int, int]
    is_whole: bool
    """Nothing was left out: no end of a range, and no fraction of a second."""


def time_in(text: str, locale: str | None) -> Clock | None:
    """Finds the first time, as "7:00 pm – 9:00 pm" begins then. `text` has `DAY` for its date."""
    tags = (locale, "zh", "ja", "ko") if _EAST_ASIAN.search(text) else (locale,)
    candidates = list(_pattern(tags).finditer(text))
    for found, end in zip(candidates, [*candidates[1:], None], strict=False):
        is_joined = end and _JOINS.fullmatch(text, found.end(), end.start())
        is_alike = end and (end["dot"] or end["unit"]) and _is_a_time(found)
        if end and not (is_joined and (is_alike or _is_a_time(end))):
            end = None
        # English gives hours alone only for a length of time.
        if (locale or "en").startswith("en") and re.fullmatch(r"\d+ ?h(rs?)?", found[0]):
            continue
        if _is_a_time(found) or (end and int(found["hour"]) <= 24):
            return _clock(found, end, tags)
    if noon := noon_pattern(locale).search(text):
        return Clock(time(12), noon.span(), is_whole=True)
    return None


def has_a_stray_time(rest: str, locale: str | None) -> bool:
    """Whether a text, with `DAY` and `TIME` for what was read, holds more of a time."""
    if TIME not in rest:
        return bool(_STRAY.search(rest) or (re.search(r"\d", rest) and _words(locale).search(rest)))
    return bool(_CUT_SHORT.search(rest) or _words(locale).search(rest))


@cache
def _words(tag: str | None) -> re.Pattern[str]:
    """A pattern for the locale's word for "pm", and for its word for "hours" beside a number."""
    from babel.dates import tokenize_pattern

    if (locale := locale_of(tag)) is None:
        return re.compile("(?!)")
    units = set()
    for form in locale.time_formats.values():
        tokens = tokenize_pattern(form.pattern)
        units |= {re.escape(folded(str(part))) for kind, part in tokens if kind == "chars"}
    spelled = [rf"\d ?{unit}|{unit} ?\d" for unit in units if re.search(rf"{LETTER}\S{{2}}", unit)]
    afternoon = folded(locale.day_periods["format"]["abbreviated"].get("pm", "pm"))
    spelled.append(re.escape(afternoon) + rf"(?=.{{0,12}}{TIME})")
    return re.compile(rf"(?<!{SPACED_LETTER})(?:{'|'.join(spelled)})(?!{SPACED_LETTER})")


def _is_a_time(found: re.Match[str]) -> bool:
    if found["minute"] and not found["dot"]:
        return True
    before, after = found.string[: found.start()], found.string[found.end() :]
    has_period = bool(found["lead"] or found["trail"])
    if not (found["dot"] or found["unit"] or found["word"]):
        return has_period
    if has_period or found["second"] or re.search("uhr|uur|clock|[^ -~]", found[0]):
        return int(found["hour"]) <= 24
    # "12.50" may be a price, and "2h" a length of time, unless they stand where a time does.
    is_placed = bool(_AFTER_THE_DAY.search(before) or re.match(rf"[ ,|·]*{DAY}", after))
    is_a_length = after[1:2].isdecimal() or re.search("[·•|] ?$", before)
    if is_a_length and not (found["dot"] or found["count"]):
        return False
    is_a_unit = found["dot"] and re.match(r" ?(?:[$€£/]|(?!utc|gmt)[a-z]{5,}|km|[kmg]b)", after)
    return is_placed and not is_a_unit and int(found["hour"]) <= 24


def _clock(found: re.Match[str], end: re.Match[str] | None, tags: Tags) -> Clock:
    hour = _hour(found, tags)
    minute = 30 if found["count"] in ("半", "반") else int(found["minute"] or found["count"] or 0)
    # In "7:00 – 9:00 pm", the half of the day stands only once.
    if end and end["trail"] and not (found["lead"] or found["trail"]) and 0 < hour <= 12:
        last = (_hour(end, tags), int(end["minute"] or 0))
        earlier = [each for each in (hour % 12, hour % 12 + 12) if (each, minute) <= last]
        hour = max(earlier, default=hour % 12 + 12)
    try:
        at = time(hour, minute, int(found["second"] or found["ticks"] or 0))
    except ValueError:
        raise unread_time() from None
    is_whole = end is None and not (found["part"] or "").strip(".,0")
    return Clock(at, (found.start(), (end or found).end()), is_whole)


def _hour(found: re.Match[str], tags: Tags) -> int:
    hour, name = int(found["hour"]), found["lead"] or found["trail"]
    return hour_in_period(hour, name, tags, leads=bool(found["lead"])) if name else hour


@cache
def _pattern(tags: Tags) -> re.Pattern[str]:
    locale = locale_of(tags[0])
    leads = locale is not None and re.search("a.*h", locale.time_formats["medium"].pattern)
    not_english = "" if leads else "(?!am |pm )"
    leading, trailing = any_period(tags, leads=True), any_period(tags, leads=False)
    lead = rf"(?:(?<!{SPACED_LETTER}|\d)(?<!\d ){not_english}(?P<lead>{leading})\.?,? ?)?"
    # In "12:30 am 3. Mai", "am" is the German for "on".
    not_on = rf"(?! am [^{DAY}]*{DAY})" * (tags[0] or "").startswith("de")
    trail = rf"(?P<trail>{not_on}(?:\.? ?(?:{trailing})|(?<=:\d\d)[ap])(?!{SPACED_LETTER})\.?)?"
    return re.compile(lead + _CLOCK + trail)
