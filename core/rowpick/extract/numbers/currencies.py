"""The currency of a price."""

import re
from functools import cache, lru_cache

from rowpick.extract.cells.flaws import lacking
from rowpick.language.locales import locale_of

# These name one currency wherever they stand, unlike "$", "¥" or "kr".
_CODES = {
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₽": "RUB",
    "₩": "KRW",
    "₺": "TRY",
    "₴": "UAH",
    "₪": "ILS",
    "₫": "VND",
    "฿": "THB",
    "₱": "PHP",
    "₦": "NGN",
    "zł": "PLN",
    "Kč": "CZK",
    "US$": "USD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "R$": "BRL",
    "HK$": "HKD",
    "MX$": "MXN",
    "NT$": "TWD",
    "円": "JPY",
    "Ft": "HUF",
    "euro": "EUR",
}


@lru_cache(maxsize=1024)
def currency_sign(words: str) -> str | None:
    """The sign, code or word for a currency in a text, as it is written there."""
    from price_parser.parser import extract_currency_symbol

    sign: str | None = extract_currency_symbol(words, None)
    if sign is None or not sign.isalpha() or not sign.isascii():
        return sign
    # price-parser also finds "R" in "Rating" and "kr" in "Ukraine".
    return sign if re.search(rf"(?<![^\W\d]){sign}(?![^\W\d])", words) else None


def read_currency(text: str, locale: str | None) -> str:
    """Gives the currency's ISO code where that is certain, and otherwise its sign."""
    if (sign := currency_sign(text)) is None:
        raise lacking("currency")
    return _CODES.get(sign) or _local_codes(locale).get(sign.rstrip(".")) or sign


@cache
def _local_codes(tag: str | None) -> dict[str, str]:
    from babel.numbers import get_currency_symbol, get_territory_currencies

    locale = locale_of(tag)
    if locale is None or locale.territory is None:
        return {}
    codes = get_territory_currencies(locale.territory)
    return {get_currency_symbol(code, locale).rstrip("."): code for code in codes}
