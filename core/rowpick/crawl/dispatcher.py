"""Starts each job when its host and the policies allow, and passes its answer through them.

Every request that Rowpick's crawler makes is started here, so none can skip these manners.
"""

import heapq
import logging
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol, TypeVar

from rowpick.crawl.access import Access
from rowpick.crawl.executors.processes import ProcessPool
from rowpick.crawl.executors.threads import Cluster, Threads
from rowpick.crawl.http.cookie_jar import CookieJar
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.open_files import most_requests
from rowpick.crawl.jobs import Done, Job, PageJob, RobotsQuestion, StyleSheetJob
from rowpick.crawl.policies.authentication import DigestAuthentication
from rowpick.crawl.policies.bans import BanProbes, Bans
from rowpick.crawl.policies.conditional_requests import ConditionalRequests
from rowpick.crawl.policies.cookies import Cookies
from rowpick.crawl.policies.headers import Headers
from rowpick.crawl.policies.policy import Verdict, through
from rowpick.crawl.policies.redirects import Redirects
from rowpick.crawl.policies.retries import Retries
from rowpick.crawl.policies.robots import ObeyingRobots
from rowpick.crawl.policies.throttle import Throttle, Throttling, throttle_at, throttle_of
from rowpick.errors import OwnFault, RowpickError
from rowpick.recipe.settings import CrawlSettings
from rowpick.web.addresses import host_of
from rowpick.web.failures import Failure, failure_of

_log = logging.getLogger(__name__)
_T = TypeVar("_T")

_MOST_BACKING_OFF = 50
_WAIT_WORTH_TELLING = 3
_SECONDS_BETWEEN_LOOKS_FOR_A_SLOT = 0.05
_MANY_UNDER_WAY = 8
_SECONDS_TO_GATHER = 0.012


class Supply(Protocol):
    """The dispatcher takes a job only when it can start it, so the order is settled late."""

    def has_job(self, host: str) -> bool: ...

    def take_job(self, host: str) -> Job[Any]: ...


@dataclass(eq=False, slots=True)
class _Host:
    name: str
    throttle: Throttle
    queue: list[Job[Any]] = field(default_factory=list)
    in_flight: int = 0
    alarm: float = math.inf


class _Flight(NamedTuple):
    """A job whose task has been started."""

    job: Job[Any]
    future: Future[Answer[Any]]
    started: float
    start_before: float
    """The host's last start before this one."""


