"""CLDR's words for thousands and millions, and the units that are spelled like them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from rowpick.extract.characters import first_word, lower, plain
from rowpick.language.locales import locale_of

# Pages borrow these languages' words, or declare none. Loading all of CLDR would take seconds.
_IN_LATIN_LETTERS = ("en-IN", "de", "fr", "es", "pt", "it", "nl", "pl", "cs", "tr", "id", "da")
_IN_OTHER_SCRIPTS = ("ru", "uk", "zh", "zh-Hant", "ja", "ko", "hi", "ar", "fa", "he", "th", "el")
# Common spellings that CLDR lacks, each with a locale and the word that CLDR has for it there.
_VARIANTS = {"de": {"Tsd.": "tausend"}, "en-IN": {"lac": "lakh"}}


@dataclass(frozen=True)
class Word:
    """A word that multiplies a number, such as "million" or "k"."""

    spelling: str
    """It is kept with its capitals, any full stop, and any space between it and the number."""
    size: int
    leads: bool
    """It stands before the number, as in Swahili."""

    @property
    def letters(self) -> str:
        return self.spelling.strip(" .")


Words = dict[str, set[Word]]


@cache
def words_of(*tags: str | None) -> Words:
    """The words of these locales, under their letters in lower case."""
    words: Words = defaultdict(set)
    for tag in tags:
        for word in _compact_words(tag):
            words[lower(word.letters)].add(word)
        for variant, usual in _VARIANTS.get(tag or "", {}).items():
            size = next(iter(words[usual])).size
            words[lower(variant.rstrip("."))].add(Word(f" {variant}", size, leads=False))
    return dict(words)


def english_words() -> Words:
    return words_of("en", "en-GB")


def borrowed_words(letter: str) -> Words:
    """The words of those widely written languages that could begin with this letter."""
    return words_of(*(_IN_LATIN_LETTERS if letter < "ɐ" else _IN_OTHER_SCRIPTS))


def _compact_words(tag: str | None) -> Iterator[Word]:
    if (locale := locale_of(tag)) is None:
        return
    styles = (*locale.compact_decimal_formats.values(), *locale.compact_currency_formats.values())
    patterns = set()
    for style in styles:
        for by_size in style.values():
            patterns |= {(int(least), each.pattern) for least, each in by_size.items()}
    for least, pattern in patterns:
        written = re.sub(r"'(.*?)'", r"\1", plain(pattern).partition(";")[0])
        if found := re.fullmatch(r"([^0]*)(0+)([^0]*)", written):
            size = least // 10 ** (len(found[2]) - 1)
            for affix, leads in ((found[1], True), (found[3], False)):
                if (spelling := re.sub(r"^ ?¤ ?| ?¤ ?$", "", affix)).strip(" ."):
                    yield Word(spelling, size, leads)


def is_unit(text: str, locale: str | None) -> bool:
    """Whether the text's first word is a unit of measure."""
    return any(first_word(text) in units_of(tag) for tag in ("en", locale))


@cache
def units_of(tag: str | None) -> frozenset[str]:
    """The locale's units of measure, such as "m", "kWh" and "千克"."""
    if (locale := locale_of(tag)) is None:
        return frozenset()
    # Babel's public functions format one unit at a time, and cannot list them.
    patterns: set[str] = set()
    for unit, width in product(locale._data["unit_patterns"].values(), ("short", "narrow", "long")):
        patterns.update(unit.get(width, {}).values())
    return frozenset(plain(pattern.replace("{0}", "")).rstrip(".") for pattern in patterns)
