"""The places in a list's rows that hold values, found by laying the rows over each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from rowpick.document.nodes import Element, TextNode, element_of, text_nodes
from rowpick.document.text import BLOCKS
from rowpick.document.tree import HEADINGS, Content, has_own_text, is_shown, lineage, route, text_of
from rowpick.extract.takes.icons import FOR_SCREEN_READERS
from rowpick.infer.page.index import stable_classes
from rowpick.infer.page.split_prices import whole_price
from rowpick.infer.selectors.steps import steps_for

_VALUES_IN_A_ROW = 60
_LEAST_FILLED = 0.15
_CONTROLS = frozenset({"button", "select", "input", "svg", "label", "textarea"})
_TITLE_NAME = re.compile("title|name|headline|titel|titre|titulo", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Slot:
    nodes: Mapping[Element, Content]
    """By row, for the rows that have it."""
    is_series: bool = False

    @property
    def example(self) -> tuple[Element, Content]:
        return next(iter(self.nodes.items()))

    def is_incidental(self, rows: int) -> bool:
        """Whether a writer made it, as with a bold word or a link in prose, and no template did."""
        row, node = self.example
        if node is row or (isinstance(node, Element) and _is_named(node)):
            return False
        parent = node.parent if isinstance(node, TextNode) else next(node.iterancestors())
        share = len(self.nodes) / rows
        if isinstance(node, Element) and _is_phrase(parent):
            return share < 0.9 or len(text_of(parent)) > 300
        is_badge = len({text_of(each) for each in self.nodes.values()}) <= len(self.nodes) / 2
        return share < 0.5 and not is_badge and not stable_classes(element_of(node))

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

    @property
    def title_likeness(self) -> float:
        """Titles differ from row to row, are a few words long, and are headings or links."""
        total = 0.0
        for text, (row, node) in {text_of(n): (r, n) for r, n in self.nodes.items()}.items():
            near = [row, *route(row, node)][-3:]
            names = " ".join(f"{each.get('class', '')} {each.get('itemprop', '')}" for each in near)
            is_wordy = sum(map(str.isalpha, text)) > len(text) / 2
            marks = (
                0.5
                + any(each.tag in (*HEADINGS, "cite") for each in near)
                + 0.6 * any(each.tag == "a" for each in lineage(node))
                + 0.6 * bool(_TITLE_NAME.search(names))
                + 0.1 * (element_of(node).tag == "a")
                + min(len(text), 40) / 200
            )
            total += marks * (1 if is_wordy else 0.2) * (1 if 4 <= len(text) <= 160 else 0.5)
        return total * (0.8 if self.is_compound else 1)


def slots_of(parts: Mapping[Element, Sequence[Element]]) -> list[Slot]:
    """The slots that enough rows fill, in the order met. `parts` gives each row's elements."""
    found: dict[tuple[object, int], dict[Element, Content]] = defaultdict(dict)
    for row, elements in parts.items():
        repeats: Counter[object] = Counter()
        for part in elements:
            for node in islice(values_in(part), _VALUES_IN_A_ROW):
                way = tuple((each.tag, stable_classes(each)) for each in route(part, node)[-2:])
                make = part is row or (part.tag, stable_classes(part))
                key: object = (make, isinstance(node, TextNode), way)
                found[key, repeats[key]][row] = node
                repeats[key] += 1
    slots = []
    for (key, repeat), nodes in found.items():
        counts = [len(found.get((key, each), ())) for each in range(3)]
        if not _is_series(found[key, 0], found.get((key, 1), {}), counts):
            slots.append(Slot(nodes))
        elif repeat == 0:
            slots.append(Slot(_wholes(nodes), is_series=True))
    return [slot for slot in slots if len(slot.nodes) >= max(_LEAST_FILLED * len(parts), 2)]


def _is_series(
    firsts: Mapping[Element, Content], seconds: Mapping[Element, Content], counts: list[int]
) -> bool:
    """Whether these are tags, authors or paragraphs, of which rows have different numbers."""
    if not seconds:
        return False
    row, second = next(iter(seconds.items()))
    first = firsts[row]
    if isinstance(first, TextNode) or isinstance(second, TextNode) or first.tag == "td":
        return False
    varies = counts[1] < counts[0] or 0 < counts[2] < counts[1]
    return varies and first.getparent() is second.getparent() and first.getparent() is not row


def _wholes(firsts: Mapping[Element, Content]) -> dict[Element, Content]:
    """The element around each series, unless it holds other things too."""
    parents = {row: next(element_of(node).iterancestors()) for row, node in firsts.items()}
    is_pure = all(
        len({child.tag for child in parent.iterchildren("*") if text_of(child)}) == 1
        for parent in parents.values()
    )
    return dict(parents if is_pure else firsts)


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
    is_divided = any(
        child.tag in BLOCKS and (child.tag != "br" or (child.tail or "").strip())
        for child in element
    )
    is_plain_link = element.tag == "a" and 0 < len(element) <= 3 and len(text_of(element)) < 120
    return not is_divided and (has_own_text(element) or is_plain_link)


def _is_named(element: Element) -> bool:
    return element.tag == "time" or steps_for(element)[0].is_specific


def _is_content(element: Element) -> bool:
    return (
        is_shown(element)
        and element.tag not in _CONTROLS
        and not FOR_SCREEN_READERS.search(element.get("class", ""))
    )
