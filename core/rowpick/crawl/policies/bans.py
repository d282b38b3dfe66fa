"""Noticing that a host has begun to refuse the crawler, so that it is asked no more."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from rowpick.crawl.http.messages import Answer, Request, Response
from rowpick.crawl.jobs import BrowserJob, Done, Job, PageJob
from rowpick.crawl.policies.policy import Policy, Reactions, Verdict
from rowpick.crawl.tasks.perform import perform
from rowpick.web.addresses import host_of
from rowpick.web.failures import Failure

_log = logging.getLogger(__name__)

_REFUSING = (403, 429, 503)
# A site may have a few forbidden pages side by side, and one busy page is tried several times.
_REFUSALS_IN_A_ROW = 12
_FEWEST_PAGES = 3
# A run that is tried again begins with the pages that were refused, and has to get past them.
_REFUSALS_BEFORE_ANY_ANSWER = 50
_REFUSALS_TO_CLOSE_A_FOLDER = 20


@dataclass(slots=True)
class BanWatch:
    """One host's answers and refusals, and the ban that they amount to."""

    host: str
    ban: Failure | None = None
    """What every later job gets, once there is one."""
    suspicion: Failure | None = None
    """The ban that there will be, unless the witness still answers."""
    witness: Job[Any] | None = None
    """The last page that answered."""
    is_being_probed: bool = False
    _refusals: int = 0
    _refused_pages: set[str] = field(default_factory=set)
    _open_folders: set[str] = field(default_factory=set)
    """The folders in which a page has answered, however deep."""
    _in_a_row: Counter[str] = field(default_factory=Counter)
    """The latest refusals by folder, for folders in which nothing has answered."""
    _forbidden: Counter[str] = field(default_factory=Counter)
    """The refusals by folder that have turned out to be no ban."""

    @property
    def _may_be_a_private_folder(self) -> bool:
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

    def settle(self, witness_url: str, *, is_banned: bool) -> None:
        if is_banned:
            self.ban = self.suspicion
        else:
            self._forbidden += self._in_a_row
            self.note_answer(witness_url)
        self.suspicion, self.is_being_probed = None, False

    def note_failure(self, url: str, failure: Failure) -> None:
        if failure.status not in _REFUSING and failure.cause != "blocked":
            return
        self._refusals += 1
        self._refused_pages.add(url)
        is_forbidden = failure.status == 403 and failure.cause is None
        if is_forbidden and (folder := self._unopened_folder(url)):
            self._in_a_row[folder] += 1
        most = _REFUSALS_IN_A_ROW if self._open_folders else _REFUSALS_BEFORE_ANY_ANSWER
        is_enough = self._refusals >= most and len(self._refused_pages) >= _FEWEST_PAGES
        if not is_enough or self.ban or self.suspicion:
            return
        problem = (
            f"{self.host} refused {self._refusals} requests in a row, so it was asked no more. "
            f"Try again later, with a longer delay. {failure.message}"
        )
        ban = Failure(problem, failure.status, "refused")
        if self.witness and self._may_be_a_private_folder:
            self.suspicion = ban
        else:
            self.ban = ban

    def _unopened_folder(self, url: str) -> str | None:
        return next((each for each in _folders(url) if each not in self._open_folders), None)


class Bans(Policy):
    """Counts each host's refusals, retries included, and gives its ban to every later job."""

    def __init__(self) -> None:
        self._watches: dict[str, BanWatch] = {}

    def watch_of(self, host: str) -> BanWatch:
        if host not in self._watches:
            self._watches[host] = BanWatch(host)
        return self._watches[host]

    def check(self, job: Job[Any]) -> Verdict:
        if not (job.asks_site and job.obeys_robots):
            return 0
        return self.watch_of(host_of(job.target.url)).refusal(job.target.url) or 0

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        watch, failure = self.watch_of(host_of(job.target.url)), answer.failure
        # The probe's own answer must not wipe out the refusals that it was sent about.
        is_counted = job.takes_a_turn and answer.has_asked and not isinstance(job, _Probe)
        if is_counted and (failure is None or failure.cause == "unchanged"):
            watch.note_answer(job.target.url)
            if isinstance(job, PageJob | BrowserJob) and job.target.body is None:
                watch.witness = job
        elif is_counted and failure:
            watch.note_failure(job.target.key, failure)
            answer = answer.failing(watch.ban or failure)
        yield Done(job, answer)


@dataclass(eq=False, kw_only=True)
class _Probe(PageJob[None]):
    """A page that has answered before, of which only the status is wanted now."""

    held: Done


@dataclass
class BanProbes(Policy):
    """Tells a ban from a private folder. The refused page waits, to be told which it was."""

    bans: Bans

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        if isinstance(job, _Probe):
            watch = self.bans.watch_of(host_of(job.first_url))
            watch.settle(job.first_url, is_banned=answer.failure is not None)
            job, answer = job.held
            yield Done(job, answer.failing(watch.ban) if watch.ban else answer)
            return
        watch = self.bans.watch_of(host_of(job.target.url))
        witness = None if watch.is_being_probed else watch.witness
        if not (answer.failure and watch.suspicion and witness):
            yield Done(job, answer)
            return
        _log.info("Asking for %s again, to tell a ban from a private folder", witness.target.url)
        watch.is_being_probed = True
        probe = _Probe(witness.target, partial(perform, _unread), held=Done(job, answer))
        probe.inputs, probe.referrer = witness.inputs, witness.referrer
        probe.accept, probe.is_guarded = witness.accept, witness.is_guarded
        yield probe


def _unread(_response: Response, _request: Request) -> None:
    """Only the status is wanted."""


def _folders(url: str) -> list[str]:
    """Lists the folders that an address lies in, from the root inwards."""
    path = urlsplit(url).path or "/"
    return [path[: place + 1] for place, sign in enumerate(path) if sign == "/"]
