"""One spelling for the digits, dashes and spaces that every script has its own forms of."""

import re
import string
import unicodedata
from functools import lru_cache

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = "₀₁₂₃₄₅₆₇₈₉"
# To Python, raised digits and fractions are part of a word, and are not digits.
LETTER = rf"[^\W\d_{RAISED}{LOWERED}¼-¾⅐-⅞]"
SPACED_LETTER = rf"[^\W\d_{RAISED}\u0e00-\u0eff\u3040-\ud7a3]"
"""A letter of a script that puts spaces between its words."""

_UNUSUAL = re.compile(r"[^\x00-\x7f€£]")
_USUAL = {
    "‐": "-",
    "‑": "-",
    "‒": "–",
    "➖": "−",
    "˗": "−",
    "٬": "'",
    "،": ",",
    "⹁": ",",
    "٪": "%",
    "〜": "~",
}
_SCRIPTS_WITHOUT_SPACES = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANM")


def plain(text: str) -> str:
    """Respells the text. NFKC will not do, since it makes 6850 of "68⁵⁰"."""
    if not text.isascii():
        text = _UNUSUAL.sub(lambda found: _usual(found[0]), text)
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def _usual(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if unicodedata.category(character) == "Cf":
        return ""
    if unicodedata.decomposition(character).startswith(("<wide>", "<small>")):
        return unicodedata.normalize("NFKC", character)
    return _USUAL.get(character, character)


def lower(text: str) -> str:
    """Lower case with every character in its place, which `str.lower` does not keep in Turkish."""
    return text.replace("İ", "i").replace("ı", "i").lower()


def folded(text: str) -> str:
    """The spelling in which CLDR's words are compared with a page's."""
    return lower(plain(text))


def is_unspaced(character: str) -> bool:
    """Whether it is of a script in which a word may touch the next, or a number."""
    return unicodedata.name(character, "").startswith(_SCRIPTS_WITHOUT_SPACES)


def joins(one: str, other: str) -> bool:
    """Whether the end of one text and the start of the other would make a single word."""
    return bool(one and other) and _is_in_a_word(one[-1]) and _is_in_a_word(other[0])


def first_word(text: str) -> str:
    """The letters that it begins with, if they are of a script that spaces its words."""
    end = len(text) - len(text.lstrip(string.ascii_letters))
    while end < len(text) and _is_in_a_word(text[end]):
        end += 1
    return text[:end]


def last_word(text: str) -> str:
    return first_word(text[::-1])[::-1]


@lru_cache(maxsize=4096)
def _is_in_a_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" and not is_unspaced(character)
