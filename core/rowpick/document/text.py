"""The text that a reader sees in an element."""

import re
from collections.abc import Callable, Collection, Container
from copy import deepcopy
from html import escape
from typing import Literal

from lxml import etree

from rowpick.document.nodes import Element, XmlElement

# fmt: off
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd",
    "details", "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer",
    "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main",
    "menu", "nav", "ol", "optgroup", "option", "p", "pre", "section", "summary", "table", "tbody",
    "td", "tfoot", "th", "thead", "tr", "ul",
})
NEVER_SHOWN = frozenset({
    "audio", "datalist", "desc", "head", "iframe", "metadata", "noembed", "noframes", "noscript",
    "rp", "script", "style", "template", "title", "video",
})
_INLINE = frozenset({"a", "b", "em", "i", "small", "span", "strong", "sub", "sup", "u"})
# fmt: on

_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE
)
# No tree can hold these two, so no text is mistaken for them.
_NEW_LINE, _NEW_PARAGRAPH = "\x01", "\x02"
_GAPS = dict.fromkeys(("td", "th"), " ") | dict.fromkeys(
    ("blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "table", "ul"),
    _NEW_PARAGRAPH,
)
_LEFT_OUT = "rowpick-left-out"
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u2060\ufeff]")


def collapse(text: str) -> str:
    """One space for each run of white space, no-break spaces included, and none at the ends."""
    return " ".join(
        (text if text.isascii() and "\0" not in text else _INVISIBLE.sub("", text)).split()
    )


def is_hidden(element: Element) -> bool:
    """Whether the element's own markup hides it. Style sheets are not read."""
    if element.get("hidden") is not None:
        return True
    style = element.get("style")
    return style is not None and _HIDING_STYLE.search(style) is not None


def visible_text(element: Element, *, without: Container[object] = (), hidden: bool = False) -> str:
    """The text of `element`, less the descendants in `without` and, unless asked, hidden ones."""
    if not len(element):
        return collapse(element.text or "")
    return collapse("".join(_pieces(element, without, hidden, lambda _: " ")))


def paragraphs(element: Element, *, without: Container[object] = (), hidden: bool = False) -> str:
    """The same, with a line break where a line ends and an empty line between paragraphs."""
    pieces = _pieces(element, without, hidden, lambda tag: _GAPS.get(tag, _NEW_LINE))
    lines = (map(collapse, each.split(_NEW_LINE)) for each in "".join(pieces).split(_NEW_PARAGRAPH))
    return "\n\n".join(filter(None, ("\n".join(filter(None, each)) for each in lines)))


def inner_html(element: Element, without: Collection[object] = ()) -> str:
    if without:
        original, element = element, deepcopy(element)
        for own, copied in zip(original.iter(), list(element.iter()), strict=True):
            if own in without and own is not original:
                copied.clear(keep_tail=True)
                copied.tag = _LEFT_OUT
        etree.strip_tags(element, _LEFT_OUT)
    method: Literal["xml", "html"] = "xml" if isinstance(element, XmlElement) else "html"
    inner = (etree.tostring(child, encoding="unicode", method=method) for child in element)
    text = element.text or ""
    # A feed keeps its HTML as text, and a script's text is no markup.
    is_raw = (method == "xml" and not len(element)) or element.tag in ("script", "style")
    return ((text if is_raw else escape(text, quote=False)) + "".join(inner)).strip()


def _pieces(
    element: Element, without: Container[object], hidden: bool, gap: Callable[[str], str]
) -> list[str]:
    is_xml = isinstance(element, XmlElement)
    pieces = [element.text or ""]
    pending: list[Element | str] = list(reversed(element))
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        pending.append(item.tail or "")
        tag = item.tag
        if not isinstance(tag, str):
            continue
        if not is_xml and (tag in NEVER_SHOWN or (not hidden and is_hidden(item))):
            continue
        if (tag not in _INLINE) if is_xml else (tag in BLOCKS):
            pieces.append(gap(tag))
            pending.append(gap(tag))
        if item not in without:
            pieces.append(item.text or "")
            pending.extend(reversed(item))
    return pieces
