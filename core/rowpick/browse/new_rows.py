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


class SeenRows:
    """Remembers the rows that a page has shown, so that each is taken once as it grows."""

    def __init__(self) -> None:
        self._last: list[str] = []
        self._most_seen: Counter[str] = Counter()

    def new_among(self, shown: Sequence[str]) -> Sequence[int]:
        """The places of the signatures that have not been collected."""
        last, shown = self._last, list(shown)
        if self.has_grown(shown):
            return range(len(last), len(shown))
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
        self._most_seen |= Counter(shown)
