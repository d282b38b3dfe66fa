"""The pins of a map as rows: like things that a script has put at places of their own."""

import re
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage, text_of
from rowpick.infer import only_selector, stable_classes
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_LEVELS_IN_A_PIN = 5
_FEWEST_PINS = 3
_LONGEST_CAPTION = 12
"""A pin may show a number or a price."""
_SHAPES = ("circle", "ellipse", "g", "image", "path", "polygon", "rect", "use")
_SHIFTS = re.compile(r"translate(?:3d)?\(([^,)]+),([^,)]+)")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def pins_at(node: TreeNode, document: Document) -> PageType | None:
    """The page type whose rows are the pins like the one at the node, if that is a pin."""
    around = list(islice(lineage(node), _LEVELS_IN_A_PIN))
    # An icon is drawn of shapes too, so a pin with a place of its own comes first.
    for pin in sorted(around, key=lambda each: _place_of(each) is None):
        if (parent := pin.getparent()) is None or not _may_be_a_pin(pin):
            continue
        like = [each for each in parent.iterchildren(str(pin.tag)) if _is_like(each, pin)]
        places = [place for each in like if (place := _place_of(each))]
        # The cells of a grid and the tiles of a map stand in lines, and pins do not.
        is_scattered = all(2 * len(set(each)) > len(places) for each in zip(*places, strict=True))
        if len(like) < _FEWEST_PINS or not is_scattered:
            continue
        rows = next(
            (s for s in _selectors(pin, parent, document) if select(s, document) == like), None
        )
        if rows is not None:
            names = () if text_of(pin) else ("title", "aria-label", "alt", "src", "class", "d")
            attr = next((name for name in names if pin.get(name)), None)
            return PageType(browser=True, rows=rows, fields={"pin": Field(select=".", attr=attr)})
    return None


def _may_be_a_pin(element: Element) -> bool:
    is_placed = _place_of(element) is not None or element.tag in _SHAPES
    return is_placed and len(text_of(element)) <= _LONGEST_CAPTION and "href" not in element.attrib


def _is_like(other: Element, pin: Element) -> bool:
    """Pins of another colour share at least one class."""
    own, others = set(stable_classes(pin)), set(stable_classes(other))
    return _may_be_a_pin(other) and (not own or bool(own & others))


def _place_of(element: Element) -> tuple[str, str] | None:
    style = f"{element.get('style', '')};{element.get('transform', '')}"
    shifts = [each for each in _SHIFTS.findall(style) if "%" not in "".join(each)]
    left, top = (re.search(rf"(?<![\w-]){side}:([^;]+)", style) for side in ("left", "top"))
    if shifts:
        return shifts[0][0], shifts[0][1]
    return (left[1], top[1]) if left and top else None


def _selectors(pin: Element, parent: Element, document: Document) -> Iterator[str]:
    kinds = [f"{pin.tag!s}.{name}" for name in stable_classes(pin) if _PLAIN_NAME.fullmatch(name)]
    yield from kinds
    outer = only_selector(document, parent)
    if outer and not outer.startswith(("/", "(")):
        yield from (f"{outer} > {kind}" for kind in (*kinds, str(pin.tag), f"{pin.tag!s}[role]"))
