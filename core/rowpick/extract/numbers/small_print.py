"""Digits that are set apart from a number: its cents, a footnote's mark, a power or a unit's."""

import re

from rowpick.extract.cells.flaws import unclear
from rowpick.extract.characters import LETTER, LOWERED, RAISED
from rowpick.extract.numbers.currency_signs import decimals_of, sign_ending, sign_starting
from rowpick.extract.numbers.digits import POINT

_SMALL = RAISED + LOWERED
_FULL_SIZE = str.maketrans(f"{_SMALL}⁺⁻−", "0123456789" * 2 + "+--")
_MAY_HOLD_ANY = re.compile(rf"[{_SMALL}\[^⁄]|\d\D{{0,3}}[^\d.,]\d\d|\d [.,]\d|m[23]|ft[23]")
_REFERENCE = re.compile(rf"(?<=\S) ?\[(?:{LETTER}+ )?\w{{1,3}}\]")
_POWER_OF_TEN = re.compile(
    rf"(?<=\d) ?[×x·⋅*] ?10(?:\^([+−-]?\d\d?)(?!\d)|([⁺⁻]?[{RAISED}]+))|(?<![\d.,])10(⁻[{RAISED}]+)"
)
_SQUARED = re.compile(r"(?<=\d)( ?(?:[kcm]?m|ft)|\D{0,5}/ ?m)([23])(?![\w.,])")
_WHOLE = r"(?<![\d.,])(\d{1,3}(?:[.,'’ ]\d{3})+|\d+)"
_SMALL_DIGITS = re.compile(rf"(\d(?:[\d.,'’]| (?=\d{{3}}))*)(\D{{0,5}}?)([⁺⁻]?[{_SMALL}]+)")
_SPACED_CENTS = re.compile(
    rf"{_WHOLE}( ?[.,] | [.,]| |[^\d\s.,]{{1,3}} ?)(\d\d\d?)(?![\d%]|[., ]\d)"
)
_ADVICE = 'leave them out with "without", or keep one part with "regex"'


def with_small_print_settled(text: str, locale: str | None) -> str:
    """Cents and powers become part of the number, and the marks of footnotes go."""
    if not _MAY_HOLD_ANY.search(text):
        return text
    if "⁄" in text:
        raise unclear("holds a fraction that is not read")
    if re.search(r"\d", bare := _REFERENCE.sub("", text)):
        text = bare
    text = _POWER_OF_TEN.sub(_exponent, text)
    text = _SQUARED.sub(lambda found: found[1] + RAISED[int(found[2])], text)
    text = _SMALL_DIGITS.sub(lambda found: _small_digits(found, locale), text)
    return _SPACED_CENTS.sub(lambda found: _spaced_cents(found, locale), text)


def _exponent(found: re.Match[str]) -> str:
    power = (found[1] or found[2] or found[3]).translate(_FULL_SIZE)
    return f"{'1' if found[3] else ''}e{power}"


def _small_digits(found: re.Match[str], locale: str | None) -> str:
    number, between, small = found[1], found[2].strip(), found[3].translate(_FULL_SIZE)
    if between and sign_starting(between, locale) != between:
        return found[0]
    sign = between or _sign_beside(found, locale)
    whole = number.rstrip(".,")
    is_whole = re.fullmatch(_WHOLE, whole) is not None
    if is_whole and small.isdecimal():
        fits_currency = sign and len(small) > 1 and len(small) in decimals_of(sign, locale)
        if fits_currency or (whole != number and len(small) == 2):
            return f"{whole}{POINT}{small}{found[2]}"
    # Fuel is priced in tenths of a cent, as in "1.79⁹".
    is_a_mark = re.fullmatch(r"[1-9]" if is_whole else r"[1-8]|[1-9]\d", small) is not None
    is_no_base = bool(sign) or small == "1" or len(re.sub(r"\D", "", whole)) >= 3
    if is_a_mark and is_no_base and whole == number and found[3][0] in RAISED:
        return number + found[2]
    raise unclear(f"has small digits that could be cents, a power or a footnote: {_ADVICE}")


def _spaced_cents(found: re.Match[str], locale: str | None) -> str:
    """Joins cents as in "12€99", "$ 12 .99", and "€68 50" where they have their own element."""
    whole, between, cents = found[1], found[2].strip(), found[3]
    before, after = found.string[: found.start()], found.string[found.end() :].lstrip()
    is_a_sign = between not in ("", ".", ",")
    sign = sign_starting(between, locale) if is_a_sign else _sign_beside(found, locale)
    if not sign and between == "." and len(cents) == 2 and not before and not after:
        return f"{whole}{POINT}{cents}"
    if not sign or (is_a_sign and sign != between) or len(cents) not in decimals_of(sign, locale):
        return found[0]
    if len(cents) == 3 and not between:
        raise unclear("could have thousands or decimals after its space")
    if between not in (".", ","):
        follows = sign_starting(after, locale)
        # In "$25 10 left", "size 42 50 €" and "9€ 12€", the two numbers have nothing in common.
        counts_something = not follows and after[:1].isalpha() and not is_a_sign
        has_a_label = not is_a_sign and not sign_ending(before.rstrip(" -−"), locale)
        is_second_price = is_a_sign and bool(follows or sign_ending(before.rstrip(" -−"), locale))
        if counts_something or is_second_price or (has_a_label and before.rstrip()[-1:].isalnum()):
            return found[0]
    return f"{whole}{POINT}{cents}{between if is_a_sign else ''}"


def _sign_beside(found: re.Match[str], locale: str | None) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return sign_ending(before.rstrip(" -−("), locale) or sign_starting(after.lstrip(), locale)
