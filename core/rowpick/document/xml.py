"""The one way in for XML. Names lose their namespace, and nothing outside the text is read."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from rowpick.document.nodes import Element, XmlElement
from rowpick.errors import RowpickError

MAX_ENTRY_CHARACTERS = 10_000_000

_OPTIONS: dict[str, Any] = {
    "encoding": "utf-8",  # The text is decoded already, whatever its declaration says.
    "resolve_entities": "internal",
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_TO_MEND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#[0-9]+;|#x[0-9a-fA-F]+;|[\w.-]{1,40};)?", re.DOTALL
)
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARED_ENTITY = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+["']""")


def parse_xml(text: str) -> Element:
    parser = etree.XMLParser(**_OPTIONS)
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(XmlElement))
    try:
        return _without_namespaces(etree.fromstring(_mended(text.lstrip()), parser))
    except etree.XMLSyntaxError as error:
        raise _refusal(error) from None


def stream_xml(pieces: Iterable[str]) -> Iterator[Element]:
    """Each child of the root, which is forgotten when the next is asked for."""
    parser = etree.XMLPullParser(("start", "end"), **_OPTIONS)
    depth = since_last_child = 0
    try:
        for text in _between_tags(pieces):
            since_last_child += len(text)
            if since_last_child > MAX_ENTRY_CHARACTERS:
                raise RowpickError(f"One entry is over {MAX_ENTRY_CHARACTERS // 10**6} MB long.")
            parser.feed(_mended(text))
            for event, element in parser.read_events():
                depth += 1 if event == "start" else -1
                if event == "end" and depth == 1:
                    since_last_child = 0
                    yield _without_namespaces(element)
                    root = next(element.iterancestors())
                    del root[: root.index(element)]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _refusal(error) from None


def _between_tags(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut where no entity or CDATA section is split."""
    rest, has_begun = "", False
    for piece in pieces:
        rest = rest + piece if has_begun else piece.lstrip("\ufeff \t\r\n")
        has_begun = has_begun or bool(rest)
        opened, closed = rest.rfind("<![CDATA["), rest.rfind("]]>")
        end = opened if opened > closed else max(rest.rfind("<"), closed + 3 if closed >= 0 else 0)
        if len(rest) > MAX_ENTRY_CHARACTERS:
            end = len(rest)
        yield rest[:end]
        rest = rest[end:]
    yield rest


def _mended(text: str) -> bytes:
    """Feeds are often written like HTML, with a bare `&` or an `&nbsp;`.

    lxml's own recovery would drop those, and take a file that was cut off for a whole one.
    """
    declared = set(_DECLARED_ENTITY.findall(text))

    def mend(found: re.Match[str]) -> str:
        name = found[1] or ""
        if found[0][0] == "<" or name.startswith("#") or name[:-1] in declared:
            return found[0]
        if name in html5:
            return "".join(f"&#{ord(character)};" for character in html5[name])
        return f"&amp;{name}"

    return _TO_MEND.sub(mend, _CONTROL_CHARACTERS.sub("", text)).encode("utf-8", "replace")


def _without_namespaces(root: Element) -> Element:
    for element in root.iter("*"):
        element.tag = str(element.tag).rpartition("}")[2]
        for name in element.keys():  # noqa: SIM118 (an element iterates over its children)
            if name[0] == "{" and (local := name.rpartition("}")[2]) not in element.attrib:
                element.set(local, element.attrib.pop(name))
    return root


def _refusal(error: etree.XMLSyntaxError) -> RowpickError:
    if "Excessive depth" in error.msg:
        return RowpickError("The XML nests its elements over 2,048 deep.")
    if "amplification" in error.msg:
        return RowpickError("The XML's entities would make it many times its own size.")
    return RowpickError(f"This is not well-formed XML: {error.msg}.")
