"""The one way in for XML. Names lose their namespace, and nothing outside the text is read."""

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from rowpick.document.nodes import Element, Namespaces, XmlElement
from rowpick.document.parsing.xml_namespaces import NameStripper, split_name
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
_SECOND_ROOT = "This is not well-formed XML: another document follows the first."


class _Parser(etree.XMLParser):
    namespaces: Namespaces


class _PullParser(etree.XMLPullParser):
    namespaces: Namespaces


def parse_xml(text: str) -> Element:
    mended = _mended(text.lstrip())
    # The second try is made only where nothing is wrong but namespaces, such as an undeclared one.
    for recover in (False, True):
        parser = _Parser(recover=recover, **_OPTIONS)
        parser.set_element_class_lookup(etree.ElementDefaultClassLookup(XmlElement))
        try:
            root: Element = etree.fromstring(mended, parser)
            break
        except etree.XMLSyntaxError as error:
            _forgive_namespaces(error, parser.error_log)
    names = NameStripper(root)
    parser.namespaces = names.namespaces
    names.strip(root.iter("*"))
    if recover and _count_ends(root, mended) > len(list(root.iter(str(root.tag)))):
        raise RowpickError(_SECOND_ROOT)
    return root


def stream_xml(pieces: Iterable[str]) -> Iterator[Element]:
    """Each child of the root, which is forgotten when the next is asked for."""
    parser = _PullParser(("start", "end"), **_OPTIONS)
    depth = since_last_child = ends = 0
    names = None
    try:
        for text in _between_tags(pieces):
            since_last_child += len(text)
            if since_last_child > MAX_ENTRY_CHARACTERS:
                raise RowpickError(f"One entry is over {MAX_ENTRY_CHARACTERS // 10**6} MB long.")
            parser.feed(mended := _mended(text))
            for event, element in parser.read_events():
                depth += 1 if event == "start" else -1
                if event == "start" and depth == 1:
                    names = NameStripper(element)
                elif event == "end" and depth == 1 and names:
                    since_last_child = 0
                    parser.namespaces = names.forget_all_but_root()
                    names.strip(element.iter("*"))
                    yield element
                    del names.root[: names.root.index(element)]
            ends += _count_ends(names.root, mended) if names and depth == 0 else 0
        parser.close()
    except etree.XMLSyntaxError as error:
        _forgive_namespaces(error, parser.feed_error_log)
        if ends > 1:
            raise RowpickError(_SECOND_ROOT) from None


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


def _forgive_namespaces(error: etree.XMLSyntaxError, log: Iterable[Any]) -> None:
    """Raises unless all that is wrong concerns namespaces, which leaves no doubt about the tree."""
    faults = [each for each in log if each.level >= etree.ErrorLevels.ERROR]
    grave = [each for each in faults if each.domain != etree.ErrorDomains.NAMESPACE]
    if faults and not grave:
        return
    said = error.msg
    if grave:
        said = f"{grave[0].message.strip()}, line {grave[0].line}, column {grave[0].column}"
    if "Excessive depth" in said:
        raise RowpickError("The XML nests its elements over 2,048 deep.") from None
    if "amplification" in said:
        raise RowpickError("The XML's entities would make it many times its own size.") from None
    raise RowpickError(f"This is not well-formed XML: {said}.") from None


def _count_ends(root: Element, text: bytes) -> int:
    """After a fault in a namespace, libxml2 passes over a second document without a word."""
    name = re.escape(split_name(str(root.tag))[1]).encode()
    return len(re.findall(rb"</(?:[\w.-]+:)?%b\s*>" % name, text))
