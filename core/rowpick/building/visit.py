"""A page that is open in a tab of its own, where something is tried with a run's manners."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Self, TypeVar
from urllib.parse import unquote, urlsplit

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Engine
from rowpick.crawl.fetcher import Fetcher
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.referrers import referrer_while_building
from rowpick.crawl.jobs import BrowserJob, Job, StepJob
from rowpick.crawl.tasks.browser_pages import BrowserTasks
from rowpick.crawl.tasks.browser_tabs import OpenTab
from rowpick.errors import RowpickError
from rowpick.extract.following.unsafe_links import is_unsafe_address
from rowpick.recipe.model import Recipe
from rowpick.web.addresses import host_of
from rowpick.web.failures import Failure
from rowpick.web.target import Target

_T = TypeVar("_T")
_SHOPPING = re.compile(r"\b(cart|basket|checkout|buy|purchase|pay|subscribe|send|submit)\b", re.I)
_CREDENTIAL = re.compile(r"[\w-]*(nonce|[cx]srf|token|sesskey)[\w-]*=[^&]*", re.IGNORECASE)


class Posting(Enum):
    """Where an action may make the page post to."""

    ANYWHERE = auto()
    AS_BEFORE = auto()
    """Only to where it posted as it loaded, as for its first rows."""
    NOWHERE = auto()


class Visit:
    """Loads pages and acts on them, each time after the host's delay and under robots.txt.

    Once it has acted, the page may ask for nothing that looks like a purchase or a command.
    `before_each` is called before every request, and may wait, or raise to end the visit.
    """

    def __init__(
        self, recipe: Recipe, fetcher: Fetcher, engine: Engine, before_each: Callable[[], None]
    ) -> None:
        self._recipe, self._dispatcher, self._before_each = recipe, fetcher.dispatcher, before_each
        self._browser = BrowserTasks(engine, fetcher.access, fetcher.dispatcher)
        self._opened: OpenTab | None = None
        self._url = ""
        self._posting: Posting | None = None
        """It is None until the page is acted on."""
        self._posted_to: set[str] = set()
        self.withheld: list[str] = []
        """The site's addresses that the last action would have posted to, and did not."""
        self.failed: list[str] = []
        """Those that it asked for in vain, or that robots.txt bars."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._browser.close()
        self._close_tab()

    def load(self, url: str, work: Callable[[Driver], _T]) -> _T:
        def task(request: Request) -> Answer[_T]:
            self._close_tab()
            self._url, self._posting = url, None
            self._opened = opened = self._browser.open_for_trying(request, self._may_send)
            return opened.answer(lambda: work(opened.driver))

        referrer = referrer_while_building(self._recipe, url)
        return self._wait_for(BrowserJob(Target(url), task, referrer=referrer))

    def act(self, work: Callable[[Driver], _T], posting: Posting = Posting.ANYWHERE) -> _T:
        opened = self._opened
        assert opened is not None
        self._posting, self.withheld = posting, []
        barred, faults = len(opened.tab.traffic.barred), len(opened.driver.faults)
        try:
            job = StepJob(Target(self._url), lambda _: opened.answer(lambda: work(opened.driver)))
            return self._wait_for(job)
        finally:
            failed = (*opened.tab.traffic.barred[barred:], *opened.driver.faults[faults:])
            self.failed = [url for url in failed if self._is_own(url) and not _is_deed(url)]

    def _may_send(self, method: str, url: str) -> bool:
        place, is_post = url.partition("?")[0], method not in ("GET", "HEAD", "OPTIONS")
        if self._posting is None:
            self._posted_to.update([place] if is_post else ())
            return True
        if method in ("PUT", "PATCH", "DELETE") or (_is_deed(url) and not _is_deed(self._url)):
            return False
        is_as_before = self._posting is Posting.AS_BEFORE and place in self._posted_to
        if is_post and self._posting is not Posting.ANYWHERE and not is_as_before:
            self.withheld += [url] if self._is_own(url) else []
            return False
        return True

    def _is_own(self, url: str) -> bool:
        """Other sites' requests are mostly for adverts and counters."""
        return host_of(url).split(".")[-2:] == host_of(self._url).split(".")[-2:]

    def _wait_for(self, job: Job[_T]) -> _T:
        self._before_each()
        answer = self._dispatcher.submit(job)
        while not answer.done():
            self._dispatcher.work(0.1)
        if isinstance(outcome := answer.result().outcome, Failure):
            raise RowpickError(outcome.message)
        return outcome

    def _close_tab(self) -> None:
        if self._opened is not None:
            self._opened.tab.close(is_broken=True)
            self._opened = None


def _is_deed(url: str) -> bool:
    """A request for more rows often carries a token, so that alone says nothing."""
    bare = _CREDENTIAL.sub("", url)
    return is_unsafe_address(bare) or bool(_SHOPPING.search(unquote(urlsplit(url).path)))
