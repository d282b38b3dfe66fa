"""Blocks of facts, whose labels name columns, as against lists, whose first cells are data."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.pairs import Pair, read_pairs
from rowpick.document.tree import (
    HEADINGS,
    common_ancestor,
    content_of,
    has_own_text,
    holder,
    lineage,
    text_of,
)
from rowpick.document.visible_text import NEVER_SHOWN
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features, is_most
from rowpick.infer.words import words_of
from rowpick.infer.words.facts import FACTS_CLASS, VAGUE_HEADER
from rowpick.infer.words.fields import is_label_word

_WEIGHTS = WEIGHTS["points.facts"]
_MOST_ELEMENTS = 1500
_MOST_ELEMENTS_AROUND = 120
_MOST_ELEMENTS_OF_A_LINE = 20
_MOST_CELLS = 4
_MOST_LINES = 150
_MANY_LINES = 25
_LEVELS_TO_A_PAIR = 4
_LEVELS_TO_A_BLOCK = 8
_LONGEST_LABEL = 45
_LONG_VALUE = 100
_HAS_A_CONTROL = "boolean(.//input[not(@type='hidden')] | .//select | .//textarea)"
_OPENS_WITH_A_LABEL = re.compile(r"\s*[^:：]{2,45}[:：](?!//)")


@dataclass(frozen=True)
class FactBlock:
    """An element that is mostly labels and values."""

    element: Element
    pairs: Sequence[Pair]
    score: float

    @property
    def is_sure(self) -> bool:
        """Otherwise it may be a list, and only the user or other pages can tell."""
        return self.score > THRESHOLDS.block_of_facts


def is_block_of_facts(rows: Sequence[Element]) -> bool:
    """Whether these would-be rows each say another thing about one item, such as its weight.

    A table of countries and their capitals is no such block, and nor are records that each have
    the same labels.
    """
    if not may_be_lines(rows):
        return False
    block, wanted = common_ancestor(rows), set(rows)
    if _has_more_than(block, _MOST_ELEMENTS):
        return False
    pairs, filled = [], set()
    for pair in read_pairs(block):
        if own := {holder(each, wanted) for each in (pair.label_node, *pair.value_nodes)} - {None}:
            pairs.append(pair)
            filled |= own
    is_all_pairs = len(filled) > THRESHOLDS.majority * len(rows)
    if not is_all_pairs or is_most(sum(map(_has_a_linked_title, rows)), len(rows)):
        return False
    # What an item says beside its title is in no pair.
    said = sum(len(pair.label) + len(pair.value) + 2 for pair in pairs)
    if 2 * said < sum(len(text_of(row)) for row in filled if row is not None):
        return False
    return _score(block, pairs) > THRESHOLDS.block_of_facts


def _has_a_linked_title(row: Element) -> bool:
    """A linked title with a colon in it is no label, though it looks like one."""
    if any(e.xpath("boolean(ancestor::a | .//a)") for e in row.iter(*HEADINGS)):
        return True
    words = next(filter(None, map(text_of, row.iter("a"))), None)
    return words is not None and text_of(row).startswith(words)


def may_be_lines(rows: Sequence[Element]) -> bool:
    """Whether the rows are few and small enough for a block's lines, which is cheap to see."""
    is_table = any(len(row.findall("td")) > _MOST_CELLS for row in rows[:3])
    return 1 < len(rows) <= _MOST_LINES and not is_table and all(map(_is_small, rows[:3]))


def are_on_facts(rows: Sequence[Element], clicks: Sequence[TreeNode]) -> bool:
    """Whether the clicks each mean one fact. With a label and its value, they mean the lines."""
    if not is_block_of_facts(rows):
        return False
    pairs = read_pairs(common_ancestor(rows))
    clicked = [pair for node in clicks if (pair := pair_at(pairs, node))]
    return len(set(clicked)) == len(clicked)


