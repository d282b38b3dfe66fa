"""Takes each address to its end: through robots.txt, the host's pace, redirects and retries.

Every request that Rowpick's crawler makes is started here, so none can skip these manners.
"""

import heapq
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from typing import Any

from rowpick.addresses import host_of, origin_of
from rowpick.crawl.access import Access
from rowpick.crawl.bans import BanWatch
from rowpick.crawl.executor import Cluster, Threads
from rowpick.crawl.heads import as_sent
from rowpick.crawl.jar import Jar
from rowpick.crawl.messages import Answer, Head, Request, Response
from rowpick.crawl.open_files import most_requests
from rowpick.crawl.pace import Pace
from rowpick.crawl.redirects import MAX_REDIRECTS, TOO_MANY, Redirect, goes_back, redirect_of
from rowpick.crawl.robots import RobotsByOrigin
from rowpick.crawl.statuses import retry_after
from rowpick.crawl.tasks import perform
from rowpick.crawl.visits import Supply, Visit
from rowpick.errors import OwnFault, RowpickError
from rowpick.failures import Failure, failure_of
from rowpick.recipe.settings import CrawlSettings

_log = logging.getLogger(__name__)

_FIRST_BACK_OFF = 0.5
_LONGEST_BACK_OFF = 60
_MOST_BACKING_OFF = 50
_WAIT_WORTH_TELLING = 3


@dataclass(eq=False, slots=True)
class _Host:
    name: str
    pace: Pace
    watch: BanWatch
    queue: list[Visit[Any]] = field(default_factory=list)
    alarm: float = math.inf
    witness: Visit[Any] | None = None
    """The last page that answered. Asking for it again tells a ban from a private folder."""
    is_in_question: bool = False


def _unread(_response: Response, _request: Request) -> None:
    """Only the status is wanted."""


_ASK_AGAIN = partial(perform, _unread)


