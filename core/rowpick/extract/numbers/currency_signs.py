"""The sign of a currency beside a number, and what CLDR knows of the currencies that it names."""

import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from rowpick.extract.characters import joins, last_word, plain
from rowpick.language.locales import locale_of, territory_of

_LONGEST_SIGN = 12


def is_symbol(text: str) -> bool:
    """Whether it is a sign like "€", which needs no table to tell."""
    return len(text) == 1 and unicodedata.category(text) == "Sc"


@lru_cache(maxsize=1024)
def sign_ending(text: str, locale: str | None) -> str:
    """The currency's sign with which the text ends, or nothing."""
    if is_symbol(text) or not any(each.isalpha() or is_symbol(each) for each in text):
        return text if is_symbol(text) else ""
    for start in range(max(len(text) - _LONGEST_SIGN, 0), len(text)):
        sign = text[start:]
        if is_symbol(sign):
            country = last_word(text[:start])
            return country + sign if country.isupper() and len(country) <= 3 else sign
        if _is_sign(sign, locale) and not joins(text[:start], sign):
            return sign
    return ""


@lru_cache(maxsize=1024)
def sign_starting(text: str, locale: str | None) -> str:
    """The currency's sign with which the text begins, or nothing."""
    if is_symbol(text) or not any(each.isalpha() or is_symbol(each) for each in text):
        return text if is_symbol(text) else ""
    for end in range(min(len(text), _LONGEST_SIGN), 0, -1):
        sign = text[:end]
        if is_symbol(sign) or (_is_sign(sign, locale) and not joins(sign, text[end:])):
            return sign
    return ""


def is_local(sign: str, locale: str | None) -> bool:
    """Whether it names the money of the locale's own country."""
    return bool(codes_of(sign, locale) & _currencies_in(territory_of(locale)))


def is_official(sign: str, locale: str | None) -> bool:
    """Whether it is an ISO code, or is how CLDR writes a currency in this locale or in English."""
    return any(sign.rstrip(".") in _cldr_signs(tag) for tag in (locale, "en"))


@lru_cache(maxsize=1024)
def codes_of(sign: str, locale: str | None) -> frozenset[str]:
    """The currencies that a sign may name: several for "kr" far from home, none if unknown."""
    sign = sign.rstrip(".")
    listed = listed_signs().get(sign, frozenset())
    return (
        _cldr_signs(locale).get(sign)
        or listed & _currencies_in(territory_of(locale))
        or _cldr_signs("en").get(sign)
        or listed
    )


@lru_cache(maxsize=1024)
def decimals_of(sign: str, locale: str | None) -> frozenset[int]:
    from babel.numbers import get_currency_precision

    return frozenset(map(get_currency_precision, codes_of(sign, locale) or [""]))


@lru_cache(maxsize=1024)
def homes_of(sign: str, locale: str | None) -> tuple[str, ...]:
    """A locale for each country that pays with it."""
    return _homes(codes_of(sign, locale))


def has_a_namesake_in(sign: str, locale: str) -> bool:
    """Whether another currency has this sign where the language is spoken, as pesos have "$"."""
    others = listed_signs().get(sign, frozenset()) - codes_of(sign, locale)
    return any(home[:2] == locale[:2] for home in _homes(others))


def _homes(codes: frozenset[str]) -> tuple[str, ...]:
    from babel.core import get_global

    likely = get_global("likely_subtags")
    return tuple(
        f"{likely.get(f'und_{territory}', 'en').partition('_')[0]}-{territory}"
        for territory in get_global("territory_currencies")
        if codes & _currencies_in(territory)
    )


@cache
def _currencies_in(territory: str | None) -> frozenset[str]:
    from babel.core import get_global

    history = get_global("territory_currencies").get(territory or "", ())
    return frozenset(code for code, _, end, is_tender in history if is_tender and end is None)


def _is_sign(text: str, locale: str | None) -> bool:
    sign = text.removesuffix(".")
    if sign in _cldr_signs(locale):
        # A capital alone is more often a size or part of a code, except in its own country.
        return not _is_a_capital(sign) or is_local(sign, locale)
    return sign in _cldr_signs("en") or (sign in listed_signs() and not _is_a_capital(sign))


def _is_a_capital(sign: str) -> bool:
    return len(sign) == 1 and sign.isascii() and sign.isupper()


@cache
def _cldr_signs(tag: str | None) -> dict[str, frozenset[str]]:
    if (locale := locale_of(tag)) is None:
        return {}
    pairs = [(code, code) for code in locale.currencies] + list(locale.currency_symbols.items())
    return _by_sign([(str(code), str(sign)) for code, sign in pairs if code != "XXX"])


@cache
def listed_signs() -> dict[str, frozenset[str]]:
    """price-parser knows the signs that shops use, without loading every locale."""
    from price_parser._currencies import CURRENCIES
    from price_parser.parser import OTHER_CURRENCY_SYMBOLS, SAFE_CURRENCY_SYMBOLS

    pairs = [("", sign) for sign in (*SAFE_CURRENCY_SYMBOLS, *OTHER_CURRENCY_SYMBOLS)]
    for code, facts in CURRENCIES.items():
        pairs += [(code, sign) for sign in (facts["s"], facts["sn"], *facts.get("sn2", ()))]
    return _by_sign(pairs)


def _by_sign(pairs: list[tuple[str, str]]) -> dict[str, frozenset[str]]:
    codes: defaultdict[str, set[str]] = defaultdict(set)
    for code, written in pairs:
        if sign := plain(written).rstrip(".-"):
            codes[sign].add(code)
    return {sign: frozenset(each - {""}) for sign, each in codes.items()}
