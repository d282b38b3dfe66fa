"""Numbers that say all that their texts do."""

import re
from decimal import Decimal

from rowpick.extract.cells.flaws import lacking
from rowpick.extract.numbers.amounts import Amount, read_amount

_EXACT_DIGITS = 15
_LONGEST_COUNT = 11
_LEADING_ZERO = re.compile(r"0[\d '’]")
_NO_QUANTITY = re.compile(r"\+|\d{1,3}(?:\.\d{1,3}){3}$|\d+[eE]\d+$")


def read_quantity(text: str, locale: str | None, unit: str, *, is_stated: bool) -> int | float:
    """Reads a number that is no code, and has nothing around it but `unit`."""
    amount = read_amount(text, locale, is_stated=is_stated)
    if not is_a_quantity(text, amount) or unit_of(amount).casefold() != unit.casefold():
        raise lacking("plain number")
    value = amount.value
    return int(value) if value == value.to_integral_value() else float(value)


def frame_of(amount: Amount) -> tuple[str, str]:
    """The currency and the words that stand around the digits."""
    return amount.affixes.currency.rstrip("."), amount.affixes.words.strip("*. ").casefold()


def unit_of(amount: Amount) -> str:
    return " ".join(filter(None, frame_of(amount)))


def is_a_quantity(text: str, amount: Amount) -> bool:
    survives = Decimal(f"{amount.value:.{_EXACT_DIGITS}g}") == amount.value
    has_a_leading_zero = _LEADING_ZERO.match(amount.digits) is not None
    is_a_code = _NO_QUANTITY.match(text) or (text.isdecimal() and len(text) > _LONGEST_COUNT)
    return amount.is_alone and survives and not has_a_leading_zero and not is_a_code
