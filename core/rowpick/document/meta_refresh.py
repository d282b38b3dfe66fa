"""Pages that forward to another by a `meta` tag or by the header `Refresh`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rowpick.document.nodes import Document, Element
from rowpick.document.parsing.html import parse_html
from rowpick.document.visible_text import visible_text
from rowpick.web.addresses import without_anchor

REFRESH_PARTS = "base, meta[http-equiv], noscript"
"""A selector for all that `has_refresh` looks at."""

_LONGEST_WAIT = 10
_LONGEST_NOTICE = 400
# The HTML standard's steps. They drop the fraction of a second, and make all of "url=" optional.
_CONTENT = re.compile(
    r"\s*(?:(\d++)|(?=\.))[\d.]*+(?:\Z|(?=[\s;,])\s*+[;,]?\s*+(?:url\s*=\s*)?(.*))",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# It begins with a character that has no case, which makes the search several times faster.
_SIGN = re.compile(rb"""-(?i:equiv\s*=\s*["']?[refsh]*(?:refresh|&))""")
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_SAYS_SO = re.compile(
    r"re-?dire[ck]|redirig|rediri[jz]|forward(ed|ing)|\bmoved\b|(please|kindly) wait|one moment"
    r"|\bloading\b|\bbe (taken|sent|transferred)|taking you|new (address|location)"
    r"|(weiter|um)(ge)?leit"
    r"|umgezogen|déménag|reindirizz|doorgestuurd|omdirig|przekierow|přesměrov|yönlendir"
    r"|перенаправ|переадрес|リダイレクト|移転|移動しま|跳转|跳轉|重定向|이동합",
    re.IGNORECASE,
)


class _Instruction(NamedTuple):
    seconds: int
    url: str


@dataclass(frozen=True)
class Forwarding:
    """Where a page sends its reader, and how sure it is that the page is only a stop on the way."""

    url: str
    is_certain: bool
    """If not, the page is left only where nothing that was wanted is found on it."""
    is_notice: bool
    """The page says nothing but that it forwards."""


def may_refresh(markup: bytes) -> bool:
    """This quick test on the bytes spares nearly every page a second parsing."""
    return markup.startswith(_UTF_16_MARKS) or _SIGN.search(markup) is not None


def has_refresh(document: Document, header: str | None) -> bool:
    return bool(next_address(document, header) or _without_scripts(document))


def next_address(document: Document, header: str | None) -> str | None:
    """Where a browser goes within a few seconds, whatever else the page holds."""
    refresh = _with_scripts(document, header)
    return refresh.url if refresh else None


def forwarding_of(
    document: Document, header: str | None, *, has_run_scripts: bool = False
) -> Forwarding | None:
    """Says where the page forwards to, unless a reader would stay at it."""
    refresh = _with_scripts(document, header)
    spare = None if refresh or has_run_scripts else _without_scripts(document)
    if (found := refresh or spare) is None:
        return None
    text = visible_text(document.root)
    is_short = len(text) <= _LONGEST_NOTICE
    is_notice = is_short and _is_notice(document, text, found.url)
    if refresh is not None:
        is_certain = refresh.seconds == 0 or is_notice
        return Forwarding(found.url, is_certain, is_notice) if is_certain or is_short else None
    # An application's empty shell sends only those without scripts away, and is not a notice.
    if is_notice and _scripts_agree(document, found.url):
        return Forwarding(found.url, is_certain=True, is_notice=True)
    return None if text else Forwarding(found.url, is_certain=False, is_notice=False)


def header_address(url: str, header: str | None) -> str | None:
    """Where the header alone sends a browser at once."""
    refresh = _in_header(url, header)
    return refresh.url if refresh and refresh.seconds == 0 else None


def _in_header(url: str, header: str | None) -> _Instruction | None:
    """A header comes before the page's `base`, and so is resolved without it."""
    return _parsed(header, Document(url, parse_html(""))) if header else None


def _with_scripts(document: Document, header: str | None) -> _Instruction | None:
    declared = [_in_header(document.url, header), *_declared_in(document.root, document)]
    return _soonest(declared, document)


def _without_scripts(document: Document) -> _Instruction | None:
    declared: list[_Instruction | None] = []
    for noscript in document.root.iter("noscript"):
        if noscript.text and may_refresh(noscript.text.encode()):
            declared += _declared_in(parse_html(noscript.text), document)
    return _soonest(declared, document)


def _declared_in(root: Element, document: Document) -> Iterator[_Instruction | None]:
    for meta in root.iter("meta"):
        is_refresh = meta.get("http-equiv", "").lower() == "refresh"
        if is_refresh and next(meta.iterancestors("template", "noscript"), None) is None:
            yield _parsed(meta.get("content", ""), document)


def _soonest(declared: list[_Instruction | None], document: Document) -> _Instruction | None:
    first = min(filter(None, declared), key=lambda each: each.seconds, default=None)
    if first is None or first.seconds > _LONGEST_WAIT:
        return None
    return None if first.url.partition("#")[0] == document.url.partition("#")[0] else first


def _parsed(content: str, document: Document) -> _Instruction | None:
    if (parts := _CONTENT.match(content)) is None:
        return None
    seconds, reference = int((parts[1] or "").lstrip("0")[:9] or 0), parts[2] or ""
    if reference.startswith(("'", '"')):
        reference = reference[1:].partition(reference[0])[0]
    url = document.absolute(reference) if reference.strip() else document.url
    return None if url is None else _Instruction(seconds, without_anchor(url))


def _is_notice(document: Document, text: str, url: str) -> bool:
    root = document.root
    if not text:
        return next(root.iter("img", "iframe", "video", "input"), None) is None
    links = [each for each in root.iter("a") if each.get("href")]
    if len(links) > 3 or next(root.iter("li", "th"), None) is not None:
        return False
    if _SAYS_SO.search(text):
        return True
    # In any language, a notice is a sentence with a link in it. A slide's "Next" stands apart.
    for link in links:
        around = next(link.iterancestors(), link)
        is_plain = all(each.tag in ("a", "br") for each in around) and visible_text(around) == text
        if is_plain and _leads_to(url, link.get("href", ""), document):
            return True
    return False


def _leads_to(url: str, reference: str, document: Document) -> bool:
    return without_anchor(document.absolute(reference) or "") == url


def _scripts_agree(document: Document, url: str) -> bool:
    """Whether the page has no scripts, or one of them goes to the same address."""
    scripts = list(document.root.iter("script"))
    code = " ".join(each.text or "" for each in scripts).replace("\\/", "/")
    named = re.findall(r"""(?=["']([^"'\s]+)["'])""", code) if "location" in code else []
    return not scripts or any(_leads_to(url, each, document) for each in named)
