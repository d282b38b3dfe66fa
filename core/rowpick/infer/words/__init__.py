"""The word lists: how sites name fields, boilerplate, pagers and the like."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


def words_of(name: str) -> list[str]:
    """Split a name such as `unitPrice` or `unit-price` into words in small letters."""
    return [word.lower() for word in _WORD.findall(name)]
