"""A run of a recipe: pages go from the frontier to the dispatcher, and their rows come back."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from sqlite_utils import Database

from rowpick.crawl.dispatcher import Dispatcher, Visit
from rowpick.crawl.executor import ThreadPerTask
from rowpick.crawl.messages import Failure
from rowpick.crawl.progress import Progress
from rowpick.crawl.tasks import read_harvest
from rowpick.extract.harvest import Harvest
from rowpick.recipe.model import Recipe
from rowpick.store.frontier import Frontier, Page
from rowpick.store.runs import Run, add_run, finish_run, latest_run

_SECONDS_BETWEEN_CHECKS = 0.1


class Coordinator:
    """Goes on with the database's interrupted run of this recipe, or else starts a new one."""

    def __init__(
        self, db: Database, recipe: Recipe, *, fresh: bool = False, executor: Executor | None = None
    ) -> None:
        self._db = db
        earlier = None if fresh else latest_run(db)
        self.is_resumed = earlier is not None and earlier.can_resume_as(recipe)
        self.run = earlier if earlier and self.is_resumed else add_run(db, recipe)
        self._recipe = recipe
        self._frontier = Frontier(db, self.run)
        self._frontier.open()
        self._taken = self._frontier.pages["done"]
        self._dispatcher = Dispatcher(recipe.crawl, executor or ThreadPerTask())

    @property
    def progress(self) -> Progress:
        pages, rows = self._frontier.pages, self._frontier.rows
        long_wait = self._dispatcher.long_wait()
        return Progress(pages["done"], pages["failed"], pages["waiting"], rows, long_wait)

    def crawl(self, stop: threading.Event, report: Callable[[Progress], None]) -> Run:
        """Read pages until none is left or `stop` is set. Returns the run as it then stands."""
        while not stop.is_set():
            self._hand_out_pages()
            if self._dispatcher.is_idle:
                finish_run(self._db, self.run)
                return replace(self.run, is_finished=True)
            self._dispatcher.work(_SECONDS_BETWEEN_CHECKS)
            report(self.progress)
        return self.run

    def _hand_out_pages(self) -> None:
        for host in self._frontier.hosts:
            while self._is_under_limit and self._dispatcher.has_room(host):
                page = self._frontier.take(host)
                if page is None:
                    break
                self._taken += 1
                read = partial(read_harvest, self._recipe.pages[page.page_type])
                self._dispatcher.add(
                    Visit(page.url, read, partial(self._store, page), page.found_on)
                )

    @property
    def _is_under_limit(self) -> bool:
        limit = self._recipe.crawl.max_pages
        return limit is None or self._taken < limit

    def _store(self, page: Page, outcome: Harvest | Failure) -> None:
        if isinstance(outcome, Failure):
            self._frontier.fail(page, outcome.message, outcome.status)
        else:
            self._frontier.complete(page, outcome)
