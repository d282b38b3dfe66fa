"""The text that a reader sees in an element."""

import re
from collections.abc import Container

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
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u2060\ufeff]")


def collapse(text: str) -> str:
    """One space for each run of white space, no-break spaces included, and none at the ends."""
    return " ".join(_INVISIBLE.sub("", text).split())


def is_hidden(element: Element) -> bool:
    """Whether the element's own markup hides it. Style sheets are not read."""
    if element.get("hidden") is not None:
        return True
    style = element.get("style")
    return style is not None and _HIDING_STYLE.search(style) is not None


def visible_text(element: Element, *, without: Container[object] = (), hidden: bool = False) -> str:
    """The text of `element`, less the descendants in `without` and, unless asked, hidden ones."""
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
            pieces.append(" ")
            pending.append(" ")
        if item not in without:
            pieces.append(item.text or "")
            pending.extend(reversed(item))
    return collapse("".join(pieces))
