"""An element taken as a row, and which other elements are rows like it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from statistics import fmean

from rowpick.document.nodes import Element, TreeNode
from rowpick.document.tree import HEADINGS, has_own_text, route, shown_elements, spread, text_of
from rowpick.document.visible_text import BLOCKS
from rowpick.infer.page.class_names import NameRole, role_of, stable_classes
from rowpick.infer.page.index import PageIndex, Shape
from rowpick.infer.page.similarity import counterparts, row_similarity, with_like_classes
from rowpick.infer.page.table_kinds import table_of
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.words.boilerplate import LEADS_ON, NO_ITEM

_MEMBERSHIP, _FRAGMENT = WEIGHTS["similarity.membership"], WEIGHTS["points.fragment"]
_SAMPLE = 60
_LEVELS = 16


@dataclass(frozen=True, eq=False)
class RowGroup:
    """A list that the page may have: one row, the `seed`, and the elements that are like it.

    It says which of them are rows too, and measures the list for the rankings.
    """

    index: PageIndex
    seed: Element
    pool: Sequence[Element]
    """The elements that stand where other rows would."""
    known: Set[Element] = frozenset()
    """Rows for certain, since each is wrapped around a row of an inner level."""
    others: Sequence[Element] = ()
    """Rows of the same list that have another layout, or stand apart from the pool."""
    _belongings: dict[Element, float] = field(default_factory=dict, init=False)

    def __str__(self) -> str:
        return f"about {self.count:.0f} like {self.index.root.getroottree().getpath(self.seed)}"

    def belonging(self, element: Element) -> float:
        """Give from -1 for what is surely no row, to 1 for what surely is."""
        if element not in self._belongings:
            lead = self._fit(element) - THRESHOLDS.member
            self._belongings[element] = max(-1, min(1, 5 * lead))
        return self._belongings[element]

    def is_same_make(self, element: Element) -> bool:
        """Whether an element outside the pool has the rows' tag and all their usual classes."""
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
        return fmean([row_similarity(self.index, *pair) for pair in pairwise(self.sample)] or [0])

    @cached_property
    def pieces(self) -> float:
        """How many separate texts and pictures a row shows."""
        rows = spread(self.sample, 8)
        shown = chain(*(islice(shown_elements(row), 80) for row in rows))
        return sum(has_own_text(each) or each.tag == "img" for each in shown) / len(rows)

    @cached_property
    def row_size(self) -> float:
        return fmean(map(self.index.size, spread(self.sample, 12)))

    @property
    def fragment(self) -> float:
        """Points off for what is more often a part of a row: a table's cell, or a lone phrase."""
        tag = self.seed.tag
        if tag in ("td", "th"):
            is_card = self.pieces >= 2 and self.regularity > THRESHOLDS.regular_cells
            return _FRAGMENT.score({"table_cell": not is_card})
        is_item = tag in ("li", "tr", "option", "dt", "dd")
        # The links and bold words of a paragraph are no values of its own.
        is_prose = tag == "p" and has_own_text(self.seed) and text_of(self.seed).count(" ") > 3
        is_lone = is_prose or (not is_item and self.pieces < THRESHOLDS.pieces_of_a_row)
        return _FRAGMENT.score({"lone_block" if tag in BLOCKS else "lone_phrase": is_lone})

    def _fit(self, element: Element) -> float:
        """Say how well the element fits the rows' usual make, up to 1."""
        if element is self.seed:
            return 1
        is_empty = not first_words(element) and first_words(self.seed)
        if is_empty or self._is_table_boilerplate(element) or self._is_about_the_list(element):
            return 0
        if not self.index.are_like_tables(table_of(self.seed), table_of(element)):
            return 0
        own, shape = stable_classes(element), self.index.shape(element)
        strange = own - stable_classes(self.seed)
        is_marked = any(map(NO_ITEM.search, strange))
        if element in self.known and not is_marked:
            return 1
        parts, classes = self._usual
        if element.tag in HEADINGS and classes and own == classes:
            # The body of such a row is in the siblings after it, so its own parts say little.
            return 1
        missing_parts = len(parts - shape) / len(parts) if parts else len(shape) / (len(shape) + 6)
        features = {"missing_parts": missing_parts, "marked_as_no_item": is_marked}
        if classes:
            features["missing_classes"] = len(classes - own) / len(classes)
            if all(role_of(name) is NameRole.GENERATED for name in classes - own):
                # Each variant of a component gets a generated class of its own.
                features["missing_classes"] /= 2
        else:
            features["missing_parts_of_classless"] = missing_parts
            features["classes_among_classless"] = bool(strange)
        fit = 1 + _MEMBERSHIP.score(features)
        if fit >= THRESHOLDS.whole_member or is_marked or self.title is self.seed:
            return fit
        if not counterparts(element, route(self.seed, self.title)):
            return fit + _MEMBERSHIP.lacks_title
        # A small row that lacks an optional part lacks much, but it still has its title.
        trust = THRESHOLDS.majority if strange and not classes else 1
        return fit + _MEMBERSHIP.has_title * (trust - features.get("missing_classes", 0))

    def _is_about_the_list(self, element: Element) -> bool:
        """Whether it is a sentence before the rows, or a "More…" link after them."""
        if len(self.pool) < 4 or self.index.shape(element) >= self.index.shape(self.seed):
            return False
        if element is self.pool[-1] and LEADS_ON.fullmatch(text_of(element)):
            return True
        is_prose = element.tag == "p" and len((element.text or "").split()) > 5
        middle = self.pool[len(self.pool) // 2]
        return is_prose and not any((row.text or "").strip() for row in (self.seed, middle))

    def _is_table_boilerplate(self, row: Element) -> bool:
        """Whether it is a line across a table, or a header written with ordinary cells."""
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
    def _usual(self) -> tuple[Shape, frozenset[str]]:
        """The parts and the classes of the seed that most elements like it have too."""
        counts: Counter[object] = Counter()
        class_counts: Counter[str] = Counter()
        alike = 0
        for each in spread(self.pool, _SAMPLE):
            if each is self.seed or (self.known and each not in self.known):
                continue
            if row_similarity(self.index, self.seed, each) >= THRESHOLDS.alike_rows:
                counts.update(self.index.shape(each))
                class_counts.update(stable_classes(each))
                alike += 1
        least = THRESHOLDS.usual * alike
        return (
            frozenset(part for part in self.index.shape(self.seed) if counts[part] >= least),
            frozenset(name for name in stable_classes(self.seed) if class_counts[name] >= least),
        )


def first_words(element: Element) -> str:
    return next((text for text in element.itertext() if text.strip()), "")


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


def levels(index: PageIndex, node: TreeNode) -> Iterator[RowGroup]:
    """Give a group for each element around the node that has its like, from the outermost in.

    Its pool is the elements that a like route from the top of the page leads to.
    """
    way = route(index.root, node)
    containers = [index.root]
    for depth, element in enumerate(way):
        pool = [child for each in containers for child in each.iterchildren(str(element.tag))]
        if len(pool) > 1 and len(way) - depth <= _LEVELS:
            yield RowGroup(index, element, pool)
        containers = with_like_classes(element, pool)
        if element.tag == "table":
            containers = [each for each in containers if index.are_like_tables(element, each)]


def group_of(index: PageIndex, row: Element) -> RowGroup:
    found = (group for group in levels(index, row) if group.seed is row)
    return next(found, RowGroup(index, row, [row]))


def outermost(group: RowGroup) -> RowGroup:
    """Give the same rows with their wrappers, which may hold more, such as an item's picture."""
    rows: Set[Element] | None = None
    for outer in reversed(list(levels(group.index, group.seed))[:-1]):
        if outer.seed is not group.seed.getparent() or len(outer.pool) < group.count / 2:
            break
        rows = rows or set(group.rows)
        parents = {parent for row in rows if (parent := row.getparent()) is not None}
        if len(parents) < len(rows):
            break
        group, rows = replace(outer, known=parents), parents
    return group
