"""Digits that touch letters are part of a code, unless those are a currency or a unit."""

import re

from rowpick.extract.characters import first_word, last_word, lower
from rowpick.extract.flaws import UnconvertedError, unclear
from rowpick.extract.numbers import currency_signs
from rowpick.extract.numbers.currency_signs import is_local, is_official, sign_ending, sign_starting
from rowpick.extract.numbers.magnitude_words import units_of
from rowpick.extract.numbers.magnitudes import NumberFacts, size_after, size_before


def check_is_no_code(before: str, after: str, is_bare: bool, locale: str | None) -> None:
    """`is_bare` says that the digits have no marks between them, as a price's often do."""
    has_hyphen = before.endswith(("-", "–", "_"))
    head = before[:-1] if has_hyphen else before
    word, sign = last_word(head), sign_ending(head, locale)
    if word and size_before(head, locale)[0] == 1:
        # Before a price, a lone capital may be a currency, as the rand's "R" is.
        is_a_price = not is_bare and bool(sign or word in currency_signs.listed_signs())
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
    setting = NumberFacts(locale, sign, has_fraction=True, is_long=False)
    if sign_starting(after, locale) or size_after(after, setting)[0] > 1:
        return True
    if sign:
        return len(word) > 1 and not sign.isalpha()
    units = {lower(unit) for tag in ("en", locale) for unit in units_of(tag)}
    return lower(word) in units or word in ("X", "ST", "ND", "TH") or len(word) > 2


def _a_code() -> UnconvertedError:
    return unclear('looks like a code: make the column text, or take its digits with "regex"')
