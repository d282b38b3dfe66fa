"""The rows that are new on a page that grows, or that keeps only those in view."""

from collections import Counter
from collections.abc import Sequence

from rowpick.document.nodes import Element
from rowpick.extract.extractor import Row


def signature(row: Row) -> str:
    """Describes a row by all that it says, so that two rows with equal cells are still two."""
    node = row.node
    if not isinstance(node, Element):
        return repr([cell.value for cell in row.cells.values() if cell.node is not None])
    cells = [cell.value for cell in row.cells.values() if isinstance(cell.node, Element)]
    text = "".join(node.itertext()).strip() or repr(cells)
    return " ".join((text, *(link.get("href", "") for link in node.iter("a"))))


def is_reordered(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the same rows have only changed places, as a carousel's do when it turns."""
    is_same = len(before) == len(after) == len(set(after)) and set(before) == set(after)
    return is_same and list(before) != list(after)


class SeenRows:
    """Remembers the rows that a page has shown, so that each is taken once as it grows."""

    def __init__(self) -> None:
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
        last, shown = self._last, list(shown)
        if self.has_grown(shown):
            return range(len(last), len(shown))
        if is_reordered(last, shown):
            return ()
        for start, each in enumerate(last):
            overlap = len(last) - start
            if shown and each == shown[0] and last[start:] == shown[:overlap]:
                return range(overlap, len(shown))
        counts: Counter[str] = Counter()
        places = []
        for place, each in enumerate(shown):
            counts[each] += 1
            if counts[each] > self._most_seen[each]:
                places.append(place)
        return places

    def has_grown(self, shown: Sequence[str]) -> bool:
        """Whether the rows from before still stand first, though a few may have changed a word."""
        same = sum(one == other for one, other in zip(self._last, shown, strict=False))
        last_ones = set(self._last[-3:]) - set(self._last[:-3])
        has_moved = not last_ones.isdisjoint(shown[len(self._last) :])
        return len(shown) >= len(self._last) and same > 0.8 * len(self._last) and not has_moved

    def add(self, shown: Sequence[str]) -> None:
        self._last = list(shown)
        for each, count in Counter(shown).items():
            self._most_seen[each] = max(self._most_seen[each], count)
