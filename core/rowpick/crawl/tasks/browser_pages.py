"""The tasks that read pages in the browser, under the same manners as any other request."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Protocol

from rowpick.browse.choices.walk import ChoiceWalk
from rowpick.browse.driver import Capture, Driver
from rowpick.browse.engine import Engine, Rules
from rowpick.browse.page_views import PageView
from rowpick.browse.pending_data import with_placeholders
from rowpick.browse.scrolling_and_paging import PageWalk
from rowpick.browse.steps import StepRunner
from rowpick.browse.tab_storage import TabStorage
from rowpick.crawl.access import Access
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.private_addresses import REFUSAL, is_public_host
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.referrers import ReferrerOnItsWay, with_policy
from rowpick.crawl.tasks.browser_login import log_in, pages_that_show
from rowpick.crawl.tasks.browser_refreshes import RefreshWatch
from rowpick.crawl.tasks.browser_tabs import OpenTab
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.crawl.tasks.refused_data import RefusedData
from rowpick.document.browser_snapshot import SNAPSHOT_TYPE, Snapshot
from rowpick.errors import RowpickError
from rowpick.extract.block_detection import check_not_at_login
from rowpick.extract.evidence.page_make import Make
from rowpick.recipe.part import Part
from rowpick.recipe.steps import Login
from rowpick.store.saved_pages import Copy, pack
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.failures import Failure, PageFailedError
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
        self._dismissals: set[str] = set()
        self._endless: set[str] = set()
        self._incurable: set[str] = set()

    def read(self, reader: PageReader, request: Request) -> Answer[PageResult]:
        page, inputs = reader.page, reader.context.inputs
        opened = self._open(request, inputs, in_frames=_has_chains(page))
        steps = StepRunner(opened.driver, inputs, self._dismissals)
        kind = ChoiceWalk if page.choice_names else PageWalk
        walk = kind(steps, page, reader.context, self._endless)
        return _Stops(opened, walk, reader, self._incurable)(request)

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


class _Stops:
    """A page's `Continuation`: each call reads on to where the next request would be made."""

    def __init__(
        self, opened: OpenTab, walk: PageWalk | ChoiceWalk, reader: PageReader, incurable: set[str]
    ) -> None:
        """`incurable` are the kinds of request that trying a page again has not helped with."""
        self._opened, self._walk, self._reader = opened, walk, reader
        self._incurable = incurable
        self._is_last_try = True
        self._stops = iter(walk)
        self._goes_on = False
        self._barred = 0
        self._refused = RefusedData(opened.driver, is_linked=reader.context.is_linked)

    def __call__(self, request: Request) -> Answer[PageResult]:
        self._is_last_try = request.is_last_try
        answer = self._opened.answer(self._next)
        if self._goes_on and not isinstance(answer.outcome, Failure):
            return replace(answer, continuation=self)
        return self._opened.finished(answer)

    def close(self) -> None:
        self._opened.tab.close()

    def _next(self) -> PageResult:
        reader = self._reader
        try:
            view, role, self._goes_on = next(self._stops)
        except RowpickError as error:
            # A step finds nothing on a login page, and that page is the cause to name.
            if not isinstance(error, PageFailedError):
                self._opened.refreshes.leave_empty_page()
                view = self._walk.views.look(self._opened.driver.snapshot)
                self._check_not_blocked(view, is_stuck=True)
                if reader.checks.login is not None:
                    self._refused.check(has_rows=False)
            raise
        chosen = self._walk.chosen if isinstance(self._walk, ChoiceWalk) else None
        snapshot = view.snapshot
        self._opened.storage.take(self._opened.tab)
        secrets = self._opened.secrets_in("".join(snapshot.parts))
        if view.is_empty:
            self._opened.refreshes.leave_empty_page()
        self._check_not_blocked(view)
        found = self._walk.views.take(view, role)
        reader.checks.check_signed_in(found)
        if reader.checks.login is not None and role != "interim":
            self._refused.check(has_rows=not view.is_empty and bool(found.records or found.links))
        if found.make is not None and not view.is_empty:
            found = replace(found, make=self._with_placeholders(found.make, view))
        barred = self._opened.tab.traffic.barred[self._barred :]
        self._barred += len(barred)
        # A choice has been checked by its own requests, and may well have no rows.
        is_checked = role == "interim" or bool(chosen and chosen.labels)
        if not is_checked and (view.is_empty or not (found.records or found.links)):
            self._check_nothing_is_missing(barred, is_whole_page=view.is_empty)
        digest, packed = pack(snapshot.body_with(secrets.hide) if secrets.values else snapshot.body)
        found = secrets.hide_in_harvest(found, reader.page.fields)
        kind: str | None = f"{SNAPSHOT_TYPE}; role={role}"
        if chosen is not None:
            chosen = chosen.hiding(secrets.hide)
            found = chosen.harvest(found, reader.page, reader.context)
            kind = f"{kind}{chosen.parameter}"
        kind = with_policy(kind, self._opened.refreshes.policy(snapshot))
        return PageResult(found, Copy(found.url, snapshot.document.fetched, kind, digest, packed))

    def _check_not_blocked(self, view: PageView, *, is_stuck: bool = False) -> None:
        reader, request = self._reader, self._opened.request
        document, asked = view.snapshot.document, request.secrets.revealed_in(request.target).url
        # After a refresh, the request names only where that has led.
        if (first := reader.context.target) and first.url != request.target.url:
            asked = first.url
        checks = reader.checks
        if is_stuck:
            check_not_at_login(document, asked, checks.login)
            checks = replace(checks, login=None)
        checks.check_not_blocked(document, asked, view.extraction)

    def _with_placeholders(self, make: Make, view: PageView) -> Make:
        driver = self._opened.driver
        if not (failed := driver.unanswered()):
            return make
        make = with_placeholders(make, view.extraction, failed, driver.replies)
        curable = [e for e in failed if e.is_servers_fault and e.pattern not in self._incurable]
        if make.placeholders and curable and not self._is_last_try:
            problem = f"The page's request for {curable[0].url} failed."
            raise PageFailedError(Failure(problem, cause="transient"))
        if make.placeholders:
            self._incurable.update(each.pattern for each in curable)
        return make

    def _check_nothing_is_missing(self, barred: list[str], *, is_whole_page: bool) -> None:
        if barred:
            problem = f"No rows came, and robots.txt bars the page's request for {barred[0]}"
            raise PageFailedError(Failure(problem, cause="barred"))
        if is_whole_page and (faults := self._opened.driver.faults):
            problem = f"No rows came, and the page's request for {faults[0]} failed."
            raise PageFailedError(Failure(problem, cause="transient"))


def _has_chains(data: object) -> bool:
    """Only a chain of selectors can lead into a frame."""
    if isinstance(data, Part | dict):
        return any(map(_has_chains, dict(data).values()))
    if isinstance(data, tuple | list):
        return (len(data) > 1 and isinstance(data[0], str)) or any(map(_has_chains, data))
    return False