class Dispatcher:
    """One thread adds visits and calls `work`. Others may call `soon` and `delay_for`."""

    def __init__(
        self,
        settings: CrawlSettings,
        access: Access,
        jar: Jar,
        supply: Supply | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        self._settings, self._access, self._jar, self._supply = settings, access, jar, supply
        self._threads, self._cluster = Threads(), cluster
        self._robots = RobotsByOrigin(self.add, self._set_crawl_delay)
        self._hosts: dict[str, _Host] = {}
        self._awake: dict[_Host, None] = {}
        self._alarms: list[tuple[float, str]] = []
        self._visits = self._in_flight = 0
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()

    @property
    def is_idle(self) -> bool:
        supply = self._supply
        waiting = chain((host.name for host in self._awake), (name for _, name in self._alarms))
        return not self._visits and not (supply and any(map(supply.has_visit, waiting)))

    def add(self, visit: Visit[Any], *, first: bool = True) -> None:
        host = self._host(host_of(visit.target.url))
        host.queue.insert(0 if first else len(host.queue), visit)
        self._visits += 1
        self._awake[host] = None

    def wake(self, host: str) -> None:
        """The supply may have a visit for it."""
        self._awake[self._host(host)] = None

    def soon(self, job: Callable[[], None]) -> None:
        self._inbox.put(job)

    def ask_robots(
        self, url: str, on_verdict: Callable[[Failure | None], None], *, is_guarded: bool = False
    ) -> None:
        """With None where the address is allowed."""
        self._robots.when_known(url, is_guarded, lambda robots: on_verdict(robots.refusal(url)))

    def work(self, seconds: float) -> None:
        """Start what is due, and handle the answers that come within so many seconds."""
        while self._alarms and self._alarms[0][0] <= time.monotonic():
            host = self._hosts[heapq.heappop(self._alarms)[1]]
            host.alarm, self._awake[host] = math.inf, None
        while self._has_room and self._awake and self._inbox.qsize() < most_requests():
            host = next(iter(self._awake))
            del self._awake[host]
            self._serve(host)
        due = self._alarms[0][0] - time.monotonic() if self._alarms else seconds
        with suppress(Empty):
            self._inbox.get(timeout=0 if self.is_idle else max(min(seconds, due), 0))()
            for _ in range(self._inbox.qsize()):
                self._inbox.get_nowait()()

    def is_banned_by(self, host: str) -> bool:
        return host in self._hosts and self._hosts[host].watch.ban is not None

    def delay_for(self, host: str) -> float:
        """For a task that loads a further page by itself."""
        known = self._hosts.get(host)
        return known.pace.asked_for if known else self._settings.delay

    def long_wait(self) -> str | None:
        """Why a host is not being asked, when that will go on for a while."""
        if not self._alarms:
            return None
        due, name = max(self._alarms)
        pace, seconds = self._hosts[name].pace, due - time.monotonic()
        if seconds < _WAIT_WORTH_TELLING:
            return None
        cause = (
            pace.cause_of_wait if pace.next_start >= due else "a failed page will be tried again"
        )
        return f"Waiting {seconds:,.0f} s for {name}: {cause}."

    @property
    def _has_room(self) -> bool:
        # A task that queued in a cluster would start late, and so too near the next one.
        return self._in_flight < (self._cluster.slots if self._cluster else most_requests())

    def _host(self, name: str) -> _Host:
        if name not in self._hosts:
            # No host may take every thread.
            concurrency = min(self._settings.concurrency, most_requests() // 2)
            self._hosts[name] = _Host(name, Pace(self._settings.delay, concurrency), BanWatch(name))
        return self._hosts[name]

    def _set_crawl_delay(self, origin: str, seconds: float) -> None:
        pace = self._host(host_of(origin)).pace
        pace.crawl_delay = max(pace.crawl_delay, seconds)

    def _serve(self, host: _Host) -> None:
        """One visit at a turn, so that hosts share the threads."""
        # A task on another machine starts at a moment that is known only once it has answered.
        is_in_doubt = self._cluster is not None and host.pace.in_flight and host.pace.asked_for
        is_full = host.pace.is_full or bool(is_in_doubt)
        due, may_take = math.inf, len(host.queue) < _MOST_BACKING_OFF and not is_full
        for visit in host.queue:
            # A page in the browser may be waiting for this very robots.txt.
            if is_full and visit.kind != "robots":
                continue
            earliest = self._earliest(visit, host)
            if earliest <= time.monotonic():
                host.queue.remove(visit)
                self._awake[host] = None
                self._start(visit, host)
                return
            due = min(due, earliest)
            may_take = may_take and visit.not_before >= earliest
        if may_take and self._supply is not None and self._supply.has_visit(host.name):
            due = min(due, host.pace.next_start)
            if host.pace.next_start <= time.monotonic():
                self.add(self._supply.take_visit(host.name), first=False)
                return
        if due < host.alarm:
            host.alarm = due
            heapq.heappush(self._alarms, (due, host.name))

    def _earliest(self, visit: Visit[Any], host: _Host) -> float:
        if visit.kind == "local":
            return 0
        if visit.kind == "robots":
            # The delay is between pages: a run does not sit idle after reading robots.txt.
            return max(host.pace.held_until, visit.not_before)
        if refusal := host.watch.refusal(visit.target.url):
            visit.refusal = refusal
            return 0
        robots = self._robots.known(
            visit.target.url, visit.is_guarded, partial(self.wake, host.name)
        )
        if robots is None:
            return math.inf
        visit.refusal = robots.refusal(visit.target.url)
        turn = host.pace.held_until if visit.kind == "sheet" else host.pace.next_start
        return 0 if visit.refusal else max(turn, visit.not_before)

    def _start(self, visit: Visit[Any], host: _Host) -> None:
        try:
            request = self._request(visit)
        except RowpickError as error:
            visit.refusal = failure_of(error)
        except Exception as error:
            visit.refusal = self._own_fault(visit, error)
        if visit.refusal is not None:
            self.soon(partial(self._refuse, visit, visit.refusal))
            return
        if visit.kind != "local":
            _log.debug("%s %s (%s)", visit.target.method, visit.target.url, visit.kind)
        before, started = host.pace.last_start, time.monotonic()
        if visit.kind not in ("robots", "sheet", "local"):
            host.pace.last_start = started
        host.pace.in_flight += 1
        self._in_flight += 1

        def answered(future: Future[Answer[Any]]) -> None:
            # Whatever one page does, the run goes on.
            error = future.exception()
            answer = future.result() if error is None else Answer(self._own_fault(visit, error))
            if not answer.has_asked and host.pace.last_start == started:
                host.pace.last_start = before
            elif self._cluster is not None and visit.kind == "page":
                host.pace.last_start = time.monotonic()
            self._handle(visit, host, answer)

        is_portable = self._cluster is not None and visit.kind in ("page", "robots")
        executor = self._cluster if self._cluster and is_portable else self._threads
        future = executor.submit(visit.task, request)
        future.add_done_callback(lambda done: self.soon(partial(answered, done)))

    def _own_fault(self, visit: Visit[Any], error: BaseException) -> Failure:
        fault = OwnFault.of(error)
        trace = self._access.secrets.hide(fault.trace)
        _log.error("Rowpick failed on %s\n%s", visit.target.url, trace.rstrip())
        problem = (
            f"Rowpick itself failed on this page, with {fault.kind}. That is no fault of "
            'the site or the recipe; "recipe -v run" shows where, for a bug report.'
        )
        return Failure(problem, cause="fault")

    def _refuse(self, visit: Visit[Any], refusal: Failure) -> None:
        _log.info("Not asking for %s: %s", visit.target.url, refusal.message)
        self._visits -= 1
        visit.on_done(Answer(refusal, has_asked=False))

    def _request(self, visit: Visit[Any]) -> Request:
        target, settings, access = visit.target, self._settings, self._access
        origin = origin_of(target.url)
        is_local, referrer = visit.kind == "local", visit.referrer
        written = {} if is_local else access.headers(visit, origin)
        headers = {name: as_sent(value) for name, value in written.items()}
        if not is_local and (cookies := self._jar.header_for(target.url)):
            headers["cookie"] = "; ".join(filter(None, (headers.get("cookie"), cookies)))
        if visit.copy is not None and visit.copy.url == target.url and target.body is None:
            known = {
                "if-none-match": visit.copy.etag,
                "if-modified-since": visit.copy.last_modified,
            }
            headers |= {name: value for name, value in known.items() if value}
        return Request(
            *(target, settings.timeout, int(settings.max_megabytes * 10**6), headers),
            *(access.secrets_for(origin), access.proxy, visit.is_guarded),
            self._jar.cookies if visit.kind == "browser" else (),
            is_last_try=visit.failures >= self._retries_for(visit),
            referrer=referrer,
            follows_refresh=visit.follows_refresh,
        )

    def _handle(self, visit: Visit[Any], host: _Host, answer: Answer[Any]) -> None:
        host.pace.in_flight -= 1
        self._in_flight -= 1
        self._visits -= 1
        self._awake[host] = None
        self._jar.add(answer.cookies or ())
        head, outcome = answer.head, answer.outcome
        if isinstance(outcome, Failure):
            outcome = replace(outcome, message=self._access.secrets.hide(outcome.message))
            answer = replace(answer, outcome=outcome)
        is_passing = isinstance(outcome, Failure) and outcome.cause == "passing"
        if is_passing and answer.has_asked and visit.kind != "sheet":
            host.pace.note_error()
            if head is not None:
                host.pace.held_until = max(
                    host.pace.held_until, time.monotonic() + retry_after(head)
                )
        elif head is not None and visit.kind == "page":
            host.pace.note_answer(head.seconds)
        if head is not None:
            self._jar.remember(head)
            _log.debug("%s from %s", head.status, visit.target.url)
        suspected = (
            None
            if visit.kind in ("robots", "sheet", "local")
            else self._watch(visit, host, outcome)
        )
        if suspected and host.watch.ban is None and not host.is_in_question:
            if host.witness is not None and host.watch.may_be_a_private_folder:
                self._question(
                    host, host.witness, suspected, partial(self._end, visit, host, answer)
                )
                return
            host.watch.ban = suspected
        self._end(visit, host, answer)

    def _end(self, visit: Visit[Any], host: _Host, answer: Answer[Any]) -> None:
        outcome, ban = answer.outcome, host.watch.ban
        if not isinstance(outcome, Failure):
            visit.on_done(answer)
        elif ban and visit.kind not in ("robots", "local") and outcome.cause != "unchanged":
            visit.on_done(replace(answer, outcome=ban))
        elif not self._goes_again(visit, outcome, answer.head):
            visit.on_done(answer)

    def _watch(self, visit: Visit[Any], host: _Host, outcome: object) -> Failure | None:
        """Returns the ban that the host's answers suggest."""
        if isinstance(outcome, Failure) and outcome.cause != "unchanged":
            return host.watch.note_failure(visit.target.key, outcome)
        # The witness's own answer must not wipe out the refusals that it was asked about.
        if visit.task is not _ASK_AGAIN:
            host.watch.note_answer(visit.target.url)
            if visit.kind in ("page", "browser") and visit.target.body is None:
                host.witness = visit
        return None

    def _question(
        self, host: _Host, witness: Visit[Any], ban: Failure, then: Callable[[], None]
    ) -> None:
        def answered(answer: Answer[None]) -> None:
            host.is_in_question = False
            if isinstance(answer.outcome, Failure):
                host.watch.ban = ban
            else:
                host.watch.note_no_ban(witness.target.url)
            then()

        _log.info("Asking for %s again, to tell a ban from a private folder", witness.target.url)
        host.is_in_question = True
        inputs, is_guarded = witness.inputs, witness.is_guarded
        again = Visit(witness.target, _ASK_AGAIN, answered, "page", inputs, is_guarded)
        again.referrer = witness.referrer
        self.add(again)

    def _retries_for(self, visit: Visit[Any]) -> int:
        return 0 if visit.kind in ("step", "sheet", "local") else self._settings.retries

    def _goes_again(self, visit: Visit[Any], failure: Failure, head: Head | None) -> bool:
        if head and (redirect := redirect_of(visit, failure, head, self._access.secrets)):
            self._redirect(visit, redirect, head)
        elif goes_back(visit, failure):
            _log.info("Going back to %s, whose refresh leads to a file", visit.target.url)
            self.add(visit)
        elif head and visit.challenges < 2 and self._access.takes_up_challenge(head, visit.inputs):
            visit.challenges += 1
            _log.info("Answering the digest challenge of %s", visit.target.url)
            self.add(visit)
        elif failure.cause == "passing" and visit.failures < self._retries_for(visit):
            back_off = min(_FIRST_BACK_OFF * 2 ** min(visit.failures, 10), _LONGEST_BACK_OFF)
            visit.failures, visit.not_before = visit.failures + 1, time.monotonic() + back_off
            _log.info("Trying %s again in %g s: %s", visit.target.url, back_off, failure.message)
            self.add(visit)
        else:
            return False
        return True

    def _redirect(self, visit: Visit[Any], redirect: Redirect, head: Head) -> None:
        if visit.redirects == MAX_REDIRECTS:
            visit.on_done(Answer(Failure(TOO_MANY, head.status)))
        elif visit.stops_at is None or not visit.stops_at(redirect.target.url):
            _log.info("%s redirects to %s", visit.target.url, redirect.target.url)
            redirect.move(visit, head)
            self.add(visit)
