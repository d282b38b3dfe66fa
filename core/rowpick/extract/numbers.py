"""The number in a text. What could be read in two ways is refused, never guessed."""

import re
import unicodedata
from decimal import Decimal
from itertools import pairwise

from rowpick.extract.currencies import currency_sign
from rowpick.extract.flaws import UnconvertedError, ambiguous, lacking, several
from rowpick.locales import separators

_LONGEST_TEXT = 2000
_USUAL_SIGNS = str.maketrans("٫٬．，－", ".,.,-")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z]+/0!|Err:\d+")
_NUMBER = re.compile(
    r"(?:\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![^\s$€£(+−-])\.\d+)"
    r"(?:[eE][+-]?\d{1,2}(?!\w))?(?: ?[¼-¾⅐-⅞])?|[¼-¾⅐-⅞]"
)
# Cents that a shop sets apart, as in "12€99" or "$ 12 .99".
_SPLIT_CENTS = re.compile(r"(?<=\d)(?:(€) ?| ([.,]) ?|([.,]) )(?=\d\d(?![\d%]|[.,]\d))")
_MINUS = re.compile(r"(?:(?:^|[\s:(=])[-–]|− ?)(?:[A-Z]{0,3}[$€£¥₹] ?)?$|[$€£¥₹] ?[-–−]$")
# "CHF-72.98" and "-CHF 72.98" are negative, but "COVID-19" is not.
_MINUS_AT_CODE = re.compile(r"\b([A-Z]{3})[-–]$|(?:^|\s)[-–−]([A-Z]{3}) ?$")
_OUT_OF = re.compile(r" ?(out of|of|von|sur|de|su|van|/) ?(5|10|100)(?![\d.,])(?!/)", re.IGNORECASE)
_MAGNITUDES = {
    re.compile(r"[kK]\b(?!/)| thousand\b| Tsd\b"): 10**3,
    re.compile(r" ?(lakhs?|lacs?)\b", re.IGNORECASE): 10**5,
    re.compile(r"M\b| ?(?i:million(en|s)?|millones|mio|mln|млн)\b"): 10**6,
    re.compile(r" ?crores?\b", re.IGNORECASE): 10**7,
    re.compile(r" ?(bn|billion|mrd|milliard(en?|s)?|млрд)\b", re.IGNORECASE): 10**9,
    re.compile(r" ?(tn|trillion)\b"): 10**12,
    re.compile(r" ?[万萬만]"): 10**4,
    re.compile(r" ?[亿億억]"): 10**8,
}


def read_number(text: str, locale: str | None, *, is_stated: bool = True) -> int | float:
    """`is_stated` is false for a locale that only the page declares, perhaps out of habit."""
    if text.isdecimal() and len(text) < 100:
        return int(text)
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise lacking("number")
    text = " ".join(text.translate(_USUAL_SIGNS).split())
    if len(text) > _LONGEST_TEXT:
        raise UnconvertedError("is too long to be a number", is_alarm=True)
    if _SPLIT_CENTS.search(text) and currency_sign(text):
        text = _SPLIT_CENTS.sub(lambda cents: cents[2] or cents[3] or ",", text)
    found = _the_number(text)
    before, after = text[: found.start()], text[found.end() :]
    if not is_stated and _is_foreign(before, after, locale):
        locale = None
    value = _value(found[0], locale) * _magnitude(before, after)
    is_bracketed = re.fullmatch(r"\([$€£]?", before) and after == ")" and not text[1:-1].isdecimal()
    if _has_minus(before):
        value = -value
    elif is_bracketed or re.fullmatch(r"[-–] [$€£]?", before):
        sign = before.rstrip("$€£")
        problem = f'may or may not be negative: replace "{sign}" with "-", or with nothing'
        raise UnconvertedError(problem, is_alarm=True)
    elif before.endswith(".."):
        raise UnconvertedError("is not written like a number", is_alarm=True)
    return int(value) if value == value.to_integral_value() else float(value)


def _has_minus(before: str) -> bool:
    at_code = _MINUS_AT_CODE.search(before)
    return bool(_MINUS.search(before) or (at_code and currency_sign(at_code[1] or at_code[2])))


