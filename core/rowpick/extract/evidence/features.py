"""Small facts about how a page is built, each as a number, for comparing it with other pages.

They say nothing of what the page means, so they hold in any language.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias
from zlib import crc32

from rowpick.document.nodes import Element, Json

Features: TypeAlias = frozenset[int]

_DIGITS = re.compile(r"\d+")
# These scripts put no spaces around words, so each character stands for one.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]+")
_DEEPEST_JSON = 6
_MEMBERS_LOOKED_AT = 3
_KEYS_LOOKED_AT = 200


def feature(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def words_in(text: str) -> Features:
    return frozenset(map(feature, _WORD.findall(text[:300].casefold())))


def features_of(elements: Iterable[Element]) -> Features:
    """Describes elements by their tag under their parent's, their classes and their id."""
    described: set[tuple[Any, ...]] = set()
    # While all are held, lxml need not make each parent and its tag anew for every child.
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            described.add((parent.tag, element.tag, element.get("class"), element.get("id")))
    return frozenset().union(*(_element_features(*each) for each in described))


def body_of(root: Element) -> Iterator[Element]:
    """Everything below the root that a page may show."""
    body = root.find("body")
    return (root if body is None else body).iterdescendants("*")


@lru_cache(maxsize=32_768)
def _element_features(parent: str, tag: str, classes: str | None, id: str | None) -> Features:
    names = [f"{parent}>{tag}"]
    names += (f"{tag}.{name}" for name in _DIGITS.sub("", classes or "").split())
    if id:
        names.append(f"#{_DIGITS.sub('', id)}")
    return frozenset(map(feature, names))


def paths_in(data: Json, path: str = "$", depth: int = 0) -> Iterator[tuple[str, Json]]:
    """The way to each value of JSON, with that value. A list's first members stand for all."""
    yield (f"{path}[]" if isinstance(data, list) else path), data
    if depth == _DEEPEST_JSON:
        return
    if isinstance(data, dict):
        for key, value in islice(data.items(), _KEYS_LOOKED_AT):
            yield from paths_in(value, f"{path}.{_DIGITS.sub('', key)}", depth + 1)
    elif isinstance(data, list):
        for member in data[:_MEMBERS_LOOKED_AT]:
            yield from paths_in(member, f"{path}[*]", depth + 1)
