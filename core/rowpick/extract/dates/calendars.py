"""The Gregorian year that some digits mean. Those of other calendars are not taken for one."""

import re
from datetime import datetime
from functools import cache

from rowpick.extract.cells.flaws import UnconvertedError, unclear
from rowpick.extract.characters import LETTER, folded
from rowpick.language.locales import english_and

_YEARS_AHEAD = 15
_FURTHEST_PLAN = 200
_BUDDHIST_HEAD_START = 543
_ISLAMIC_YEARS = range(1250, 1500)
_NEVER = 9999
_NAMED_CALENDAR = re.compile(rf" ?\(?(?:a\.?h|a\.?p|b\.?e|b\.?s|e\.c|هـ|ه\.ش)(?!{LETTER})")


def gregorian_year(digits: str, found: re.Match[str], locale: str | None, now: datetime) -> int:
    """Reads a year's digits. `found` is their date, matched in a plain text in lower case."""
    year, language = int(digits), _language(locale)
    before, after = found.string[: found.start()], found.string[found.end() :]
    is_numeric = "month" not in found.re.groupindex
    if len(digits) == 2:
        # A letter is an era's, as in Japan's "R06.05.03", or else the digits are a version.
        has_an_era = re.search(r"(?<![a-z])[a-z]$|令和|平成|昭和|民[國国]", before) is not None
        if language in ("th", "fa") or (is_numeric and has_an_era):
            raise other_calendar()
        year += now.year // 100 * 100
        return year if year <= now.year + _YEARS_AHEAD else year - 100
    # Thailand's months and days are the Gregorian ones.
    if language == "th" and 0 < year - now.year - _FURTHEST_PLAN < _BUDDHIST_HEAD_START:
        return year - _BUDDHIST_HEAD_START
    furthest = now.year + (_YEARS_AHEAD if language == "ne" else _FURTHEST_PLAN)
    is_iso = found[0][4:5] == "-" and language not in ("ar", "fa", "ps", "ur", "ckb")
    is_early = is_numeric and (year < 1000 or (year in _ISLAMIC_YEARS and not is_iso))
    may_name_era = after[:1] in (" ", "(")
    has_era = may_name_era and (_NAMED_CALENDAR.match(after) or _era_bc(locale).match(after))
    if is_early or furthest < year < _NEVER or has_era:
        raise other_calendar()
    return year


def other_calendar() -> UnconvertedError:
    return unclear("may not be in the Gregorian calendar: make the column text")


@cache
def _language(tag: str | None) -> str:
    return re.split("[-_]", (tag or "").strip().lower())[0]


@cache
def _era_bc(tag: str | None) -> re.Pattern[str]:
    names = {each.eras[width][0] for each in english_and(tag) for width in ("wide", "abbreviated")}
    spelled = "|".join(re.escape(folded(name)) for name in (*names, "BCE", "B.C."))
    return re.compile(rf" \(?(?:{spelled})(?!{LETTER})")