def block_around(node: TreeNode, row: Element | None = None) -> FactBlock | None:
    """Find the block in which the node is a label or a value. It reaches no further than `row`."""
    is_in_a_pair = False
    for level, element in enumerate(islice(lineage(node), _LEVELS_TO_A_BLOCK)):
        is_near = is_in_a_pair or element.tag in ("tbody", "dl")
        if len(element) == 1 and not has_own_text(element) and level and element is not row:
            continue
        if _has_more_than(element, _MOST_ELEMENTS if is_near else _MOST_ELEMENTS_AROUND):
            break
        pairs = read_pairs(element)
        if not (is_in_a_pair := pair_at(pairs, node) is not None):
            if level >= _LEVELS_TO_A_PAIR:
                break
        elif block := _as_block(element, pairs):
            return _widened(block, row)
        if element is row:
            break
    return None


@per_document
def blocks_in(document: Document) -> list[FactBlock]:
    """Find all the page's blocks, in order."""
    blocks: dict[Element, FactBlock] = {}
    around: set[Element] = set()
    # The innermost come first, since a whole page may pass for a few labels with long values.
    for element in sorted(_holders_of_labels(document.root), key=lambda e: -len([*lineage(e)])):
        is_taken = holder(element, blocks) is not None
        is_wrapper = element in around and element.tag not in ("tbody", "dl", "ul")
        if is_taken or is_wrapper or _has_more_than(element, _MOST_ELEMENTS):
            continue
        if block := _as_block(element, read_pairs(element)):
            block = _widened(block, None)
            blocks[block.element] = block
            around.update(block.element.iterancestors())
    in_order = (element for element in document.root.iter("*") if element in blocks)
    return [blocks[each] for each in in_order if blocks.keys().isdisjoint(each.iterancestors())]


def _holders_of_labels(root: Element) -> Iterator[Element]:
    """Yield the nearest element around any two things that may be labels, which is cheap to see."""
    counts: Counter[Element] = Counter()
    for element in root.iterfind("body//*"):
        if element.tag in NEVER_SHOWN:
            continue
        text = (element.text or "").strip()
        is_first = element.getprevious() is None or element.tag in ("dt", "th", "b", "strong")
        is_opening = is_first and 1 < len(text) <= _LONGEST_LABEL and element.tag != "a"
        if is_opening or any(_OPENS_WITH_A_LABEL.match(t or "") for t in (text, element.tail)):
            for outer in islice(lineage(element), _LEVELS_TO_A_PAIR + 1):
                counts[outer] += 1
                if counts[outer] == 2:
                    yield outer
                if counts[outer] >= 2:
                    break


def _widened(block: FactBlock, row: Element | None) -> FactBlock:
    """Take in the sections beside it, where they are all that its wrapper holds."""
    inner = block.element
    for outer in islice(inner.iterancestors(), _LEVELS_TO_A_PAIR):
        if inner is row or outer.tag == "body" or _has_more_than(outer, _MOST_ELEMENTS):
            break
        inner = outer
        if len(outer) == 1 and outer.tag != "table":
            continue
        pairs = read_pairs(outer)
        if not set(pairs) >= set(block.pairs) or outer.find(".//h1") is not None:
            break
        added = [pair for pair in pairs if pair not in block.pairs]
        if outer.tag in ("table", "dl") and not added:
            block = replace(block, element=outer)
        elif added:
            are_alike = {_make(pair) for pair in added} <= {_make(pair) for pair in block.pairs}
            if not are_alike or (wider := _as_block(outer, pairs)) is None:
                break
            block = wider
    return block


def _make(pair: Pair) -> object:
    """How a pair is built. A template writes all of a block's pairs alike."""
    if not isinstance(label := pair.label_node, Element):
        return None
    return label.tag, next(label.iterancestors()).tag


def _as_block(element: Element, pairs: list[Pair]) -> FactBlock | None:
    if sum(bool(pair.value) for pair in pairs) < 2 or element.tag in ("tr", "html"):
        return None
    covered = sum(len(pair.label) + len(pair.value) + 2 for pair in pairs)
    if covered <= THRESHOLDS.large_part * len(text_of(element)):
        return None
    score = _score(element, pairs)
    return FactBlock(element, pairs, score) if score > THRESHOLDS.possible_facts else None


