"""Which of a selector's matches count, where the page hides some.

Pages hide three kinds of thing. A copy repeats what is shown. A label that is switched off says
what is not so. A closed panel holds what is true, for whoever opens it. Only the last is data.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Attribute, Data, Document, Element, Node, TextNode, element_of
from rowpick.document.selecting.selectors import steps_of
from rowpick.document.styles.hiding import Hiding
from rowpick.document.tree import is_label
from rowpick.document.visible_text import BLOCKS, is_hidden, visible_text
from rowpick.recipe.fields import Field

_TEXTS = (Element, TextNode)


def _hider_of(node: Node, start: Document | Node) -> Element | None:
    """The outermost element below `start` that hides the node."""
    if node is start or isinstance(node, Data):
        return None
    own = node if type(node) is Element else element_of(node)
    hiding, found = styles_of(own).hiding, None
    element: Element | None = own
    while element is not None and element is not start and element.tag != "body":
        if hiding(element) > Hiding.NONE:
            found = element
        element = element.getparent()
    return found


def matches_that_count(matches: list[Node], start: Document | Node, field: Field) -> list[Node]:
    """Prefers the shown matches, where there are any. A list also keeps those in closed panels."""
    if len(matches) == 1 or field.hidden:
        return matches
    if not field.many:
        return next(([each] for each in matches if _hider_of(each, start) is None), matches)
    hiders = [_hider_of(each, start) for each in matches]
    if None not in hiders or hiders.count(None) == len(hiders):
        return matches
    pairs = list(zip(matches, hiders, strict=True))
    shown = {_content(each, field) for each, hider in pairs if hider is None}

    def counts(match: Node, hider: Element | None) -> bool:
        if hider is None:
            return True
        is_text = field.attr is None and not isinstance(match, Attribute)
        return _content(match, field) not in shown and not (is_text and is_label(hider))

    return [each for each, hider in pairs if counts(each, hider)]


def switched_off(field: Field, matches: Sequence[tuple[Node, Document | Node]]) -> Iterator[Node]:
    """Finds the switched-off labels among a column's matches, which come each with its row."""
    hiders = {node: _hider_of(node, row) for node, row in matches if isinstance(node, _TEXTS)}
    hidden = {node: hider for node, hider in hiders.items() if hider is not None}
    if not hidden:
        return
    said = Counter(_content(node, field) for node in hiders)
    is_shown_elsewhere = len(hidden) < len(hiders)
    for node, hider in hidden.items():
        text = _content(node, field)
        if not is_label(hider):
            continue
        if is_shown_elsewhere:
            # A block with a text of its own is a closed answer beside an open one.
            is_off = hider.tag not in BLOCKS or said[text] > 1 or _has_shown_partner(hider)
        else:
            # What differs from row to row, or has a number, is a hidden value that was asked for.
            is_fixed = len(said) == 1 and not re.search(r"\d", text)
            is_off = is_fixed and (_has_shown_partner(hider) or _is_hidden_unasked(hider, field))
        if is_off:
            yield node


def is_only_a_closed_panel(node: Node | None) -> bool:
    """Whether a match without visible text wraps something that the reader can open."""
    inner = node.iterdescendants("*") if isinstance(node, Element) else iter(())
    return any(is_hidden(each) and not is_label(each) for each in inner)


def _content(node: Node, field: Field) -> str:
    if isinstance(node, Element):
        return node.get(field.attr, "") if field.attr else visible_text(node)
    return "" if isinstance(node, Data) else node.text.strip()


def _has_shown_partner(label: Element) -> bool:
    """Panels of tabs come in pairs too, but have ids for their tabs to name them by."""
    if label.tag in BLOCKS and label.get("id"):
        return False
    beside = (next(label.itersiblings("*", preceding=way), None) for way in (True, False))
    namesakes = [each for each in beside if each is not None and each.tag == label.tag]
    return any(not is_hidden(each) and visible_text(each) for each in namesakes)


def _is_hidden_unasked(label: Element, field: Field) -> bool:
    """Whether it is hidden by a class that the selector does not name, as one for a state is."""
    written = " ".join(step for selector in field.selectors for step in steps_of(selector))
    is_by_markup = label.get("hidden") is not None or label.get("style") is not None
    unnamed = [name for name in label.get("class", "").split() if name not in written]
    return bool(unnamed) and not is_by_markup and not (label.tag in BLOCKS and label.get("id"))
