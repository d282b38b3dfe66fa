"""The one way in for HTML.

lxml's own parser builds a different tree from a browser's on about one real page in five (no
implied `tbody`, other rules for unclosed tags), so selectors copied from a browser would miss.
Lexbor builds the standard tree, and it is copied node by node: handing lxml the serialised
markup is faster, but lxml then re-nests some of it.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode

from rowpick.document.nodes import Element
from rowpick.document.parsing.attribute_limit import (
    MAX_ATTRIBUTES,
    check_attribute_count,
    refuse_crowding_early,
)
from rowpick.document.styles.hiding import ComputedStyles, SheetStyles, Styles
from rowpick.errors import RowpickError

MAX_DEPTH = 10_000

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_NAMES = re.compile(r"[^\w:@.-]")
_TOO_DEEP = f"The page nests its elements over {MAX_DEPTH:,} deep."
# All tags but those that never hold anything, or that end at the next of their kind.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:br|hr|img|input|link|meta|wbr|a|p|li|d[dt]|t[dhr]|option)\b)([a-z][a-z0-9-]*)",
    re.IGNORECASE,
)
_NO_SHEETS, _NO_HIDING = SheetStyles(), ComputedStyles({}, {})
_plain_names: set[str] = set()
"""The names of tags and attributes that have been seen to need no respelling."""


def parse_html(markup: str, parts: str | None = None) -> Element:
    """The `html` element of the tree that a browser builds from this markup.

    `parts` is CSS. With it, only its matches and their ancestors are given their content.
    """
    refuse_crowding_early(markup)
    if markup.count("<") > 2 * MAX_DEPTH:
        _refuse_deep_nesting_early(markup)
    source = LexborHTMLParser(markup, scripting=True).root
    assert source is not None
    root = new_root()
    set_attributes(root, source.attributes)
    _copy_descendants(source, root, None if parts is None else _ways_to(source.css(parts)))
    set_styles(root, _own_styles(source))
    return root


def _own_styles(source: LexborNode) -> SheetStyles:
    sheets: list[str] = []
    links_at = 0
    for node in source.css("style, link[rel~=stylesheet i]"):
        if node.tag == "link":
            links_at = len(sheets)
        else:
            media = node.attributes.get("media")
            sheets.append(f"@media {media}{{{node.text()}}}" if media else node.text())
    return SheetStyles(sheets, links_at)


def _ways_to(matches: list[LexborNode]) -> dict[int, bool]:
    """Maps each match and each of its ancestors, by its id, to whether it is a match."""
    ways: dict[int, bool] = {}
    for match in matches:
        ways[match.mem_id], above = True, match.parent
        while above is not None and above.mem_id not in ways:
            ways[above.mem_id], above = False, above.parent
    return ways


def _refuse_deep_nesting_early(markup: str) -> None:
    """Lexbor's time grows with the square of the depth, and it cannot be interrupted.

    Unclosed tags only raise the suspicion, since a cell or a list item closes those inside it. So
    each time there are enough of them, the page up to there is parsed and its depth is measured.
    """
    unclosed: Counter[str] = Counter()
    total, suspicious = 0, MAX_DEPTH
    for tag in _NESTING_TAG.finditer(markup):
        change = -min(unclosed[tag[2]], 1) if tag[1] else 1
        unclosed[tag[2]] += change
        total += change
        if total > suspicious:
            suspicious += max(MAX_DEPTH, suspicious // 4)
            node, depth = LexborHTMLParser(markup[: tag.start()], scripting=True).root, 0
            while node is not None:
                node, depth = node.last_child, depth + 1
            if depth > MAX_DEPTH:
                raise RowpickError(_TOO_DEEP)


def _copy_descendants(source: LexborNode, root: Element, ways: dict[int, bool] | None) -> None:
    """Most of a crawl's time is spent here, so what lxml takes as it is goes in unchecked."""
    ways = None if ways is not None and ways.get(source.mem_id) else ways
    unfilled = [(source, root, 0, ways)]
    while unfilled:
        source, parent, depth, ways = unfilled.pop()
        if depth > MAX_DEPTH:
            raise RowpickError(_TOO_DEEP)
        previous: Element | None = None
        for node in source.iter(True):
            tag = node.tag or ""
            if tag == "-text":
                add_text(parent, previous, node.text_content or "")
            elif node.is_element_node:
                attributes: Any = node.attributes
                try:
                    is_plain = tag in _plain_names and _plain_names.issuperset(attributes)
                    previous = etree.SubElement(parent, tag, attributes) if is_plain else None
                except (TypeError, ValueError):
                    previous = None
                if previous is None:
                    previous = add_element(parent, tag, attributes)
                    _note_plain({tag, *attributes} & {previous.tag, *previous.keys()})
                if (is_whole := ways is None or ways.get(node.mem_id)) is not None:
                    unfilled.append((node, previous, depth + 1, None if is_whole else ways))
            else:
                # Comments stay because they split the text around them, which `text()[2]` counts.
                previous = etree.Comment()
                previous.text = _storable(node.comment_content or "")
                parent.append(previous)


