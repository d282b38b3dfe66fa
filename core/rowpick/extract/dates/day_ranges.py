"""Whether a date is only one end of a range, or one of a list, whose other days are cut short."""

import re
from functools import cache
from itertools import product

from rowpick.extract.characters import LETTER, SPACED_LETTER, folded
from rowpick.extract.dates.days import ORDINAL, month_numbers, month_pattern
from rowpick.language.locales import english_and

DAY = "\ue000"
"""Stands in a text for the date that has been taken out of it."""

_SIGNS = r"[-–—−~/&+]"
_PART = rf"(?<![\d.,:/#$€£])(\d\d?)(?:[./-]\d\d?)?{ORDINAL}(?: ?[日일])?"
_EARLIER = re.compile(rf"{_PART},? ?(?:({_SIGNS})|(,)|((?: {LETTER}[\w/.]*){{1,2}}))? ?{DAY}")
_LATER = re.compile(
    rf"{DAY}[^ -~]?\.? ?(?:{_SIGNS}(?: \w+\.?,)?|[至到、]|から|부터|,| {LETTER}{{1,7}} ) ?"
    rf"(?:\d\d? ?[月월] ?)?\d\d?(?:[/-]\d\d?|\.\d\d?\.)?"
    rf"(?:{ORDINAL}[^ -~]? ?$|\)| ?[日일号]|(?:st|nd|rd|th)\b)"
)
_ENGLISH_JOINS = re.compile(r"(?:to|and|or|till?|until|thru|through)(?: the)?")
_USUAL_JOIN, _LONGEST_JOIN = 3, 6


def has_other_days(rest: str, day: int, locale: str | None) -> bool:
    """Whether a text in lower case, without times and with `DAY` for its date, names more days."""
    if not re.search(r"\d", rest):
        return False
    if _beside_a_month(locale).search(rest) or _follows_a_month(rest, locale):
        return True
    rest = " ".join(without_weekdays(rest, locale).replace("( )", "").split())
    rest = re.sub(rf" ?, ?(?={DAY})", ", ", re.sub(rf"({_SIGNS}|{LETTER}) , ", r"\1 ", rest))
    if _LATER.search(rest):
        return True
    if (found := _EARLIER.search(rest)) is None:
        return False
    label, words = rest[: found.start()].strip(), (found[4] or "").strip()
    if found[2]:
        # In "Episode 12 - 3 May 2024", the number has a name of its own.
        return not (label[-1:].isalpha() and f" {found[2]} " in found[0] and int(found[1]) >= day)
    if not words:
        return bool(found[3]) and not label[-1:].isalpha() and int(found[1]) < day
    if _ENGLISH_JOINS.fullmatch(words):
        return True
    is_english = (locale or "en").startswith("en")
    longest = _LONGEST_JOIN if int(found[1]) < day else _USUAL_JOIN
    return not is_english and all(len(word) <= longest for word in words.split())


def without_weekdays(text: str, locale: str | None) -> str:
    return _weekdays(locale).sub(" ", text)


def _follows_a_month(rest: str, locale: str | None) -> bool:
    """Many languages put words or letters between a day and its month."""
    start = re.search(rf"\d\D{{1,30}}[-–] ?{DAY}", rest)
    if start is None or (locale or "en").startswith("en"):
        return False
    is_unbounded = any(name in start[0] for name in month_numbers(locale) if not name.isascii())
    return is_unbounded or re.search(month_pattern(locale), start[0]) is not None


@cache
def _weekdays(tag: str | None) -> re.Pattern[str]:
    names: set[str] = set()
    for locale, width in product(english_and(tag), ("wide", "abbreviated")):
        names.update(folded(name).rstrip(".") for name in locale.days["format"][width].values())
    spelled = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    # "3日" is a day of the month, though "日" alone is Sunday.
    return re.compile(rf"(?<!{SPACED_LETTER}|\d)(?:{spelled})(?!{SPACED_LETTER})\.?")


@cache
def _beside_a_month(locale: str | None) -> re.Pattern[str]:
    month = month_pattern(locale).replace("?P<month>", "?:")
    return re.compile(rf"(?<![\d#])\d\d?{ORDINAL}[ -]?(?:of |de )?{month}|{month} ?\d")
