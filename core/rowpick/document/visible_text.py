"""The text that a reader sees in an element."""

import re
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from copy import deepcopy
from html import escape
from typing import Literal, TypeAlias

from lxml import etree

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Element, XmlElement
from rowpick.document.styles.hiding import Hiding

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
STRUCK = ("del", "s", "strike")
# fmt: on

# No tree can hold these, so no text is mistaken for them.
_NEW_LINE, _NEW_PARAGRAPH, _EDGE, _RAISED, _LOWERED, _LEVEL, _STRIKE = map(chr, range(1, 8))
# A highlight, and a place where a line may break, can lie within a number.
_EDGES = {"sup": (_RAISED, _LEVEL), "sub": (_LOWERED, _LEVEL), "mark": ("", ""), "wbr": ("", "")}
_EDGES |= dict.fromkeys(STRUCK, (_STRIKE, _STRIKE))
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED_DIGITS = re.compile(f"{_RAISED}([\\s{_EDGE}]*[-+−]?[0-9]+[\\s{_EDGE}]*){_LEVEL}")
# Elsewhere, as in a formula, they cannot be taken for part of a number.
_LOWERED_DIGITS = re.compile(f"([\\d/]{_EDGE}*){_LOWERED}([0-9]+){_LEVEL}")
_DIGITS_MEET = re.compile(
    rf"{_EDGE}(?:(?<=\d.){_EDGE}*(?=\d)|(?<=[⁰¹²³⁴-⁹].){_EDGE}*(?=[⁰¹²³⁴-⁹]))"
)
_GAPS = dict.fromkeys(("td", "th"), " ") | dict.fromkeys(
    ("blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "table", "ul"),
    _NEW_PARAGRAPH,
)
_NUMBERS_MEET = re.compile(
    rf"(\d)(?=\s*{_EDGE}[\s{_EDGE}]*(\d{{3}})(?!\d)"
    rf"|[\s{_EDGE}]*[{_NEW_LINE}{_STRIKE}][\s{_EDGE}{_NEW_LINE}{_STRIKE}]*(\d))"
)
_LEFT_OUT = "rowpick-left-out"
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u2060\ufeff]")

Kept: TypeAlias = bool | Callable[[Element], bool]
"""Whether hidden elements keep their text, or which of them do."""
EdgesOf: TypeAlias = Callable[[Element], tuple[str, str] | None]
"""Gives what stands before and after an element's text, or None for the usual."""


def collapse(text: str) -> str:
    """One space for each run of white space, no-break spaces included, and none at the ends."""
    is_plain = text.isascii() and "\0" not in text
    return " ".join((text if is_plain else _INVISIBLE.sub("", text)).split())


def is_hidden(element: Element) -> bool:
    """Whether its own markup or style hides it, whatever its ancestors' do."""
    return styles_of(element).hiding(element) > Hiding.NONE


def visible_text(element: Element, *, without: Container[object] = (), hidden: Kept = False) -> str:
    """The text of `element`, less the descendants in `without` and, unless asked, hidden ones."""
    if not len(element):
        return collapse(element.text or "")
    return collapse(_joined(_pieces(element, without, hidden, lambda _: " ")))


def text_of_run(lead: str, siblings: Sequence[Element]) -> str:
    """The text of a part of an element: some bare text, then these children with their tails."""
    if not siblings or (parent := siblings[0].getparent()) is None:
        return collapse(lead)
    return collapse(_joined(_pieces(parent, (), False, lambda _: " ", (lead, siblings))))


def paragraphs(element: Element, *, without: Container[object] = (), hidden: bool = False) -> str:
    """The visible text, with a break where a line ends and an empty line between paragraphs."""
    text = _joined(_pieces(element, without, hidden, lambda tag: _GAPS.get(tag, _NEW_LINE)))
    found = []
    for paragraph in text.split(_NEW_PARAGRAPH):
        if lines := list(filter(None, map(collapse, paragraph.split(_NEW_LINE)))):
            found.append("\n".join(lines))
    return "\n\n".join(found)


def marked_text(
    element: Element, edges_of: EdgesOf, without: Container[object], hidden: bool
) -> str:
    """The visible text with its own white space, and with the caller's marks around elements."""
    pieces = _pieces(element, without, hidden, lambda _: " ", edges_of=edges_of)
    return _INVISIBLE.sub("", _joined(pieces))


def numbers_that_meet(element: Element, *, without: Container[object] = ()) -> list[str]:
    """Finds separate numbers that its text shows as one, with a space before thousands or cents."""
    pieces = _pieces(element, without, False, lambda tag: _NEW_LINE if tag == "br" else _EDGE)
    text = "".join(pieces).replace(_RAISED, "^").replace(_LOWERED, "^").replace(_LEVEL, "^")
    return [f"{one} {other or any_other}" for one, other, any_other in _NUMBERS_MEET.findall(text)]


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
    element: Element,
    without: Container[object],
    hidden: Kept,
    gap: Callable[[str], str],
    run: tuple[str, Sequence[Element]] | None = None,
    edges_of: EdgesOf | None = None,
) -> list[str]:
    is_xml = isinstance(element, XmlElement)
    hiding = None if hidden is True or is_xml else styles_of(element).hiding
    pieces = [run[0] if run else element.text or ""]
    muted: set[Element] = set()
    pending: list[Element | str] = list(reversed(run[1] if run else element))
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        is_tail_muted = muted and item.getparent() in muted
        pending.append(_as_gap(item.tail) if is_tail_muted else item.tail or "")
        tag = item.tag
        if not isinstance(tag, str) or (not is_xml and tag in NEVER_SHOWN):
            continue
        is_block = (tag not in _INLINE) if is_xml else (tag in BLOCKS)
        how = hiding(item) if hiding else None
        is_muted = bool(how) and how is Hiding.OWN_TEXT
        if how and not is_muted and not (callable(hidden) and hidden(item)):
            pieces.append(gap(tag) if is_block and how is Hiding.UNSEEN else "")
            continue
        edges = (gap(tag),) * 2 if is_block else _EDGES.get(tag, (_EDGE, _EDGE))
        if edges_of and item not in without:
            edges = edges_of(item) or edges
        pieces.append(edges[0])
        pending.append(edges[1])
        if item not in without:
            if is_muted:
                muted.add(item)
            pieces.append(_as_gap(item.text) if is_muted else item.text or "")
            pending.extend(reversed(item))
    return pieces


def _as_gap(unseen: str | None) -> str:
    return " " if unseen else ""


def _joined(pieces: list[str]) -> str:
    """Digits that are raised, or that only meet at an element's edge, do not make one number."""
    text = "".join(pieces).replace(_STRIKE, _EDGE)
    if _RAISED in text or _LOWERED in text:
        text = _RAISED_DIGITS.sub(lambda found: _shifted(found[1], _SUPERSCRIPTS), text)
        text = _LOWERED_DIGITS.sub(lambda found: found[1] + _shifted(found[2], _SUBSCRIPTS), text)
        text = text.replace(_RAISED, _EDGE).replace(_LOWERED, _EDGE).replace(_LEVEL, _EDGE)
    return _DIGITS_MEET.sub(" ", text).replace(_EDGE, "") if _EDGE in text else text


def _shifted(digits: str, forms: Mapping[int, int]) -> str:
    return _EDGE + digits.replace(_EDGE, "").translate(forms) + _EDGE
