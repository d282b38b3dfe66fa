"""The template that a list's rows were made from, found by laying the rows over each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from statistics import median
from typing import TypeAlias

from rowpick.document.nodes import Element, TextNode, TreeNode
from rowpick.document.tree import Content, is_shown, siblings_before, text_of
from rowpick.infer.lists.slots import Runs, Slot
from rowpick.infer.page.class_names import NameRole, role_of, stable_classes
from rowpick.infer.page.labels import icons_at
from rowpick.infer.scoring import THRESHOLDS, is_most

_Found: TypeAlias = dict[Element, list[Content]]
"""Some nodes of each row."""
_Make: TypeAlias = tuple[object, frozenset[str]]
"""A kind of node, such as a tag, and the names that it has."""

_MOST_CHILDREN = 40
_DEEPEST = 24
_SENTENCE = 60
_NO_PARTS = frozenset({"svg", "select", "textarea"})
_NAMING = ("itemprop", "data-testid", "data-label")
_LABEL_TAGS = ("dt", "th", "label", "b", "strong", "dfn")
_LEADING_LABEL = re.compile(r"[^\d:：]{2,30}[:：](?!//)")
_UNIT = re.compile(r"[\d.,]+[kKM+]? ?([^\W\d]+?)s?\W*")
_FOLDER = re.compile(r"(?:(?:https?:)?//[^/]+)?/([a-z_-]+)/.|(mailto|tel):")


@dataclass(frozen=True, eq=False)
class Place:
    """One element or text of the template, with the node that stands there in each row."""

    nodes: Mapping[Element, Content]
    parent: "Place | None" = None
    is_series: bool = False
    """Whether a row may have several, as with tags. `nodes` has the first of them."""
    is_by_count: bool = False
    """Whether only counting tells it from its siblings, so that a row's node may be another's."""
    is_labelled: bool = False
    """Whether a label, a unit or an icon tells it from its siblings."""

    @property
    def first(self) -> Content:
        return next(iter(self.nodes.values()))

    @property
    def tag(self) -> str | None:
        """It is None for bare text."""
        return str(self.first.tag) if isinstance(self.first, Element) else None

    @cached_property
    def texts(self) -> dict[Element, str]:
        """The text of each row that has words or digits here."""
        texts = {row: text_of(node) for row, node in self.nodes.items()}
        return {row: text for row, text in texts.items() if re.search(r"\w", text)}

    @cached_property
    def elements(self) -> dict[Element, Element]:
        return {row: node for row, node in self.nodes.items() if isinstance(node, Element)}

    @cached_property
    def variety(self) -> int:
        return len(set(self.texts.values()))

    @cached_property
    def usual_length(self) -> float:
        return median(list(map(len, self.texts.values())) or [0])

    @property
    def is_steady(self) -> bool:
        """Whether it has words in most of the rows in which its parent has."""
        return self.parent is None or is_most(len(self.texts), len(self.parent.texts))

    @cached_property
    def wrappers(self) -> list[Element]:
        """Its element in one row, and the nearest around that which hold no other words."""
        if (row := next(iter(self.texts), None)) is None:
            return []
        snug = (each for each in self.line[:3] if each.texts.get(row) == self.texts[row])
        return [each.elements[row] for each in snug if row in each.elements]

    @cached_property
    def parts(self) -> list["Place"]:
        """The places directly inside it, in the order of the page."""
        is_leaf = not any(map(len, self.elements.values())) or self.tag in _NO_PARTS
        if is_leaf or len(self.line) > _DEEPEST:
            return []
        return _places({row: _children(each) for row, each in self.elements.items()}, self)

    @cached_property
    def line(self) -> tuple["Place", ...]:
        """It, and then each place around it."""
        return (self, *(self.parent.line if self.parent else ()))

    def slot(self, nodes: Mapping[Element, TreeNode]) -> Slot:
        """Make a slot of these nodes, which stand here."""
        row = next(iter(self.nodes))
        wrappers = [e for e in self.line[:3] if e.texts.get(row) == self.texts.get(row)]
        is_series = any(each.is_series for each in wrappers)
        is_by_count = any(each.is_by_count or each.is_series for each in self.line)
        return Slot(nodes, is_series=is_series, is_by_count=is_by_count and not is_series)

    def walk(self) -> Iterator["Place"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def template_of(runs: Runs) -> list[Place]:
    """Give the place of the rows' own elements, and those of what belongs to them beside them."""
    beside: _Found = defaultdict(list)
    for row, run in runs.items():
        for element in run:
            beside[row] += [] if element is row else [element]
            if element.tail and not element.tail.isspace():
                beside[row].append(TextNode(element, is_tail=True))
    return [Place({row: row for row in runs}), *_places(beside, None)]


def _children(element: Element) -> list[Content]:
    children: list[Content] = []
    if element.text and not element.text.isspace():
        children.append(TextNode(element, is_tail=False))
    for child in islice(element, _MOST_CHILDREN):
        if is_shown(child):
            children.append(child)
        if child.tail and not child.tail.isspace():
            children.append(TextNode(child, is_tail=True))
    return children


def _places(children: _Found, parent: Place | None) -> list[Place]:
    by_make: dict[_Make, _Found] = defaultdict(lambda: defaultdict(list))
    for row, nodes in children.items():
        for count, node in enumerate(nodes):
            by_make[_make_of(node, count, len(nodes))][row].append(node)
    places = [place for found in _without_variants(by_make) for place in _told_apart(found, parent)]

    def position(place: Place) -> float:
        row, node = next(iter(place.nodes.items()))
        return children[row].index(node) / len(children[row])

    return sorted(places, key=position)


