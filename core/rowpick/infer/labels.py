"""The words that introduce a value, such as "Weight" before "2 kg"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rowpick.document.nodes import Attribute, Element, TextNode, TreeNode
from rowpick.infer.quoting import xpath_string
from rowpick.infer.steps import tag_of
from rowpick.infer.tree import HEADINGS, Content, is_shown, lineage, normalized, text_of

SURE = 0.8
"""A label with less doubt than this is certainly one."""

_LONGEST = 45
_LEVELS = 4
_LABEL_CLASS = re.compile(
    r"label|key|term|caption|head|legend|(attr|spec|prop).*(name|title)", re.I
)
_LEADING = re.compile(r"\s*([^\W\d][^:：\d]{1,30}[:：])\s*\S")


@dataclass(frozen=True)
class Label:
    node: Content
    value: Content
    """The sibling that it introduces: the picked node, or an element around it."""
    doubt: float
    """The risk that these words are another value, which differs from item to item."""

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def xpath(self) -> str:
        """A step that finds the label by its words."""
        name = "text()" if isinstance(self.node, TextNode) else tag_of(self.node) or "*"
        written, text = normalized(self.node), self.text
        if written == text or text not in written:
            return f"{name}[normalize-space()={xpath_string(written)}]"
        # No-break spaces and hidden help texts are in the markup, though not in what is read.
        test = "starts-with(normalize-space()" if written.startswith(text) else "contains(."
        return f"{name}[{test}, {xpath_string(text)})]"


def labels_of(node: TreeNode, scope: Element) -> Iterator[Label]:
    """Whatever may be a label before the node or an element around it, nearest first."""
    values: list[Content] = [node] if isinstance(node, TextNode) else []
    for element in islice(lineage(node), _LEVELS):
        if element is scope:
            break
        values.append(element)
    for level, value in enumerate(values):
        before = _before(value)
        if before is not None and (doubt := _doubt(before, value)) is not None:
            yield Label(before, value, doubt + 0.15 * level)
        if before is not None and level and doubt is not None and doubt < SURE:
            return


def nearest_label(node: TreeNode, scope: Element) -> Label | None:
    return min(labels_of(node, scope), key=lambda label: label.doubt, default=None)


def leading_label(node: TreeNode) -> str | None:
    """The "Weight:" of a node that reads "Weight: 2 kg"."""
    found = None if isinstance(node, Attribute) else _LEADING.match(text_of(node))
    return found[1] if found and len(found[1].split()) <= 4 and "http" not in found[1] else None


def _before(value: Content) -> Content | None:
    """The nearest sibling before it that has words."""
    for node in islice(siblings_before(value), 8):
        if isinstance(node, Element) and not is_shown(node):
            continue
        if isinstance(node, Element) and next(islice(node.iter(), 12, None), None) is not None:
            return None
        if re.search(r"\w", text_of(node)):
            return node
    return None


def siblings_before(value: Content) -> Iterator[Content]:
    """Elements, comments and bare texts, nearest first."""
    if isinstance(value, TextNode):
        if not value.is_tail:
            return
        value = value.owner
        yield value
    for sibling in value.itersiblings(preceding=True):
        if sibling.tail:
            yield TextNode(sibling, is_tail=True)
        yield sibling
    if (parent := value.getparent()) is not None and parent.text:
        yield TextNode(parent, is_tail=False)


def _doubt(node: Content, value: Content) -> float | None:
    text = text_of(node)
    if len(text) > _LONGEST or not re.search(r"[^\W\d]", text):
        return None
    digits = 2.0 if re.search(r"\d{3}|(?<![\w-])\d", text) else 0.0
    if text.endswith((":", "：")):
        return 0.2 + digits
    wordy = 0.5 * max(len(text.split()) - 3, 0)
    if isinstance(node, TextNode):
        return 2.2 + digits + wordy
    return _doubt_by_markup(node, value) + digits + wordy


def _doubt_by_markup(element: Element, value: Content) -> float:
    if element.tag in ("th", "dt", "label"):
        return 0.3
    if element.tag in ("h1", "a") or element.find(".//h1") is not None:
        return 6.0
    if _LABEL_CLASS.search(element.get("class", "")):
        return 0.6
    opens_line = next(element.itersiblings("*", preceding=True), None) is None
    if element.tag == "td":
        return 0.7 if opens_line else 3.0
    if element.tag in ("b", "strong") and isinstance(value, TextNode):
        return 0.7
    if element.tag in HEADINGS or element.tag in ("b", "strong"):
        return 1.8
    return 2.4 if opens_line else 4.0
