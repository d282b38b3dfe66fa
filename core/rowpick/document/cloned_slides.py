"""Telling the copies that a looping carousel makes of its slides from rows that are truly equal."""

import re
from collections.abc import Sequence
from itertools import islice

from rowpick.document.html_tree import noted_as
from rowpick.document.nodes import Element, Node
from rowpick.document.visible_text import collapse

_SAYS_CLONE = re.compile(r"clone|duplicate", re.IGNORECASE)
_WRAPPERS_OF_A_SLIDE = 4


def cloned_slides(rows: Sequence[Node]) -> set[Node]:
    """Finds the rows that only repeat others so that a carousel seems to have no end."""
    elements = [each for each in rows if isinstance(each, Element)]
    if len(elements) < 3:
        return set()
    tracks = noted_as("track", elements[0])
    ends = (*_around(elements[0]), *_around(elements[-1]))
    if not tracks and not any(map(_is_set_aside, ends)):
        return set()
    groups: dict[Element | None, list[Element]] = {}
    for row in elements:
        track = next((each for each in _around(row)[1:] if each in tracks), None)
        groups.setdefault(track, []).append(row)
    clones: set[Node] = set()
    for track, slides in groups.items():
        # A plain list may stand in one column of a page that is wider than the screen.
        places = {each for row in slides for each in _around(row) if each.getparent() is track}
        is_in_track = track is not None and len(places) > 2
        clones.update(_named_clones(slides) or _looped(slides, is_in_track=is_in_track))
    return clones


def _named_clones(slides: list[Element]) -> list[Element]:
    """A list may also call an entry a duplicate, but its copies do not stand only at its ends."""
    named = [any(map(_is_called_a_clone, _around(each))) for each in slides]
    if not any(named) or all(named):
        return []
    first, end = named.index(False), len(named) - named[::-1].index(False)
    originals, others = slides[first:end], slides[:first] + slides[end:]
    gists = set(map(_gist, originals))
    is_loop = len(others) > 1 and not any(named[first:end])
    return [each for each in others if _gist(each) in gists] if is_loop else []


def _looped(slides: list[Element], *, is_in_track: bool) -> list[Element]:
    """The slides beyond one round, where all of them go round in one order."""
    aside = [any(map(_is_set_aside, _around(each))) for each in slides]
    if not is_in_track and (not any(aside) or all(aside)):
        return []
    gists = list(map(_gist, slides))
    length = len(set(gists))
    if length < 2 or length == len(gists) or gists[length:] != gists[:-length]:
        return []
    start = min(aside.index(False) if False in aside else 0, len(slides) - length)
    if not is_in_track and not all(aside[:start] + aside[start + length :]):
        return []
    if not any(aside) and len(slides) == length + 2:
        # With one copy at each end, the first slide is the second.
        start = 1
    is_telling = any(aside) or len(slides) > length + 1
    return slides[:start] + slides[start + length :] if is_telling else []


def _around(row: Element) -> list[Element]:
    return [row, *islice(row.iterancestors(), _WRAPPERS_OF_A_SLIDE)]


def _is_called_a_clone(element: Element) -> bool:
    # A class such as "slide-duplicate-active" is also given to the slide that was copied.
    names = (*element.get("class", "").split(), *element.keys())
    found = (_SAYS_CLONE.search(str(name)) for name in names)
    return any(each and len(each.string) - each.end() <= 1 for each in found)


def _is_set_aside(element: Element) -> bool:
    is_unread = element.get("aria-hidden") == "true" or element.get("inert") is not None
    return is_unread or _is_called_a_clone(element)


def _gist(row: Element) -> tuple[str, ...]:
    """What a slide says and where it leads. A copy's picture may not have been loaded yet."""
    links = (each.get("href", "") for each in row.iter("a"))
    text = collapse("".join(row.itertext("*")))
    pictures = () if text else (e.get("data-src") or e.get("src", "") for e in row.iter("img"))
    return text, *links, *pictures
