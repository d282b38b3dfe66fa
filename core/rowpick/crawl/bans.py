"""Noticing that a host has begun to refuse the crawler, so that it is asked no more."""

from dataclasses import dataclass, field

from rowpick.failures import Failure

_REFUSING = (403, 429, 503)
# A site may have a few forbidden pages side by side, and one busy page is tried several times.
_REFUSALS_IN_A_ROW = 12
_FEWEST_PAGES = 3
# A run that is tried again begins with the pages that were refused, and has to get past them.
_REFUSALS_BEFORE_ANY_ANSWER = 50


@dataclass(slots=True)
class BanWatch:
    """For one host."""

    host: str
    ban: Failure | None = None
    """What every later visit gets, once there is one."""
    _has_answered: bool = False
    _refusals: int = 0
    _refused_pages: set[str] = field(default_factory=set)

    def note_answer(self) -> None:
        self._has_answered, self._refusals = True, 0
        self._refused_pages.clear()

    def note_failure(self, url: str, failure: Failure) -> None:
        if failure.status not in _REFUSING and failure.cause != "blocked":
            return
        self._refusals += 1
        self._refused_pages.add(url)
        most = _REFUSALS_IN_A_ROW if self._has_answered else _REFUSALS_BEFORE_ANY_ANSWER
        if (
            self.ban is None
            and self._refusals >= most
            and len(self._refused_pages) >= _FEWEST_PAGES
        ):
            problem = (
                f"{self.host} refused {self._refusals} requests in a row, so it was asked no more. "
                f"Try again later, with a longer delay. {failure.message}"
            )
            self.ban = Failure(problem, failure.status, "refused")
