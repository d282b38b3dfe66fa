"""What a class or an id says about its element, judged by its spelling."""

import re
from enum import Enum
from functools import lru_cache

from rowpick.document.nodes import Element
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.words import words_of
from rowpick.infer.words.class_names import GENERATED_CLASS, LAYOUT_CLASS, STATE_CLASS


class NameRole(Enum):
    """What kind of thing a class or an id says."""

    MEANINGFUL = "says what the element is, like `price`"
    LAYOUT = "says how it looks or where it stands, like `mt-4`"
    GENERATED = "was made by a build tool and changes with each release, like `css-1x9k2f`"
    NUMBERED = "belongs to one item, like `post-4711`"
    STATE = "comes and goes, like `odd` or `is-active`"


_PLAIN = re.compile(r"[^\W\d][\w-]*")
# CSS modules keep the author's name and add a hash: `Card_title__3xK9a`.
_MODULE = re.compile(r"(.{4,}?(?:__|--|_|-))[A-Za-z0-9_-]{5,8}")


def is_plain(name: str) -> bool:
    """Whether CSS can spell the name without escapes."""
    return _PLAIN.fullmatch(name) is not None


@lru_cache(maxsize=16384)
def role_of(name: str) -> NameRole:
    if STATE_CLASS.search(name):
        return NameRole.STATE
    if not is_plain(name) or LAYOUT_CLASS.fullmatch(name):
        return NameRole.LAYOUT
    if GENERATED_CLASS.fullmatch(name) or any(map(_is_hash, re.split(r"[-_]+", name))):
        return NameRole.GENERATED
    if re.search(r"\d{3}|[-_]\d+($|[-_])", name):
        return NameRole.NUMBERED
    return NameRole.MEANINGFUL


def _is_hash(part: str) -> bool:
    """Letters and digits, or small and capital letters, mixed as no word mixes them."""
    pieces = words_of(part)
    if len(part) < 5 or part.isdigit() or not part.isascii():
        return False
    longest_word = max((len(piece) for piece in pieces if piece.isalpha()), default=0)
    if len(pieces) >= 3:
        return longest_word <= 3 or len(part) / len(pieces) < THRESHOLDS.letters_of_a_word
    return len(pieces) == 2 and not re.search("[aeiouy]", part, re.IGNORECASE)


def stem_of(name: str) -> str | None:
    """Give the part that lasts of a name that ends in a hash or a number."""
    role = role_of(name)
    if role not in (NameRole.GENERATED, NameRole.NUMBERED):
        return None
    found = re.fullmatch(r"(\D{3,}?)\d[\d_-]*", name) or _MODULE.fullmatch(name)
    if found is None or GENERATED_CLASS.fullmatch(found[1] + "x"):
        return None
    return found[1] if role_of(found[1]) is NameRole.MEANINGFUL else None


def stable_classes(element: Element) -> frozenset[str]:
    """Give the element's classes that others of its kind would share, so not `odd` or `active`."""
    return stable_among(element.get("class", ""))


@lru_cache(maxsize=16384)
def stable_among(classes: str) -> frozenset[str]:
    stable = set()
    for name in classes.split():
        if (role := role_of(name)) is not NameRole.STATE:
            stable.add(re.sub(r"\d+", "0", name) if role is NameRole.NUMBERED else name)
    return frozenset(stable)
