"""Obeying robots.txt: reading it before any page of its origin, and refusing what it bars."""

import math
import time
from functools import partial
from typing import Any

from rowpick.crawl.http.messages import CRAWLER_NAME, Answer, Request, Response
from rowpick.crawl.jobs import Done, Job, RobotsJob
from rowpick.crawl.policies.policy import Policy, Reactions, Verdict
from rowpick.crawl.policies.robots_rules import RobotsRules
from rowpick.crawl.policies.throttle import throttle_at
from rowpick.crawl.tasks.perform import perform
from rowpick.web.addresses import origin_of
from rowpick.web.failures import Failure
from rowpick.web.target import Target

_SECONDS_VALID = 24 * 3600
_SECONDS_UNTIL_ASKING_AGAIN = 60
# The standard asks for at least 500 KiB.
_MAX_BYTES = 2**20


def robots_text(response: Response, _request: Request) -> str:
    body = b""
    for chunk in response.chunks:
        if len(body := body + chunk) > _MAX_BYTES:
            # Half of a rule would say something else.
            body = body[: max(body.rfind(b"\n"), body.rfind(b"\r"), 0)]
            break
    return body.decode("utf-8-sig", "backslashreplace")


class Robots:
    """What one origin allows, by its robots.txt or by the lack of one."""

    def __init__(self, outcome: str | Failure) -> None:
        """`outcome` is the file's text, or why it could not be had."""
        self._rules = RobotsRules(outcome, CRAWLER_NAME) if isinstance(outcome, str) else None
        self._barrier = _barrier(outcome) if isinstance(outcome, Failure) else None
        lifetime = _SECONDS_UNTIL_ASKING_AGAIN if self._barrier else _SECONDS_VALID
        self.read = time.monotonic()
        self.expires = self.read + lifetime
        self.crawl_delay = self._rules.crawl_delay if self._rules else 0
        self.is_private = False
        """The origin is private, so a job that no public page led to may still get the file."""

    def refusal(self, url: str) -> Failure | None:
        if self._rules and not self._rules.allows(url):
            return Failure("The site's robots.txt bars crawlers from this page.", cause="barred")
        return self._barrier


def _barrier(failure: Failure) -> Failure | None:
    """A site that has no robots.txt allows everything; one whose rules are unknown, nothing."""
    if failure.status is None:
        return failure
    if failure.status >= 500 or failure.status in (408, 429):
        return Failure(
            f"The site's robots.txt could not be read (status {failure.status}), "
            "so none of its pages may be.",
            cause="transient",
        )
    return None


ROBOTS: dict[str, Robots] = {}
"""By origin, for every request of the process. It holds only what any recipe would be told."""


class ObeyingRobots(Policy):
    """Sends for each origin's file when it is first needed, and again when it has expired."""

    def __init__(self, read_since: float) -> None:
        """What the process read before that moment is read again."""
        self._read_since = read_since
        self._own: dict[str, Robots] = {}
        self._awaited: set[str] = set()

    def known(self, url: str, *, is_guarded: bool = False) -> Robots | None:
        origin = origin_of(url)
        for robots in (ROBOTS.get(origin), self._own.get(origin)):
            if robots is None or robots.read < self._read_since:
                continue
            if time.monotonic() < robots.expires and (is_guarded or not robots.is_private):
                return robots
        return None

    def check(self, job: Job[Any]) -> Verdict:
        if not job.obeys_robots:
            return 0
        if robots := self.known(job.target.url, is_guarded=job.is_guarded):
            return robots.refusal(job.target.url) or 0
        if (origin := origin_of(job.target.url)) in self._awaited:
            return math.inf
        self._awaited.add(origin)
        task = partial(perform, robots_text)
        return RobotsJob(Target(f"{origin}/robots.txt"), task, is_guarded=job.is_guarded)

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        if not isinstance(job, RobotsJob):
            yield Done(job, answer)
            return
        origin, robots = origin_of(job.first_url), Robots(answer.outcome)
        self._awaited.discard(origin)
        if answer.failure is None or answer.failure.status in (404, 410):
            ROBOTS[origin] = robots
            throttle_at(origin).crawl_delays[origin] = robots.crawl_delay
        else:
            # Another recipe's login or proxy may get a file that this one's did not.
            self._own[origin] = robots
            # A public origin that redirects to a private address would do so for any job.
            robots.is_private = answer.failure.cause == "private" and not job.redirects
