"""How alike two rows are, and whether two cells play the same part in their rows."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.document.tree import Content, common_ancestor, count_siblings, route, text_of
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.page.index import PageIndex
from rowpick.infer.page.labels import ValueLabel, icon_name, icons_at, leading_label, nearest_label
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, Features
from rowpick.infer.words.fields import FORMER_PRICE

_ROWS = WEIGHTS["similarity.rows"]
_CELLS = WEIGHTS["similarity.cells"]
_NAMING = ("itemprop", "data-testid", "data-test", "data-label", "data-qa", "rel")
_NEAR = 4


def overlap(first: frozenset[object], second: frozenset[object]) -> float:
    """Give from 0 for sets with nothing in common to 1 for equal ones."""
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def row_similarity(
    index: PageIndex,
    first: Element,
    second: Element,
    classes_of: Callable[[Element], frozenset[str]] = stable_classes,
) -> float:
    """Say how alike two elements are as rows, up to 1."""
    parts = overlap(index.shape(first), index.shape(second))
    classes = overlap(classes_of(first), classes_of(second))
    return _ROWS.score({"parts": parts, "classes": classes, "other_tag": first.tag != second.tag})


def is_same_layout(index: PageIndex, first: Element, second: Element) -> bool:
    """Whether two rows differ at most in the optional parts that they have."""
    fewer, more = sorted((index.shape(first), index.shape(second)), key=len)
    is_part = bool(fewer) and len(fewer & more) >= THRESHOLDS.nearly_all * len(fewer)
    is_akin = first.tag == second.tag and bool(with_like_classes(first, [second]))
    return (is_part and is_akin) or row_similarity(index, first, second) >= THRESHOLDS.same_layout


def with_like_classes(model: Element, elements: Iterable[Element]) -> list[Element]:
    own, least = stable_classes(model), THRESHOLDS.alike_classes
    return [each for each in elements if overlap(own, stable_classes(each)) >= least]


def counterparts(row: Element, way: Sequence[Element]) -> list[Element]:
    """Find what lies in this row where `way` leads in another."""
    found = [row]
    for element in way:
        children = [child for each in found for child in each.iterchildren(str(element.tag))]
        if element.tag == "td" and element is way[0]:
            column = count_siblings(element, "td", preceding=True)
            children = children[column : column + 1]
        found = with_like_classes(element, children)
    return found


@dataclass(frozen=True)
class Fingerprint:
    """What is compared of a cell: its markup, its place in its row, its label and its text."""

    tags: tuple[str, ...]
    names: frozenset[object]
    names_around: frozenset[object]
    places: tuple[tuple[int, ...], ...]
    """For each element on the way, how many siblings of its tag come before and after it."""
    label: str | None
    is_label_sure: bool
    label_make: object
    icon: frozenset[object]
    text: str
    form: frozenset[object]
    is_struck: bool


def fingerprint(node: TreeNode, row: Element) -> Fingerprint:
    """Describe a node of a row, or of the whole page where `row` is its root."""
    # For a node beside its row, the scope holds all rows, so its place there says nothing.
    scope = common_ancestor((node, row))
    beside = scope is not row
    way, element, text = route(scope, node), element_of(node), text_of(node)
    label = None if beside and len(way) < 2 else nearest_label(node, way[0] if beside else scope)
    if label is not None and not _introduces(label, text):
        label = None
    leading = leading_label(node)
    places = [_place(each) for each in (way[1:] if beside else way)[-_NEAR:]]
    if isinstance(node, TextNode) and not beside:
        places.append((node.parent.index(node.owner) if node.is_tail else -1, len(node.parent)))
    is_sure = label is not None and label.is_sure
    icons = (icon for each in reversed(way[-2:]) for icon in icons_at(each))
    return Fingerprint(
        tags=tuple(str(each.tag) for each in way),
        names=_names(element),
        names_around=frozenset().union(*map(_names, way[:-1])),
        places=tuple(places),
        label=label.text if label and (is_sure or not leading) else leading,
        is_label_sure=is_sure or leading is not None,
        label_make=label and _make(label.node),
        icon=next(map(icon_name, icons), frozenset()),
        text=text,
        form=form_of(text) | {child.tag for child in element.iterchildren("img", "a")},
        is_struck=any(map(is_struck, way[-3:])),
    )


def cell_features(model: Fingerprint, other: Fingerprint) -> Features:
    """Compare a cell with the model of its column. Repair weighs the same features otherwise."""
    misses_label = model.label is not None and model.is_label_sure and model.label != other.label
    is_labelled = other.is_label_sure or bool(other.label and other.label_make == model.label_make)
    return {
        "same_tag": model.tags[-1:] == other.tags[-1:],
        "same_route": model.tags == other.tags,
        "names": overlap(model.names, other.names),
        "names_around": overlap(model.names_around, other.names_around),
        "form": overlap(model.form, other.form),
        "same_places": model.places == other.places,
        "same_last_place": [p[0] for p in model.places[-1:]] == [p[0] for p in other.places[-1:]],
        "same_text": model.text == other.text,
        "one_struck": model.is_struck != other.is_struck,
        "other_icon": bool(model.icon and other.icon) and model.icon != other.icon,
        "same_label": model.label is not None and model.label == other.label,
        "other_label": misses_label and is_labelled,
        "lacks_label": misses_label and not is_labelled,
    }


def cell_similarity(model: Fingerprint, other: Fingerprint) -> float:
    """Give about 1 for the same field of another row, and much less for another field."""
    return _CELLS.score(cell_features(model, other))


def cell_worth(similarity: float) -> float:
    """Say what a cell is worth: about 1 if it is like its model, and below 0 if it is not."""
    return 2 * (similarity - THRESHOLDS.alike_cells)


def _introduces(label: ValueLabel, text: str) -> bool:
    """Whether the label may be that of this very text, and not of a block that holds it."""
    if label.is_marked:
        return True
    return label.doubt < THRESHOLDS.hardly_a_label and len(text_of(label.value)) < len(text) + 20


def _place(element: Element) -> tuple[int, ...]:
    tag = str(element.tag)
    return tuple(count_siblings(element, tag, preceding=way, most=60) for way in (True, False))


def is_struck(element: Element) -> bool:
    """Whether it is marked as crossed out, as a former price is."""
    looks = f"{element.get('class', '')} {element.get('style', '')}"
    return element.tag in ("del", "s", "strike") or FORMER_PRICE.search(looks) is not None


def _names(element: Element) -> frozenset[object]:
    attributes = {(name, value) for name, value in element.items() if value and name in _NAMING}
    return stable_classes(element) | attributes


def _make(label: Content) -> object:
    return "text" if isinstance(label, TextNode) else (label.tag, stable_classes(label))


@lru_cache(maxsize=4096)
def form_of(text: str) -> frozenset[object]:
    """Say what a text looks like: its length, its kinds of character, its unit."""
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
