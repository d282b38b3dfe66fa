"""An element taken as a row, and which other elements are rows like it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from statistics import fmean

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.text import BLOCKS
from rowpick.document.tree import HEADINGS, has_own_text, route, shown_elements, spread, text_of
from rowpick.infer.page.index import PageIndex, Shape, overlap, stable_classes

_SAMPLE = 60
_LEVELS = 16
_MEMBER = 0.65
"""How well an element must fit the rows' usual make, from 0 to 1, to be one of them."""
_NO_ITEM = re.compile(
    r"(?<![a-z])(ads?|advert\w*|sponsor\w*|promo|banner|newsletter|cta|placeholder|skeleton"
    r"|template|clone[d]?|duplicate|head(er|ing)?|separator|divider)(?![a-z])",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(
    r"\W*((load|show|view|see|read|browse) (more|all)|more|older|next)( \w+){0,2}\W*", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class RowGroup:
    index: PageIndex
    seed: Element
    pool: Sequence[Element]
    """The elements that stand where other rows would."""
    known: Set[Element] = frozenset()
    """Rows for certain, since each is wrapped around a row of an inner level."""

    def belonging(self, element: Element) -> float:
        """From -1 for what is surely no row, to 1 for what surely is."""
        if element not in self._belongings:
            self._belongings[element] = max(-1, min(1, 5 * (self._fit(element) - _MEMBER)))
        return self._belongings[element]

    def is_same_make(self, element: Element) -> bool:
        """Whether an element that is no peer has the rows' tag and all their usual classes."""
        kinds = self._usual[1]
        return element.tag == self.seed.tag and bool(kinds) and kinds <= stable_classes(element)

    @cached_property
    def rows(self) -> list[Element]:
        return [element for element in self.pool if self.belonging(element) > 0]

    @cached_property
    def sample(self) -> list[Element]:
        rows = [each for each in spread(self.pool, _SAMPLE) if self.belonging(each) > 0]
        return rows or [self.seed]

    @property
    def count(self) -> float:
        """The number of rows, estimated from the sample."""
        return len(self.sample) * max(len(self.pool) / _SAMPLE, 1)

    @cached_property
    def title(self) -> Element:
        """What most likely names the seed's item."""
        likely = chain(self.seed.iterdescendants(*HEADINGS), self.seed.iterdescendants("a"))
        return next((each for each in islice(likely, 10) if text_of(each)), self.seed)

    @cached_property
    def regularity(self) -> float:
        """How alike the rows are, up to 1."""
        shape = self.index.shape
        alike = [
            0.75 * overlap(shape(a), shape(b))
            + 0.25 * overlap(stable_classes(a), stable_classes(b))
            for a, b in zip(self.sample, self.sample[1:], strict=False)
        ]
        return fmean(alike or [0])

    @cached_property
    def pieces(self) -> float:
        """How many separate texts and pictures a row shows."""
        return fmean(
            sum(has_own_text(e) or e.tag == "img" for e in islice(shown_elements(row), 80))
            for row in spread(self.sample, 8)
        )

    @cached_property
    def row_size(self) -> float:
        return fmean(map(self.index.size, spread(self.sample, 12)))

    @property
    def wholeness(self) -> float:
        """Less for what is more often a part of a row: a table's cell, or a lone phrase."""
        tag = self.seed.tag
        if tag in ("td", "th"):
            return 1 if self.pieces >= 2 and self.regularity > 0.88 else 0.3
        if self.pieces >= 1.8 or tag in ("li", "tr", "option", "dt", "dd"):
            return 1
        return 0.7 if tag in BLOCKS else 0.6

    def _fit(self, element: Element) -> float:
        if element is self.seed:
            return 1
        if (self._has_text and not _has_text(element)) or self._is_table_boilerplate(element):
            return 0
        if self._is_about_the_list(element):
            return 0
        own, shape = stable_classes(element), self.index.shape(element)
        strange = own - self._kind
        is_marked = bool(strange) and _NO_ITEM.search(" ".join(strange)) is not None
        if element in self.known and not is_marked:
            return 1
        usual, kinds = self._usual
        if element.tag in HEADINGS and kinds and own == kinds:
            # The body of such a row is in the siblings after it, so its own parts say little.
            return 1
        parts = len(shape & usual) / len(usual) if usual else 1 / (1 + len(shape) / 6)
        names = len(own & kinds) / len(kinds) if kinds else 0.6 if strange else 1
        trust = 0.35 if kinds else 0.2
        fit = (1 - trust) * parts + trust * names - 0.3 * is_marked
        if fit < 0.9 and self._title_way and not is_marked:
            # A small row that lacks an optional part lacks much, but it still has its title.
            fit += 0.25 * names if counterparts(element, self._title_way) else -0.05
        return fit

    def _is_about_the_list(self, element: Element) -> bool:
        """A sentence before the rows or a "More…" link after them, dressed as one of them."""
        if len(self.pool) < 4 or self.index.shape(element) >= self.index.shape(self.seed):
            return False
        if element is self.pool[-1] and _LEADS_ON.fullmatch(text_of(element)):
            return True
        is_prose = element.tag == "p" and len((element.text or "").split()) > 5
        return is_prose and not any((row.text or "").strip() for row in (self.seed, self._middle))

    @property
    def _middle(self) -> Element:
        return self.pool[len(self.pool) // 2]

    def _is_table_boilerplate(self, row: Element) -> bool:
        """A line across a table, or a header written with ordinary cells."""
        if row.tag != "tr":
            return False
        cells = row.findall("td")
        if len(cells) <= self._width / 2 and any(cell.get("colspan") for cell in cells):
            return True
        return self._header is not None and _texts(row) == self._header

    @cached_property
    def _width(self) -> int:
        return len(self.seed.findall("td"))

    @cached_property
    def _header(self) -> list[str] | None:
        """The texts of a first line that has none of the links or digits of the lines below."""
        lines = [row for row in self.pool[:12] if len(row.findall("td")) == self._width]
        if len(lines) < 3 or lines[0] is self.seed:
            return None
        top, *others = map(_signs_of_data, lines)
        usual = frozenset.intersection(*others)
        is_bold = all(cell.find(".//b") is not None for cell in lines[0].findall("td"))
        is_header = (usual and not top & usual) or (is_bold and self.seed.find(".//b") is None)
        return _texts(lines[0]) if is_header else None

    @cached_property
    def _title_way(self) -> list[Element]:
        return route(self.seed, self.title)

    @cached_property
    def _belongings(self) -> dict[Element, float]:
        return {}

    @cached_property
    def _kind(self) -> frozenset[str]:
        return stable_classes(self.seed)

    @cached_property
    def _has_text(self) -> bool:
        return _has_text(self.seed)

    @cached_property
    def _usual(self) -> tuple[Shape, frozenset[str]]:
        """The parts and the classes of the seed that most elements like it have too."""
        shape = self.index.shape
        own = shape(self.seed)
        alike = [
            each
            for each in spread(self.pool, _SAMPLE)
            if each is not self.seed
            and (each in self.known or not self.known)
            and 0.7 * overlap(own, shape(each)) + 0.3 * overlap(self._kind, stable_classes(each))
            >= 0.55
        ]
        parts = Counter(part for each in alike for part in shape(each) & own)
        names = Counter(name for each in alike for name in stable_classes(each) & self._kind)
        most = 0.75 * len(alike)
        return (
            frozenset(part for part in own if parts[part] >= most),
            frozenset(name for name in self._kind if names[name] >= most),
        )


def _has_text(element: Element) -> bool:
    return any(text.strip() for text in element.itertext())


def _texts(row: Element) -> list[str]:
    return [text for text in islice(row.itertext(), 12) if text.strip()]


def _signs_of_data(row: Element) -> frozenset[tuple[int, str]]:
    signs = set()
    for column, cell in enumerate(row.iterchildren("td")):
        if re.search(r"\d", text_of(cell)):
            signs.add((column, "digits"))
        if cell.find(".//a[@href]") is not None:
            signs.add((column, "link"))
    return frozenset(signs)


def counterparts(row: Element, way: Sequence[Element]) -> list[Element]:
    """What lies in this row where `way` leads in another."""
    found = [row]
    for element in way:
        own = stable_classes(element)
        children = [child for each in found for child in each.iterchildren(str(element.tag))]
        if element.tag == "td" and element is way[0]:
            column = len(list(element.itersiblings("td", preceding=True)))
            children = children[column : column + 1]
        found = [child for child in children if _is_akin(own, child)]
    return found


def _is_akin(own: frozenset[str], other: Element) -> bool:
    theirs = stable_classes(other)
    return own == theirs or overlap(own, theirs) >= 0.5


def levels(index: PageIndex, node: TreeNode) -> Iterator[RowGroup]:
    """Each element around the node that has peers, from the outermost in.

    Its peers are the elements that a like route from the top of the page leads to.
    """
    way = route(index.root, node)
    containers = [index.root]
    for depth, element in enumerate(way):
        pool = [child for each in containers for child in each.iterchildren(str(element.tag))]
        if len(pool) > 1 and len(way) - depth <= _LEVELS:
            yield RowGroup(index, element, pool)
        own = stable_classes(element)
        containers = [each for each in pool if _is_akin(own, each)]


def group_of(index: PageIndex, row: Element) -> RowGroup:
    found = (peers for peers in levels(index, row) if peers.seed is row)
    return next(found, RowGroup(index, row, [row]))


def outermost(peers: RowGroup) -> RowGroup:
    """The same rows with their wrappers, which may hold more of each item, such as its picture."""
    rows: Set[Element] | None = None
    for outer in reversed(list(levels(peers.index, peers.seed))[:-1]):
        if outer.seed is not peers.seed.getparent() or len(outer.pool) < peers.count / 2:
            break
        rows = rows or set(peers.rows)
        parents = {parent for row in rows if (parent := row.getparent()) is not None}
        if len(parents) < len(rows):
            break
        peers, rows = replace(outer, known=parents), parents
    return peers
