"""When a host may be asked again: the recipe's delay, and more where the host is in trouble."""

import math
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from rowpick.crawl.http.messages import Answer
from rowpick.crawl.http.statuses import retry_after
from rowpick.crawl.jobs import Done, Job, PageJob, StyleSheetJob
from rowpick.crawl.policies.policy import Policy, Reactions, Verdict
from rowpick.web.addresses import host_of

_FIRST_CAUTION = 0.1
_LONGEST_CAUTION = 30
# Less than this is the network's noise, or this machine's own load.
_NOTICEABLE_SECONDS = 0.25


@dataclass(slots=True)
class Throttle:
    """What has been asked of one host, and how it has answered. Each recipe brings its delay."""

    last_start: float = -math.inf
    held_until: float = -math.inf
    crawl_delays: dict[str, float] = field(default_factory=dict)
    """What the robots.txt of each of its origins asks for."""
    in_flight: set[Job[Any]] = field(default_factory=set)
    lock: threading.Lock = field(default_factory=threading.Lock)
    """Held from seeing that it is a job's turn until the job has taken it."""
    _after_errors: float = 0
    _usual: float = 0
    _recent: float = 0
    _answers: int = 0

    def asked_for(self, delay: float) -> float:
        return max([delay, *self.crawl_delays.values()])

    def next_start(self, delay: float) -> float:
        return max(self.last_start + self.asked_for(delay) + self._caution, self.held_until)

    def cause_of_wait(self, delay: float) -> str:
        if self.held_until == self.next_start(delay):
            return "the server asked for a pause"
        if self._caution > self.asked_for(delay):
            return "it has become slow or is returning errors"
        if self.asked_for(delay) > delay:
            return "its robots.txt sets the pace"
        return "the recipe's delay sets the pace"

    def note_error(self, delay: float) -> None:
        longest = min(max(8 * self.asked_for(delay), 0.5), _LONGEST_CAUTION)
        first = max(self.asked_for(delay) / 2, _FIRST_CAUTION)
        self._after_errors = min(max(2 * self._after_errors, first), longest)

    def note_answer(self, seconds: float) -> None:
        """What is usual follows slowly, so a host that stays slower is not held back for ever."""
        self._after_errors = self._after_errors / 2 if self._after_errors > 0.01 else 0
        self._answers += 1
        self._recent += (seconds - self._recent) / min(self._answers, 3)
        self._usual += (seconds - self._usual) / (self._answers if self._answers <= 3 else 30)

    @property
    def _caution(self) -> float:
        is_slower = self._recent > 2 * self._usual + _NOTICEABLE_SECONDS
        slowness = min(2 * (self._recent - self._usual), _LONGEST_CAUTION) if is_slower else 0
        return max(self._after_errors, slowness)


THROTTLES: dict[str, Throttle] = {}
"""By host. Every request of the process keeps to these, whichever dispatcher starts it."""


def throttle_at(url: str) -> Throttle:
    return throttle_of(host_of(url))


def throttle_of(host: str) -> Throttle:
    return THROTTLES.get(host) or THROTTLES.setdefault(host, Throttle())


@dataclass
class Throttling(Policy):
    delay: float

    def check(self, job: Job[Any]) -> Verdict:
        if not job.asks_site:
            return 0
        throttle = throttle_at(job.target.url)
        return throttle.next_start(self.delay) if job.takes_a_turn else throttle.held_until

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        throttle, head = throttle_at(job.target.url), answer.head
        if answer.is_transient and not isinstance(job, StyleSheetJob):
            throttle.note_error(self.delay)
            if head is not None:
                asked_until = time.monotonic() + retry_after(head)
                throttle.held_until = max(throttle.held_until, asked_until)
        elif head is not None and isinstance(job, PageJob):
            throttle.note_answer(head.seconds)
        yield Done(job, answer)
