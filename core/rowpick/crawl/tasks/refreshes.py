"""Ends the reading of a response that only forwards, so that it is followed as a redirect."""

import mimetypes
from collections.abc import Iterator
from html import escape
from urllib.parse import urlsplit

from rowpick.crawl.http.messages import Head, Request
from rowpick.crawl.http.statuses import address_header
from rowpick.document.browser_snapshot import is_snapshot
from rowpick.document.meta_refresh import (
    REFRESH_PARTS,
    Forwarding,
    forwarding_of,
    has_refresh,
    may_refresh,
    next_address,
)
from rowpick.document.nodes import Document
from rowpick.document.parsing.formats import format_of, may_be_a_page, parse_document
from rowpick.document.parsing.html import parse_html
from rowpick.store.saved_pages import Copy
from rowpick.web.addresses import is_web, without_fragment
from rowpick.web.failures import Failure, PageFailedError, Refresh

_ENOUGH_TEXT = 4096


def forwarding_in(body: bytes, head: Head, request: Request) -> Forwarding | None:
    header, kind = address_header(head.headers, "refresh"), head.headers.get("content-type")
    document = _document(body, head.url, kind, header)
    return worth_following(forwarding_of(document, header), request) if document else None


def file_forwarding_in(body: bytes, head: Head, request: Request) -> Forwarding | None:
    """Where a file was asked for, a page that announces it is left, however much it says."""
    header, kind = address_header(head.headers, "refresh"), head.headers.get("content-type")
    if (document := _document(body, head.url, kind, header)) is None:
        return None
    found = forwarding_of(document, header)
    url = found.url if found else next_address(document, header)
    notice = Forwarding(url, is_certain=True, is_notice=True) if url else None
    return worth_following(notice, request)


def saved_forwarding(chunks: Iterator[bytes], copy: Copy) -> Forwarding | None:
    """Earlier releases saved such pages in the place of those that they lead to."""
    if is_snapshot(copy.content_type):
        return None
    document = _document(next(chunks, b""), copy.url, copy.content_type, None)
    return forwarding_of(document, None) if document else None


def worth_following(found: Forwarding | None, request: Request) -> Forwarding | None:
    url = request.target.url
    if found is None or not request.follows_refresh or not is_web(url):
        return None
    if without_fragment(request.secrets.hide(found.url)) == without_fragment(url):
        return None
    # A browser stays at a page that starts a download or opens another program.
    kind = mimetypes.guess_type(urlsplit(found.url).path)[0] or ""
    is_file = not may_be_a_page(kind) and not any(word in kind for word in ("php", "x-perl"))
    return found if found.is_notice or (is_web(found.url) and not is_file) else None


def leaving(found: Forwarding, policy: str | None, source: str | None = None) -> PageFailedError:
    if not is_web(found.url):
        return PageFailedError(Failure("The page forwards to something that is not a web page."))
    refresh = Refresh(found.url, policy, not found.is_notice, source)
    return PageFailedError(Failure("The page forwards to another.", refresh=refresh))


def _document(body: bytes, url: str, kind: str | None, header: str | None) -> Document | None:
    """Parses the response, or returns None where it declares no refresh."""
    if not (header or may_refresh(body)):
        return None
    is_utf_16 = body.startswith((b"\xff\xfe", b"\xfe\xff")) and "html" in (kind or "")
    if not is_utf_16 and format_of(body, url, kind) != "html":
        # Data and plain text have no tags, but are content all the same.
        text = escape(body[:_ENOUGH_TEXT].decode(errors="replace"))
        return Document(url, parse_html(text)) if header else None
    outline = parse_document(body, url, kind, "html", parts=REFRESH_PARTS)
    return parse_document(body, url, kind, "html") if has_refresh(outline, header) else None
