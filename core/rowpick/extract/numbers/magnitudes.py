"""The size that a word gives a number, as in "45 k€", where "5 m" is only a length."""

import re
import unicodedata
from dataclasses import dataclass

from rowpick.extract.cells.flaws import either_size
from rowpick.extract.characters import first_word, is_unspaced, joins, lower
from rowpick.extract.numbers import magnitude_words
from rowpick.extract.numbers.currency_signs import homes_of, sign_starting
from rowpick.extract.numbers.magnitude_words import Word, Words, english_words, is_unit, words_of
from rowpick.extract.numbers.stray_sizes import check_is_no_size

_LONGEST_WORD = 30
_LONGEST_SYMBOL = 2
_THINGS_COUNTED = re.compile(r" (?:\w{3,}s|people)\b")


@dataclass(frozen=True)
class NumberFacts:
    """What else is known of the number that a word follows."""

    locale: str | None
    sign: str
    """The sign of a currency that stands before the word."""
    has_fraction: bool
    is_long: bool
    """It has four whole digits, which a shortened number seldom does."""


def size_before(text: str, locale: str | None) -> tuple[int, str]:
    """The size that the text's last word gives, and the text without that word."""
    words, head = words_of(locale), text.rstrip(" .")
    for key in sorted(filter(lower(head).endswith, words), key=len, reverse=True):
        leading, rest = {each for each in words[key] if each.leads}, head[: -len(key)]
        if leading and not joins(rest, key):
            return _only_size(leading, key), rest
    return 1, text


def size_after(text: str, facts: NumberFacts) -> tuple[int, str]:
    """The size that the text's first word gives, and the text without that word."""
    if not text.lstrip()[:1].isalpha():
        return 1, text
    size, rest = _size_in_numerals(text, facts.locale)
    if size == 1:
        size, rest = _size_in_words(text, facts)
    if size > 1 and len(word := first_word(rest.lstrip())) > 3 and size_after(rest, facts)[0] > 1:
        raise either_size(word)
    return size, rest


def _size_in_numerals(text: str, locale: str | None) -> tuple[int, str]:
    """Unicode knows what "千" and "万" stand for, and "千万" is their product."""
    size, rest = 1, text.lstrip()
    if not is_unspaced(rest[0]) or unicodedata.numeric(rest[0], 0) < 10:
        return 1, text
    if any(rest[:2] in magnitude_words.units_of(tag) for tag in (locale, "zh")) and len(rest) > 1:
        return 1, text
    while rest and (each := int(unicodedata.numeric(rest[0], 0))):
        if each < 10 or each <= size:
            raise either_size(text.strip())
        size, rest = size * each, rest[1:]
    return size, rest


def _size_in_words(text: str, facts: NumberFacts) -> tuple[int, str]:
    own, english = words_of(facts.locale), english_words()
    if found := _longest_word(text, facts.locale, own, english):
        return _size_of_own_word(text, *found, facts)
    start = text.lstrip()
    if is_unspaced(start[0]) and start[0].isnumeric():
        return 1, text
    if facts.sign and len(first_word(start)) <= 6:
        homes = homes_of(facts.sign, facts.locale)
        at_home = words_of(*homes, *(f"en-{home[-2:]}" for home in homes)) if len(homes) < 3 else {}
        if found := _longest_word(text, facts.locale, at_home):
            return _only_size(at_home[lower(found[0])], found[0]), found[1]
    borrowed = magnitude_words.borrowed_words(start[0])
    if found := _longest_word(text, facts.locale, borrowed):
        return _size_of_foreign_word(text, *found, borrowed[lower(found[0])], facts)
    check_is_no_size(text, bool(facts.sign), facts.has_fraction, facts.locale)
    return 1, text


def _longest_word(text: str, locale: str | None, *tables: Words) -> tuple[str, str] | None:
    """Finds the longest word of the tables that begins the text, and what follows that word."""
    text = text.lstrip()
    small = lower(text[:_LONGEST_WORD])
    for end in range(len(small), 0, -1):
        meanings = [each for table in tables for each in table.get(small[:end], ())]
        if not meanings or all(each.leads for each in meanings):
            continue
        word, rest = text[:end], text[end:]
        if (len(word) > _LONGEST_SYMBOL or word[1:] == "d") and re.match(r"s\b", rest):
            return word, rest[1:]
        if joins(word, rest):
            # "kEUR" and "Mkr" hold a currency, but "km" and "MB" are units.
            is_priced = len(sign_starting(rest, locale)) > 1 or sign_starting(rest, locale) == "$"
            if is_priced and not sign_starting(text, locale) and not is_unit(text, locale):
                return word, rest
        elif len(sign_starting(text, locale)) <= end + 1 or word in ("k", "K", "M"):
            return word, rest
    return None


