"""The role that a value plays in its row, which lasts where the markup differs.

A list may show its first item large and the rest small, with other tags and classes. The title
is still the title, and the price still looks like a price.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, takewhile
from math import inf
from urllib.parse import parse_qsl

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of, text_nodes
from rowpick.document.tree import (
    HEADINGS,
    Content,
    content_of,
    count_siblings,
    lineage,
    shown_elements,
    text_of,
)
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.labels import is_small_picture, leading_label, nearest_label
from rowpick.infer.page.similarity import form_of, is_same_layout, is_struck, overlap
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.words import words_of
from rowpick.infer.words.fields import FIELD_WORDS, SYNONYMS, VAGUE_WORDS, VALUE_LOOKS

_ROLES = WEIGHTS["similarity.roles"]
_ELEMENTS_IN_A_ROW = 150
_ADDRESS = re.compile(r"(?:(?:https?:)?//([^/?#]*))?([^?#]*)\??([^#]*)")


@dataclass(frozen=True, eq=False)
class Value:
    """A text or a picture of a row, described by what it says more than by where it is."""

    nodes: tuple[Content, ...]
    """The nodes that show just this value, from the outermost in."""
    text: str
    words: frozenset[str]
    """The words of its classes, less those of the row's."""
    link: Element | None
    label: str | None
    is_struck: bool
    route: tuple[object, ...]
    """The tags and places of the last elements on the way to it."""
    is_title: bool = False
    place: float = 0
    """How far into the row it stands, from 0 to 1."""

    @property
    def is_picture(self) -> bool:
        return not self.text

    @property
    def is_essential(self) -> bool:
        """Whether every item has one, however it is marked up: a title, or a price to pay."""
        return self.is_title or (_kind_of(self.text) == "price" and not self.is_struck)

    def is_made_like(self, other: "Value") -> bool:
        first, second = (element_of(each.nodes[-1]) for each in (self, other))
        classes = stable_classes(first)
        return first.tag == second.tag and bool(classes) and classes == stable_classes(second)

    @property
    def is_icon(self) -> bool:
        return is_small_picture(element_of(self.nodes[-1]))

    @property
    def is_plain(self) -> bool:
        """Whether it is one value, and not several side by side."""
        inner = self.nodes[-1]
        return isinstance(inner, TextNode) or len(inner) < 2 or bool((inner.text or "").strip())

    @property
    def address(self) -> str:
        return "" if self.link is None else self.link.get("href", "")

    @property
    def tags(self) -> set[object]:
        return {each.tag for each in self.nodes if isinstance(each, Element)}


class RowValues:
    """The values of one row, which says which of them plays the role of another row's."""

    def __init__(self, row: Element) -> None:
        found = [_described(nodes, text, row) for nodes, text in _shown_values(row)]
        title = _title_among(found)
        self.all = [
            replace(each, is_title=each is title, place=place / len(found))
            for place, each in enumerate(found)
        ]
        self.title = next((each for each in self.all if each.is_title), None)

    def at(self, node: Content) -> Value | None:
        """Give the value that a node shows. A link without words stands for its picture."""
        own = next((each for each in self.all if node in each.nodes), None)
        return own or next((each for each in self.all if each.link is node), None)

    def counterpart(self, model: Value, others: "RowValues") -> tuple[Value | None, float]:
        """Find what is here what `model` is among the `others`, and say how alike they are."""
        scores = {each: role_similarity(model, each) for each in self.all}
        for value in sorted(scores, key=scores.__getitem__, reverse=True)[:2]:
            # What is more like another value of the model's row is that one's counterpart.
            if all(role_similarity(rival, value) <= scores[value] for rival in others.all):
                return value, scores[value]
        return None, 0


def values_of(index: PageIndex, row: Element) -> RowValues:
    if not isinstance(values := index.notes.get(row), RowValues):
        values = index.notes[row] = RowValues(row)
    return values


def role_fit(
    index: PageIndex, model: TreeNode, model_row: Element, node: TreeNode, row: Element
) -> float:
    """Say how alike they are if the node is to its row what the model is to its own, or give 0."""
    models, own = values_of(index, model_row), values_of(index, row)
    if (wanted := models.at(content_of(model))) is None:
        return 0
    found, score = own.counterpart(wanted, models)
    if found is None or not (found is own.at(content_of(node)) or found.link is element_of(node)):
        return 0
    least = least_score(wanted, found, in_one_layout=is_same_layout(index, model_row, row))
    return score if score >= least else 0


def least_score(model: Value, found: Value, *, in_one_layout: bool) -> float:
    """Say how alike two values must be to pass for one field."""
    if not in_one_layout:
        return THRESHOLDS.same_role
    # Where a picture is missing, any other is a badge or a stand-in.
    if model.is_picture:
        return inf
    # Shops name the price of a reduced item otherwise, whereas two badges are two fields.
    first, second = (_words_of(element_of(each.nodes[-1])) - VAGUE_WORDS for each in (model, found))
    is_named_otherwise = bool(first and second) and first.isdisjoint(second)
    if is_named_otherwise and not model.is_essential:
        return inf
    return THRESHOLDS.surely_same_role


