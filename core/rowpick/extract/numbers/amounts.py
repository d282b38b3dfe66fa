"""The number in a text. What could be read in two ways is refused, never guessed."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rowpick.extract.cells.flaws import lacking, several, unclear
from rowpick.extract.characters import LETTER, lower, plain
from rowpick.extract.dates.days import month_numbers
from rowpick.extract.numbers.affixes import Affixes, read_affixes
from rowpick.extract.numbers.currency_signs import sign_ending, sign_starting
from rowpick.extract.numbers.digits import NUMBER, POINT, value_of_digits
from rowpick.extract.numbers.magnitudes import NumberFacts, size_after
from rowpick.extract.numbers.sides import Shape
from rowpick.extract.numbers.small_print import with_small_print_settled

_LONGEST_TEXT = 2000
_SPREADSHEET_ERROR = re.compile(r"#[A-Z]+/0!|Err:\d+")
_OUT_OF = re.compile(
    r" ?(out of|of|von|sur|de|su|van|av|af|z|из|trên|/) ?(5|10|100)(?![\d.,])(?!/)", re.IGNORECASE
)
_JOINING = re.compile(rf" ?([-–—−~^]|to|bis|à|a) ?|[.,:{POINT}] ?|€")
_FRACTION = re.compile(rf"[.,](?:\d\d?|\d{{4,}})$|{POINT}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NOTHING = Affixes()
_OPEN_RANGE = re.compile(r"(?:[-–~]| (?:to|bis|à|a) )$")


class Amount(NamedTuple):
    """A number that has been read, with what else its text held."""

    value: Decimal
    digits: str
    """Its digits as they are written, with their marks."""
    affixes: Affixes
    is_alone: bool
    """The text holds no other number."""


def read_number(text: str, locale: str | None, *, is_stated: bool = True) -> int | float:
    """Reads a number. A locale that is not `is_stated` is the page's, perhaps out of habit."""
    if text.isdecimal() and len(text) < 100:
        return int(text)
    value = read_amount(text, locale, is_stated=is_stated).value
    return int(value) if value == value.to_integral_value() else float(value)


def read_amount(text: str, locale: str | None, *, is_stated: bool = True) -> Amount:
    """Reads the number, and keeps all that was written around it."""
    return _read_amount(text, locale, is_stated)


# Real columns repeat their values, and one is read to choose its type and again to show it.
@lru_cache(maxsize=8192)
def _read_amount(text: str, locale: str | None, is_stated: bool) -> Amount:
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise lacking("number")
    if len(text := plain(text)) > _LONGEST_TEXT:
        raise unclear("is too long to be a number")
    text = with_small_print_settled(text, locale)
    found = list(NUMBER.finditer(text))
    if not found:
        raise lacking("number")
    if len(found) == 1:
        return _amount(text, found, 0, locale, is_stated)
    amounts = [
        _amount(text, found, place, locale, is_stated)
        for place in _places_of_the_amount(found, locale)
    ]
    if len({each.value for each in amounts}) != 1:
        raise several("numbers")
    return amounts[0]


def _amount(
    text: str, found: list[re.Match[str]], place: int, locale: str | None, is_stated: bool
) -> Amount:
    digits, is_alone = found[place][0], len(found) == 1
    before, after = _beside(text, found, place)
    affixes = _NOTHING
    if before or after:
        is_bare = digits.isdecimal()
        if is_bare and before and _YEAR.fullmatch(digits) and _names_a_month(before, locale):
            raise unclear('is a date: set the column\'s "type" to "date"')
        has_fraction = not is_bare and _FRACTION.search(digits) is not None
        shape = Shape(is_bare, has_fraction, len(digits) > 3 and not has_fraction)
        affixes = read_affixes(before, after, shape, locale)
    # A currency's decimals say nothing of an amount that is given in millions.
    sign = affixes.currency if abs(affixes.factor) == 1 else ""
    value = value_of_digits(digits, locale, is_stated, sign, affixes.currency_leads)
    if affixes.factor != 1:
        value = value.copy_negate() if affixes.factor == -1 else value * affixes.factor
    return Amount(value, digits, affixes, is_alone)