def _the_number(text: str) -> re.Match[str]:
    """Among several, the only price, or the score in "4.5 out of 5"."""
    found = list(_NUMBER.finditer(text))
    if not found:
        raise lacking("number")
    if len({each[0] for each in found}) == 1:
        return found[0]
    if _belong_together(text, found):
        raise several("numbers")
    prices = [each for each in found if _is_price(text, each)]
    if len({each[0] for each in prices}) == 1:
        return prices[0]
    if not prices and (limit := _OUT_OF.match(text, found[0].end())) and len(found) == 2:
        is_fraction = limit[1] == "/" and found[0][0].isdecimal()
        if not is_fraction:
            return found[0]
    raise several("numbers")


def _belong_together(text: str, found: list[re.Match[str]]) -> bool:
    """As the ends of a range do, or the pieces of one number that is oddly written."""
    gaps = (text[one.end() : other.start()] for one, other in pairwise(found))
    return any(re.fullmatch(r" ?([-–—~]|to|bis|à|a) ?|[.,] ?|€", gap.lower()) for gap in gaps)


def _is_price(text: str, found: re.Match[str]) -> bool:
    before = re.search(r"[^\d\s]{1,5} ?$", text[max(found.start() - 6, 0) : found.start()])
    after = re.match(r"(?:[.,]-)? ?[^\d\s]{1,8}", text[found.end() :])
    # In "2 $5", the sign belongs to the number that it touches.
    is_anothers = after is not None and text[found.end() + after.end() :][:1].isdigit()
    words = (before and before[0], None if is_anothers else after and after[0])
    return any(word and currency_sign(word) for word in words)


def _is_foreign(before: str, after: str, locale: str | None) -> bool:
    """Whether the price is written unlike the locale's own, as "1.299 €" is on an English page."""
    decimal, _ = separators(locale) or ("", "")
    if decimal == ".":
        return after.lstrip().startswith(("€", "zł", "Kč", "kr", "₽", "TL", "₫"))
    return before.endswith(("£", "$")) and not before.endswith("R$") and (locale or "")[:2] != "es"


def _value(written: str, locale: str | None) -> Decimal:
    if not written[-1].isdecimal():
        whole = _value(written[:-1].strip(), locale) if written[:-1] else 0
        return whole + Decimal(str(unicodedata.numeric(written[-1])))
    digits, _, exponent = written.lower().partition("e")
    if len(digits) > 100:
        raise UnconvertedError("is too long to be a number", is_alarm=True)
    if exponent:
        # Thousands are not grouped before an exponent, so the mark is a decimal one.
        locale = "en" if "." in digits else "de"
    whole_part, fraction = _parts(digits, locale)
    groups = re.split(r"\D", whole_part)
    # India groups by twos, but for the last three digits.
    is_grouped = len(groups[0]) <= 3 and len(groups[-1]) == 3
    if len(groups) > 1 and not (is_grouped and all(len(each) in (2, 3) for each in groups[1:])):
        raise UnconvertedError("is not written like a number", is_alarm=True)
    return Decimal(f"{''.join(groups) or 0}.{fraction or 0}e{exponent or 0}")


def _parts(digits: str, locale: str | None) -> tuple[str, str]:
    """Before and after the decimal mark."""
    marks = re.findall(r"\D", digits)
    if not marks or marks[-1] not in ".," or marks.count(marks[-1]) > 1:
        return digits, ""
    whole, mark, rest = digits.rpartition(marks[-1])
    could_be_thousands = (
        len(marks) == 1 and len(rest) == 3 and int(whole or 0) > 0 and len(whole) < 4
    )
    known = separators(locale) if could_be_thousands else None
    if not could_be_thousands or (known and mark == known[0]):
        return whole, rest
    if known and mark == known[1]:
        return digits, ""
    raise ambiguous(f"{whole}{rest}", f"{whole}.{rest}".rstrip("0").rstrip("."))


def _magnitude(before: str, after: str) -> int:
    if not after:
        return 1
    # Without a currency, "5m" is more likely a length.
    if before.endswith(("$", "€", "£")) and (short := re.match(r"[mBb]\b", after)):
        return 10**6 if short[0] == "m" else 10**9
    return next((size for word, size in _MAGNITUDES.items() if word.match(after)), 1)
