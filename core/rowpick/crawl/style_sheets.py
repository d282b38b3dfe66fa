"""The style sheets that a page links to. They are fetched only while a recipe is built."""

import re
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.http.bodies import whole
from rowpick.crawl.http.messages import Answer, Request, Response
from rowpick.crawl.http.referrers import Referrer
from rowpick.crawl.jobs import StyleSheetJob
from rowpick.crawl.tasks.perform import perform
from rowpick.document.html_tree import link_sheets
from rowpick.document.nodes import Document, Element
from rowpick.document.parsing.encodings import decode
from rowpick.document.parsing.formats import media_type
from rowpick.web.addresses import is_web, resolve
from rowpick.web.failures import Failure
from rowpick.web.target import Target

# A browser shows the page without a sheet that is slow, such as one for fonts on another site.
_SECONDS_WAITED = 6
_MOST_SHEETS = 100
_RELATIVE = re.compile(r"""(url\(\s*["']?)(?![a-z]+:|#)([^"')\s]+)""")


class _FetchedSheet(NamedTuple):
    css: str
    imports: list[str]


class StyleSheets:
    """Asks once for each sheet that pages link to. The dispatcher's `work` brings them."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._deadlines: dict[str, float] = {}
        self._answers: dict[str, Future[Answer[_FetchedSheet]]] = {}

    def link(self, document: Document, *, is_guarded: bool) -> bool:
        """Gives the document its sheets, once there is none left to wait for. Says if it has."""
        wanted = list(self._in_order(document))
        for url, _ in wanted:
            if url not in self._deadlines:
                self._ask(url, document.url, is_guarded)
        awaited = (self._deadlines[url] for url, _ in wanted if not self._answers[url].done())
        if max(awaited, default=0) > time.monotonic():
            return False
        found = ((self._outcome(url), media) for url, media in wanted)
        sheets = [_for(media, each.css) for each, media in found if isinstance(each, _FetchedSheet)]
        if sheets:
            link_sheets(document.root, sheets)
            # What was read before may hold text that these sheets hide.
            document.caches.clear()
        return True

    def withheld(self, document: Document) -> list[str]:
        """Lists the sheets that a browser has, and robots.txt or the site keeps from Rowpick."""
        outcomes = ((url, self._outcome(url)) for url, _ in self._in_order(document))
        return [
            url
            for url, outcome in outcomes
            if isinstance(outcome, Failure) and (outcome.cause == "barred" or outcome.status == 403)
        ]

    def _in_order(self, document: Document) -> Iterator[tuple[str, str]]:
        """Each address with its media query. What a sheet imports comes before it."""
        seen: set[str] = set()

        def with_imports(url: str, media: str) -> Iterator[tuple[str, str]]:
            if url not in seen and len(seen) < _MOST_SHEETS and is_web(url):
                seen.add(url)
                sheet = self._outcome(url)
                for imported in sheet.imports if isinstance(sheet, _FetchedSheet) else ():
                    yield from with_imports(imported, media)
                yield url, media

        for element in document.root.iter("link", "style"):
            for url in filter(None, map(document.absolute, _references(element))):
                # A sheet that loads late waits under another medium until its script runs.
                media = "" if element.get("onload") else element.get("media", "")
                yield from with_imports(url, media)

    def _outcome(self, url: str) -> _FetchedSheet | Failure | None:
        answer = self._answers.get(url)
        return answer.result().outcome if answer and answer.done() else None

    def _ask(self, url: str, page: str, is_guarded: bool) -> None:
        task = partial(perform, _read)
        job = StyleSheetJob(Target(url), task, referrer=Referrer(page), is_guarded=is_guarded)
        self._answers[url] = self._dispatcher.submit(job)
        self._deadlines[url] = time.monotonic() + _SECONDS_WAITED


def _references(element: Element) -> Iterable[str]:
    if element.tag == "style":
        return _imports(element.text or "")
    kinds = set(element.get("rel", "").lower().split())
    is_sheet = "stylesheet" in kinds or (element.get("as") == "style" and element.get("onload"))
    is_off = (
        "alternate" in kinds
        or element.get("disabled") is not None
        or (element.get("media") == "print" and not element.get("onload"))
    )
    return [href] if is_sheet and not is_off and (href := element.get("href")) else []


def _imports(css: str) -> list[str]:
    from rowpick.document.styles.sheets import parse_sheet  # Slow to import.

    # They must come before any rule.
    return parse_sheet(css.partition("{")[0]).imports if "@import" in css else []


def _read(response: Response, request: Request) -> _FetchedSheet:
    kind = response.head.headers.get("content-type")
    if media_type(kind) == "text/html":
        return _FetchedSheet("", [])
    css = decode(whole(response.chunks, request.max_bytes), kind).text
    imports = [resolve(response.head.url, each) for each in _imports(css)]
    # In a recipe, an address would otherwise be taken as relative to the page.
    css = _RELATIVE.sub(lambda found: found[1] + (resolve(response.head.url, found[2]) or ""), css)
    return _FetchedSheet(css, list(filter(None, imports)))


def _for(media: str, css: str) -> str:
    return css if media.strip() in ("", "all", "screen") else f"@media {media}{{{css}}}"