def role_similarity(model: Value, other: Value) -> float:
    """Give about 1 for the same field in another layout, and little for another field."""
    if model.is_picture != other.is_picture:
        return -1
    fields, other_fields = model.words & FIELD_WORDS, other.words & FIELD_WORDS
    kind, other_kind = _kind_of(model.text), _kind_of(other.text)
    has_other_words = bool(model.words and other.words) and not model.words & other.words
    features = {
        "form": overlap(form_of(model.text), form_of(other.text)),
        "same_kind": bool(kind) and kind == other_kind,
        "other_kind": kind != other_kind and not (model.is_title and other.is_title),
        "same_words": overlap(model.words, other.words) if model.words else 0,
        "other_words": has_other_words and kind != "price",
        "both_pictures": model.is_picture and model.is_icon == other.is_icon,
        "same_field": bool(fields & other_fields),
        "other_field": bool(fields and other_fields) and not fields & other_fields,
        "both_titles": model.is_title and other.is_title,
        "one_title": model.is_title != other.is_title,
        "like_address": bool(model.address) and is_like_address(model.address, other.address),
        "one_link": bool(model.address) != bool(other.address),
        "same_tag": bool(model.tags & other.tags),
        "same_route": model.route == other.route,
        "same_opening": bool(model.text) and model.text.split()[:1] == other.text.split()[:1],
        "same_label": model.label is not None and model.label == other.label,
        "other_label": bool(model.label and other.label) and model.label != other.label,
        "one_struck": model.is_struck != other.is_struck,
        "one_compound": model.is_plain != other.is_plain,
        "apart": abs(model.place - other.place),
    }
    return _ROLES.score(features)


def is_like_address(first: str, second: str) -> bool:
    """Whether two addresses may be those of two items of one list."""
    return bool(first and second) and _pattern_of(first) == _pattern_of(second)


@lru_cache(maxsize=4096)
def _pattern_of(address: str) -> object:
    """Keep the host, the first folder, the depth and the query's names."""
    found = _ADDRESS.match(address)
    assert found is not None
    host, path, query = found.groups()
    first, *rest = path.strip("/").split("/")
    names = tuple(name for name, _ in parse_qsl(query)[:1])
    if rest or names:
        return host, re.sub(r"\d+", "0", first), len(rest), names
    # With no folder to go by, an item's name is longer than that of a page such as `/about`.
    return host, bool(first), re.search(r"\d|\w[-_]\w", first) is not None


@lru_cache(maxsize=4096)
def _kind_of(text: str) -> str:
    """Name the kind of a price, a date or the like, or spell out a number with its unit."""
    if len(text) > 60:
        return ""
    for name, pattern in VALUE_LOOKS.items():
        if re.fullmatch(pattern, text, re.IGNORECASE):
            return name
    is_count = len(text) < 25 and len(re.findall(r"[^\W\d]+", text)) < 2 and re.search(r"\d", text)
    return re.sub(r"\d[\d.,]*", "0", text).removesuffix("s") if is_count else ""


def _shown_values(row: Element) -> Iterator[tuple[tuple[Content, ...], str]]:
    """Give each picture and text, with the wrappers that hold nothing else."""
    texts = {each: text_of(each) for each in islice(shown_elements(row), _ELEMENTS_IN_A_ROW)}
    for element, text in texts.items():
        if element.tag == "img":
            yield (element,), ""
        if not text or any(texts.get(child) == text for child in element):
            continue
        yield tuple(each for each in lineage(element) if texts.get(each) == text)[::-1], text
        for piece in text_nodes(element) if len(element) else ():
            if re.search(r"\w", piece.text) and text_of(piece) != text:
                yield (piece,), text_of(piece)


def _described(nodes: tuple[Content, ...], text: str, row: Element) -> Value:
    inner = nodes[-1]
    around = list(takewhile(lambda each: each is not row, lineage(inner)))
    named = around[: max(len(nodes), 1 + (not element_of(inner).get("class")))]
    words = frozenset().union(*map(_words_of, named)) - _words_of(row) - VAGUE_WORDS
    label = nearest_label(inner, row) if text else None
    is_own = label is not None and label.is_marked and label.value in nodes
    links = (each for each in (*around, row) if each.tag == "a" and each.get("href"))
    return Value(
        nodes=nodes,
        text=text,
        words=words,
        link=next(links, None),
        label=label.text if label and is_own else leading_label(inner),
        is_struck=any(map(is_struck, around[:3])),
        route=tuple(
            (e.tag, count_siblings(e, str(e.tag), preceding=True, most=9)) for e in around[:2]
        ),
    )


def _words_of(element: Element) -> frozenset[str]:
    return _words_in(f"{element.get('class', '')} {element.get('itemprop', '')}")


@lru_cache(maxsize=4096)
def _words_in(names: str) -> frozenset[str]:
    return frozenset(SYNONYMS.get(word, word) for word in words_of(names) if len(word) > 2)


def _title_among(values: Sequence[Value]) -> Value | None:
    """The first heading, or else what a class calls a title, or else the longest early link."""
    texts = [each for each in values if each.is_plain and re.search(r"[^\W\d]", each.text)]
    texts = [each for each in texts if _kind_of(each.text) not in VALUE_LOOKS]
    texts = [each for each in texts if not isinstance(each.nodes[0], TextNode)] or texts
    by_heading: dict[Element, list[Value]] = {}
    for value in texts:
        for around in islice(lineage(value.nodes[-1]), 4):
            if around.tag in HEADINGS:
                by_heading.setdefault(around, []).append(value)
    highest = min(by_heading, key=lambda heading: str(heading.tag), default=None)
    named = [each for each in texts if any("title" in word for word in each.words)]
    links = [each for each in texts if each.link is not None]
    likely = named[:1] or links[:3] or texts[:1] if highest is None else by_heading[highest]
    return max(likely, key=lambda each: len(each.text), default=None)
