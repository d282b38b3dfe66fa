"""The tasks that read pages in the browser, under the same manners as any other request."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache, partial
from typing import Protocol

from rowpick.browse.driver import Capture, Driver
from rowpick.browse.engine import Engine, Rules
from rowpick.browse.late_components import wait_for_components
from rowpick.browse.tab_storage import TabStorage
from rowpick.crawl.access import Access
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.private_addresses import REFUSAL, is_public_host
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.referrers import ReferrerOnItsWay
from rowpick.crawl.tasks.browser_login import log_in, pages_that_show
from rowpick.crawl.tasks.browser_refreshes import RefreshWatch
from rowpick.crawl.tasks.browser_stops import Learnt, Stops
from rowpick.crawl.tasks.browser_tabs import OpenTab
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.document.browser_snapshot import Snapshot
from rowpick.recipe.model import PageType
from rowpick.recipe.part import Part
from rowpick.recipe.steps import Login
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.failures import Failure
from rowpick.web.target import Target

_SECONDS_FOR_ROBOTS = 15


class Manners(Protocol):
    """What a page that makes requests of its own has to ask the dispatcher, from any thread."""

    def ask_robots(self, url: str) -> Future[Answer[None]]: ...

    def delay_at(self, url: str) -> float: ...


class BrowserTasks:
    """Opens a tab for each task, and remembers what the run has learnt of the site's scripts."""

    def __init__(self, engine: Engine, access: Access, manners: Manners) -> None:
        self._engine, self._access, self._manners = engine, access, manners
        self._closed = threading.Event()
        self._is_public = lru_cache(maxsize=1024)(is_public_host)
        self._learnt = Learnt()

    def read(
        self, reader: PageReader, request: Request, others: Sequence[PageType] = ()
    ) -> Answer[PageResult]:
        """`others` are the page types that the clicks in its rows may open."""
        in_frames = _has_chains([reader.page, *others])
        opened = self._open(request, reader.context.inputs, in_frames=in_frames)
        pause = partial(self._waits_its_turn, request.target.url)
        return Stops(opened, reader, self._learnt, pause, opened.driver.load_again)(request)

    def log_in(self, login: Login, request: Request, start: Target) -> Answer[None]:
        opened = self._open(request, {}, in_frames=True, is_login=True)
        others = pages_that_show(login, start, self._access.origins)
        work = partial(log_in, login, opened.driver, others, self._waits_its_turn)
        return opened.finished(opened.answer(work))

    def survey(self, request: Request) -> Answer[tuple[Snapshot, list[Capture]]]:
        """The page once it has come to rest, with the data that it asked for."""
        opened = self._open(request, {}, in_frames=True)

        def work() -> tuple[Snapshot, list[Capture]]:
            opened.driver.steady(lambda snapshot: len(snapshot.body) // 200)
            wait_for_components(opened.driver)
            return opened.driver.snapshot, opened.driver.captures()

        return opened.finished(opened.answer(work))

    def open_for_trying(self, request: Request, may_send: Callable[[str, str], bool]) -> OpenTab:
        return self._open(request, {}, in_frames=True, may_send=may_send)

    def close(self) -> None:
        self._closed.set()

    def _open(
        self,
        request: Request,
        inputs: Mapping[str, str],
        *,
        in_frames: bool,
        is_login: bool = False,
        may_send: Callable[[str, str], bool] | None = None,
    ) -> OpenTab:
        is_public = self._is_public(host_of(request.target.url))
        storage = TabStorage(self._access.storage, is_login=is_login)
        rules = Rules(
            partial(self._refusal, is_guarded=request.is_guarded or is_public),
            partial(self._access.browser_headers, inputs),
            partial(self._credentials, inputs),
            self._access.accept_language,
            ReferrerOnItsWay(request.referrer),
            holds_refreshes=not is_login,
            storage=storage.at_first if storage.login.is_wanted else None,
            may_send=may_send,
        )
        # A tab that shows another route of the same page would keep that route's content.
        has_route = "#" in request.target.url
        tab = self._engine.open_tab(rules, request.cookies, request.proxy, is_unused=has_route)
        driver = Driver(tab, request.timeout, in_frames=in_frames)
        watch = RefreshWatch(tab, driver, request, hands_back=rules.holds_refreshes)
        return OpenTab(self._engine, tab, driver, watch, request, is_public, storage)

    def _refusal(self, url: str, obeys_robots: bool, *, is_guarded: bool) -> Failure | None:
        if is_guarded and not self._is_public(host_of(url)):
            return REFUSAL
        if not obeys_robots:
            return None
        # The log names an address that is barred.
        tokens = Secrets(self._access.storage.tokens_seen_in(url))
        verdict = self._manners.ask_robots(tokens.hide(url))
        for _ in range(10 * _SECONDS_FOR_ROBOTS):
            with suppress(TimeoutError):
                return verdict.result(0.1).failure
            if self._closed.is_set():
                break
        return Failure(f"The robots.txt of {host_of(url)} did not come.", cause="transient")

    def _waits_its_turn(self, url: str) -> bool:
        """Waits for the host's delay. Returns False where the run has ended meanwhile."""
        return not self._closed.wait(self._manners.delay_at(url))

    def _credentials(self, inputs: Mapping[str, str], url: str) -> tuple[str, str] | None:
        is_own = origin_of(url) in self._access.origins and self._access.has_auth
        return self._access.credentials(inputs) if is_own else None


def _has_chains(data: object) -> bool:
    """Only a chain of selectors can lead into a frame."""
    if isinstance(data, Part | dict):
        return any(map(_has_chains, dict(data).values()))
    if isinstance(data, tuple | list):
        return (len(data) > 1 and isinstance(data[0], str)) or any(map(_has_chains, data))
    return False
