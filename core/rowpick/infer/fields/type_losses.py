"""Whether a type would keep all that a column's texts say."""

import re
from collections.abc import Sequence
from datetime import datetime

from rowpick.extract.dates.whole_dates import read_whole_date
from rowpick.extract.numbers.amounts import Amount, read_amount
from rowpick.extract.numbers.currency_signs import is_local, is_official
from rowpick.extract.numbers.magnitude_words import units_of
from rowpick.extract.numbers.quantities import frame_of, is_a_quantity

_SHORTEST_PHONE_NUMBER = 9
_MOST_WORDS = 3


def numbers_keep_all(texts: Sequence[str], locale: str | None) -> bool:
    """Whether numbers would say all that the texts do. A text that is no number raises."""
    currency, words = frame_of(read_amount(texts[0], locale))
    if not currency and words not in ("", "%"):
        return False
    amounts = []
    for text in texts:
        amounts.append(amount := read_amount(text, locale))
        # What is the same in every row tells no row from another, and so is no loss.
        if not is_a_quantity(text, amount) or frame_of(amount) != (currency, words):
            return False
    if all(each.affixes.is_bracketed for each in amounts):
        return False
    if currency:
        return len(words.split()) <= _MOST_WORDS and _is_money(currency, amounts, locale)
    is_shortened = any(abs(each.affixes.factor) != 1 for each in amounts)
    return not is_shortened and not _are_labels(amounts)


def _is_money(currency: str, amounts: Sequence[Amount], locale: str | None) -> bool:
    """Capitals beside whole numbers, as in "ID 1834" and "TOP 10", are seldom a currency."""
    if not currency.isalpha() or not currency.isascii() or is_local(currency, locale):
        return True
    if currency in units_of("en"):
        return False
    if not currency.isupper() or not all(each.digits.isdecimal() for each in amounts):
        return True
    return is_official(currency, locale) and not amounts[0].affixes.currency_leads


def _are_labels(amounts: Sequence[Amount]) -> bool:
    """Whether they are phone numbers, all of one length, or versions, where 1.10 is not 1.1."""
    if all(re.fullmatch(r"[\d ]+", each.digits) for each in amounts):
        lengths = {len(each.digits.replace(" ", "")) for each in amounts}
        return len(lengths) == 1 and lengths.pop() >= _SHORTEST_PHONE_NUMBER
    fractions = {found[1] for each in amounts if (found := re.search(r"\.(\d\d?)$", each.digits))}
    has_a_tenth = any(len(each) == 2 and each[1] == "0" != each[0] for each in fractions)
    return has_a_tenth and any(len(each) == 1 for each in fractions)


def dates_keep_all(texts: Sequence[str], locale: str | None, fetched: datetime) -> bool:
    """Whether dates would say all that the texts do. A text that is no date raises."""
    wordings = set()
    for text in texts:
        value, words = read_whole_date(text, locale, fetched)
        # A word such as "at" comes with a time, which not every row has.
        wordings.add((len(value) > 10, *words))
        if not _are_alike(wordings):
            return False
    return True


def _are_alike(wordings: set[tuple[object, ...]]) -> bool:
    if len(wordings) != 2:
        return len(wordings) == 1
    day, moment = sorted(wordings, key=lambda each: bool(each[0]))
    extra = [str(word) for word in moment[1:] if word not in day]
    return day[0] != moment[0] and set(day[1:]) <= set(moment) and len("".join(extra)) <= 4