def _make_of(node: Content, count: int, among: int) -> _Make:
    if isinstance(node, TextNode):
        return None, frozenset()
    if node.tag == "td":
        return (count, among), frozenset()
    return (node.tag, *map(node.get, _NAMING)), stable_classes(node)


def _without_variants(by_make: dict[_Make, _Found]) -> list[_Found]:
    """Join `badge new` and `badge sale`, which share a name and never stand in the same row."""
    kept: dict[_Make, _Found] = {}
    for (kind, names), found in sorted(by_make.items(), key=lambda pair: -len(pair[1])):
        for (other_kind, other_names), others in kept.items():
            is_akin = kind == other_kind and (names & other_names or not (names and other_names))
            if is_akin and others.keys().isdisjoint(found):
                others.update(found)
                break
        else:
            kept[kind, names] = found
    return list(kept.values())


def _told_apart(found: _Found, parent: Place | None) -> Iterator[Place]:
    """Tell like siblings apart by what introduces them, and else by counting."""
    if all(len(nodes) == 1 for nodes in found.values()):
        yield Place({row: nodes[0] for row, nodes in found.items()}, parent)
        return
    cues = {node: _cue_of(node) for nodes in found.values() for node in nodes}
    rows_with = Counter(cue for nodes in found.values() for cue in {cues[each] for each in nodes})
    by_cue: dict[object, _Found] = defaultdict(lambda: defaultdict(list))
    for row, nodes in found.items():
        for node in nodes:
            # Words that only one row has are that row's own, and no label.
            by_cue[cues[node] if rows_with[cues[node]] > 1 else None][row].append(node)
    for cue, alike in by_cue.items():
        is_series = _is_series(alike, has_cue=isinstance(cue, tuple) and cue[0] == "to")
        most = 1 if is_series else max(map(len, alike.values()))
        is_uneven = most > 1 and len(set(map(len, alike.values()))) > 1
        is_by_count = is_uneven or (cue is None and len(by_cue) > 1)
        for count in range(most):
            nodes_there = {row: nodes[count] for row, nodes in alike.items() if count < len(nodes)}
            yield Place(nodes_there, parent, is_series, is_by_count, cue is not None)


def _cue_of(node: Content) -> object:
    """Give the label, icon, unit or kind of address that says what the node holds."""
    text = text_of(node)
    if leading := _LEADING_LABEL.match(text):
        return leading[0]
    if isinstance(node, Element) and node.tag in ("dt", "th"):
        return text
    worded = (each for each in islice(siblings_before(node), 3) if _has_text(each))
    if (before := next(worded, None)) is not None:
        label = text_of(before)
        if label.endswith((":", "：")) or (isinstance(before, Element) and before.tag == "dt"):
            return "after", label
    if isinstance(node, Element) and (folder := _FOLDER.match(node.get("href", ""))):
        return "to", *folder.groups()
    if (unit := _UNIT.fullmatch(text)) or isinstance(node, TextNode):
        return unit and unit[1]
    opener = next(node.iterchildren("*"), None)
    if opener is not None and opener.tag in _LABEL_TAGS and not _has_digits(text_of(opener)):
        return text_of(opener) if text != text_of(opener) else None
    return next((each.get("class") for each in icons_at(node) if each is opener), None)


def _has_text(node: Content) -> bool:
    return (isinstance(node, TextNode) or is_shown(node)) and bool(text_of(node))


def _is_series(found: _Found, *, has_cue: bool) -> bool:
    """Whether these are tags, authors or paragraphs, and not several fields of one make."""
    counts = {len(nodes) for nodes in found.values()}
    several = [nodes for nodes in found.values() if len(nodes) > 1]
    if not several or not isinstance(first := several[0][0], Element):
        return False
    texts = [[text_of(nodes[count]) for nodes in several] for count in (0, 1)]
    if any(texts[0]) != any(texts[1]) or _lead_one_way(several[0]):
        return False
    if is_most(sum(map(_have_words_between, several)), len(several)):
        return False
    if has_cue and first.tag == "a" and not len(first):
        return True
    digits = [sum(map(_has_digits, each)) for each in texts]
    if len(counts) == 1 or abs(digits[0] - digits[1]) > THRESHOLDS.majority * len(several):
        return False
    is_prose = first.tag == "p" and all(median(map(len, each)) > _SENTENCE for each in texts)
    if first.tag == "p" and all(_opens_with_a_link(nodes[0]) for nodes in several):
        return False
    is_named = NameRole.MEANINGFUL in map(role_of, stable_classes(first))
    is_item = (first.tag in ("a", "li") or is_named) and min(counts) == 1
    change_places = len(set(texts[0]) & set(texts[1])) > 1
    return is_prose or is_item or change_places or max(counts) - min(counts) > 3


def _opens_with_a_link(node: Content) -> bool:
    opener = next(iter(_children(node)), None) if isinstance(node, Element) else None
    return isinstance(opener, Element) and opener.tag == "a"


def _have_words_between(nodes: list[Content]) -> bool:
    """Whether more than an "and" parts the first two, as it does an author from a section."""
    between = takewhile(lambda each: each != nodes[0], siblings_before(nodes[1]))
    words = " ".join(text_of(each) for each in between if _has_text(each))
    return len(re.findall(r"\w", words)) > 3


def _lead_one_way(links: list[Content]) -> bool:
    """Whether they are links to one page, as are an item's picture, title and price."""
    addresses = [each.get("href") for each in links[:2] if isinstance(each, Element)]
    return addresses[0] is not None and addresses[0] == addresses[-1]


def _has_digits(text: str) -> bool:
    return re.search(r"\d", text) is not None