def _score(block: Element, pairs: Sequence[Pair]) -> float:
    labels = {pair.label.casefold() for pair in pairs}
    if len(labels) < 2 or not is_most(len(labels), len(pairs)):
        return -math.inf
    return _WEIGHTS.score(_features(block, pairs))


def _features(block: Element, pairs: Sequence[Pair]) -> Features:
    """Most are the share of the pairs that show the sign."""
    signs: Counter[str] = Counter()
    for pair in pairs:
        label, words = element_of(pair.label_node), words_of(pair.label)
        has_colon = re.search("[:：]", f"{text_of(pair.label_node)}{(label.tail or '')[:2]}")
        is_linked = any(each.get("href") for each in (*label.iter("a"), *label.iterancestors("a")))
        line = (each for each in islice(lineage(label), 2) if block in each.iterancestors())
        signs["colon"] += has_colon is not None
        signs["marked"] += pair.is_marked
        signs["known_label"] += any(map(is_label_word, words))
        signs["linked_label"] += is_linked and label is pair.label_node
        signs["numbered_label"] += re.search(r"(?<![\w-])\d", pair.label) is not None
        signs["wordy_label"] += len(pair.label.split()) > 4 or pair.label.endswith(("?", "!"))
        signs["heading_label"] += label.tag in ("h1", "h2", "h3")
        signs["long_value"] += len(pair.value) > _LONG_VALUE
        signs["no_value"] += not pair.value
        signs["asks"] += any(e.xpath(_HAS_A_CONTROL) for e in line)
    kinds = Counter(_kind_of(pair.value) for pair in pairs if pair.value)
    makes = Counter(map(_make, pairs))
    near = islice(lineage(block), 3)
    names = " ".join(f"{each.get('class', '')} {each.get('id', '')}" for each in near)
    return {
        **{name: count / len(pairs) for name, count in signs.items()},
        "varied_values": 1 - max(kinds.values(), default=1) / max(kinds.total(), 1),
        "mixed_makes": 1 - max(makes.values()) / len(pairs),
        "named_block": FACTS_CLASS.search(names) is not None,
        "column_headers": _has_headers(block, pairs),
        "many_lines": len(pairs) > _MANY_LINES,
    }


def _kind_of(value: str) -> str:
    """Values of one column have the same unit, or else are all words."""
    if not re.search(r"\d", value):
        return "words"
    unit = re.sub(r"[\d\s.,+−-]", "", value)
    return unit if len(unit) <= 3 else "words and numbers"


def _has_headers(block: Element, pairs: Sequence[Pair]) -> bool:
    """Whether a table's first line says what kind of thing each of its columns holds."""
    table = next((each for each in lineage(pairs[0].label_node) if each.tag == "table"), None)
    first = None if table is None else table.find("*/tr")
    if first is None or table not in (block, block.getparent(), *block.iter("table")):
        return False
    cells = first.findall("*")
    is_head = first.find("td") is None or first.xpath("boolean(parent::thead)")
    return bool(is_head) and len(cells) > 1 and not VAGUE_HEADER.fullmatch(text_of(cells[-1]))


def pair_at(pairs: Sequence[Pair], node: TreeNode) -> Pair | None:
    """Find the pair whose label or value holds the node, or else the only one within the node."""
    around = {content_of(node), *lineage(node)}
    for pair in pairs:
        if not around.isdisjoint((pair.label_node, *pair.value_nodes)):
            return pair
    within = [pair for pair in pairs if node in set(lineage(pair.label_node))]
    return within[0] if len(within) == 1 else None


def _is_small(row: Element) -> bool:
    return not _has_more_than(row, _MOST_ELEMENTS_OF_A_LINE)


def _has_more_than(element: Element, most: int) -> bool:
    return next(islice(element.iter(), most, None), None) is not None
