"""What stands before and after a number. All that could change it is accounted for, or refused."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from rowpick.extract.cells.flaws import UnconvertedError, either_sign, unclear
from rowpick.extract.characters import first_word, last_word, lower
from rowpick.extract.numbers.currency_signs import (
    is_local,
    is_official,
    is_symbol,
    listed_signs,
    sign_ending,
    sign_starting,
)
from rowpick.extract.numbers.magnitude_words import units_of
from rowpick.extract.numbers.magnitudes import NumberFacts, size_after, size_before
from rowpick.extract.numbers.sides import Prefix, Shape, Suffix
from rowpick.extract.numbers.stray_sizes import check_no_size_is_left

_NO_CENTS = re.compile(r"[.,:] ?[-–—]{1,2}(?!\w)")
_LOOSE_DASH = re.compile(
    r"(?:^|[:(=] ?)[-–—] ?$|(?:^|\s)[-–—−][^\s\d-]\D{0,30}$|(?:[—±]|--)$"
    r"|(?i:\b(?:minus|negative) ?$)|マイナス$|负$"
)
_TRAILING_MINUS = re.compile(r" ?[-–−](?:$|\))|[-–−](?![^\W\d])| ?(?:DR|Dr|CR)\b\.?$")


@dataclass(frozen=True)
class Affixes:
    """What the signs and words around some digits do to their value."""

    factor: int = 1
    """The sign and the size in one."""
    currency: str = ""
    currency_leads: bool = False
    is_bracketed: bool = False
    words: str = ""
    """The rest, which a number does not keep."""


@lru_cache(maxsize=4096)
def read_affixes(before: str, after: str, shape: Shape, locale: str | None) -> Affixes:
    if found := _NO_CENTS.match(after):
        after = after[found.end() :]
    if is_symbol(sign := (before + after).strip()):
        return Affixes(currency=sign, currency_leads=bool(before))
    _check_is_no_code(before, after, shape.is_bare, locale)
    prefix = Prefix(before, locale)
    suffix = Suffix(after, prefix, shape, locale)
    if 1 not in (prefix.size, suffix.size):
        raise unclear("has two words for its size")
    size, currency = prefix.size * suffix.size, prefix.currency or suffix.currency
    check_no_size_is_left(prefix.rest, suffix.rest, currency, locale)
    is_negative = prefix.is_negative
    if suffix.closes and not is_negative:
        could_count = suffix.size_is_inside or (shape.is_bare and size == 1)
        is_negative = _brackets_negate(prefix, suffix.rest, currency, could_count)
    elif (
        prefix.opens and not suffix.closes and not (prefix.rest.strip() or suffix.rest.strip(" %"))
    ):
        raise either_sign("(")
    if not is_negative:
        _check_is_positive(prefix.rest, suffix.rest, locale)
    second = suffix.currency if prefix.currency else ""
    words = " ".join(f"{prefix.rest} {'%' * prefix.is_percentage} {second} {suffix.rest}".split())
    factor = -size if is_negative else size
    return Affixes(factor, currency, bool(prefix.currency), suffix.closes, words)


def _brackets_negate(prefix: Prefix, after: str, currency: str, could_count: bool) -> bool:
    """Accountants bracket a loss, but shops bracket a count of reviews, or an aside."""
    is_alone = not prefix.rest.strip() and not any(map(str.isalpha, after))
    if currency and (is_alone or prefix.opens_inside):
        return True
    is_percentage = prefix.is_percentage or after.startswith("%")
    if currency or (is_alone and (is_percentage or not could_count)):
        raise either_sign("(")
    return False


def _check_is_positive(before: str, after: str, locale: str | None) -> None:
    if dash := _LOOSE_DASH.search(before):
        raise either_sign(dash[0].lstrip(":(= ").rstrip())
    if dash := _TRAILING_MINUS.match(after):
        raise either_sign(dash[0].strip(" )"))
    for mark in before.rstrip()[-1:] + after.lstrip(" %")[:1]:
        # Japanese accounts mark a loss with a triangle that points up.
        is_a_loss = mark in "▲△" and (locale or "").startswith("ja")
        if is_a_loss or "DOWN" in unicodedata.name(mark, ""):
            raise either_sign(mark)
    if before.endswith(".."):
        raise unclear("is not written like a number")


def _check_is_no_code(before: str, after: str, is_bare: bool, locale: str | None) -> None:
    """Refuses digits that touch letters other than a currency or a unit, since those are a code.

    `is_bare` says that the digits have no marks between them, as a price's often do.
    """
    has_hyphen = before.endswith(("-", "–", "_"))
    head = before[:-1] if has_hyphen else before
    word, sign = last_word(head), sign_ending(head, locale)
    if word and size_before(head, locale)[0] == 1:
        # Before a price, a lone capital may be a currency, as the rand's "R" is.
        is_a_price = not is_bare and bool(sign or word in listed_signs())
        is_home_sign = sign and is_official(sign, locale) and is_local(sign, locale)
        is_a_label = word == "x" or (len(word) > 2 and not word.isupper())
        if not is_a_price and not (is_home_sign if has_hyphen else sign or is_a_label):
            raise _a_code()
    if re.match(r"[-_][A-Z]{1,3}\b", after):
        raise _a_code()
    word = first_word(after)
    if word.isascii() and word.isupper() and not _is_a_suffix(word, after, before, locale):
        raise _a_code()


def _is_a_suffix(word: str, after: str, before: str, locale: str | None) -> bool:
    sign = sign_ending(before.rstrip(" -−("), locale)
    facts = NumberFacts(locale, sign, has_fraction=True, is_long=False)
    if sign_starting(after, locale) or size_after(after, facts)[0] > 1:
        return True
    if sign:
        return len(word) > 1 and not sign.isalpha()
    units = {lower(unit) for tag in ("en", locale) for unit in units_of(tag)}
    return lower(word) in units or word in ("X", "ST", "ND", "TH") or len(word) > 2


def _a_code() -> UnconvertedError:
    return unclear('looks like a code: make the column text, or take its digits with "regex"')
