"""How far a node in one row plays the part that a picked node plays in its own."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.document.tree import Content, route, text_of
from rowpick.infer.page.index import overlap, stable_classes
from rowpick.infer.page.labels import (
    SURE,
    ValueLabel,
    icon_before,
    icon_in,
    leading_label,
    nearest_label,
)

ALIKE = 0.55
"""A cell less like the picked one than this is worse than an empty cell."""

_FORMER_PRICE = re.compile(r"(?<![a-z])(old|was|compare|strike|crossed|line-through)", re.I)
_NAMING = ("itemprop", "data-testid", "data-test", "data-label", "data-qa", "rel")
_NEAR = 4
_HARDLY_A_LABEL = 6.5


@dataclass(frozen=True)
class Fingerprint:
    """The evidence about one node."""

    tags: tuple[str, ...]
    names: frozenset[object]
    names_around: frozenset[object]
    places: tuple[tuple[int, int], ...]
    """For each element on the way, how many siblings of its tag come before and after it."""
    label: str | None
    is_label_sure: bool
    label_make: object
    icon: frozenset[object]
    text: str
    form: frozenset[object]
    is_struck: bool


def fingerprint(node: TreeNode, scope: Element, *, beside: bool = False) -> Fingerprint:
    """For a node `beside` its row, `scope` holds all rows, so its place there says nothing."""
    way = route(scope, node)
    element = element_of(node)
    text = text_of(node)
    label = None if beside and len(way) < 2 else nearest_label(node, way[0] if beside else scope)
    if label is not None and not _introduces(label, text):
        label = None
    leading = leading_label(node)
    places = [_place(each) for each in (way[1:] if beside else way)[-_NEAR:]]
    if isinstance(node, TextNode) and not beside:
        places.append((node.parent.index(node.owner) if node.is_tail else -1, len(node.parent)))
    is_sure = label is not None and label.doubt < SURE
    return Fingerprint(
        tags=tuple(str(each.tag) for each in way),
        names=_names(element),
        names_around=frozenset(name for each in way[:-1] for name in _names(each)),
        places=tuple(places),
        label=label.text if label and (is_sure or not leading) else leading,
        is_label_sure=is_sure or leading is not None,
        label_make=label and _make(label.node),
        icon=_icon(way[-2:]),
        text=text,
        form=form_of(text) | {child.tag for child in element.iterchildren("img", "a")},
        is_struck=any(map(is_struck, way[-3:])),
    )


def _introduces(label: ValueLabel, text: str) -> bool:
    """Whether the label may be that of this very text, and not of a block that holds it."""
    if label.is_marked:
        return True
    return label.doubt < _HARDLY_A_LABEL and len(text_of(label.value)) < len(text) + 20


def _place(element: Element) -> tuple[int, int]:
    before, after = (
        len(list(islice(element.itersiblings(str(element.tag), preceding=way), 60)))
        for way in (True, False)
    )
    return before, after


def is_struck(element: Element) -> bool:
    """Whether it is marked as crossed out, as a former price is."""
    looks = f"{element.get('class', '')} {element.get('style', '')}"
    return element.tag in ("del", "s", "strike") or _FORMER_PRICE.search(looks) is not None


def _names(element: Element) -> frozenset[object]:
    return stable_classes(element) | {
        (name, element.get(name)) for name in _NAMING if element.get(name)
    }


def _make(label: Content) -> object:
    return "text" if isinstance(label, TextNode) else (label.tag, stable_classes(label))


def _icon(near: list[Element]) -> frozenset[object]:
    icons = (icon for each in reversed(near) for icon in (icon_in(each), icon_before(each)))
    return next((_names(icon) for icon in icons if icon is not None), frozenset())


@lru_cache(maxsize=4096)
def form_of(text: str) -> frozenset[object]:
    """What a text looks like, whatever it says: its length, its kinds of character, its unit."""
    if not text:
        return frozenset({"empty"})
    letters = sum(map(str.isalpha, text[:200]))
    digits = sum(map(str.isdigit, text[:200]))
    scale = len(text).bit_length()
    form: set[object] = {scale, scale + 1, "wordy" if letters > 2 * digits else "numeric"}
    form.add(("starts", "a" if text[0].isalpha() else "0" if text[0].isdigit() else text[0]))
    if len(text) < 40:
        form.update(re.findall(r"[$€£¥₹%@/:]", text))
        form.add(("digits", digits > 0))
        for unit in re.findall(r"\d ?([^\W\d]{2,}?)s?$", text):
            form.update((("unit", unit), ("counts", unit)))
    return frozenset(form)


def likeness(model: Fingerprint, other: Fingerprint) -> float:
    """About 1 for the same field of another row, and under `ALIKE` for another field."""
    score = (
        0.10 * (model.tags[-1:] == other.tags[-1:])
        + 0.15 * (model.tags == other.tags)
        + 0.30 * overlap(model.names, other.names)
        + 0.17 * overlap(model.names_around, other.names_around)
        + 0.20 * overlap(model.form, other.form)
        + 0.05 * (model.places == other.places)
        + 0.03 * ([place[0] for place in model.places[-1:]] == [p[0] for p in other.places[-1:]])
        + 0.05 * (model.text == other.text)
        - 0.30 * (model.is_struck != other.is_struck)
    )
    if model.icon and other.icon:
        score += 0.1 if model.icon == other.icon else -0.1
    if model.label is not None and model.label == other.label:
        score += 0.2
    elif model.label is not None and model.is_label_sure:
        is_relabelled = other.is_label_sure or (
            other.label and other.label_make == model.label_make
        )
        score -= 0.6 if is_relabelled else 0.1
    return score
