"""The rows that are new on a page that grows, or that keeps only those in view."""

from collections import Counter
from collections.abc import Container, Sequence

from rowpick.browse.row_matching import Traits, matched_rows, nameless, worded
from rowpick.document.nodes import Element
from rowpick.extract.extractor import Row

_BETWEEN_PIECES = "\x1f"
_SHARE_THAT_MUST_AGREE = 0.8


def signature(row: Row) -> str:
    """Describes a row by all that it says, so that two rows with equal cells are still two."""
    node = row.node
    if not isinstance(node, Element):
        return repr([cell.value for cell in row.cells.values() if cell.node is not None])
    cells = [cell.value for cell in row.cells.values() if isinstance(cell.node, Element)]
    texts = list(filter(None, map(str.strip, node.itertext()))) or [repr(cells)]
    links = (f"href={link.get('href', '')}" for link in node.iter("a"))
    return _BETWEEN_PIECES.join((*texts, *links))


def _traits(signatures: Sequence[str]) -> list[Traits]:
    return [Traits(each, worded(each.split(_BETWEEN_PIECES))) for each in signatures]


def is_reordered(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the same rows have only changed places, as a carousel's do when it turns."""
    is_same = len(before) == len(after) == len(set(after)) and set(before) == set(after)
    return is_same and list(before) != list(after)


class SeenRows:
    """Remembers the rows that a page has shown, so that each is taken once as it grows."""

    def __init__(self, *, are_clicked: bool = False) -> None:
        """`are_clicked` says that the run itself changes the rows, by a click in each."""
        self._are_clicked = are_clicked
        self._in_order = 0
        """How many rows at the end of `_last` are the ones collected last, in their order."""
        self._last: list[str] = []
        self._omitted: list[str] = []
        self._most_seen: Counter[str] = Counter()

    def omit(self, count: int) -> None:
        """Says how many rows from the start of the list are left out of what is now shown."""
        more = count - len(self._omitted)
        if more > 0:
            self._omitted += self._last[:more]
            del self._last[:more]
        elif more < 0:
            self._last[:0] = self._omitted[count:]
            del self._omitted[count:]

    def new_among(self, shown: Sequence[str]) -> Sequence[int]:
        """The places of the signatures that have not been collected."""
        if (overlap := self._overlap(list(shown))) is not None:
            return range(overlap, len(shown))
        if is_reordered(self._last, shown):
            return ()
        counts: Counter[str] = Counter()
        places = []
        for place, each in enumerate(shown):
            counts[each] += 1
            if counts[each] > self._most_seen[each]:
                places.append(place)
        return places

    def changed_among(self, shown: Sequence[str]) -> dict[int, int]:
        """By the place of each collected row that now says otherwise, how many rows ago it came."""
        overlap = self._overlap(list(shown)) or 0
        start = len(self._last) - overlap
        if self._last[start:] == list(shown[:overlap]):
            return {}
        changed = {}
        for old, place in matched_rows(_traits(self._last), _traits(shown)).items():
            is_known = old == start + place and overlap - place <= self._in_order
            if is_known and self._last[old] != shown[place]:
                changed[place] = overlap - place
        return changed

    def has_grown(self, shown: Sequence[str]) -> bool:
        """Whether a "next" has put its rows below those from before."""
        if self._still_stand_first(shown):
            return True
        # Two pages may name their rows alike, as weeks do, so only a click excuses a change.
        is_longer = self._are_clicked and len(shown) > len(self._last)
        return is_longer and self._overlap_by_identity(shown, ()) == len(self._last)

    def _overlap(self, shown: list[str]) -> int | None:
        """How many of the rows from before, at their end, are the first ones now."""
        last = self._last
        if self._still_stand_first(shown):
            return len(last)
        if is_reordered(last, shown):
            return None
        for start, each in enumerate(last):
            overlap = len(last) - start
            if shown and each == shown[0] and last[start:] == shown[:overlap]:
                return overlap
        return self._overlap_by_identity(
            shown, nameless(_traits(last)) if self._are_clicked else ()
        )

    def _overlap_by_identity(self, shown: Sequence[str], excused: Container[int]) -> int | None:
        """One row may be like another by chance. A run of them, each in its turn, is not."""
        matches = matched_rows(_traits(self._last), _traits(shown))
        shifts = Counter(old - new for old, new in matches.items() if old not in excused)
        start = max(shifts, key=shifts.__getitem__, default=0)
        kept = range(start, len(self._last))
        if start < 0 or not (2 if start else 1) <= len(kept) <= len(shown):
            return None
        agreeing = sum(matches.get(old) == old - start or old in excused for old in kept)
        return len(kept) if agreeing >= _SHARE_THAT_MUST_AGREE * len(kept) else None

    def _still_stand_first(self, shown: Sequence[str]) -> bool:
        """Whether the rows from before still stand first, though a few may have changed a word."""
        same = sum(one == other for one, other in zip(self._last, shown, strict=False))
        last_ones = set(self._last[-3:]) - set(self._last[:-3])
        has_moved = not last_ones.isdisjoint(shown[len(self._last) :])
        return len(shown) >= len(self._last) and same > 0.8 * len(self._last) and not has_moved

    def add(self, shown: Sequence[str]) -> None:
        overlap = self._overlap(list(shown)) if self._last else 0
        self._in_order = 0 if overlap is None else self._in_order + len(shown) - overlap
        self._last = list(shown)
        for each, count in Counter(shown).items():
            self._most_seen[each] = max(self._most_seen[each], count)
