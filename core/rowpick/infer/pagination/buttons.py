"""The links and buttons of a page that may bring more of its list."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element, TreeNode, element_of
from rowpick.document.tree import lineage, text_of
from rowpick.infer.pagination.next_links import goes_on, next_score, skipped_number, target_of
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.words.pagination import SAYS_MORE

_MOST_ALIKE = 100


def buttons(document: Document) -> Iterator[Element]:
    makes = {}
    for control in filter(is_control, document.root.iter("*")):
        makes[control] = tuple((e.tag, e.get("class")) for e in islice(lineage(control), 3))
    # Those that are made alike by the hundred belong to rows or menus.
    alike = Counter(makes.values())
    return (each for each in makes if alike[makes[each]] <= _MOST_ALIKE and len(text_of(each)) < 40)


def is_control(element: Element) -> bool:
    return element.tag in ("a", "button") or element.get("role") == "button"


def is_next_link(document: Document, node: TreeNode) -> bool:
    """Whether a click there asks for the next page. One on the link to the next block does too."""
    if (control := control_at(node)) is None:
        return False
    if goes_on(control) and (number := skipped_number(control)) is not None:
        control = number
    return next_score(document, control) >= THRESHOLDS.next_link


def is_more_button(document: Document, node: TreeNode) -> bool:
    control = control_at(node)
    if control is None or target_of(document, control) is not None:
        return False
    return SAYS_MORE.fullmatch(re.sub(r"[\W\d]+", " ", text_of(control)).strip()) is not None


def control_at(node: TreeNode) -> Element | None:
    """The link or button at or around the node, or the only one inside it."""
    inside = list(islice(element_of(node).iter("a", "button"), 2))
    return next(filter(is_control, lineage(node)), inside[0] if len(inside) == 1 else None)
