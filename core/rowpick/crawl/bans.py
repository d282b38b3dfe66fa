"""Noticing that a host has begun to refuse the crawler, so that it is asked no more."""

from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from rowpick.failures import Failure

_REFUSING = (403, 429, 503)
# A site may have a few forbidden pages side by side, and one busy page is tried several times.
_REFUSALS_IN_A_ROW = 12
_FEWEST_PAGES = 3
# A run that is tried again begins with the pages that were refused, and has to get past them.
_REFUSALS_BEFORE_ANY_ANSWER = 50
_REFUSALS_TO_CLOSE_A_FOLDER = 20


@dataclass(slots=True)
class BanWatch:
    """For one host."""

    host: str
    ban: Failure | None = None
    """What every later visit gets, once there is one."""
    _refusals: int = 0
    _refused_pages: set[str] = field(default_factory=set)
    _open_folders: set[str] = field(default_factory=set)
    """Those in which a page has answered, however deep."""
    _in_a_row: Counter[str] = field(default_factory=Counter)
    """The latest refusals by folder, for folders in which nothing has answered."""
    _forbidden: Counter[str] = field(default_factory=Counter)
    """The same, for refusals that have turned out to be no ban."""

    @property
    def may_be_a_private_folder(self) -> bool:
        """Whether most of the refusals lie together, where nothing ever answered."""
        together = sum(count for count in self._in_a_row.values() if count >= _FEWEST_PAGES)
        return 2 * together > self._refusals

    def refusal(self, url: str) -> Failure | None:
        """Why this address is not asked for."""
        if self.ban is not None or not self._forbidden:
            return self.ban
        folder = self._unopened_folder(url)
        if folder is None or self._forbidden[folder] < _REFUSALS_TO_CLOSE_A_FOLDER:
            return None
        return Failure(
            f"{self.host} forbade every page in {folder} that was asked for, so the rest of that "
            "folder was left alone."
        )

    def note_answer(self, url: str) -> None:
        self._open_folders.update(_folders(url))
        self._refusals = 0
        self._refused_pages.clear()
        self._in_a_row.clear()

    def note_no_ban(self, url: str) -> None:
        """This page, which answered before the refusals, still does."""
        self._forbidden += self._in_a_row
        self.note_answer(url)

    def note_failure(self, url: str, failure: Failure) -> Failure | None:
        """Returns the ban that the refusals so far suggest."""
        if failure.status not in _REFUSING and failure.cause != "blocked":
            return None
        self._refusals += 1
        self._refused_pages.add(url)
        is_forbidden = failure.status == 403 and failure.cause is None
        if is_forbidden and (folder := self._unopened_folder(url)):
            self._in_a_row[folder] += 1
        most = _REFUSALS_IN_A_ROW if self._open_folders else _REFUSALS_BEFORE_ANY_ANSWER
        if self._refusals < most or len(self._refused_pages) < _FEWEST_PAGES:
            return None
        problem = (
            f"{self.host} refused {self._refusals} requests in a row, so it was asked no more. "
            f"Try again later, with a longer delay. {failure.message}"
        )
        return Failure(problem, failure.status, "refused")

    def _unopened_folder(self, url: str) -> str | None:
        return next((each for each in _folders(url) if each not in self._open_folders), None)


def _folders(url: str) -> list[str]:
    """From the root inwards."""
    path = urlsplit(url).path or "/"
    return [path[: place + 1] for place, sign in enumerate(path) if sign == "/"]
