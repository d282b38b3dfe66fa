"""The links and buttons of a page that may bring more of its list."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import lineage, text_of
from rowpick.infer.pagination.next_links import target_of
from rowpick.infer.words.pagination import SAYS_MORE

_MOST_ALIKE = 100


def buttons(document: Document) -> Iterator[Element]:
    every = document.root.iter("*")
    controls = [e for e in every if e.tag in ("a", "button") or e.get("role") == "button"]
    # Those that are made alike by the hundred belong to rows or menus.
    makes = [[(e.tag, e.get("class")) for e in islice(lineage(each), 3)] for each in controls]
    alike = Counter(map(tuple, makes))
    rare = (e for e, make in zip(controls, makes, strict=True) if alike[tuple(make)] <= _MOST_ALIKE)
    return (each for each in rare if len(text_of(each)) < 40)


def is_more_button(document: Document, node: TreeNode) -> bool:
    control = control_at(node)
    if control is None or target_of(document, control) is not None:
        return False
    return SAYS_MORE.fullmatch(re.sub(r"[\W\d]+", " ", text_of(control)).strip()) is not None


def control_at(node: TreeNode) -> Element | None:
    """The link or button at or around the node, or the only one inside it."""
    around = (e for e in lineage(node) if e.tag in ("a", "button") or e.get("role") == "button")
    inside = list(islice(element_of(node).iter("a", "button"), 2))
    return next(around, inside[0] if len(inside) == 1 else None)
