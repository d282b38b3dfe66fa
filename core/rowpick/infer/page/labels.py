"""The words that introduce a value, such as "Weight" before "2 kg"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rowpick.document.nodes import Element, TextNode, TreeNode
from rowpick.document.tree import (
    HEADINGS,
    Content,
    content_of,
    is_shown,
    lineage,
    normalized,
    siblings_before,
    text_of,
)
from rowpick.document.xpath import xpath_string
from rowpick.infer.selectors.steps import tag_of
from rowpick.infer.words.fields import is_label_word

SURE = 1.0
"""A label with less doubt than this is one."""

_LONGEST = 45
_LEVELS = 4
_COLONS = (":", "：")
_LABEL_CLASS = re.compile(r"label|lbl|key|term|legend|(attr|spec|prop|field).*(name|title)", re.I)
_LEADING = re.compile(r"([^\W\d](?:[^:：\d]|(?<=-)\d+){1,30}[:：])\s*[^\s/]")
# Labels that pages put in the plural where an item has several.
_COUNTED = re.compile(
    r"(actor|artist|author|categor|cuisine|designer|developer|director|editor|genre|illustrator"
    r"|language|location|narrator|platform|position|producer|publisher|speaker|star|tag|writer)"
    r"(y|ies|s?)(\s*:?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ValueLabel:
    node: Content
    value: Content
    """The sibling that it introduces: the picked node, or an element around it."""
    doubt: float
    """The risk that these words are another value, which differs from item to item."""

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def is_marked(self) -> bool:
        """Whether a colon or its tag says that it is a label."""
        is_tagged = isinstance(self.node, Element) and self.node.tag in ("th", "dt", "label")
        return is_tagged or self.text.endswith(_COLONS)

    @property
    def xpaths(self) -> list[str]:
        """Steps that find the label by its words, the one that lasts best first."""
        name = "text()" if isinstance(self.node, TextNode) else tag_of(self.node) or "*"
        written, text = normalized(self.node), self.text
        tests = [f"normalize-space()={xpath_string(written)}"]
        if written != text and text in written:
            # No-break spaces and hidden help texts are in the markup, but not in what is read.
            test = "starts-with(normalize-space()" if written.startswith(text) else "contains(."
            tests.insert(0, f"{test}, {xpath_string(text)})")
        elif counted := _COUNTED.fullmatch(written):
            stem, ending, colon = counted.groups()
            other = {"y": "ies", "ies": "y", "s": "", "": "s"}[ending.lower()]
            other = other.upper() if stem.isupper() else other
            tests[0] += f" or normalize-space()={xpath_string(stem + other + colon)}"
        return [f"{name}[{test}]" for test in tests]

    @property
    def is_alone_with_value(self) -> bool:
        """Whether no other label follows in the same parent."""
        if isinstance(self.value, TextNode):
            return True
        later = (self.value, *islice(self.value.itersiblings("*"), 6))
        texts = (text for each in later for text in (each.text, each.tail) if text)
        return not any(text.strip().endswith(_COLONS) for text in texts)


def labels_of(node: TreeNode, scope: Element) -> Iterator[ValueLabel]:
    """Whatever may be a label before the node or an element around it, nearest first."""
    values: list[Content] = [node] if isinstance(node, TextNode) else []
    for element in islice(lineage(node), _LEVELS):
        if element is scope:
            break
        values.append(element)
    distance = 0.0
    for value in values:
        before = _before(value)
        if before is None:
            distance += 0.1
            continue
        # The cell before a cell of the same row is another column.
        is_column = isinstance(value, Element) and value.tag == "td" and value.getparent() is scope
        if not is_column and (doubt := _doubt(before)) is not None:
            label = ValueLabel(before, value, doubt + distance)
            # Unmarked words before a whole block are its heading at best.
            is_far = not label.is_marked and doubt >= SURE and _is_large(value)
            yield replace(label, doubt=label.doubt + 2) if is_far else label
            if doubt < SURE:
                return
        # Whatever comes further up introduces more than this value.
        distance += 1.2


def nearest_label(node: TreeNode, scope: Element) -> ValueLabel | None:
    return min(labels_of(node, scope), key=lambda label: label.doubt, default=None)


def leading_label(node: TreeNode) -> str | None:
    """The "Weight:" of a node that reads "Weight: 2 kg". A title may hold a colon too."""
    if any(each.tag in ("a", "h1", "h2", "h3") for each in islice(lineage(node), 2)):
        return None
    found = _LEADING.match(text := text_of(content_of(node)))
    if found is None or len(found[1].split()) > 4:
        return None
    is_known = any(map(is_label_word, re.findall(r"\w+", found[1].lower())))
    return found[1] if is_known or len(text) < 80 else None


def icon_in(element: Element) -> Element | None:
    """The icon that an element begins with."""
    first = next(element.iterchildren("*"), None)
    return first if _is_icon(first) and not (element.text or "").strip() else None


def icon_before(element: Element) -> Element | None:
    before = next(element.itersiblings("*", preceding=True), None)
    return (
        before
        if before is not None and _is_icon(before) and not (before.tail or "").strip()
        else None
    )


def _is_icon(element: Element | None) -> bool:
    return element is not None and element.tag in ("i", "svg", "span") and not text_of(element)


def _before(value: Content) -> Content | None:
    """The nearest sibling before it that has words."""
    for node in islice(siblings_before(value), 8):
        if isinstance(node, Element) and not is_shown(node):
            continue
        if _is_large(node) or re.search(r"\w", text_of(node)):
            return node
    return None


def _is_large(node: Content) -> bool:
    return isinstance(node, Element) and len(list(islice(node.iter(), 13))) > 12


def _doubt(node: Content) -> float | None:
    text = "" if _is_large(node) else text_of(node)
    words = re.findall(r"[^\W\d]+", text.lower())
    if not 1 < len(text) <= _LONGEST or not words or re.search(r"[:：].*\w", text):
        return None
    known = sum(map(is_label_word, words))
    is_heading = isinstance(node, Element) and node.tag in HEADINGS
    if text.endswith(_COLONS):
        # A writer's own subheading or sentence may end in a colon too.
        doubt = 0.2 if known or (len(words) < 3 and not is_heading) else 2.8
    else:
        doubt = 6.0 if isinstance(node, TextNode) else _doubt_by_markup(node)
        if known == len(words):
            doubt = min(doubt, 0.7)
        elif known and len(words) <= 3:
            doubt = min(doubt, doubt / 3 + 0.4)
    has_number = re.search(r"\d{3}|(?<![^\W\d]-)(?<![\dA-Z])\d", text) is not None
    return doubt + 5 * has_number + 0.7 * max(len(words) - 4, 0)


def _doubt_by_markup(element: Element) -> float:
    if element.tag in ("th", "dt", "label"):
        return 0.3
    if next(element.iter("h1"), None) is not None:
        return 9.0
    if _LABEL_CLASS.search(element.get("class", "")):
        return 0.7
    is_compound = sum(bool(text.strip()) for text in element.itertext()) > 1
    if _is_one_of_pairs(element) and not is_compound:
        return 0.8 if element.tag in ("td", "b", "strong") else 2.2
    if is_compound or next(element.iter("a"), None) is not None:
        return 8.0
    return 3.6 if element.tag in (*HEADINGS, "b", "strong") else 6.0


def _is_one_of_pairs(label: Element) -> bool:
    """Whether it opens a line of two parts, and the lines around it open in the same way."""
    line = label.getparent()
    if line is None or _before(label) is not None or len(line.findall("*")) > 4:
        return False
    tag = str(line.tag)
    near = (*islice(line.itersiblings(tag), 3), *islice(line.itersiblings(tag, preceding=True), 3))
    openers = (next(each.iterchildren("*"), None) for each in near)
    return any(
        each is not None
        and (each.tag, each.get("class")) == (label.tag, label.get("class"))
        and not _is_large(each)
        and 0 < len(text_of(each)) <= _LONGEST
        for each in openers
    )
