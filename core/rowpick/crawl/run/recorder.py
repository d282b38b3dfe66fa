"""Writes what each job gave into the run's database."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rowpick.crawl.http.messages import Answer, Continuation
from rowpick.crawl.jobs import ClickJob, Job, LocalJob, StepJob
from rowpick.crawl.planner import Planner
from rowpick.crawl.policies.limits import Limits
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.crawl.policies.redirects import Redirected
from rowpick.crawl.tasks.browser_replay import Replay
from rowpick.crawl.tasks.downloads import Download, KeptFile, keep_download
from rowpick.crawl.tasks.pages import OpenRows, PageResult
from rowpick.store.pages import Page
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.ledger import Ledger

_Jobs = Callable[[], Iterable[Job[Any]]]


@dataclass
class Recorder(Policy):
    """The end of a request's way. It gives back only the jobs that go on from there."""

    frontier: Frontier
    ledger: Ledger
    limits: Limits
    files: Path
    planner: Planner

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
                yield from self._record(job, page, read, answer)
            case Download() as download:
                kept = keep_download(download, page.words, page.target.url)
                self.ledger.pass_over(page, file=f"{self.files.name}/{kept.name}")
            case KeptFile(path):
                self.ledger.pass_over(page, file=path)
        self.limits.release_tab(page)

    def _record(
        self, job: Job[Any], page: Page, read: PageResult, answer: Answer[Any]
    ) -> Reactions:
        is_public, more = bool(answer.head and answer.head.is_public), answer.continuation
        step = self.ledger.complete(
            page, read.harvest, read.copy, is_public=is_public, has_step=more is not None
        )
        if read.harvest.is_sitemap or read.harvest.is_on_the_way:
            self.limits.uncount()
        if step is not None:
            self.frontier.claim(step)
        onward = partial(self._take_step, step, more, job.then)
        if read.clicks is None:
            yield from onward()
            return
        for _, click in self.ledger.new_clicks:
            self.frontier.claim(click)
        yield from self._click_next(read.clicks, deque(self.ledger.new_clicks), onward)

    def _click_next(
        self, rows: OpenRows, waiting: deque[tuple[str, Page]], onward: _Jobs
    ) -> Iterator[Job[Any]]:
        """One tab does one thing at a time, so each click's end sets off the next."""
        if not (waiting and self._may_take(waiting[0][1])):
            rows.close()
            yield from onward()
            return
        name, page = waiting.popleft()
        kind = ClickJob if rows.may_be_repeated(name) else StepJob
        job = kind(page.target, rows.task_for(name, self.planner.reader_of(page)), page=page)
        job.then = partial(self._click_next, rows, waiting, onward)
        self.limits.count(page, job)
        yield job

    def _may_take(self, page: Page) -> bool:
        return self.limits.allows_a_page and self.frontier.admits_in_tab(page)

    def _take_step(
        self, step: Page | None, more: Continuation[Any] | None, then: _Jobs
    ) -> Iterator[Job[Any]]:
        if more and step and self._may_take(step):
            kind = LocalJob if isinstance(more, Replay) else StepJob
            job = kind(step.target, more, page=step, then=then)
            self.limits.count(step, job)
            yield job
            return
        if more:
            more.close()
        yield from then()
