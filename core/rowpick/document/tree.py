"""Small questions about nodes and where they stand."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import TypeAlias, TypeVar

from rowpick.document.nodes import Attribute, Element, Node, TextNode, TreeNode, element_of
from rowpick.document.visible_text import BLOCKS, NEVER_SHOWN, collapse, is_hidden, visible_text

T = TypeVar("T")
Content: TypeAlias = Element | TextNode
"""What a selector is made for. An attribute is read from its element."""

_GOLDEN_RATIO = 0.618
_LONGEST_LABEL = 60
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def lineage(node: TreeNode) -> Iterator[Element]:
    """The node's element, then each ancestor."""
    element = element_of(node)
    return chain((element,), element.iterancestors())


def parent_of(node: Content) -> Element | None:
    return node.parent if isinstance(node, TextNode) else node.getparent()


def route(top: Element, node: TreeNode) -> list[Element]:
    """The elements from a child of `top` down to the node's own."""
    return list(takewhile(lambda element: element is not top, lineage(node)))[::-1]


def holder(node: TreeNode, among: Container[object]) -> Element | None:
    """The nearest element at or around the node that is one of these."""
    return next((element for element in lineage(node) if element in among), None)


def common_ancestor(nodes: Iterable[TreeNode]) -> Element:
    first, *others = nodes
    line = list(lineage(first))
    height = {element: index for index, element in enumerate(line)}
    meetings = (next(height[each] for each in lineage(node) if each in height) for node in others)
    return line[max(meetings, default=0)]


def tree_nodes(nodes: Iterable[Node | None]) -> list[TreeNode]:
    return [node for node in nodes if isinstance(node, Element | TextNode | Attribute)]


def text_of(node: TreeNode) -> str:
    return visible_text(node) if isinstance(node, Element) else collapse(node.text)


def normalized(node: Content) -> str:
    """The node's text as XPath's normalize-space() has it."""
    written = node.text if isinstance(node, TextNode) else "".join(node.itertext())
    return re.sub(r"[ \t\r\n]+", " ", written).strip(" ")


def content_of(node: TreeNode) -> Content:
    return node.parent if isinstance(node, Attribute) else node


def is_shown(element: Element) -> bool:
    if not isinstance(element.tag, str) or element.tag in NEVER_SHOWN:
        return False
    return not is_hidden(element) or _awaits_a_script(element) or _opens_by_its_heading(element)


def _opens_by_its_heading(hidden: Element) -> bool:
    """Whether it is like an accordion's answer, which a click on its heading shows."""
    before = next(hidden.itersiblings("*", preceding=True), None)
    is_headed = before is not None and before.tag in (*HEADINGS[1:], "dt") and not is_hidden(before)
    return is_headed and hidden.tag in ("div", "dd", "section") and not is_label(hidden)


def is_label(hider: Element) -> bool:
    """Whether a hidden element is a short label that is switched off, and no closed panel."""
    is_marked = hider.get("role") in ("tabpanel", "dialog", "region")
    has_blocks = any(each.tag in BLOCKS for each in hider.iterdescendants("*"))
    return not is_marked and not has_blocks and len(visible_text(hider)) <= _LONGEST_LABEL


def _awaits_a_script(hidden: Element) -> bool:
    """Many pages keep all their content hidden until it is ready."""
    if hidden.tag in ("html", "body", "main"):
        return True
    has_main_part = next(hidden.iter("main", "h1"), None) is not None
    return has_main_part and bool(hidden.xpath("2 * count(.//*) > count(//body//*)"))


def shown_elements(top: Element) -> Iterator[Element]:
    """Give `top` and the descendants that a reader can see, in document order."""
    pending = [top]
    while pending:
        element = pending.pop()
        yield element
        pending += filter(is_shown, reversed(element))


def has_own_text(element: Element) -> bool:
    texts = chain((element.text,), (child.tail for child in element))
    return any(text and not text.isspace() for text in texts)


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Sample the items from first to last, unevenly because rows often alternate."""
    if len(items) <= most:
        return items
    stride = len(items) / most
    places = (int(stride * (index + index * _GOLDEN_RATIO % 1)) for index in range(most - 1))
    return [items[place] for place in dict.fromkeys((*places, len(items) - 1))]


def siblings_before(node: Content) -> Iterator[Content]:
    """Give the elements, comments and bare texts before the node, nearest first."""
    if isinstance(node, TextNode):
        if not node.is_tail:
            return
        node = node.owner
        yield node
    for sibling in node.itersiblings(preceding=True):
        if sibling.tail:
            yield TextNode(sibling, is_tail=True)
        yield sibling
    if (parent := node.getparent()) is not None and parent.text:
        yield TextNode(parent, is_tail=False)


def siblings_near(element: Element, tag: str = "*") -> Iterator[Element]:
    """Give up to three siblings on each side."""
    for preceding in (False, True):
        yield from islice(element.itersiblings(tag, preceding=preceding), 3)


def count_siblings(element: Element, tag: str, *, preceding: bool, most: int | None = None) -> int:
    return len(list(islice(element.itersiblings(tag, preceding=preceding), most)))
