"""Takes each address to its end: through robots.txt, the host's pace, redirects and retries.

Every request that Rowpick's crawler makes is started here, so none can skip these manners.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from rowpick.addresses import host_of, origin_of
from rowpick.crawl.cookies import Cookies
from rowpick.crawl.messages import Failure, Request, Response
from rowpick.crawl.pace import Pace
from rowpick.crawl.robots import Robots, robots_text
from rowpick.crawl.statuses import redirect_target, retry_after
from rowpick.crawl.tasks import Answer, perform
from rowpick.recipe.model import CrawlSettings

MAX_REDIRECTS = 20
MAX_IN_FLIGHT = 64
_FIRST_BACK_OFF = 0.5
_LONGEST_BACK_OFF = 60
_WAIT_WORTH_TELLING = 3

_T = TypeVar("_T")


@dataclass(eq=False)
class Visit(Generic[_T]):
    url: str
    read: Callable[[Response], _T]
    """Runs in the task, on a successful response."""
    on_done: Callable[[_T | Failure], None]
    """Runs in `Dispatcher.work`, once."""
    found_on: str | None = None
    is_robots: bool = False
    redirects: int = 0
    failures: int = 0
    not_before: float = 0


class Dispatcher:
    """Not thread-safe: one thread adds visits and calls `work`."""

    def __init__(self, settings: CrawlSettings, executor: Executor) -> None:
        self._settings = settings
        self._executor = executor
        self._cookies = Cookies()
        self._paces: dict[str, Pace] = {}
        self._robots: dict[str, Robots | None] = {}
        """By origin. None while the file is on its way."""
        self._waiting: dict[str, list[Visit[Any]]] = {}
        self._in_flight: dict[Future[Answer[Any]], Visit[Any]] = {}
        self._answered: SimpleQueue[Future[Answer[Any]]] = SimpleQueue()

    @property
    def is_idle(self) -> bool:
        return not self._waiting and not self._in_flight

    def has_room(self, host: str) -> bool:
        """Whether the host could use another visit. The rest stay in the frontier, on disk."""
        now = time.monotonic()
        ready = sum(visit.not_before <= now for visit in self._waiting.get(host, ()))
        return ready + self._pace(host).in_flight < self._settings.concurrency

    def add(self, visit: Visit[Any], *, first: bool = False) -> None:
        queue = self._waiting.setdefault(host_of(visit.url), [])
        queue.insert(0 if first else len(queue), visit)

    def work(self, seconds: float) -> None:
        """Start what is due, and handle the answers that come within so many seconds."""
        due = min((self._start_due(host) for host in list(self._waiting)), default=seconds)
        if self.is_idle:
            return
        with suppress(Empty):
            self._handle(self._answered.get(timeout=min(seconds, due)))
            while True:
                self._handle(self._answered.get_nowait())

    def long_wait(self) -> str | None:
        """Why nothing is happening, when that will go on for a while."""
        if self._in_flight or not self._waiting:
            return None
        host = min(self._waiting, key=lambda host: self._pace(host).next_start)
        pace = self._pace(host)
        seconds = pace.next_start - time.monotonic()
        if seconds < _WAIT_WORTH_TELLING:
            return None
        return f"Waiting {seconds:,.0f} s for {host}: {pace.cause_of_wait}."

    def _pace(self, host: str) -> Pace:
        return self._paces.setdefault(host, Pace(self._settings.delay, self._settings.concurrency))

    def _start_due(self, host: str) -> float:
        """Start the host's visits that may start now. Returns the seconds until one more may."""
        for visit in list(self._waiting[host]):
            if not visit.is_robots:
                self._send_for_robots(visit)
        pace = self._pace(host)
        due = math.inf
        for visit in list(self._waiting[host]):
            # The delay is between pages: a run does not sit idle after reading robots.txt.
            earliest = pace.held_until if visit.is_robots else pace.next_start
            if not visit.is_robots:
                robots = self._robots.get(origin_of(visit.url))
                if robots is None:
                    continue
                if refusal := robots.refusal(visit.url):
                    self._dequeue(host, visit)
                    visit.on_done(refusal)
                    due = 0
                    continue
            if (wait := max(earliest, visit.not_before) - time.monotonic()) > 0:
                due = min(due, wait)
            elif not pace.is_full and len(self._in_flight) < MAX_IN_FLIGHT:
                self._dequeue(host, visit)
                self._start(visit, pace)
        return due

    def _dequeue(self, host: str, visit: Visit[Any]) -> None:
        self._waiting[host].remove(visit)
        if not self._waiting[host]:
            del self._waiting[host]

    def _send_for_robots(self, visit: Visit[Any]) -> None:
        """Queue the robots.txt of the visit's origin, unless it is at hand or on its way."""
        origin = origin_of(visit.url)
        if origin in self._robots:
            robots = self._robots[origin]
            if robots is None or robots.expires > time.monotonic():
                return

        def keep(outcome: str | Failure) -> None:
            self._robots[origin] = rules = Robots(outcome)
            pace = self._pace(host_of(origin))
            pace.crawl_delay = max(pace.crawl_delay, rules.crawl_delay)

        self._robots[origin] = None
        url = f"{origin}/robots.txt"
        self.add(Visit(url, robots_text, keep, visit.found_on, is_robots=True), first=True)

    def _start(self, visit: Visit[Any], pace: Pace) -> None:
        pace.in_flight += 1
        if not visit.is_robots:
            pace.last_start = time.monotonic()
        cookie = self._cookies.header_for(visit.url)
        request = Request(
            visit.url, self._settings.timeout, cookie, visit.found_on, visit.is_robots
        )
        future = self._executor.submit(perform, request, visit.read)
        self._in_flight[future] = visit
        future.add_done_callback(self._answered.put)

    def _handle(self, future: Future[Answer[Any]]) -> None:
        visit = self._in_flight.pop(future)
        pace = self._pace(host_of(visit.url))
        pace.in_flight -= 1
        try:
            answer = future.result()
        except Exception as error:  # Whatever one page does, the run goes on.
            answer = Answer(Failure(f"The page could not be read: {error!r}."))
        if answer.head is not None:
            self._cookies.remember(answer.head)
            if target := redirect_target(answer.head):
                self._redirect(visit, target, answer.head.status)
                return
        outcome = answer.outcome
        if isinstance(outcome, Failure) and outcome.may_pass:
            if answer.head is not None:
                pace.held_until = max(pace.held_until, time.monotonic() + retry_after(answer.head))
            if visit.failures < self._settings.retries:
                self._retry(visit)
                return
        visit.on_done(outcome)

    def _redirect(self, visit: Visit[Any], target: str, status: int) -> None:
        if visit.redirects == MAX_REDIRECTS:
            visit.on_done(Failure(f"The page redirects more than {MAX_REDIRECTS} times.", status))
            return
        visit.redirects += 1
        visit.found_on, visit.url = visit.url, target
        self.add(visit, first=True)

    def _retry(self, visit: Visit[Any]) -> None:
        back_off = _FIRST_BACK_OFF * 2 ** min(visit.failures, 10)
        visit.failures += 1
        visit.not_before = time.monotonic() + min(back_off, _LONGEST_BACK_OFF)
        self.add(visit, first=True)
