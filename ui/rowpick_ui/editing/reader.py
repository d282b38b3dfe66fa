"""Pages as the crawler would get them, read with the crawler's manners."""

from collections.abc import Container, Sequence
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from rowpick.crawl.fetcher import Fetcher, blank_recipe, document_job
from rowpick.crawl.http.messages import Answer
from rowpick.crawl.jobs import OptionalPageJob, PageJob
from rowpick.document.nodes import Document
from rowpick.document.parsing.encodings import codec_of
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import first_start
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.cookies import Cookie
from rowpick.web.failures import Failure, failure_of
from rowpick.web.target import Target

_PAGES_KEPT = 16
_MILLISECONDS_BETWEEN_CHECKS = 10


class Reader(QObject):
    """Keeps the pages that the window wants at hand, and never makes it wait for one."""

    arrived = Signal(str)
    """The address now has an outcome, or a verdict."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._recipe = blank_recipe("http://localhost/")
        self._manner: object = None
        self.fetcher = Fetcher(self._recipe)
        self._unstyled: dict[str, tuple[Document, bool]] = {}
        """Those that wait for their style sheets, each with whether it is a public page."""
        self._refusal: Failure | None = None
        self._outcomes: dict[str, Document | Failure] = {}
        self._verdicts: dict[str, Failure | None] = {}
        self._encodings: dict[str, str | None] = {}
        """For each address, the one to read it in."""
        self._read_in: dict[str, str | None] = {}
        """And the one that it was last asked for in."""
        self._wanted: list[str] = []
        self._optional: Container[str] = ()
        self._public_hosts: set[str] = set()
        self._under_way: set[str] = set()
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_CHECKS)
        self._timer.timeout.connect(self._work)

    @property
    def documents(self) -> dict[str, Document]:
        return {url: read for url, read in self._outcomes.items() if isinstance(read, Document)}

    @property
    def is_reading(self) -> bool:
        return any(url not in self._outcomes for url in self._wanted)

    def outcome(self, url: str) -> Document | Failure | None:
        """robots.txt is asked even about a page that the user only passes through."""
        return self._outcomes.get(url) or self._verdicts.get(url)

    def read_as(
        self, recipe: Recipe, cookies: Sequence[Cookie], *, is_new_login: bool = False
    ) -> None:
        """Keep to this recipe's pace, headers and login from now on.

        `cookies` are the window's, which stand in for a login that a run would make by its steps.
        """
        earlier, self._recipe = self._recipe, recipe
        if is_new_login or _what_it_says(recipe) != _what_it_says(earlier):
            self._outcomes.clear()
        manner = recipe.crawl, _what_it_says(recipe)
        if manner != self._manner or is_new_login:
            self._manner, self._refusal = manner, None
            self._under_way.clear()
            self._unstyled.clear()
            try:
                self.fetcher = Fetcher(recipe, cookies).checked()
            except RowpickError as error:
                self._refusal = failure_of(error)

    def want(self, urls: Sequence[str], optional: Container[str] = ()) -> None:
        """The pages to have at hand, most urgent first. Those wanted before no longer are.

        The `optional` ones are asked for only once.
        """
        self._wanted, self._optional = list(urls), optional
        for url in urls:
            if url in self._outcomes:
                self._outcomes[url] = self._outcomes.pop(url)
        self._timer.start()

    def decode_as(self, url: str, encoding: str | None) -> bool:
        """Returns whether the page that was at hand has to be read again."""
        self._encodings[url], document = encoding, self._outcomes.get(url)
        if not isinstance(document, Document) or self._read_in.get(url) == encoding:
            return False
        if is_outdated := encoding is None or codec_of(encoding) != document.encoding:
            self.forget(url)
        return is_outdated

    def ask_robots(self, url: str) -> None:
        def keep(answer: Future[Answer[None]]) -> None:
            refusal = answer.result().failure
            if refusal is not None and refusal.cause == "barred":
                self._verdicts[url] = refusal
                self.arrived.emit(url)

        if url not in self._verdicts:
            self._verdicts = {url: None}
            self.fetcher.dispatcher.ask_robots(url).add_done_callback(keep)
            self._timer.start()

    def forget(self, url: str) -> None:
        self._outcomes.pop(url, None)

    def stop(self) -> None:
        self._timer.stop()

    def _work(self) -> None:
        missing = [url for url in self._wanted if url not in self._outcomes]
        # One at a time, so that few are left over when the user moves on. The first never waits.
        for url in missing[:1]:
            if self._refusal is not None:
                self._keep(url, self._refusal)
            elif url not in self._under_way and (url == self._wanted[0] or not self._under_way):
                self._under_way.add(url)
                answer = self.fetcher.dispatcher.submit(self._job(url))
                answer.add_done_callback(partial(self._receive, url))
        self.fetcher.dispatcher.work(0)
        for url, (document, is_public) in list(self._unstyled.items()):
            if self.fetcher.sheets.link(document, is_guarded=is_public):
                self._keep(url, self._unstyled.pop(url)[0])
        if not missing and not self._unstyled and self.fetcher.dispatcher.is_idle():
            self._timer.stop()

    def _job(self, url: str) -> PageJob[Document]:
        start = first_start(self._recipe)
        is_start = start.target.url == url
        page = self._recipe.pages[start.page_type] if is_start else PageType()
        self._read_in[url] = self._encodings.get(url, page.encoding)
        page = page.changed(encoding=self._read_in[url])
        kind = OptionalPageJob[Document] if url in self._optional else PageJob[Document]
        job = document_job(self._recipe, start.target if is_start else Target(url), page, kind)
        job.is_guarded = url in self._optional and host_of(url) in self._public_hosts
        job.inputs = start.inputs
        return job

    def _receive(self, url: str, arrived: Future[Answer[Document]]) -> None:
        answer = arrived.result()
        if answer.head and answer.head.is_public:
            self._public_hosts.add(host_of(url))
        if isinstance(answer.outcome, Failure):
            self._keep(url, answer.outcome)
        else:
            self._unstyled[url] = answer.outcome, bool(answer.head and answer.head.is_public)

    def _keep(self, url: str, outcome: Document | Failure) -> None:
        self._under_way.discard(url)
        self._outcomes[url] = outcome
        if len(self._outcomes) > _PAGES_KEPT:
            del self._outcomes[next(iter(self._outcomes))]
        self.arrived.emit(url)


def _what_it_says(recipe: Recipe) -> object:
    """All that can make an address give another document."""
    start = first_start(recipe)
    page = recipe.pages[start.page_type]
    origin = origin_of(start.target.url) if recipe.http.texts else None
    return recipe.http, recipe.login, origin, start.target.body, page.format, page.csv