class Dispatcher:
    """Keeps a queue for each host. One thread calls `work`; `submit` is for any thread."""

    def __init__(
        self,
        settings: CrawlSettings,
        access: Access,
        jar: CookieJar,
        cluster: Cluster | None = None,
        robots_since: float = -math.inf,
        pool: ProcessPool | None = None,
    ) -> None:
        self._settings, self._access = settings, access
        self._threads, self._cluster, self._pool = Threads(), cluster, pool
        self._bans, self._robots = Bans(), ObeyingRobots(robots_since)
        self._policies = (
            Headers(access),
            Cookies(jar),
            Throttling(settings.delay),
            self._bans,
            Redirects(access.secrets),
            DigestAuthentication(access),
            Retries(settings.retries),
            ConditionalRequests(),
            self._robots,
            BanProbes(self._bans),
        )
        self._hosts: dict[str, _Host] = {}
        self._awake: dict[_Host, None] = {}
        self._alarms: list[tuple[float, str]] = []
        self._jobs = self._in_flight = 0
        self._inbox: SimpleQueue[Job[Any] | _Flight | Done] = SimpleQueue()

    def is_idle(self, supply: Supply | None = None) -> bool:
        if self._jobs or not self._inbox.empty():
            return False
        waiting = chain((host.name for host in self._awake), (name for _, name in self._alarms))
        return supply is None or not any(self._is_supplied(name, supply) for name in waiting)

    def add(self, job: Job[Any], *, first: bool = True) -> None:
        """Queues a job whose answer `work` will return."""
        host = self._host(host_of(job.target.url))
        host.queue.insert(0 if first else len(host.queue), job)
        self._jobs += 1
        self._awake[host] = None

    def submit(self, job: Job[_T]) -> Future[Answer[_T]]:
        """Queues a job whose answer goes to the future, once `work` has brought it."""
        job.result = Future()
        self._inbox.put(job)
        return job.result

    def ask_robots(self, url: str) -> Future[Answer[None]]:
        """The answer fails where the address is barred. It comes at once if that is known."""
        if (robots := self._robots.known(url)) is None:
            return self.submit(RobotsQuestion(url))
        known: Future[Answer[None]] = Future()
        known.set_result(Answer(robots.refusal(url)))
        return known

    def delay_at(self, url: str) -> float:
        return throttle_at(url).asked_for(self._settings.delay)

    def wake(self, host: str) -> None:
        """Tells it that the supply may have a job for the host."""
        self._awake[self._host(host)] = None

    def work(self, seconds: float, supply: Supply | None = None) -> list[Done]:
        """Starts what is due, and returns the jobs that finish within so many seconds."""
        while self._alarms and self._alarms[0][0] <= time.monotonic():
            host = self._hosts[heapq.heappop(self._alarms)[1]]
            host.alarm, self._awake[host] = math.inf, None
        while self._has_room and self._awake and self._inbox.qsize() < most_requests():
            host = next(iter(self._awake))
            del self._awake[host]
            with host.throttle.lock:
                self._serve(host, supply)
        if self._cluster:
            self._cluster.send()
        due = self._alarms[0][0] - time.monotonic() if self._alarms else seconds
        finished: list[Done] = []
        with suppress(Empty):
            timeout = 0 if self.is_idle(supply) else max(min(seconds, due), 0)
            first = self._inbox.get(timeout=timeout)
            self._gather()
            for arrival in [first, *(self._inbox.get() for _ in range(self._inbox.qsize()))]:
                if isinstance(arrival, Job):
                    self.add(arrival, first=not isinstance(arrival, StyleSheetJob))
                else:
                    finished += self._finish(arrival)
        return finished

    def _gather(self) -> None:
        """Where many jobs are under way, it waits briefly for half, which then share a commit."""
        if self._in_flight > _MANY_UNDER_WAY:
            next_alarm = self._alarms[0][0] if self._alarms else math.inf
            until = min(time.monotonic() + _SECONDS_TO_GATHER, next_alarm)
            while 2 * (self._inbox.qsize() + 1) < self._in_flight and time.monotonic() < until:
                time.sleep(_SECONDS_TO_GATHER / 8)

    def long_wait(self) -> str | None:
        """Why a host is not being asked, when that will go on for a while."""
        due, name = max(self._alarms, default=(0, ""))
        if (seconds := due - time.monotonic()) < _WAIT_WORTH_TELLING:
            return None
        throttle, cause = throttle_of(name), "a failed page will be tried again"
        if throttle.next_start(self._settings.delay) >= due:
            cause = throttle.cause_of_wait(self._settings.delay)
        return f"Waiting {seconds:,.0f} s for {name}: {cause}."

    @property
    def _has_room(self) -> bool:
        # A task that queued in a cluster would start late, and so too near the next one.
        return self._in_flight < (self._cluster.slots if self._cluster else most_requests())

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            self._hosts[name] = _Host(name, throttle_of(name))
        return self._hosts[name]

    def _is_supplied(self, host: str, supply: Supply) -> bool:
        return supply.has_job(host) and self._bans.watch_of(host).ban is None

    def _is_full(self, host: _Host) -> bool:
        # A task on another machine starts at a moment that is known only once it has answered.
        is_in_doubt = self._cluster and host.throttle.asked_for(self._settings.delay)
        is_alone = is_in_doubt or self._access.storage.needs_one_tab
        # No host may take every thread.
        most = 1 if is_alone else min(self._settings.concurrency, most_requests() // 2)
        return max(host.in_flight, len(host.throttle.in_flight)) >= most

    def _serve(self, host: _Host, supply: Supply | None) -> None:
        """Starts at most one job, so that hosts share the threads, or else sets an alarm."""
        is_full, due = self._is_full(host), math.inf
        if is_full and not host.in_flight:
            # Another dispatcher has the slots, and will not say when it frees one.
            due = time.monotonic() + _SECONDS_BETWEEN_LOOKS_FOR_A_SLOT
        may_take = len(host.queue) < _MOST_BACKING_OFF and not is_full
        for job in host.queue:
            if is_full and job.needs_a_slot:
                continue
            verdict = self._verdict_on(job)
            if isinstance(verdict, Job):
                return self.add(verdict)
            if isinstance(verdict, Failure) or verdict <= time.monotonic():
                host.queue.remove(job)
                self._awake[host] = None
                return self._start(job, host, verdict if isinstance(verdict, Failure) else None)
            due = min(due, verdict)
            # Only a job that is backing off lets a new one go before it.
            may_take = may_take and job.not_before >= verdict
        if may_take and supply and self._is_supplied(host.name, supply):
            if (turn := host.throttle.next_start(self._settings.delay)) <= time.monotonic():
                return self.add(supply.take_job(host.name), first=False)
            due = min(due, turn)
        if due < host.alarm:
            host.alarm = due
            heapq.heappush(self._alarms, (due, host.name))
        return None

    def _verdict_on(self, job: Job[Any]) -> Verdict:
        earliest = job.not_before
        for policy in self._policies:
            verdict = policy.check(job)
            if isinstance(verdict, Failure | Job):
                return verdict
            earliest = max(earliest, verdict)
        return earliest

    def _start(self, job: Job[Any], host: _Host, refusal: Failure | None) -> None:
        request = refusal or self._request(job)
        if isinstance(request, Failure):
            _log.info("Not asking for %s: %s", job.target.url, request.message)
            self._inbox.put(Done(job, Answer(request, has_asked=False)))
            return
        throttle, started = host.throttle, time.monotonic()
        start_before = throttle.last_start
        if job.takes_a_turn:
            throttle.last_start = started
        if job.asks_site:
            _log.debug("%s %s (%s)", job.target.method, job.target.url, type(job).__name__)
            throttle.in_flight.add(job)
        host.in_flight += 1
        self._in_flight += 1

        def land(future: Future[Answer[Any]]) -> None:
            # The slot is free for others even if nobody calls `work` again.
            throttle.in_flight.discard(job)
            self._inbox.put(_Flight(job, future, started, start_before))

        self._launch(job, partial(job.task, request), host).add_done_callback(land)

    def _launch(self, job: Job[Any], work: Callable[[], _T], host: _Host) -> Future[_T]:
        if self._cluster and job.is_portable:
            return self._cluster.submit(work, host.name)
        # A busy worker may start a little late, which would shorten the delay before the next.
        is_unpaced = not host.throttle.asked_for(self._settings.delay)
        if self._pool and self._pool.is_ready and is_unpaced and isinstance(job, PageJob):
            return self._pool.submit(work)
        return self._threads.submit(work)

    def _request(self, job: Job[Any]) -> Request | Failure:
        settings, access = self._settings, self._access
        request = Request(job.target, settings.timeout, int(settings.max_megabytes * 10**6))
        request.proxy, request.is_guarded = access.proxy, job.is_guarded
        request.referrer, request.follows_refresh = job.referrer, job.follows_refresh
        try:
            request.secrets = access.secrets_to_ask(job.target)
            for policy in self._policies if job.asks_site else ():
                policy.prepare(job, request)
        except Exception as error:
            return self._failure_from(job, error)
        return request

    def _finish(self, arrival: _Flight | Done) -> Iterator[Done]:
        self._jobs -= 1
        # Others at the first host may have been waiting for this job, as they do for robots.txt.
        self.wake(host_of(arrival.job.first_url))
        done = arrival if isinstance(arrival, Done) else self._landed(*arrival)
        for reaction in through(self._policies, done):
            if isinstance(reaction, Job):
                self.add(reaction)
            elif reaction.job.result is not None:
                reaction.job.result.set_result(reaction.answer)
            else:
                yield reaction

    def _landed(
        self, job: Job[Any], future: Future[Answer[Any]], started: float, start_before: float
    ) -> Done:
        host = self._host(host_of(job.target.url))
        host.in_flight -= 1
        self._in_flight -= 1
        self._awake[host] = None
        # Whatever one page does, the run goes on.
        error = future.exception()
        answer = future.result() if error is None else Answer(self._failure_from(job, error))
        if not answer.has_asked and host.throttle.last_start == started:
            host.throttle.last_start = start_before
        elif self._cluster and isinstance(job, PageJob):
            host.throttle.last_start = time.monotonic()
        if answer.head is not None:
            _log.debug("%s from %s", answer.head.status, job.target.url)
        return Done(job, answer)

    def _failure_from(self, job: Job[Any], error: BaseException) -> Failure:
        if isinstance(error, RowpickError):
            return failure_of(error)
        fault = OwnFault.of(error)
        trace = self._access.secrets.hide(fault.trace)
        _log.error("Rowpick failed on %s\n%s", job.target.url, trace.rstrip())
        problem = (
            f"Rowpick itself failed on this page, with {fault.kind}. That is no fault of "
            'the site or the recipe; "recipe -v run" shows where, for a bug report.'
        )
        return Failure(problem, cause="fault")
