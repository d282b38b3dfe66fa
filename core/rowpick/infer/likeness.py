"""How far a node in one row plays the part that a picked node plays in its own."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.infer.labels import SURE, leading_label, nearest_label
from rowpick.infer.survey import kind, overlap
from rowpick.infer.tree import route, text_of

_FORMER_PRICE = re.compile(r"(?<![a-z])(old|was|compare|strike|crossed|line-through)", re.I)
_NAMING = ("itemprop", "data-testid", "data-test", "data-label", "data-qa", "rel")


@dataclass(frozen=True)
class Portrait:
    """The evidence about one node."""

    tags: tuple[str, ...]
    names: frozenset[object]
    names_around: frozenset[object]
    places: tuple[int, ...]
    label: str | None
    text: str
    form: frozenset[object]
    is_struck: bool


def portrait(node: TreeNode, scope: Element, *, beside: bool = False) -> Portrait:
    """For a node `beside` its row, `scope` holds all rows, so its place there says nothing."""
    way = route(scope, node)
    element = element_of(node)
    text = text_of(node)
    label = nearest_label(node, scope)
    inner = way[1:] if beside else way
    places = [sum(1 for _ in each.itersiblings(str(each.tag), preceding=True)) for each in inner]
    if isinstance(node, TextNode) and not beside:
        places.append(node.parent.index(node.owner) if node.is_tail else -1)
    return Portrait(
        tags=tuple(str(each.tag) for each in way),
        names=_names(element),
        names_around=frozenset(name for each in way[:-1] for name in _names(each)),
        places=tuple(places),
        label=label.text if label and label.doubt < SURE else _inner_label(node),
        text=text,
        form=form_of(text) | {child.tag for child in element.iterchildren("img", "a")},
        is_struck=any(map(is_struck, way[-3:])),
    )


def is_struck(element: Element) -> bool:
    """Whether it is marked as crossed out, as a former price is."""
    looks = f"{element.get('class', '')} {element.get('style', '')}"
    return element.tag in ("del", "s", "strike") or _FORMER_PRICE.search(looks) is not None


def _inner_label(node: TreeNode) -> str | None:
    is_title = element_of(node).tag in ("a", "h1", "h2", "h3", "h4")
    return None if is_title else leading_label(node)


def _names(element: Element) -> frozenset[object]:
    return kind(element) | {(name, element.get(name)) for name in _NAMING if element.get(name)}


@lru_cache(maxsize=4096)
def form_of(text: str) -> frozenset[object]:
    """What a text looks like, whatever it says: its length, and its kinds of character."""
    if not text:
        return frozenset({"empty"})
    letters = sum(map(str.isalpha, text))
    digits = sum(map(str.isdigit, text))
    scale = len(text).bit_length()
    form: set[object] = {scale, scale + 1, "wordy" if letters > 2 * digits else "numeric"}
    form.add(("starts", "a" if text[0].isalpha() else "0" if text[0].isdigit() else text[0]))
    if len(text) < 40:
        form.update(re.findall(r"[$€£¥₹%@/:]", text))
        form.add(("digits", digits > 0))
    return frozenset(form)


def likeness(first: Portrait, second: Portrait) -> float:
    """About 1 for the same field of another row, and under 0.5 for another field."""
    same_tag = first.tags[-1:] == second.tags[-1:]
    score = (
        0.10 * same_tag
        + 0.15 * (first.tags == second.tags)
        + 0.30 * overlap(first.names, second.names)
        + 0.17 * overlap(first.names_around, second.names_around)
        + 0.20 * overlap(first.form, second.form)
        + 0.04 * (first.places == second.places)
        + 0.04 * (first.places[-1:] == second.places[-1:])
        + 0.05 * (first.text == second.text)
        - 0.30 * (first.is_struck != second.is_struck)
    )
    if first.label:
        score += 0.2 if first.label == second.label else -0.6 if second.label else -0.1
    return score
