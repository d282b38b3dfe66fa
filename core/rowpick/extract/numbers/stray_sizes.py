"""Words that may give a number its size, though they were not read as one."""

import re

from rowpick.extract.cells.flaws import either_size
from rowpick.extract.characters import LETTER, first_word, last_word, lower
from rowpick.extract.numbers.currency_signs import is_official, sign_starting
from rowpick.extract.numbers.magnitude_words import english_words, is_unit, words_of

_LONGEST_ABBREVIATION = 4
_NOT_IN_CLDR = re.compile(r" ?(?:hundred|dozen|grand|trn|kk)s?|кк?")
_NEARBY_WORD = re.compile(rf"\W*(?:(?!per )\w{{1,3}} )?({LETTER}{{5,}}?)s?\b")


def check_is_no_size(text: str, is_money: bool, has_fraction: bool, locale: str | None) -> None:
    """Refuses a first word after the digits that no table holds, but that may give a size."""
    word = first_word(text.lstrip())
    key, rest = lower(word), text.lstrip()[len(word) :]
    # Chinese sites write "w" for the sound of 万.
    is_wan = text.startswith("w") and word == "w" and (locale or "").startswith("zh")
    is_roman = (key == "mm" and is_money) or (word == "MM" and has_fraction)
    if is_wan or is_roman or _NOT_IN_CLDR.fullmatch(" " * text.startswith(" ") + key):
        raise either_size(word)
    if not word or (is_unit(word, locale) and rest[:1] != "."):
        return
    known = [each for each in (*words_of(locale), *english_words()) if each[0] == key[0]]
    # Little else stands between an amount and its currency, as in "3 mdr kr".
    is_short = len(word) <= _LONGEST_ABBREVIATION and not sign_starting(text.lstrip(), locale)
    is_between = is_short and sign_starting(rest.lstrip(". "), locale)
    if is_between and known:
        raise either_size(word)
    if not known or len(key) <= 2 or is_unit(word, locale):
        return
    # Some are cut from a size's word, as "bil" is, and some are grown, as "milionach" is.
    may_be_cut = is_money or has_fraction or rest[:1] in "."
    for each in known:
        is_grown = len(each) > 4 and key.startswith(each) and len(key) <= len(each) + 3
        if is_grown or (may_be_cut and each.startswith(key) and " " not in each):
            raise either_size(word)


def check_no_size_is_left(before: str, after: str, currency: str, locale: str | None) -> None:
    """Refuses a size that was not read, as in "k€ 45", "€m 1.2", "TEUR 45" and "1.2 (million)"."""
    if not any(map(str.isalpha, before + after)):
        return
    known = words_of(locale).keys() | english_words().keys()
    word = last_word(before.rstrip(" ."))
    touches_a_sign = (currency and before.endswith(word)) or re.search(r"[$€£]\w+ ?$", before)
    if lower(word) in known and (touches_a_sign or (currency and len(word) > 2)):
        raise either_size(word)
    if len(word) == 4 and lower(word[0]) in known and is_official(word[1:], locale):
        raise either_size(word[0])
    if currency and after.strip(" .") in ("k", "K", "M"):
        raise either_size(after.strip())
    if (found := _NEARBY_WORD.match(lower(after))) and found[1] in known and "/" not in found[0]:
        raise either_size(found[1])
