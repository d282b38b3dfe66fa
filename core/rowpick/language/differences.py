"""Where two texts differ, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?:\d+(?:[.,]\d+)+|[^\W{_UNSPACED}]+|\S) ?|\s")
_SENTENCE = re.compile(r".+?(?:[.!?]\s|[。\n]|$)", re.DOTALL)
# Matching takes time by the square, so more than this is marked as one difference.
_MOST_MATCHED = 4000
_LONGEST_WORD = 40
_GLIMPSED = 400


class Piece(NamedTuple):
    """A stretch of text that both texts have, or only the old one, or only the new one."""

    kind: Literal["same", "old", "new"]
    text: str


def differences(old: str, new: str) -> list[Piece]:
    """Cuts two texts into pieces. Without the "new" ones they spell `old`, and the reverse."""
    start, end = _shared_ends(old, new)
    middle = _matched(old[start : len(old) - end], new[start : len(new) - end], _SENTENCE)
    found = [Piece("same", old[:start]), *middle, Piece("same", old[len(old) - end :])]
    runs = groupby((piece for piece in found if piece.text), lambda piece: piece.kind)
    return [Piece(kind, "".join(piece.text for piece in run)) for kind, run in runs]


def first_difference(old: str, new: str, before: int, longest: int) -> list[Piece]:
    """The first difference, on one line: so many characters before it, and of each piece."""
    skipped = max(_shared_start(old, new) - _LONGEST_WORD - before - 1, 0)
    pieces = differences(old[skipped : skipped + _GLIMPSED], new[skipped : skipped + _GLIMPSED])
    shown: list[Piece] = []
    for place, (kind, text) in enumerate(pieces):
        text = re.sub(r"\s", " ", text)
        if kind == "same" and place == 0:
            words = re.sub(r"^\S* (?=.)", "", text[-before - 1 :])
            shown.append(Piece(kind, text if len(text) <= before else f"…{words}"))
            continue
        goes_on = kind == "same" and place + 1 < len(pieces)
        is_cut = goes_on or len(text) > longest
        shown.append(Piece(kind, f"{text[:longest]}…" if is_cut else text))
        if kind == "same":
            break
    return shown


def _matched(old: str, new: str, unit: re.Pattern[str]) -> Iterator[Piece]:
    """Pairs whole sentences first, which leaves few words to pair even in a long article."""
    olds, news = unit.findall(old), unit.findall(new)
    if not old or not new or len(olds) * len(news) > _MOST_MATCHED**2:
        yield from _replaced(old, new)
        return
    keys = [[each.removesuffix(" ") for each in units] for units in (olds, news)]
    for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        gone, come = "".join(olds[a:b]), "".join(news[c:d])
        if tag == "equal":
            for key, one, other in zip(keys[0][a:b], olds[a:b], news[c:d], strict=True):
                yield Piece("same", key)
                yield from _replaced(one[len(key) :], other[len(key) :])
        elif unit is _SENTENCE:
            yield from _matched(gone, come, _WORD)
        else:
            yield from _replaced(gone, come)


def _replaced(gone: str, come: str) -> list[Piece]:
    """A space that both end with is no part of the difference."""
    space = " " if gone.endswith(" ") and come.endswith(" ") else ""
    gone, come = gone.removesuffix(space), come.removesuffix(space)
    return [Piece("old", gone), Piece("new", come), Piece("same", space)]


def _shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters both texts begin with, and end with, up to a space near there."""
    start = _to_a_space(old, _shared_start(old, new))
    backwards = old[start:][::-1]
    return start, _to_a_space(backwards, _shared_start(backwards, new[start:][::-1]))


def _to_a_space(text: str, length: int) -> int:
    earliest = max(length - _LONGEST_WORD, 0)
    return max(text.rfind(" ", earliest, length) + 1, earliest)


def _shared_start(one: str, other: str) -> int:
    """Halves the range, since comparing slices is far faster than a loop over characters."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one[low:middle] == other[low:middle] else (low, middle - 1)
    return low
