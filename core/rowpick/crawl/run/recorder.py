"""Writes what each job gave into the run's database."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowpick.crawl.http.messages import Answer
from rowpick.crawl.jobs import Job, LocalJob, StepJob
from rowpick.crawl.policies.limits import Limits
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.crawl.policies.redirects import Redirected
from rowpick.crawl.tasks.browser_replay import Replay
from rowpick.crawl.tasks.downloads import Download, KeptFile, keep_download
from rowpick.crawl.tasks.pages import PageResult
from rowpick.store.pages import Page
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.ledger import Ledger


@dataclass
class Recorder(Policy):
    """The end of a request's way. It gives back only the jobs that go on from there."""

    frontier: Frontier
    ledger: Ledger
    limits: Limits
    files: Path

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        page = job.page
        assert page is not None
        match answer.outcome:
            case Redirected() if not self.ledger.is_redirected_away(page, job.target.url):
                yield job
                return
            case Redirected():
                self.limits.uncount()
            case PageResult() as read:
                yield from self._record(page, read, answer)
            case Download() as download:
                kept = keep_download(download, page.words, page.target.url)
                self.ledger.pass_over(page, file=f"{self.files.name}/{kept.name}")
            case KeptFile(path):
                self.ledger.pass_over(page, file=path)
        self.limits.release_tab(page)

    def _record(self, page: Page, read: PageResult, answer: Answer[Any]) -> Reactions:
        is_public, more = bool(answer.head and answer.head.is_public), answer.continuation
        step = self.ledger.complete(
            page, read.harvest, read.copy, is_public=is_public, has_step=more is not None
        )
        if read.harvest.is_sitemap or read.harvest.is_on_the_way:
            self.limits.uncount()
        if step is not None:
            self.frontier.claim(step)
        if more and step and self.limits.allows_a_page:
            kind = LocalJob if isinstance(more, Replay) else StepJob
            job = kind(step.target, more, page=step)
            self.limits.count(step, job)
            yield job
        elif more:
            more.close()
