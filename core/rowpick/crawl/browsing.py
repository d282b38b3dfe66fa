"""The tasks that read pages in the browser, under the same manners as any other request."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar, cast

from rowpick.addresses import host_of, origin_of
from rowpick.browse.actions import Actor
from rowpick.browse.driver import Capture, Driver
from rowpick.browse.engine import Engine, Rules, Tab
from rowpick.browse.placeholders import with_placeholders
from rowpick.browse.sights import Role, Sight, Sights
from rowpick.browse.tour import StatusError, Tour
from rowpick.crawl.access import Access
from rowpick.crawl.browser_refreshes import RefreshWatch
from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.messages import Answer, Head, Request
from rowpick.crawl.private import REFUSAL, is_public_host
from rowpick.crawl.reading import Read, Reading
from rowpick.crawl.referrers import ReferrerOnItsWay, with_policy
from rowpick.crawl.secrets import Secrets
from rowpick.crawl.statuses import status_failure
from rowpick.crawl.tasks import attempt
from rowpick.document.selectors import select
from rowpick.document.snapshot import SNAPSHOT_TYPE, Snapshot
from rowpick.errors import RowpickError
from rowpick.extract.gates import check_gates, check_not_at_login, shows_login
from rowpick.extract.make import Make
from rowpick.failures import Failure, PageFailedError, failure_of
from rowpick.recipe.part import Part
from rowpick.recipe.placeholders import SECRET_MARK
from rowpick.recipe.steps import Login
from rowpick.store.saved import Copy, pack
from rowpick.target import Target

_T = TypeVar("_T")
_SECONDS_FOR_ROBOTS = 15


class Browsing:
    def __init__(self, engine: Engine, access: Access, dispatcher: Dispatcher) -> None:
        self._engine, self._access, self._dispatcher = engine, access, dispatcher
        self._closed = threading.Event()
        self._is_public = lru_cache(maxsize=1024)(is_public_host)
        self._dismissals: set[str] = set()
        self._endless: set[str] = set()
        self._incurable: set[str] = set()

    def read(self, reading: Reading, request: Request) -> Answer[Read]:
        page, inputs = reading.page, reading.context.inputs
        opened = self._open(request, inputs, in_frames=_has_chains(page))
        tour = Tour(
            Actor(opened.driver, inputs, self._dismissals), page, reading.context, self._endless
        )
        return _Stops(opened, tour, reading, self._incurable)(request)

    def log_in(self, login: Login, request: Request, start: Target | None = None) -> Answer[None]:
        """`start` is a page of the recipe, which can show the login if the form's answer cannot."""
        opened = self._open(request, {}, in_frames=True, is_login=True)

        def work() -> Failure | None:
            try:
                _do_login(login, opened.driver)
            except PageFailedError as error:
                if error.failure.cause != "barred":
                    raise
                # The redirect to a barred page has brought the cookies all the same.
                return self._unproven(login, opened, start, error.failure)
            return None

        return opened.finished(opened.answer(work))

    def _unproven(
        self, login: Login, opened: "_Opened", start: Target | None, barred: Failure
    ) -> Failure | None:
        """None where a page that robots.txt allows shows the login to have worked."""
        homes = (
            f"{origin}/" for origin in (origin_of(login.url), *sorted(self._access.origins)[:1])
        )
        is_plain = start is not None and start.body is None and not SECRET_MARK.search(start.url)
        urls = dict.fromkeys([start.url, *homes] if start and is_plain else homes)
        for url in urls:
            if self._closed.wait(self._dispatcher.delay_for(host_of(url))):
                break
            with suppress(PageFailedError):
                opened.driver.load(Target(url))
                if opened.driver.steady(lambda seen: shows_login(seen.document, login) or None):
                    return None
        sign = "a link to log out" if login.done is None else repr(login.done)
        return Failure(
            f"{barred.message} So {sign} was looked for at {' and '.join(urls)}, in vain. Check "
            'the name and the password, and set the login\'s "done" to something that only a '
            'member sees there. Or remove its "steps", and choose Recipe > Log In in the window.'
        )

    def survey(self, request: Request) -> Answer[tuple[Snapshot, list[Capture]]]:
        """The page once it has come to rest, with the data that it asked for."""
        opened = self._open(request, {}, in_frames=True)

        def work() -> tuple[Snapshot, list[Capture]]:
            opened.driver.steady(lambda snapshot: len(snapshot.body) // 200)
            return opened.driver.snapshot, opened.driver.captures()

        return opened.finished(opened.answer(work))

    def close(self) -> None:
        self._closed.set()

    def _open(
        self,
        request: Request,
        inputs: Mapping[str, str],
        *,
        in_frames: bool,
        is_login: bool = False,
    ) -> "_Opened":
        is_public = self._is_public(host_of(request.target.url))
        rules = Rules(
            partial(self._refusal, is_guarded=request.is_guarded or is_public),
            partial(self._access.browser_headers, inputs),
            partial(self._credentials, inputs),
            self._access.accept_language,
            ReferrerOnItsWay(request.referrer),
            holds_refreshes=not is_login,
        )
        # A tab that shows another route of the same page would keep that route's content.
        has_route = "#" in request.target.url
        tab = self._engine.open_tab(rules, request.cookies, request.proxy, is_unused=has_route)
        driver = Driver(tab, request.timeout, in_frames=in_frames)
        watch = RefreshWatch(tab, driver, request, hands_back=rules.holds_refreshes)
        return _Opened(self._engine, tab, driver, watch, request, is_public=is_public)

    def _refusal(self, url: str, obeys_robots: bool, *, is_guarded: bool) -> Failure | None:
        if is_guarded and not self._is_public(host_of(url)):
            return REFUSAL
        if not obeys_robots:
            return None
        verdict: Future[Failure | None] = Future()
        self._dispatcher.soon(partial(self._dispatcher.ask_robots, url, verdict.set_result))
        for _ in range(10 * _SECONDS_FOR_ROBOTS):
            with suppress(TimeoutError):
                return verdict.result(0.1)
            if self._closed.is_set():
                break
        return Failure(f"The robots.txt of {host_of(url)} did not come.", cause="passing")

    def _credentials(self, inputs: Mapping[str, str], url: str) -> tuple[str, str] | None:
        is_own = origin_of(url) in self._access.origins and self._access.has_auth
        return self._access.credentials(inputs) if is_own else None


def _do_login(login: Login, driver: Driver) -> None:
    actor = Actor(driver, {})
    driver.settle()
    # With cookies that are still good, the site shows no form.
    if login.done is not None and select(login.done, driver.snapshot.document):
        return
    for step in login.steps:
        actor.do(step)
    if login.done is not None and actor.find(login.done, is_optional=False) is None:
        raise RowpickError(f"After its steps, nothing matches {login.done!r}.")


class _Opened:
    """A tab with its page, whose work ends in an answer whatever the page does."""

    def __init__(
        self,
        engine: Engine,
        tab: Tab,
        driver: Driver,
        refreshes: RefreshWatch,
        request: Request,
        *,
        is_public: bool,
    ) -> None:
        self._engine, self.tab, self.driver = engine, tab, driver
        self.request, self._is_public = request, is_public
        self.refreshes, self._has_loaded = refreshes, False

    def answer(self, work: Callable[[], _T | Failure]) -> Answer[_T]:
        asked = self.tab.traffic.requests if self._has_loaded else -1
        outcome: _T | Failure
        try:
            if not self._has_loaded:
                self._has_loaded = True
                self.driver.load(self.request.secrets.revealed_in(self.request.target))
            outcome = work()
        except StatusError:
            outcome = status_failure(self._head(), self.driver.snapshot.body[:100_000])
        except RowpickError as error:
            outcome = self._explained(failure_of(error))
        except BaseException:
            self.tab.close(is_broken=True)
            raise
        cookies, has_asked = self._engine.changed_cookies(), self.tab.traffic.requests != asked
        return Answer(outcome, self._head(), cookies=cookies, has_asked=has_asked)

    def finished(self, answer: Answer[_T]) -> Answer[_T]:
        self.tab.close(is_broken=isinstance(answer.outcome, Failure))
        return answer

    def _head(self) -> Head:
        retry = {k: v for k, v in self.tab.traffic.headers.items() if k in ("retry-after", "date")}
        return Head(self.request.target.url, self.driver.status, retry, is_public=self._is_public)

    def _explained(self, failure: Failure) -> Failure:
        if failure.status is not None and failure.status >= 400:
            return status_failure(replace(self._head(), status=failure.status))
        if self.driver.status >= 400:
            return status_failure(self._head())
        return replace(failure, message=self.request.secrets.hide(failure.message))


class _Stops:
    def __init__(self, opened: _Opened, tour: Tour, reading: Reading, incurable: set[str]) -> None:
        """`incurable` are the kinds of request that trying a page again has not helped with."""
        self._opened, self._tour, self._reading = opened, tour, reading
        self._incurable = incurable
        self._is_last_try = True
        self._stops = iter(tour)
        self._goes_on = False
        self._barred = 0

    def __call__(self, request: Request) -> Answer[Read]:
        self._is_last_try = request.is_last_try
        answer = self._opened.answer(self._next)
        if self._goes_on and not isinstance(answer.outcome, Failure):
            return replace(answer, onward=self)
        return self._opened.finished(answer)

    def close(self) -> None:
        self._opened.tab.close()

    def _next(self) -> Read:
        reading, request = self._reading, self._opened.request
        try:
            sight, role, self._goes_on = next(self._stops)
        except RowpickError as error:
            # A step finds nothing on a login page, and that page is the cause to name.
            if not isinstance(error, PageFailedError):
                self._opened.refreshes.leave_empty_page()
                self._check_gates(
                    self._tour.sights.look(self._opened.driver.snapshot), is_stuck=True
                )
            raise
        snapshot, secrets = sight.snapshot, request.secrets
        if sight.is_empty:
            self._opened.refreshes.leave_empty_page()
        self._check_gates(sight)
        found = self._tour.sights.take(sight, role)
        reading.check_signed_in(found)
        if found.make is not None and not sight.is_empty:
            found = replace(found, make=self._with_placeholders(found.make, sight))
        barred = self._opened.tab.traffic.barred[self._barred :]
        self._barred += len(barred)
        if role != "interim" and (sight.is_empty or not (found.records or found.links)):
            self._check_nothing_is_missing(barred, is_whole_page=sight.is_empty)
        digest, packed = pack(snapshot.body_with(secrets.hide) if secrets.values else snapshot.body)
        found = secrets.hide_in_harvest(found, reading.page.fields)
        kind = with_policy(f"{SNAPSHOT_TYPE}; role={role}", self._opened.refreshes.policy(snapshot))
        return Read(found, Copy(found.url, snapshot.document.fetched, kind, digest, packed))

    def _check_gates(self, sight: Sight, *, is_stuck: bool = False) -> None:
        reading, request = self._reading, self._opened.request
        document, asked = sight.snapshot.document, request.secrets.revealed_in(request.target).url
        # After a refresh, the request names only where that has led.
        if (first := reading.context.target) and first.url != request.target.url:
            asked = first.url
        if is_stuck:
            check_not_at_login(document, asked, reading.login)
        login = None if is_stuck else reading.login
        check_gates(document, asked, sight.extraction, login, is_fresh=reading.has_fresh_login)

    def _with_placeholders(self, make: Make, sight: Sight) -> Make:
        driver = self._opened.driver
        if not (failed := driver.unanswered()):
            return make
        make = with_placeholders(make, sight.extraction, failed, driver.replies)
        curable = [e for e in failed if e.is_servers_fault and e.pattern not in self._incurable]
        if make.placeholders and curable and not self._is_last_try:
            problem = f"The page's request for {curable[0].url} failed."
            raise PageFailedError(Failure(problem, cause="passing"))
        if make.placeholders:
            self._incurable.update(each.pattern for each in curable)
        return make

    def _check_nothing_is_missing(self, barred: list[str], *, is_whole_page: bool) -> None:
        if barred:
            problem = f"No rows came, and robots.txt bars the page's request for {barred[0]}"
            raise PageFailedError(Failure(problem, cause="barred"))
        if is_whole_page and (faults := self._opened.driver.faults):
            problem = f"No rows came, and the page's request for {faults[0]} failed."
            raise PageFailedError(Failure(problem, cause="passing"))


class Replay:
    """The same stops again, from an earlier run's snapshots."""

    def __init__(self, reading: Reading, copies: list[Copy]) -> None:
        self._sights = Sights(reading.page, reading.context)
        self._fields, self._copies = reading.page.fields, copies[::-1]

    def __call__(self, request: Request) -> Answer[Read]:
        answer = attempt(self._next, request)
        return (
            replace(answer, onward=self)
            if self._copies and isinstance(answer.outcome, Read)
            else answer
        )

    def close(self) -> None:
        self._copies.clear()

    def _next(self) -> Read:
        copy = self._copies.pop()
        role = cast(Role, (copy.content_type or "").partition("role=")[2].partition(";")[0])
        sight = self._sights.look(Snapshot.from_body(copy.body, copy.fetched))
        return Read(Secrets().hide_in_harvest(self._sights.take(sight, role), self._fields), copy)


def _has_chains(data: object) -> bool:
    """Only a chain of selectors can lead into a frame."""
    if isinstance(data, Part | dict):
        return any(map(_has_chains, dict(data).values()))
    if isinstance(data, tuple | list):
        return (len(data) > 1 and isinstance(data[0], str)) or any(map(_has_chains, data))
    return False
