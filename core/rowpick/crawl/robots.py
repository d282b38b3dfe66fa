"""What an origin's robots.txt allows, by RFC 9309."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rowpick.addresses import origin_of
from rowpick.crawl.messages import CRAWLER_NAME, Answer, Request, Response
from rowpick.crawl.robots_rules import RobotsRules
from rowpick.crawl.tasks import perform
from rowpick.crawl.visits import Visit
from rowpick.failures import Failure
from rowpick.target import Target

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
    def __init__(self, outcome: str | Failure, name: str = CRAWLER_NAME) -> None:
        """`outcome` is the file's text, or why it could not be had."""
        self._rules = RobotsRules(outcome, name) if isinstance(outcome, str) else None
        self._barrier = _barrier(outcome) if isinstance(outcome, Failure) else None
        lifetime = _SECONDS_UNTIL_ASKING_AGAIN if self._barrier else _SECONDS_VALID
        self.expires = time.monotonic() + lifetime

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay if self._rules else 0

    @property
    def is_private(self) -> bool:
        return self._barrier is not None and self._barrier.cause == "private"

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
            cause="passing",
        )
    return None


class RobotsByOrigin:
    """Sends for each origin's file when it is first needed, and again when it has expired."""

    def __init__(
        self, send: Callable[[Visit[Any]], None], set_crawl_delay: Callable[[str, float], None]
    ) -> None:
        self._send, self._set_crawl_delay = send, set_crawl_delay
        self._robots: dict[str, Robots] = {}
        self._waiting: dict[str, list[Callable[[], None]]] = {}

    def known(self, url: str, is_guarded: bool, on_arrival: Callable[[], None]) -> Robots | None:
        """None while the file is on its way."""
        origin = origin_of(url)
        robots = self._robots.get(origin)
        if robots and robots.expires > time.monotonic() and (is_guarded or not robots.is_private):
            return robots
        if origin not in self._waiting:
            task, keep = partial(perform, robots_text), partial(self._keep, origin)
            self._send(Visit(Target(f"{origin}/robots.txt"), task, keep, "robots", {}, is_guarded))
        self._waiting.setdefault(origin, []).append(on_arrival)
        return None

    def when_known(self, url: str, is_guarded: bool, use: Callable[[Robots], None]) -> None:
        if robots := self.known(url, is_guarded, partial(self.when_known, url, is_guarded, use)):
            use(robots)

    def _keep(self, origin: str, answer: Answer[str]) -> None:
        self._robots[origin] = robots = Robots(answer.outcome)
        self._set_crawl_delay(origin, robots.crawl_delay)
        for on_arrival in self._waiting.pop(origin):
            on_arrival()
