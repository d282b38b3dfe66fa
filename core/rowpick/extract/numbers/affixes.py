"""What stands before and after a number. All that could change it is accounted for, or refused."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from rowpick.extract.flaws import either_sign, unclear
from rowpick.extract.numbers.codes import check_is_no_code
from rowpick.extract.numbers.currency_signs import is_symbol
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
    check_is_no_code(before, after, shape.is_bare, locale)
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