def _size_of_own_word(text: str, word: str, rest: str, facts: NumberFacts) -> tuple[int, str]:
    """Gives the size of a word of the locale, or of English."""
    own = {each for each in words_of(facts.locale).get(lower(word), ()) if not each.leads}
    english = english_words().get(lower(word), set())
    exact = {each for each in own if text.startswith(each.spelling.rstrip(" "))}
    same_case = {each for each in own | english if each.letters == word}
    is_money = bool(facts.sign or sign_starting(rest.lstrip(". "), facts.locale))
    if word == "m" and rest[:1] in ("²", "³"):
        if is_money and text[0] != " ":
            raise either_size(word)
        return 1, text
    # These begin a word of their own, as in "$10 T-shirt" and "6 Bio-Eier".
    if text[0] == " " and len(word) <= 3 and re.match(r"[-&][^\W\d]", rest):
        return 1, text
    # German accounts write "T€" for thousands, and "M/L" is a choice of sizes.
    is_english = (facts.locale or "en").startswith("en") and not sign_starting(rest, None)
    if (word == "T" and not exact and not is_english) or re.match(r" \w/[A-Zm]\b", text):
        raise either_size(word)
    if not is_money and len(word) <= _LONGEST_SYMBOL and word.isascii():
        if not _is_a_size(text, word, rest, bool(exact), facts):
            return 1, text
    elif is_money and word == "t" and not exact and text[0] == " ":
        raise either_size(word)
    size = _only_size(exact or same_case or own | english, word)
    if size >= 10**12 and len(word) <= 3 and not (is_money or exact or word == "tn"):
        raise either_size(word)
    return size, rest.removeprefix(".")


def _is_a_size(text: str, word: str, rest: str, is_exact: bool, facts: NumberFacts) -> bool:
    """Whether one or two letters with no currency give a size, though they may well be a unit."""
    is_spaced = text[0] == " "
    if rest.startswith("/") and word in ("k", "K"):
        raise either_size(word)
    if not is_unit(word, facts.locale):
        if is_exact or word in ("k", "M", "bn") or facts.has_fraction:
            return True
        raise either_size(word)
    # Neither bytes nor a lamp's kelvins come in fractions.
    is_thousands = word in ("k", "K") and (not is_spaced or is_exact or bool(rest))
    if not facts.is_long and (is_thousands or (word in ("K", "B") and facts.has_fraction)):
        return True
    if word == "M" and (is_exact or not facts.is_long):
        return True
    # Two small letters, such as Brazil's "mi", are a unit only in other countries.
    if len(word) == 2 and word.islower() and (is_exact or (word == "tn" and not is_spaced)):
        return True
    is_english = any(each.letters == word for each in words_of("en").get(lower(word), ()))
    if is_exact or is_english or (not is_spaced and _THINGS_COUNTED.match(rest)):
        raise either_size(word)
    return False


def _size_of_foreign_word(
    text: str, word: str, rest: str, words: set[Word], facts: NumberFacts
) -> tuple[int, str]:
    """Gives the size of a foreign word, which may mean something else in the page's language."""
    is_money = bool(facts.sign or sign_starting(rest.lstrip(". "), facts.locale))
    same_case = {each for each in words if each.letters == word}
    is_usual = {each.size for each in words} in ({10**6}, {10**9})
    if word.isascii() and len(word) <= _LONGEST_SYMBOL:
        could_be_one = not is_unit(word, facts.locale) and (same_case or facts.has_fraction)
        if len(word) == 1 or not (is_money or could_be_one):
            return 1, text
        if not (is_money and is_usual and could_be_one):
            raise either_size(word)
    size = _only_size(words, word)
    if is_money and size >= 10**12 and len(word) <= 3 and word.isascii():
        raise either_size(word)
    is_distinct = len(word) > 3 or not word.isascii() or lower(word) in ("tsd", "lac")
    if is_money or is_distinct or (is_usual and (same_case or facts.has_fraction)):
        return size, rest.removeprefix(".")
    if facts.has_fraction or not rest.strip(". "):
        raise either_size(word)
    return 1, text


def _only_size(words: set[Word], written: str) -> int:
    if len(sizes := {each.size for each in words}) != 1:
        raise either_size(written)
    return sizes.pop()
