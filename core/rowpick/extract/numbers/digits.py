"""The value of digits and the marks between them, of which "1.299" has two."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from rowpick.extract.cells.flaws import ambiguous, unclear
from rowpick.extract.numbers.currency_signs import (
    decimals_of,
    has_a_namesake_in,
    homes_of,
    is_local,
)
from rowpick.language.locales import puts_currency_first, separators

# Arabic's decimal mark never stands between thousands, so it serves for any mark that is settled.
POINT = "٫"
NUMBER = re.compile(
    rf"(?:\d{{1,3}}(?:[ '’]\d{{3}}(?!\d))+(?:[.,{POINT}]\d+)?|\d+(?:[.,{POINT}]\d+)*"
    r"|(?<![^\s$€£(+−-])\.\d+)(?:[eE][+−-]?\d{1,2}(?!\w))?(?: ?[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]"
)
_MOST_DIGITS = 100
_PLAIN = re.compile(rf"\d+(?:[.{POINT}](?:\d\d?|\d{{4,}}))?")
_EITHER_WAY = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
# India groups by twos, but for the last three digits.
_GROUPED = re.compile(r"\d*|\d{1,3}(\D)\d{3}(?:\1\d{3})*|\d{1,3}(?:,\d{2,3})+,\d{3}")


def value_of_digits(
    written: str, locale: str | None, is_stated: bool, sign: str = "", leads: bool = False
) -> Decimal:
    """Reads digits with their marks. `sign` is their currency's, which `leads` or follows them."""
    if len(written) > _MOST_DIGITS:
        raise unclear("is too long to be a number")
    if _PLAIN.fullmatch(written):
        return Decimal(written.replace(POINT, "."))
    if found := _EITHER_WAY.fullmatch(written):
        whole, mark, rest = found.groups()
        is_decimal = _is_decimal(mark, rest == "000", locale, is_stated, sign, leads)
        if is_decimal is None:
            raise ambiguous(f"{whole}{rest}", f"{whole}.{rest}".rstrip("0").rstrip("."))
        return Decimal(f"{whole}.{rest}" if is_decimal else whole + rest)
    if not written[-1].isdecimal():
        whole = written[:-1].strip() or "0"
        part = Decimal(str(unicodedata.numeric(written[-1])))
        return value_of_digits(whole, locale, is_stated) + part
    digits, _, exponent = written.lower().replace("−", "-").partition("e")
    whole, fraction = _parts(digits)
    if not _GROUPED.fullmatch(whole):
        raise unclear("is not written like a number")
    return Decimal(f"{re.sub(r'[^0-9]', '', whole) or 0}.{fraction or 0}e{exponent or 0}")


def _parts(digits: str) -> tuple[str, str]:
    """Splits the digits at their decimal mark."""
    marks = re.findall(r"\D", digits)
    if not marks or marks[-1] not in f".,{POINT}" or marks.count(marks[-1]) > 1:
        return digits, ""
    whole, _, fraction = digits.rpartition(marks[-1])
    return whole, fraction


@lru_cache(maxsize=1024)
def _is_decimal(
    mark: str, is_round: bool, locale: str | None, is_stated: bool, sign: str, leads: bool
) -> bool | None:
    """Whether a single mark before three digits is the decimal one. None if it could be either."""
    marks = separators(locale)
    by_locale = None if marks is None or mark not in marks else mark == marks[0]
    if not sign:
        return by_locale
    decimals = decimals_of(sign, locale)
    if by_locale is False and 3 not in decimals and _is_as_usual(locale, is_stated, sign, leads):
        return False
    at_home = list(filter(None, map(separators, homes_of(sign, locale))))
    groups_at_home = bool(at_home) and all(mark == group for _, group in at_home)
    if decimals == {0} and (is_round or groups_at_home):
        return False
    if by_locale is None:
        return False if groups_at_home and 3 not in decimals else None
    if is_stated:
        return by_locale
    if decimals == {0} and by_locale:
        return None
    # A page may declare its language out of habit, and write a price as the currency's home does.
    agreeing = sum((mark == decimal) == by_locale for decimal, _ in at_home)
    return by_locale if is_local(sign, locale) or 2 * agreeing >= len(at_home) else None


def _is_as_usual(locale: str | None, is_stated: bool, sign: str, leads: bool) -> bool:
    """Whether the price is written like the locale's own, as "1.299 €" is not in English."""
    is_a_code = len(sign) == 3 and sign.isupper()
    if is_stated or is_a_code or leads == puts_currency_first(locale):
        return True
    return has_a_namesake_in(sign, locale or "")
