"""Which page of the frontier is next, and whether the run may take one now."""

from dataclasses import dataclass
from typing import Any

from rowpick.crawl.jobs import Job
from rowpick.crawl.planner import Planner
from rowpick.crawl.policies.limits import Limits
from rowpick.crawl.policies.login import LoggingIn
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.start_feed import StartFeed


@dataclass
class Feed:
    """The dispatcher's `Supply` in a run."""

    frontier: Frontier
    starts: StartFeed
    planner: Planner
    limits: Limits
    login: LoggingIn
    _has_held_back: bool = True

    def has_job(self, host: str) -> bool:
        self._has_held_back = self._has_held_back or not self._is_open
        return self._is_open and self.frontier.has_page(host)

    def take_job(self, host: str) -> Job[Any]:
        page = self.frontier.take(host)
        if page.reached_by == "start":
            self.starts.note_taken(page)
        job = self.planner.job_for(page)
        self.limits.count(page, job)
        return job

    def hosts_with_news(self) -> list[str]:
        """The hosts that may have a job now, though they had none when it was last asked."""
        hosts, self.frontier.new_hosts = list(self.frontier.new_hosts), {}
        if self._has_held_back and self._is_open:
            self._has_held_back = False
            return self.frontier.hosts
        return hosts[::-1]

    @property
    def _is_open(self) -> bool:
        return self.limits.has_room and not self.login.holds_the_run
