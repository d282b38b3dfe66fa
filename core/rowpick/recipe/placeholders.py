"""What braces stand for in a recipe: a range, an input or a secret."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rowpick.web.addresses import host_of

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
SECRET_NAME = re.compile(r"[A-Za-z0-9_-]+")
SECRET = re.compile(rf"\{{secret:({SECRET_NAME.pattern})\}}")
SECRET_MARK = re.compile(f"‹secret:({SECRET_NAME.pattern})›")
"""Stands for a secret until the request is sent, and in all that is stored or shown.

An address in its standard spelling is ASCII, so no link on a page can forge this.
"""

_NUMBERS = re.compile(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})(?:\.\.-?([0-9]{1,18}))?")
_LETTERS = re.compile(r"(?:([a-z])\.\.([a-z])|([A-Z])\.\.([A-Z]))(?:\.\.-?([0-9]{1,2}))?")


def secret_mark(name: str) -> str:
    return f"‹secret:{name}›"


@dataclass(frozen=True)
class Range:
    """The values of braces like `{1..20}`. They are made one at a time, so length costs nothing."""

    numbers: range
    spell: Callable[[int], str]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: int) -> str:
        return self.spell(self.numbers[index])


def range_of(inside_braces: str) -> Range | None:
    """Reads `1..20`, `001..100`, `0..100..10` or `a..z` as a shell does."""
    if found := _NUMBERS.fullmatch(inside_braces):
        ends = found[1], found[2]
        is_padded = any(re.match(r"-?0[0-9]", end) for end in ends)
        width = max(map(len, ends)) if is_padded else 1
        return Range(_inclusive(int(found[1]), int(found[2]), found[3]), f"{{:0{width}}}".format)
    if found := _LETTERS.fullmatch(inside_braces):
        first, last = (ord(letter) for letter in found.groups()[:4] if letter)
        return Range(_inclusive(first, last, found[5]), chr)
    return None


def _inclusive(first: int, last: int, step: str | None) -> range:
    direction = 1 if last >= first else -1
    return range(first, last + direction, direction * (int(step or 1) or 1))


def filled(text: str, inputs: Mapping[str, str], secrets: Mapping[str, str]) -> str:
    """Fills in the braces in one pass, so that an input's value cannot name a secret."""

    def value(found: re.Match[str]) -> str:
        secret = SECRET.fullmatch(found[0])
        return secrets[secret[1]] if secret else inputs.get(found[1], found[0])

    return PLACEHOLDER.sub(value, text)


def password_name(url: str) -> str:
    """The name for the secret that holds a site's password."""
    return _as_secret_name(f"{host_of(url).removeprefix('www.')}_password")


def proxy_password_name(proxy: str) -> str:
    """Each proxy has its own, or a recipe would send its proxy the password of another's."""
    return _as_secret_name(f"proxy_{proxy.rpartition('@')[2].strip('/').lower()}")


def _as_secret_name(words: str) -> str:
    return re.sub(r"\W+", "_", words, flags=re.ASCII)
