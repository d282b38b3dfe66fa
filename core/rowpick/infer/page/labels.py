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
    siblings_before,
    siblings_near,
    text_of,
)
from rowpick.infer.page.class_names import stable_classes
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.words.fields import LABEL_CLASS, is_label_word

_DOUBT = WEIGHTS["risk.labels"]
_LONGEST = 45
_LEVELS = 4
_WIDEST_ICON = 32
_ICON_ATTRIBUTES = ("src", "href", "xlink:href", "data-icon")
_COLONS = (":", "：")
_LEADING = re.compile(r"([^\W\d](?:[^:：\d]|(?<=-)\d+){1,30}[:：])\s*[^\s/]")


@dataclass(frozen=True)
class ValueLabel:
    """Words that may introduce a value, with how doubtful that is."""

    node: Content
    value: Content
    """The sibling that it introduces: the picked node, or an element around it."""
    doubt: float
    """The risk that these words are another value, which differs from item to item."""

    @property
    def text(self) -> str:
        return text_of(self.node)

    @property
    def is_sure(self) -> bool:
        return self.doubt < THRESHOLDS.sure_label

    @property
    def is_marked(self) -> bool:
        """Whether a colon or its tag says that it is a label."""
        is_tagged = isinstance(self.node, Element) and self.node.tag in ("th", "dt", "label")
        return is_tagged or self.text.endswith(_COLONS)

    @property
    def is_alone_with_value(self) -> bool:
        """Whether no other label follows in the same parent."""
        if isinstance(self.value, TextNode):
            return True
        later = (self.value, *islice(self.value.itersiblings("*"), 6))
        texts = (text for each in later for text in (each.text, each.tail) if text)
        return not any(text.strip().endswith(_COLONS) for text in texts)


def labels_of(node: TreeNode, scope: Element) -> Iterator[ValueLabel]:
    """Give whatever may be a label before the node or an element around it, nearest first."""
    values: list[Content] = [node] if isinstance(node, TextNode) else []
    for element in islice(lineage(node), _LEVELS):
        if element is scope:
            break
        values.append(element)
    distance = 0.0
    for value in values:
        before = _before(value)
        if before is None:
            distance += _DOUBT.wrapper
            continue
        # The cell before a cell of the same row is another column.
        is_column = isinstance(value, Element) and value.tag == "td" and value.getparent() is scope
        if not is_column and (doubt := _doubt(before)) is not None:
            label = ValueLabel(before, value, doubt + distance)
            is_sure = doubt < THRESHOLDS.sure_label
            # Unmarked words before a whole block are its heading at best.
            is_far = not label.is_marked and not is_sure and _is_large(value)
            yield replace(label, doubt=label.doubt + _DOUBT.before_a_block) if is_far else label
            if is_sure:
                return
        # Whatever comes further up introduces more than this value.
        distance += _DOUBT.level


def nearest_label(node: TreeNode, scope: Element) -> ValueLabel | None:
    return min(labels_of(node, scope), key=lambda label: label.doubt, default=None)


def leading_label(node: TreeNode) -> str | None:
    """Give the "Weight:" of a node that reads "Weight: 2 kg". A title may hold a colon too."""
    if any(each.tag in ("a", "h1", "h2", "h3") for each in islice(lineage(node), 2)):
        return None
    found = _LEADING.match(text := text_of(content_of(node)))
    if found is None or len(found[1].split()) > 4:
        return None
    is_known = any(map(is_label_word, re.findall(r"\w+", found[1].lower())))
    return found[1] if is_known or len(text) < 80 else None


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
        is_plain = known or (len(words) < 3 and not is_heading)
        doubt = _DOUBT.colon if is_plain else _DOUBT.sentence_with_colon
    else:
        doubt = _DOUBT.plain if isinstance(node, TextNode) else _doubt_by_markup(node)
        if known == len(words):
            doubt = min(doubt, _DOUBT.known_words)
        elif known and len(words) <= 3:
            doubt = min(doubt, doubt / 3 + _DOUBT.some_known_words)
    has_number = re.search(r"\d{3}|(?<![^\W\d]-)(?<![\dA-Z])\d", text) is not None
    return doubt + _DOUBT.number * has_number + _DOUBT.extra_word * max(len(words) - 4, 0)


def _doubt_by_markup(element: Element) -> float:
    if element.tag in ("th", "dt", "label"):
        return _DOUBT.label_tag
    if next(element.iter("h1"), None) is not None:
        return _DOUBT.main_heading
    link = next(element.iter("a"), None)
    if link is not None and element.tag not in ("td", "b") and text_of(link) == text_of(element):
        # A link, such as a post's category, is a value that the next page has another of.
        return _DOUBT.compound
    if LABEL_CLASS.search(element.get("class", "")):
        return _DOUBT.label_class
    is_compound = sum(bool(text.strip()) for text in element.itertext()) > 1
    # A link that opens each line is more often the item's category than a label.
    if _is_one_of_pairs(element) and not is_compound and element.tag != "a":
        return _DOUBT.paired_cell if element.tag in ("td", "b", "strong") else _DOUBT.paired
    if is_compound or link is not None:
        return _DOUBT.compound
    return _DOUBT.bold if element.tag in (*HEADINGS, "b", "strong") else _DOUBT.plain


def _is_one_of_pairs(label: Element) -> bool:
    """Whether it opens a line of two parts, and the lines around it open in the same way."""
    line = label.getparent()
    if line is None or _before(label) is not None or len(line.findall("*")) > 4:
        return False
    for other in siblings_near(line, str(line.tag)):
        for opener in islice(other.iterchildren("*"), 1):
            is_alike = (opener.tag, opener.get("class")) == (label.tag, label.get("class"))
            if is_alike and not _is_large(opener) and 0 < len(text_of(opener)) <= _LONGEST:
                return True
    return False


def icons_at(element: Element) -> Iterator[Element]:
    """Give the icon that an element begins with, and the one just before it, if it has them."""
    first = next(element.iterchildren("*"), None)
    before = next(element.itersiblings("*", preceding=True), None)
    for icon, between in ((first, element.text), (before, None if before is None else before.tail)):
        is_bare = icon is not None and (icon.tag in ("i", "svg", "span") or is_small_picture(icon))
        if icon is not None and is_bare and not (between or "").strip() and not text_of(icon):
            yield icon


def is_small_picture(element: Element) -> bool:
    width = element.get("width", "")
    is_narrow = width.isdecimal() and len(width) < 3 and int(width) <= _WIDEST_ICON
    return element.tag == "img" and (is_narrow or "icon" in element.get("src", "")[:200])


def marks_of(icon: Element) -> list[tuple[Element, str]]:
    """Give the attribute values that say which icon it is, each with its element."""
    marks: list[tuple[Element, str]] = []
    for part in islice(icon.iter("img", "svg", "use", "i"), 3):
        if part.tag != "img" or is_small_picture(part):
            marks += ((part, value) for name, value in part.items() if name in _ICON_ATTRIBUTES)
    return marks


def icon_name(icon: Element) -> frozenset[object]:
    """Say which icon it is, by its classes and by the drawing or the file that it shows."""
    classes = frozenset().union(*map(stable_classes, islice(icon.iter("*"), 3)))
    return classes | {value for _, value in marks_of(icon)}
