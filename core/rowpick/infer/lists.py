"""Which elements are the rows of the list that a click belongs to.

Each element around the click might be the row. Its peers are the elements that are reached by a
like route from the top of the page and are made of the same parts. The level whose peers make
the most convincing list wins.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import sqrt
from statistics import fmean

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.text import BLOCKS
from rowpick.infer.survey import Shape, Survey, kind, overlap
from rowpick.infer.tree import has_own_text, lineage, route, shown_elements, spread

_SAMPLE = 40
_MEMBER = 0.6
"""The share of the rows' usual parts that an element needs, to be one of them."""
_LEVELS = 16


@dataclass(frozen=True, eq=False)
class Peers:
    """An element taken as a row, and the elements that stand where other rows would."""

    survey: Survey
    seed: Element
    pool: Sequence[Element]

    def belonging(self, element: Element) -> float:
        """From -1 for what is surely no row, to 1 for what surely is."""
        if element is self.seed:
            return 1
        shape = self.survey.shape(element)
        if self._has_text and not any(text.strip() for text in element.itertext()):
            return -1
        usual, kinds = self._usual
        parts = len(shape & usual) / len(usual) if usual else 1 / (1 + len(shape) / 4)
        own = kind(element)
        names = len(own & kinds) / len(kinds) if kinds else 0.6 if own - self._kind else 1
        trust = 0.35 if kinds else 0.2
        fit = (1 - trust) * parts + trust * names
        return max(-1, min(1, 5 * (fit - _MEMBER - 0.05)))

    @cached_property
    def rows(self) -> list[Element]:
        return [element for element in self.pool if self.belonging(element) > 0]

    @cached_property
    def sample(self) -> list[Element]:
        return [each for each in spread(self.pool, _SAMPLE) if self.belonging(each) > 0] or [
            self.seed
        ]

    @property
    def count(self) -> float:
        """The number of rows, estimated from the sample."""
        return len(self.sample) * max(len(self.pool) / _SAMPLE, 1)

    @cached_property
    def regularity(self) -> float:
        """How alike the rows are, up to 1."""
        shape = self.survey.shape
        pairs = list(zip(self.sample, self.sample[1:], strict=False))
        if not pairs:
            return 0
        return fmean(
            0.75 * overlap(shape(a), shape(b)) + 0.25 * overlap(kind(a), kind(b)) for a, b in pairs
        )

    @cached_property
    def pieces(self) -> float:
        """How many separate texts and pictures a row shows."""
        return fmean(
            sum(has_own_text(e) or e.tag == "img" for e in islice(shown_elements(row), 80))
            for row in spread(self.sample, 8)
        )

    @cached_property
    def row_size(self) -> float:
        return fmean(map(self.survey.size, spread(self.sample, 12)))

    @property
    def wholeness(self) -> float:
        """Less for what is more often a part of a row: a table's cell, or a lone phrase."""
        seed = self.seed
        if seed.tag in ("td", "th"):
            return 0.9 if self.pieces >= 3 and self.regularity > 0.85 else 0.3
        if self.pieces >= 1.8 or seed.tag in ("li", "tr", "option", "dt", "dd"):
            return 1
        return 0.7 if seed.tag in BLOCKS else 0.6

    @cached_property
    def _kind(self) -> frozenset[str]:
        return kind(self.seed)

    @cached_property
    def _has_text(self) -> bool:
        return any(text.strip() for text in self.seed.itertext())

    @cached_property
    def _usual(self) -> tuple[Shape, frozenset[str]]:
        """The parts and the classes of the seed that most elements like it have too."""
        shape = self.survey.shape
        own = shape(self.seed)
        alike = [
            each
            for each in spread(self.pool, _SAMPLE + 1)
            if each is not self.seed
            and 0.7 * overlap(own, shape(each)) + 0.3 * overlap(self._kind, kind(each)) >= 0.55
        ]
        parts = Counter(part for each in alike for part in shape(each) & own)
        names = Counter(name for each in alike for name in kind(each) & self._kind)
        most = 0.6 * len(alike)
        return (
            frozenset(part for part in own if parts[part] >= most),
            frozenset(name for name in self._kind if names[name] >= most),
        )


def levels(survey: Survey, node: TreeNode) -> Iterator[Peers]:
    """Each element around the node that has peers, from the outermost in."""
    way = route(survey.root, node)
    containers = [survey.root]
    for depth, element in enumerate(way):
        pool = [child for each in containers for child in each.iterchildren(str(element.tag))]
        if len(pool) > 1 and len(way) - depth <= _LEVELS:
            yield Peers(survey, element, pool)
        own = kind(element)
        containers = [each for each in pool if each is element or _may_hold_like(own, each)]


def peers_of(survey: Survey, row: Element) -> Peers:
    found = (peers for peers in levels(survey, row) if peers.seed is row)
    return next(found, Peers(survey, row, [row]))


def _may_hold_like(own: frozenset[str], other: Element) -> bool:
    theirs = kind(other)
    return own == theirs or overlap(own, theirs) >= 0.5


def find_list(survey: Survey, columns: Sequence[Sequence[TreeNode]]) -> Peers | None:
    """The rows for these clicks, given by column. The first click is in a row's own element."""
    scored = [(_merit(peers, columns), peers) for peers in levels(survey, columns[0][0])]
    merit, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if merit > 0 else None


def _merit(peers: Peers, columns: Sequence[Sequence[TreeNode]]) -> float:
    if peers.count < 2:
        return 0
    seed = peers.seed
    # Two clicks for one column are in two rows.
    if any(sum(seed in lineage(node) for node in column) > 1 for column in columns):
        return 0
    content = peers.count * (peers.row_size + 5)
    return (
        sqrt(content)
        * peers.regularity**2
        * (1 - 1.3 / peers.count)
        * peers.wholeness
        * _singleness(peers, columns[0][0])
        * _reach(peers, columns)
    )


def _singleness(peers: Peers, node: TreeNode) -> float:
    """Less where a row holds several things like the clicked one, as a group of rows would."""
    way = route(peers.seed, node)
    counts = []
    for row in spread(peers.sample, 8):
        found = [row]
        for element in way:
            own = kind(element)
            children = (child for each in found for child in each.iterchildren(str(element.tag)))
            found = [child for child in children if _may_hold_like(own, child)]
            if element.tag == "td" and len(way) < 4:
                found = found[:1]
        counts.append(len(found))
    filled = [count for count in counts if count]
    shared = 1 if len(filled) > 1 else 0.5
    return float(shared * fmean(filled or [1]) ** -0.2)


def _reach(peers: Peers, columns: Sequence[Sequence[TreeNode]]) -> float:
    """Less for each click that no row holds, and for each column first clicked in another row."""
    pool = set(peers.pool)
    parents = {element.getparent() for element in peers.pool}
    reach = 1.0
    for node in (node for column in columns for node in column):
        line = list(lineage(node))
        row = next((each for each in line if each in pool), None)
        if row is None or peers.belonging(row) <= 0:
            reach *= 0.7 if any(each in parents for each in line) else 0.4
    for column in columns[1:]:
        if peers.seed not in lineage(column[0]):
            reach *= 0.8
    return reach
