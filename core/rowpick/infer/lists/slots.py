"""The places in a list's rows that hold values, found by laying the rows over each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from rowpick.document.nodes import Attribute, Element, TextNode, TreeNode, text_nodes
from rowpick.document.tree import (
    HEADINGS,
    Content,
    has_own_text,
    is_shown,
    route,
    text_of,
)
from rowpick.document.visible_text import BLOCKS
from rowpick.extract.non_text.icons import FOR_SCREEN_READERS
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.split_prices import whole_price
from rowpick.infer.scoring import THRESHOLDS
from rowpick.recipe.fields import Taken

N = TypeVar("N", bound=TreeNode)
Runs: TypeAlias = Mapping[Element, Sequence[Element]]
"""The elements that make up each of some rows, as `runs_of` gives them."""

_CONTROLS = frozenset({"button", "select", "input", "svg", "label", "textarea"})


@dataclass(frozen=True, eq=False)
class Slot:
    """One place that holds a value in many rows, and so may become a column."""

    nodes: Mapping[Element, TreeNode]
    """The node of each row that has one."""
    name: str | None = None
    """The column's name, where the part that the slot plays is known."""
    take: Taken | None = None
    """How its nodes are read, where that is settled."""
    is_series: bool = False
    """Whether a row has several, as with tags."""
    is_by_count: bool = False
    """Whether only counting tells it from its like, so that some rows' nodes may be wrong."""
    is_whole: bool = False
    """Whether it joins up values that have slots of their own."""
    is_aside: bool = False
    """Whether it is less likely to be wanted, as are a button's words and a second picture."""
    is_stray: bool = False
    """Whether only one row has it, so that it can fill a column's gap but make no column."""
    is_icon: bool = False
    """Whether it has no words, and is worth a column only if it turns out to hold a value."""

    def __str__(self) -> str:
        return repr(text_of(self.example[1])[:40])

    @property
    def example(self) -> tuple[Element, TreeNode]:
        return next(iter(self.nodes.items()))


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


def values_in(top: Element) -> Iterator[Content]:
    """The nodes that each hold one value, in document order."""
    pending = [top]
    while pending:
        element = pending.pop()
        if is_split_price(element):
            yield element
            continue
        if _is_phrase(element):
            if re.search(r"\w", text_of(element)):
                yield element
        else:
            yield from (text for text in text_nodes(element) if re.search(r"\w", text.text))
        pending += reversed([child for child in element if _is_content(child)])


def is_split_price(element: Element) -> bool:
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


def _is_content(element: Element) -> bool:
    is_for_the_eye = is_shown(element) and not FOR_SCREEN_READERS.search(element.get("class", ""))
    return is_for_the_eye and element.tag not in _CONTROLS
