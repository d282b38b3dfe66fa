"""Prices whose cents stand in an element of their own. A part of one is no value."""

import re
from itertools import islice
from unicodedata import category

from rowpick.document.nodes import Element, TextNode, TreeNode
from rowpick.document.tree import lineage, text_of
from rowpick.document.visible_text import STRUCK

_LEVELS_SEARCHED = 3
_MOST_ELEMENTS = 12
_LONGEST_PART = 16
_SIGN = r"[^\d\s¹²³⁰-⁹]{1,4}"
_PRICE = re.compile(
    rf"(?P<before>{_SIGN})? ?\d{{1,3}}(?:[.,'’ ]?\d{{3}})* ?(?P<mark>{_SIGN})? ?"
    rf"(?:(?<!\d)\d\d|[¹²³⁰-⁹]{{2}}) ?(?P<after>{_SIGN})?"
)


def whole_price(node: TreeNode) -> Element | None:
    """The element that holds all of the price which this node has some of the digits of."""
    if not isinstance(node, Element | TextNode):
        return None
    part = text_of(node)
    if len(part) > _LONGEST_PART or not any(map(str.isdigit, part)) or _is_price(part):
        return None
    around = lineage(node) if isinstance(node, TextNode) else node.iterancestors()
    for outer in islice(around, _LEVELS_SEARCHED):
        tags = [each.tag for each in islice(outer.iter("*"), _MOST_ELEMENTS + 1)]
        if outer.tag in ("tr", "body") or len(tags) > _MOST_ELEMENTS or {*tags} & {*STRUCK}:
            break
        if _is_price(text_of(outer)):
            return outer
    return None


def _is_price(text: str) -> bool:
    """Two numbers side by side are one only with a currency, or a decimal mark between them."""
    if (found := _PRICE.fullmatch(text)) is None:
        return False
    currencies = sum(category(each) == "Sc" for each in text)
    return currencies == 1 or (not currencies and found["mark"] in (".", ","))
