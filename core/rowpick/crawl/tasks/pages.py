"""From the bytes of a page, wherever they come from, to its harvest and its saved copy."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Protocol, TypeAlias
from urllib.parse import urlsplit
from urllib.request import url2pathname

from rowpick.crawl.http.bodies import peek, streamed, unzipped, whole
from rowpick.crawl.http.caching import may_be_reused
from rowpick.crawl.http.messages import Answer, Head, Request, Response
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.referrers import policy_of_page, with_policy
from rowpick.crawl.http.statuses import address_header
from rowpick.crawl.tasks.page_checks import PageChecks, with_damage_noted
from rowpick.crawl.tasks.refreshes import forwarding_in, leaving, saved_forwarding
from rowpick.document.html_tree import new_root
from rowpick.document.link_header import next_in_link_header
from rowpick.document.nodes import Document
from rowpick.document.parsing.formats import (
    format_of,
    is_binary,
    may_be_a_page,
    media_type,
    xml_root,
)
from rowpick.document.parsing.xml import stream_xml
from rowpick.document.sitemaps import SITEMAP_ROOTS, entries_in
from rowpick.errors import RowpickError, trying_to
from rowpick.extract.context import Context
from rowpick.extract.csv_columns import missing_column
from rowpick.extract.extractor import extract
from rowpick.extract.following.link_rules import sitemap_links
from rowpick.extract.harvest import Harvest, harvest_of
from rowpick.extract.partial_parsing import parts_needed
from rowpick.recipe.model import PageType
from rowpick.store.saved_pages import Copy, Packer, document_of, pack
from rowpick.system.files import patiently
from rowpick.web.addresses import is_web
from rowpick.web.failures import Failure, PageFailedError

_LARGE_PAGE_BYTES = 30_000


@dataclass(frozen=True)
class PageResult:
    """What a page gave, and the copy of it that the run saves."""

    harvest: Harvest
    copy: Copy
    clicks: "OpenRows | None" = None


class OpenRows(Protocol):
    """The rows that a tab still shows, and that are to be clicked before it goes on."""

    def task_for(self, name: str, reader: "PageReader") -> Callable[[Request], Answer[PageResult]]:
        """The task for the click of this name. `reader` is for the page that the click is."""

    def may_be_repeated(self, name: str) -> bool: ...

    def close(self) -> None:
        """Gives up the tab, unless the page has more steps."""


Compute: TypeAlias = Callable[[Callable[[], PageResult]], PageResult]
"""Does the parsing, perhaps on another core."""


def here(work: Callable[[], PageResult]) -> PageResult:
    return work()


@dataclass(frozen=True)
class PageReader:
    """Reads one page of a run, from a response or from a copy. It can be sent to a process."""

    page: PageType
    context: Context
    checks: PageChecks

    def from_response(
        self, response: Response, request: Request, compute: Compute = here
    ) -> PageResult:
        beginning, chunks = _content(self.page, response, is_linked=self.context.is_linked)
        headers, copy = response.head.headers, _empty_copy(response.head)
        if may_be_reused(response.head, request.headers):
            etag, last_modified = headers.get("etag"), headers.get("last-modified")
            copy = replace(copy, etag=etag, last_modified=last_modified)
        if self._streams(beginning):
            return self._sitemap(streamed(chunks, response), copy, request.secrets)
        body = whole(chunks, request.max_bytes)
        policy = policy_of_page(body, headers.get("referrer-policy"))
        forwarding = forwarding_in(body, response.head, request)
        if forwarding and forwarding.is_certain:
            raise leaving(forwarding, policy)
        copy = replace(copy, content_type=with_policy(copy.content_type, policy))
        read = compute(partial(self._parsed, body, copy, request.secrets))
        if forwarding and read.harvest.is_empty:
            raise leaving(forwarding, policy)
        return read

    def from_copy(self, copy: Copy) -> PageResult:
        beginning, chunks = peek(copy.chunks())
        if self._streams(beginning):
            return self._sitemap(chunks, copy, Secrets())
        body = b"".join(chunks)
        forwarding = saved_forwarding(iter([body]), copy) if is_web(copy.url) else None
        if forwarding and forwarding.is_notice:
            raise RowpickError("The saved page only forwards, so it needs a run that is online.")
        found = self._harvest(body, copy)
        return PageResult(Secrets().hide_in_harvest(found, self.page.fields), copy)

    def from_file(self, request: Request) -> PageResult:
        url = request.target.url
        path = Path(url2pathname(urlsplit(url).path))
        with trying_to(f"read {path}"), patiently(lambda: path.open("rb")) as file:
            chunks = iter(partial(file.read, 2**16), b"")
            return self.from_response(Response(Head(url, 200, {}), chunks), request)

    def from_text(self, text: str, url: str) -> PageResult:
        return self._parsed(text.encode(), Copy(url, datetime.now(UTC), None, b"", b""), Secrets())

    def _parsed(self, body: bytes, copy: Copy, secrets: Secrets) -> PageResult:
        found = self._harvest(body, copy)
        is_json = bool(secrets.values) and format_of(body, copy.url, copy.content_type) == "json"
        digest, packed = pack(secrets.hide_in(body, is_json=is_json))
        copy = replace(copy, digest=digest, packed=packed)
        copy = replace(copy, next_link=copy.next_link and secrets.hide(copy.next_link))
        return PageResult(secrets.hide_in_harvest(found, self.page.fields), copy)

    def _harvest(self, body: bytes, copy: Copy, *, is_whole: bool = False) -> Harvest:
        is_whole = is_whole or self.context.login is not None or len(body) < _LARGE_PAGE_BYTES
        parts = None if is_whole else parts_needed(self.page)
        document = document_of(body, copy, self.page, parts)
        if problem := missing_column(self.page, document):
            raise RowpickError(problem)
        extraction = extract(self.page, document, self.context)
        # Only the whole page can tell why there are no rows.
        if parts and document.format == "html" and extraction.is_empty:
            return self._harvest(body, copy, is_whole=True)
        asked = self.context.target.url if self.context.target else document.url
        self.checks.check_not_blocked(document, asked, extraction)
        found = harvest_of(extraction, self.page, document, self.context)
        self.checks.check_signed_in(found)
        return with_damage_noted(found, self.page, body, document)

    def _streams(self, beginning: bytes) -> bool:
        page = self.page
        takes_only_links = page.links and not page.is_list and not any(r.select for r in page.links)
        return bool(takes_only_links) and xml_root(beginning) in SITEMAP_ROOTS

    def _sitemap(self, chunks: Iterator[bytes], copy: Copy, secrets: Secrets) -> PageResult:
        packer = Packer()
        # The standard lets a sitemap be UTF-8 only.
        texts = codecs.iterdecode(packer.passing(map(secrets.hide_in, chunks)), "utf-8", "replace")
        document = Document(copy.url, new_root(), format="xml")
        links = sitemap_links(self.page, entries_in(stream_xml(texts)), document)
        digest, packed = packer.finish()
        found = Harvest(copy.url, links=list(links.values()), is_sitemap=True)
        return PageResult(found, replace(copy, digest=digest, packed=packed))


def read_document(page: PageType, response: Response, request: Request) -> Document:
    """Gives the document itself, which is wanted while a recipe is built."""
    body, head = whole(_content(page, response)[1], request.max_bytes), response.head
    forwarding = forwarding_in(body, head, request)
    if forwarding and forwarding.is_certain:
        raise leaving(forwarding, policy_of_page(body, head.headers.get("referrer-policy")))
    return document_of(body, _empty_copy(head), page.changed(style=""))


def _content(
    page: PageType, response: Response, *, is_linked: bool = False
) -> tuple[bytes, Iterator[bytes]]:
    """The body's beginning and the whole of it. Raises where it is a file, and no page."""
    kind = response.head.headers.get("content-type")
    if page.format or may_be_a_page(kind):
        beginning, chunks = unzipped(response.chunks)
        has_format = page.format or format_of(beginning, response.head.url, kind)
        # Plain text is read where the user asked for it, but not where a link merely led to it.
        if has_format or not (is_linked or is_binary(beginning)):
            return beginning, chunks
    named = f" ({media_type(kind)})" if kind else ""
    raise PageFailedError(Failure(f"This is a file{named}, not a web page.", cause="no page"))


def _empty_copy(head: Head) -> Copy:
    kind = head.headers.get("content-type")
    next_link = next_in_link_header(address_header(head.headers, "link") or "", head.url)
    return Copy(head.url, datetime.now(UTC), kind, b"", b"", next_link=next_link)
