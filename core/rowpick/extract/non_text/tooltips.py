"""The whole of a text that the page shortens, from its tooltip."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from rowpick.document.nodes import Element
from rowpick.document.visible_text import collapse, visible_text

_TOOLTIP = re.compile(r"title|aria-label|data-(.*-)?(title|tooltip|tip|full-?\w*|tippy-content)")
_ELLIPSIS = re.compile(r"\s*[\[(]?(?:…+|⋯|\.{2,}|(?:\. ){2}\.)[\])]?\s*")
_ELEMENTS_SEARCHED = 12
_LEVELS_SEARCHED = 3


def tooltips_of(element: Element) -> Iterator[str]:
    """Scripts that draw their own tooltips move the `title` into a `data-` attribute."""
    for name, value in element.items():
        if _TOOLTIP.fullmatch(name) and (text := collapse(value)):
            yield text


def unshortened(text: str, element: Element) -> str:
    """The element's `text`, with what an ellipsis stands for put back where a tooltip has it."""
    if not _ELLIPSIS.search(text):
        return text
    for tooltip in _tooltips_near(element):
        if _is_shortening(text, tooltip):
            return tooltip
    for part in islice(element.iterdescendants("*"), _ELEMENTS_SEARCHED):
        for tooltip in tooltips_of(part):
            if _is_shortening(short := visible_text(part), tooltip):
                return text.replace(short, tooltip, 1)
    return text


def is_in_tooltip(text: str, element: Element) -> bool:
    """Whether a tooltip has this text whole, which shows that the page is ready to shorten it."""
    return bool(text) and (text in _tooltips_near(element) or unshortened(text, element) != text)


def _tooltips_near(element: Element) -> Iterator[str]:
    inside = islice(element.iter("*"), _ELEMENTS_SEARCHED)
    for each in chain(inside, islice(element.iterancestors(), _LEVELS_SEARCHED)):
        yield from tooltips_of(each)


def _is_shortening(short: str, whole: str) -> bool:
    """The cut may be at the end, in the middle or at the start."""
    for cut in _ELLIPSIS.finditer(short):
        start, end = short[: cut.start()].casefold(), short[cut.end() :].casefold()
        folded = whole.casefold()
        fits = folded.startswith(start) and folded.endswith(end)
        left_out = folded[len(start) : len(folded) - len(end)]
        if (start or end) and fits and any(map(str.isalnum, left_out)):
            return True
    return False