def _beside(text: str, found: list[re.Match[str]], place: int) -> tuple[str, str]:
    """What stands between a number and each of its neighbours."""
    start = found[place - 1].end() if place else 0
    end = found[place + 1].start() if place + 1 < len(found) else len(text)
    before, after = text[start : found[place].start()], text[found[place].end() : end]
    if end < len(text) and after[-1:] in "-–−(":
        # A dash or a bracket that touches the next number is that number's.
        after = re.sub(r" [-–−(]+$", " ", after)
    return before, after


def _names_a_month(before: str, locale: str | None) -> bool:
    return lower(before).rstrip(" ,.").rpartition(" ")[2] in month_numbers(locale)


def _places_of_the_amount(found: list[re.Match[str]], locale: str | None) -> list[int]:
    """Chooses among several numbers: the prices, the score in "4.5 out of 5", or a repeated one."""
    text = found[0].string
    gaps = [text[one.end() : other.start()] for one, other in pairwise(found)]
    for (one, other), gap in zip(pairwise(found), gaps, strict=True):
        is_cut = gap == " " and _could_be_cut(one, other, locale)
        is_a_discount = gap in (" ", " -", " −") and text[other.end() :].lstrip()[:1] == "%"
        if (is_cut or _JOINING.fullmatch(gap.lower())) and not is_a_discount:
            raise several("numbers")
    if prices := [place for place in range(len(found)) if _is_price(found, place, locale)]:
        _check_is_whole(found, gaps, prices, locale)
        return prices
    if len(found) == 2 and (limit := _OUT_OF.match(text, found[0].end())):
        is_fraction = limit[1] == "/" and found[0][0].isdecimal() and found[0][0] != limit[2]
        if not is_fraction:
            return [0]
    # "5 x 5" and "5 ft 5 in" repeat their digits by chance.
    is_repeated = len({each[0] for each in found}) == 1 and not found[0][0].isdecimal()
    if is_repeated and not any(re.search(rf"(?<!{LETTER})[x×]", gap) for gap in gaps):
        return list(range(len(found)))
    raise several("numbers")


def _could_be_cut(one: re.Match[str], other: re.Match[str], locale: str | None) -> bool:
    """Whether two numbers with a space between may be one, unlike those of "Size 42 19.99"."""
    before = one.string[: one.start()].rstrip()
    has_a_label = before[-1:].isalpha() and not sign_ending(before, locale)
    return not _FRACTION.search(one[0]) and (other[0].isdecimal() or not has_a_label)


def _check_is_whole(
    found: list[re.Match[str]], gaps: list[str], prices: list[int], locale: str | None
) -> None:
    """In "1万2000円" and "$5k-10k", the price is only a part of the amount."""
    for place, gap in enumerate(gaps):
        if (place in prices) == (place + 1 in prices):
            continue
        if place + 1 in prices and sign_ending(gap.rstrip(), locale):
            # "Pack of 6 - £12" is no range, as "6-£12" and "6 to £12" are.
            if re.match(r"[-–]| to \W", gap):
                raise several("numbers")
            continue
        size, _ = size_after(gap, NumberFacts(locale, sign="", has_fraction=True, is_long=False))
        is_a_discount = found[0].string[found[place + 1].end() :].lstrip()[:1] == "%"
        is_a_part = size > 1 and len(gap.split()) == 1
        if is_a_part or (_OPEN_RANGE.search(gap) and not is_a_discount):
            raise several("numbers")


def _is_price(found: list[re.Match[str]], place: int, locale: str | None) -> bool:
    before, after = _beside(found[0].string, found, place)
    return _has_a_currency(before, after, place == 0, place + 1 == len(found), locale)


@lru_cache(maxsize=1024)
def _has_a_currency(
    before: str, after: str, is_first: bool, is_last: bool, locale: str | None
) -> bool:
    if after.lstrip().startswith("%"):
        return False
    leading = sign_ending(re.sub(r"(?: ?[-−(])? ?$", "", before, count=1), locale)
    trailing = sign_starting(re.sub(r"^(?:[.,]-)? ?(?:[kKM](?=\W))? ?", "", after), locale)
    # In "2 $5" and "5€ 2", the sign belongs to the number that it touches.
    leads = leading and (is_first or before != f"{leading} ")
    return bool(leads or (trailing and (is_last or after != f" {trailing}")))
