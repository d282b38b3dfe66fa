"""What a page says of the length of its list, as in "Showing 13–24 of 240"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from rowpick.document.nodes import Data, Document, Element, Node
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.visible_text import visible_text

_DIGITS = r"\d{1,3}(?:[,.'’ ]\d{3})+(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)|\d+"
_NUMBER = re.compile(rf"(?<![\dA-Za-z$€£])({_DIGITS})")
_ROUNDED = re.compile(r"[~≈]\s*\d|\d[.,]\d\d?(?!\d|,\d)|\d[kKM]\b")
_QUOTED = re.compile(r"""["“„«「][^"“”»」]*["“”»」]|(?<!\w)['‘][^'’]*['’](?!\w)""")
_DASH = re.compile(r"\s*[-‐‑‒–—―~～〜]\s*")
_LONGEST_NUMBER = 15


@dataclass(frozen=True)
class Total:
    """How many rows a page says that its whole list has."""

    rows: int
    shown: tuple[int, int] | None = None
    """The numbers of the page's first and last row, where it gives them."""
    others: tuple[int, ...] = ()
    """Any further numbers of the text."""


def stated_total(
    selector: Selector, document: Document, searched: Iterable[str] = ()
) -> Total | None:
    """Reads the total, ignoring the digits of any `searched` words that its text repeats."""
    totals = (total_at(node, searched) for node in select(selector, document)[:3])
    return next(filter(None, totals), None)


def total_at(node: Node, searched: Iterable[str] = ()) -> Total | None:
    if isinstance(node, Data):
        return total_in(str(node.value)) if type(node.value) in (int, str) else None
    text = visible_text(node) if isinstance(node, Element) else " ".join(node.text.split())
    for words in searched:
        if re.search(r"\d", words):
            text = _without_last(text, words)
    return total_in(text)


def total_in(text: str) -> Total | None:
    """The total is the number beside a range, or else the largest, in any order of words."""
    text = _QUOTED.sub(" ", text[:300])
    found = list(_NUMBER.finditer(text))
    digits = [re.sub(r"\D", "", each[1]) for each in found]
    if not found or _ROUNDED.search(text) or max(map(len, digits)) > _LONGEST_NUMBER:
        return None
    numbers, shown = list(map(int, digits)), None
    if len(numbers) > 2 and (place := _range_among(found, numbers, text)) is not None:
        shown = numbers.pop(place), numbers.pop(place)
        # The total stands next to the range. Further off there may be dates or prices.
        beside = (*numbers[place : place + 1], *numbers[max(place - 1, 0) : place])
        numbers = [number for number in beside if number >= shown[0]][:1] or numbers
    numbers.sort()
    return Total(numbers[-1], shown, tuple(numbers[:-1]))


def _range_among(found: list[re.Match[str]], numbers: list[int], text: str) -> int | None:
    """Finds two numbers with a dash between them, or else with one word, as in "1 to 10 of 57"."""
    gaps = [text[one.end() : other.start()] for one, other in pairwise(found)]
    rising = [place for place in range(len(gaps)) if numbers[place] <= numbers[place + 1]]
    dashed = next((place for place in rising if _DASH.fullmatch(gaps[place])), None)
    if dashed is not None or len(numbers) != 3:
        return dashed
    if not all(re.fullmatch(r"\s+[^\W\d]+\s+", gap) for gap in gaps):
        return None
    return next((place for place in rising if numbers[place] <= numbers[2 - 2 * place]), None)


def _without_last(text: str, words: str) -> str:
    """A search's words stand after its count. The only number is the count, whatever it equals."""
    matches = list(re.finditer(rf"(?<!\d){re.escape(words)}(?!\d)", text, re.IGNORECASE))
    rest = text[: matches[-1].start()] + text[matches[-1].end() :] if matches else text
    return rest if re.search(r"\d", rest) else text