def _note_plain(names: set[Any]) -> None:
    # Kept under the limit, so that an element which is over it never passes for plain.
    if len(_plain_names) + len(names) > MAX_ATTRIBUTES // 2:
        _plain_names.clear()
    _plain_names.update(names)


class _TreeOwner(etree.HTMLParser):
    """Elements that it makes may have names, such as `o:p`, that XML forbids.

    A tree keeps the parser that made it, so any element can find its tree's frames and styles here.
    """

    def __init__(self) -> None:
        super().__init__()
        self.frames: dict[Element, Element] = {}
        self.styles: Styles = _NO_SHEETS


def new_root() -> Element:
    return _TreeOwner().makeelement("html")


def frames_in(element: Element) -> dict[Element, Element]:
    """Maps each frame of the element's tree to the root of the page that a browser shows in it."""
    return getattr(element.getroottree().parser, "frames", {})


def styles_of(element: Element) -> Styles:
    return getattr(element.getroottree().parser, "styles", _NO_HIDING)


def noted_as(
    kind: Literal["track", "closed", "partial", "across"], element: Element
) -> Collection[Element]:
    """The elements of this one's tree of which a browser has seen what no markup says.

    They are a line of slides, the host of a closed shadow root, a grid's row that lacks columns,
    or a grid that has been seen from one side to the other.
    """
    styles = styles_of(element)
    return styles.notes.get(kind, ()) if isinstance(styles, ComputedStyles) else ()


def set_styles(root: Element, styles: Styles) -> None:
    """Gives the tree other styles, which is safe only while no other thread has it."""
    if isinstance(owner := root.getroottree().parser, _TreeOwner):
        owner.styles = styles


def link_sheets(root: Element, sheets: Sequence[str]) -> None:
    """Lets these texts stand for the style sheets that the page links to."""
    if isinstance(styles := styles_of(root), SheetStyles):
        set_styles(root, styles.with_linked(sheets))


def add_element(parent: Element, tag: str, attributes: Mapping[str, str | None]) -> Element:
    try:
        element = etree.SubElement(parent, tag.lower())
    except ValueError:
        element = etree.SubElement(parent, _NOT_IN_NAMES.sub("_", tag.lower()))
    set_attributes(element, attributes)
    return element


def add_text(parent: Element, previous: Element | None, text: str) -> None:
    """Put text after `previous`, or at the start of `parent` where nothing comes before it."""
    try:
        if previous is None:
            parent.text = (parent.text or "") + text
        else:
            previous.tail = (previous.tail or "") + text
    except ValueError:
        add_text(parent, previous, _storable(text))


def set_attributes(element: Element, attributes: Mapping[str, str | None]) -> None:
    check_attribute_count(len(attributes))
    for name, value in attributes.items():
        # lxml would read a template's leftovers, such as `{{x}}`, as a namespace.
        if name[0] == "{" or not name.isprintable():
            name = _NOT_IN_NAMES.sub("_", name)
        element.set(name.lower(), _storable(value or ""))


def _storable(text: str) -> str:
    """lxml refuses control characters, which readers do not see either."""
    return _NOT_IN_XML.sub(lambda found: " " if found[0] in "\v\f" else "", text)


def is_cut_off(markup: bytes) -> bool:
    """A server that fails halfway through a page has already sent status 200."""
    has_begun = b"<html" in markup[:2000] or b"<HTML" in markup[:2000]
    return has_begun and markup.rfind(b"</html") < 0 and markup.rfind(b"</HTML") < 0
