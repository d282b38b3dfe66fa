"""Finding the rows of one look at a list in a later one, though their text may have changed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rowpick.document.nodes import Element, Node

_IDENTIFYING = re.compile(r"data-(.*[-_])?(id|key|sku|uuid|slug|href|url)|aria-label|title|alt")
_LETTER = re.compile(r"[^\W\d_]")


class Traits(NamedTuple):
    """What a row is known by. None of it depends on the recipe's columns, or on the element."""

    whole: str
    pieces: tuple[str, ...]
    """Its texts, its ids and its links, less bare numbers, which other rows have by chance."""


def traits_of(row: Node | None) -> Traits:
    if not isinstance(row, Element):
        return Traits("", ())
    texts = [text for each in row.itertext() if (text := " ".join(each.split()))]
    names = [f"{name}={value}" for name, value in row.items() if _IDENTIFYING.fullmatch(name)]
    names += (f"href={link.get('href')}" for link in row.iter("a"))
    return Traits("\n".join((*texts, *names)), worded((*texts, *names)))


def worded(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(_LETTER.search, texts)))


def matched_rows(earlier: Sequence[Traits], later: Sequence[Traits]) -> dict[int, int]:
    """By a row's place among the earlier ones, its place among the later, where it has one."""
    matches = _by_own_pieces(earlier, later)
    taken = set(matches.values())
    for place, other in _by_name(earlier, later).items():
        if place not in matches and other not in taken:
            matches[place] = other
            taken.add(other)
    equal: dict[str, deque[int]] = defaultdict(deque)
    for place, row in enumerate(later):
        if place not in taken:
            equal[row.whole].append(place)
    alike = Counter(row.whole for place, row in enumerate(earlier) if place not in matches)
    for place, row in enumerate(earlier):
        if place in matches:
            continue
        # Rows that are equal in all are told apart by their order, so none may have gone.
        if len(places := equal[row.whole]) >= alike[row.whole]:
            matches[place] = places.popleft()
            alike[row.whole] -= 1
    return matches


def _by_own_pieces(earlier: Sequence[Traits], later: Sequence[Traits]) -> dict[int, int]:
    """Pairs the rows that keep most of what only they have."""
    owners = _owners(later)
    votes: dict[int, Counter[int | None]] = defaultdict(Counter)
    for piece, place in _owners(earlier).items():
        votes[place][owners.get(piece)] += 1
    best: dict[int, tuple[int, int]] = {}
    for place, counts in votes.items():
        found = [(count, other) for other, count in counts.items() if other is not None]
        count, other = max(found, default=(0, 0))
        if 2 * count > counts.total() and count > best.get(other, (0, 0))[0]:
            best[other] = count, place
    return {place: other for other, (_, place) in best.items()}


def _by_name(earlier: Sequence[Traits], later: Sequence[Traits]) -> dict[int, int]:
    """Pairs the rows by the first of their pieces in which all of them differ, then and now."""
    for turn in range(min((len(row.pieces) for row in (*earlier, *later)), default=0)):
        old = {row.pieces[turn]: place for place, row in enumerate(earlier)}
        new = {row.pieces[turn]: place for place, row in enumerate(later)}
        if (len(old), len(new)) == (len(earlier), len(later)):
            return {place: new[name] for name, place in old.items() if name in new}
    return {}


def _owners(rows: Sequence[Traits]) -> dict[str, int]:
    """The place of the row that has each piece, for the pieces that only one has."""
    counts = Counter(piece for row in rows for piece in row.pieces)
    places = {piece: place for place, row in enumerate(rows) for piece in row.pieces}
    return {piece: place for piece, place in places.items() if counts[piece] == 1}


def own_texts(rows: Sequence[Traits], place: int) -> list[str]:
    """What only this row says."""
    return [piece for piece, owner in _owners(rows).items() if owner == place]


def nameless(rows: Sequence[Traits]) -> set[int]:
    """The places of the rows that say nothing of their own."""
    return set(range(len(rows))) - set(_owners(rows).values())
