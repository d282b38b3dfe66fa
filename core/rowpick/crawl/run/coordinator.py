"""A run of a recipe: pages go from the frontier to the dispatcher, and their rows come back."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sqlite_utils import Database

from rowpick.audit.finishing import finish_run
from rowpick.browse.engine import Engine
from rowpick.crawl.access import Access
from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.executors.processes import ProcessPool
from rowpick.crawl.executors.threads import Cluster
from rowpick.crawl.executors.worker import in_turn
from rowpick.crawl.jobs import Done, Job
from rowpick.crawl.planner import Planner
from rowpick.crawl.policies.failed_pages import FailedPages
from rowpick.crawl.policies.limits import Limits
from rowpick.crawl.policies.login import LoggingIn
from rowpick.crawl.policies.policy import through
from rowpick.crawl.run.estimate import Estimate
from rowpick.crawl.run.feed import Feed
from rowpick.crawl.run.forecast import Forecast
from rowpick.crawl.run.progress import Progress
from rowpick.crawl.run.recorder import Recorder
from rowpick.crawl.run.resuming import Mode, open_run
from rowpick.crawl.session import Session
from rowpick.crawl.tasks.browser_pages import BrowserTasks
from rowpick.crawl.tasks.downloads import remove_parts
from rowpick.crawl.tasks.pages import here
from rowpick.credentials.saved_logins import check_login
from rowpick.recipe.model import Recipe
from rowpick.store.queue.frontier import Frontier
from rowpick.store.queue.ledger import Ledger
from rowpick.store.queue.retry_failed import can_be_retried
from rowpick.store.queue.start_feed import StartFeed
from rowpick.store.runs import Run

_SECONDS_BETWEEN_CHECKS = 0.1


@dataclass(frozen=True)
class Resources:
    """What the caller lends to a run."""

    browser: Engine | None = None
    pool: ProcessPool | None = None
    cluster: Cluster | None = None


class Coordinator:
    """Puts a run's parts together, and turns its loop: start jobs, then commit what has come."""

    def __init__(
        self, db: Database, db_path: Path, recipe: Recipe, mode: Mode, lent: Resources
    ) -> None:
        is_offline = mode is Mode.OFFLINE
        access = Access(Recipe.model_construct(start=(), pages={}) if is_offline else recipe)
        if not is_offline:
            check_login(recipe)
        self._db = db
        self.run, self.is_resumed = open_run(db, recipe, mode)
        session = Session(db_path, self.run, access.storage, is_resumed=self.is_resumed)
        self._session = session
        settings = recipe.crawl.changed(concurrency=16) if is_offline else recipe.crawl
        # A program may run a recipe every hour, and the site may have changed its rules since.
        self._dispatcher = Dispatcher(
            settings, access, session.jar, lent.cluster, time.monotonic(), lent.pool
        )
        engine = lent.browser
        self._browser = BrowserTasks(engine, access, self._dispatcher) if engine else None
        files = db_path.with_name(f"{db_path.stem}-files")
        remove_parts(files)
        compute = in_turn if lent.cluster else lent.pool or here
        planner = Planner(db, self.run, session, files, self._browser, compute)
        frontier, limits = Frontier(db, self.run), Limits(db, self.run)
        login = LoggingIn(recipe, session, planner)
        self._feed = Feed(frontier, StartFeed(db, self.run, frontier), planner, limits, login)
        self._ledger = Ledger(db, self.run, frontier)
        self._forecast = Forecast(db, self.run)
        self._policies = (
            login,
            FailedPages(recipe, planner, self._ledger, limits),
            Recorder(frontier, self._ledger, limits, files, planner),
        )

    @property
    def progress(self) -> Progress:
        states = self._feed.frontier.states
        waiting = states["waiting"] + self._feed.starts.unqueued
        if limit := self.run.recipe.crawl.max_pages:
            waiting = min(waiting, max(limit - states["done"] - states["failed"], 0))
        wait = "Logging in." if self._feed.login.is_under_way else self._dispatcher.long_wait()
        return Progress(states["done"], states["failed"], waiting, self._ledger.rows, wait)

    def whole_run(self) -> Estimate:
        """What a run of all the pages would take, going by the trial that has just ended."""
        return self._forecast.whole_run(self._pages_read, self._feed.starts.unqueued)

    @property
    def _pages_read(self) -> int:
        states = self._feed.frontier.states
        return states["done"] + states["failed"]

    def crawl(self, stop: threading.Event, report: Callable[[Progress], None]) -> Run:
        """Reads pages until none is left or `stop` is set. Returns the run as it then stands."""
        if self._session.needs_login:
            self._dispatcher.add(self._feed.login.start())
        reported = 0.0
        try:
            while not stop.is_set() and self._has_work():
                self._commit(self._dispatcher.work(_SECONDS_BETWEEN_CHECKS, self._feed))
                if time.monotonic() > reported + _SECONDS_BETWEEN_CHECKS:
                    reported = time.monotonic()
                    report(replace(self.progress, left=self._left(reported)))
        finally:
            if self._browser:
                self._browser.close()
        if self.run.is_trial:
            with self._db.atomic():
                self._feed.frontier.end_trial()
        if not stop.is_set():
            self.run = finish_run(self._db, self.run, self._feed.starts.unqueued, stop.is_set)
        if self.run.is_trial or (self.run.is_finished and not can_be_retried(self._db, self.run)):
            self._session.end()
        return self.run

    def _left(self, now: float) -> Estimate | None:
        if self.run.is_trial:
            return None
        return self._forecast.left(now, self._pages_read, self._feed.starts.unqueued)

    def _has_work(self) -> bool:
        for host in self._feed.hosts_with_news():
            self._dispatcher.wake(host)
        return not self._dispatcher.is_idle(self._feed)

    def _commit(self, batch: list[Done]) -> None:
        """All that has come is one transaction, so a killed run has no half of a page."""
        if not batch:
            return
        with self._db.atomic():
            for done in batch:
                for job in through(self._policies, done):
                    assert isinstance(job, Job)
                    self._dispatcher.add(job)
