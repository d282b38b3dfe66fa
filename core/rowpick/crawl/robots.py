"""What an origin's robots.txt allows, by RFC 9309."""

import math
import time

from protego import Protego

from rowpick.crawl.messages import CRAWLER_NAME, Failure, Response

_SECONDS_VALID = 24 * 3600
_SECONDS_UNTIL_ASKING_AGAIN = 60
# The standard asks for at least 500 KiB.
_MAX_BYTES = 2**20


def robots_text(response: Response) -> str:
    # Protego loses the first group after a byte order mark.
    return response.body[:_MAX_BYTES].decode("utf-8-sig", "replace")


class Robots:
    def __init__(self, outcome: str | Failure) -> None:
        """`outcome` is the file's text, or why it could not be had."""
        self._rules = Protego.parse(outcome if isinstance(outcome, str) else "")
        self._barrier = _barrier(outcome) if isinstance(outcome, Failure) else None
        lifetime = _SECONDS_UNTIL_ASKING_AGAIN if self._barrier else _SECONDS_VALID
        self.expires = time.monotonic() + lifetime

    @property
    def crawl_delay(self) -> float:
        delay = self._rules.crawl_delay(CRAWLER_NAME) or 0
        return delay if math.isfinite(delay) else 0

    def refusal(self, url: str) -> Failure | None:
        if self._barrier is None and not self._rules.can_fetch(url, CRAWLER_NAME):
            return Failure("The site's robots.txt bars crawlers from this page.")
        return self._barrier


def _barrier(failure: Failure) -> Failure | None:
    """A site that has no robots.txt allows everything; one whose rules are unknown, nothing."""
    if failure.status is None:
        return failure
    if failure.may_pass:
        return Failure(
            f"The site's robots.txt could not be read (status {failure.status}), "
            "so none of its pages may be."
        )
    return None
