"""The places in a list's rows that hold values, found by laying the rows over each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias, TypeVar

from rowpick.document.nodes import Attribute, Element, TextNode, TreeNode, element_of, text_nodes
from rowpick.document.tree import (
    HEADINGS,
    Content,
    has_own_text,
    is_shown,
    parent_of,
    route,
    text_of,
)
from rowpick.document.visible_text import BLOCKS
from rowpick.extract.non_text.icons import FOR_SCREEN_READERS
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.split_prices import whole_price
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.selectors.steps import steps_for

N = TypeVar("N", bound=TreeNode)
Runs: TypeAlias = Mapping[Element, Sequence[Element]]
"""The elements that make up each of some rows, as `runs_of` gives them."""

_VALUES_IN_A_ROW = 60
_CONTROLS = frozenset({"button", "select", "input", "svg", "label", "textarea"})


@dataclass(frozen=True, eq=False)
class Slot:
    """One place that holds a value in many rows, and so may become a column."""

    nodes: Mapping[Element, Content]
    """The node of each row that has one."""
    is_series: bool = False
    """Whether a row has several, as with tags."""

    def __str__(self) -> str:
        return repr(text_of(self.example[1])[:40])

    @property
    def example(self) -> tuple[Element, Content]:
        return next(iter(self.nodes.items()))

    def is_incidental(self, rows: int) -> bool:
        """Whether a writer made it, as with a bold word or a link in prose, and no template did."""
        row, node = self.example
        if node is row or (isinstance(node, Element) and _is_named(node)):
            return False
        parent = parent_of(node)
        share = len(self.nodes) / rows
        if isinstance(node, Element) and parent is not None and _is_phrase(parent):
            return share < THRESHOLDS.nearly_all or len(text_of(parent)) > 300
        is_badge = len({text_of(each) for each in self.nodes.values()}) <= len(self.nodes) / 2
        return 2 * share < 1 and not is_badge and not stable_classes(element_of(node))

    @property
    def is_compound(self) -> bool:
        """Whether it is no more than several values side by side."""
        _, node = self.example
        if isinstance(node, TextNode) or self.is_series or _is_split_price(node):
            return False
        while not has_own_text(node):
            parts = [child for child in node if _is_content(child) and text_of(child)]
            if len(parts) != 1:
                return True
            node = parts[0]
        return False


def align(
    runs: Runs,
    nodes_in: Callable[[Element], Iterable[N]],
    place_of: Callable[[Element, Element, N], object],
) -> dict[tuple[object, int], dict[Element, N]]:
    """Lay the rows over each other, and give each row's node for each place, in the order met.

    A place is what `place_of` says of a row, a part of it and a node, and how many nodes of the
    same row had that answer before.
    """
    found: dict[tuple[object, int], dict[Element, N]] = defaultdict(dict)
    for row, parts in runs.items():
        repeats: Counter[object] = Counter()
        for part in parts:
            for node in nodes_in(part):
                place = place_of(row, part, node)
                found[place, repeats[place]][row] = node
                repeats[place] += 1
    return dict(found)


def place_of_value(row: Element, part: Element, node: TreeNode) -> object:
    what = node.name if isinstance(node, Attribute) else isinstance(node, TextNode)
    return part is row or makes([part]), what, makes(route(part, node)[-2:])


def makes(elements: Iterable[Element]) -> tuple[object, ...]:
    return tuple((each.tag, stable_classes(each)) for each in elements)


def is_common(nodes: Sized, runs: Runs) -> bool:
    return len(nodes) >= max(THRESHOLDS.rare * len(runs), 2)


def text_slots(runs: Runs) -> list[Slot]:
    """Find the slots of text that enough rows fill, in the order met."""
    found = align(runs, lambda part: islice(values_in(part), _VALUES_IN_A_ROW), place_of_value)
    slots = []
    for (place, repeat), nodes in found.items():
        if not _is_series(*(found.get((place, each), {}) for each in range(3))):
            slots.append(Slot(nodes))
        elif repeat == 0:
            slots.append(Slot(_wholes(nodes), is_series=True))
    return [slot for slot in slots if is_common(slot.nodes, runs)]


def _is_series(*repeats: Mapping[Element, Content]) -> bool:
    """Whether these are tags, authors or paragraphs, of which rows have different numbers."""
    firsts, seconds, thirds = repeats
    if not seconds:
        return False
    row, second = next(iter(seconds.items()))
    first = firsts[row]
    if isinstance(first, TextNode) or isinstance(second, TextNode) or first.tag == "td":
        return False
    varies = len(seconds) < len(firsts) or 0 < len(thirds) < len(seconds)
    return varies and first.getparent() is second.getparent() and first.getparent() is not row


def _wholes(firsts: Mapping[Element, Content]) -> dict[Element, Content]:
    """The element around each series, unless it holds other things too."""
    parents = {row: next(element_of(node).iterancestors()) for row, node in firsts.items()}
    for parent in parents.values():
        if len({child.tag for child in parent.iterchildren("*") if text_of(child)}) != 1:
            return dict(firsts)
    return dict(parents)


def values_in(top: Element) -> Iterator[Content]:
    """The nodes that each hold one value, in document order."""
    pending = [top]
    while pending:
        element = pending.pop()
        if _is_split_price(element):
            yield element
            continue
        if _is_phrase(element):
            if re.search(r"\w", text_of(element)):
                yield element
        else:
            yield from (text for text in text_nodes(element) if re.search(r"\w", text.text))
        pending += reversed([child for child in element if _is_content(child)])


def _is_split_price(element: Element) -> bool:
    parts = (child for child in element if is_shown(child) and len(child) < 3)
    return 0 < len(element) < 6 and any(whole_price(each) is element for each in parts)


def _is_phrase(element: Element) -> bool:
    """Whether its text reads as one, though parts of it are marked up."""
    if element.tag in HEADINGS:
        return True
    blocks = (child for child in element if child.tag in BLOCKS)
    is_divided = any(each.tag != "br" or (each.tail or "").strip() for each in blocks)
    is_plain_link = element.tag == "a" and 0 < len(element) <= 3 and len(text_of(element)) < 120
    return not is_divided and (has_own_text(element) or is_plain_link)


def _is_named(element: Element) -> bool:
    return element.tag == "time" or steps_for(element)[0].is_specific


def _is_content(element: Element) -> bool:
    is_for_the_eye = is_shown(element) and not FOR_SCREEN_READERS.search(element.get("class", ""))
    return is_for_the_eye and element.tag not in _CONTROLS
