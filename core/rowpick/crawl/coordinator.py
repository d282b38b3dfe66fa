"""A run of a recipe: pages go from the frontier to the dispatcher, and their rows come back."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from rowpick.addresses import is_robots_txt, web_address
from rowpick.audit.finishing import finish_run
from rowpick.browse.engine import Engine
from rowpick.crawl.access import Access
from rowpick.crawl.browsing import Browsing, Replay
from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.downloads import Download, keep_download, remove_parts
from rowpick.crawl.errands import NOT_SAVED, Errands
from rowpick.crawl.executor import Cluster
from rowpick.crawl.messages import Answer
from rowpick.crawl.opening import Mode, open_run
from rowpick.crawl.progress import Progress
from rowpick.crawl.reading import Compute, Read
from rowpick.crawl.session import Session
from rowpick.crawl.tasks import attempt
from rowpick.crawl.visits import Visit
from rowpick.errors import RowpickError, contained
from rowpick.extract.gates import LOGIN_EXPIRED
from rowpick.extract.paging import PagingEnd
from rowpick.failures import Failure
from rowpick.logins import check_login
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import first_start
from rowpick.store.frontier import Frontier
from rowpick.store.ledger import Ledger
from rowpick.store.pages import Page
from rowpick.store.retrying import can_be_retried
from rowpick.store.runs import Run
from rowpick.store.start_feed import StartFeed
from rowpick.target import Target

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_CHECKS = 0.1
_MOST_TABS = 4


@dataclass(frozen=True)
class Helpers:
    """What the caller lends to a run."""

    browser: Engine | None = None
    compute: Compute | None = None
    cluster: Cluster | None = None


def _containing(compute: Compute | None) -> Compute | None:
    """An error that cannot be unpickled would break a pool, and so fail every page in it."""
    return None if compute is None else lambda work: compute(partial(contained, work))


class Coordinator:
    def __init__(
        self, db: Database, path: Path, recipe: Recipe, mode: Mode, helpers: Helpers
    ) -> None:
        """`path` is the database's."""
        is_offline = mode is Mode.OFFLINE
        access = Access(Recipe.model_construct(start=(), pages={}) if is_offline else recipe)
        if not is_offline:
            check_login(recipe)
        self._db, self._recipe = db, recipe
        self.run, self.is_resumed = open_run(db, recipe, mode)
        self._session = Session(path, self.run, is_resumed=self.is_resumed)
        self._frontier = Frontier(db, self.run)
        self._starts = StartFeed(db, self.run, self._frontier)
        self._ledger = Ledger(db, self.run, self._frontier)
        settings = recipe.crawl.changed(concurrency=8) if is_offline else recipe.crawl
        self._dispatcher = Dispatcher(settings, access, self._session.jar, self, helpers.cluster)
        engine = helpers.browser
        self._browsing = None if engine is None else Browsing(engine, access, self._dispatcher)
        self._files = path.with_name(f"{path.stem}-files")
        remove_parts(self._files)
        compute = None if helpers.cluster else _containing(helpers.compute)
        self._errands = Errands(db, self.run, self._files, self._browsing, compute)
        query = (
            "select count(*) from pages "
            "where run = ? and state = 'done' and is_counted and file is null"
        )
        self._counted: int = db.execute(query, [self.run.id]).fetchone()[0]
        self._tabs = 0
        self._awaiting_login: list[Page] | None = None
        """None unless a login is under way."""

    @property
    def progress(self) -> Progress:
        states = self._frontier.states
        waiting = states["waiting"] + self._starts.unqueued
        if limit := self._recipe.crawl.max_pages:
            waiting = min(waiting, max(limit - states["done"] - states["failed"], 0))
        wait = "Logging in." if self._awaiting_login is not None else self._dispatcher.long_wait()
        return Progress(states["done"], states["failed"], waiting, self._ledger.rows, wait)

    def crawl(self, stop: threading.Event, report: Callable[[Progress], None]) -> Run:
        """Read pages until none is left or `stop` is set. Returns the run as it then stands."""
        if self._session.needs_login:
            self._log_in()
        self._wake_all()
        reported = 0.0
        try:
            while not stop.is_set() and not self._dispatcher.is_idle:
                self._dispatcher.work(_SECONDS_BETWEEN_CHECKS)
                while self._frontier.new_hosts:
                    self._dispatcher.wake(self._frontier.new_hosts.popitem()[0])
                if time.monotonic() > reported + _SECONDS_BETWEEN_CHECKS:
                    reported = time.monotonic()
                    report(self.progress)
        finally:
            if self._browsing:
                self._browsing.close()
        if not stop.is_set():
            self.run = finish_run(self._db, self.run, self._starts.unqueued, stop.is_set)
        if self.run.is_finished and not can_be_retried(self._db, self.run):
            self._session.end()
        return self.run

    def has_visit(self, host: str) -> bool:
        is_held = self._awaiting_login is not None or self._session.is_locked_out
        is_held = is_held or self._dispatcher.is_banned_by(host)
        has_room = self._is_under_limit and self._tabs < _MOST_TABS
        return self._frontier.has_page(host) and has_room and not is_held

    def take_visit(self, host: str) -> Visit[Any]:
        page = self._frontier.take(host)
        if page.reached_by == "start":
            self._starts.note_taken(page)
        self._counted += page.reached_by != "download"
        return self._visit(page)

    @property
    def _is_under_limit(self) -> bool:
        limit = self._recipe.crawl.max_pages
        return limit is None or self._counted < limit

    def _wake_all(self) -> None:
        for host in self._frontier.hosts:
            self._dispatcher.wake(host)

    def _uncount(self) -> None:
        """For what turned out to be no page: the limit has room for another."""
        was_full = not self._is_under_limit
        self._counted -= 1
        if was_full:
            self._wake_all()

    def _visit(self, page: Page) -> Visit[Any]:
        logins = self._session.logins
        visit = self._errands.visit(page, lambda answer: self._store(page, visit, logins, answer))
        visit.stops_at = partial(self._stops_at, page, visit.kind == "browser")
        self._tabs += visit.kind == "browser"
        return visit

    def _stops_at(self, page: Page, has_tab: bool, url: str) -> bool:
        if has_stopped := self._ledger.is_redirected_away(page, url):
            self._uncount()
            if has_tab:
                self._close_tab()
        return has_stopped

    def _store(self, page: Page, visit: Visit[Any], logins: int, answer: Answer[Any]) -> None:
        outcome = answer.outcome
        if visit.kind in ("browser", "step") and answer.onward is None:
            self._close_tab()
        is_login_page = isinstance(outcome, Failure) and self._is_login_page(page, outcome)
        if is_login_page and self._tries_after_login(page, logins):
            return
        self._session.note_page(is_login_page=is_login_page or self._is_guest_view(page, outcome))
        self._session.save()
        if isinstance(outcome, Failure):
            if is_login_page and outcome.cause != "login":
                outcome = Failure(f"{outcome.message} {LOGIN_EXPIRED}", outcome.status, "login")
            self._store_failure(page, visit, outcome)
        elif isinstance(outcome, Read):
            self._store_read(page, outcome, answer)
        elif isinstance(outcome, Download):
            kept = keep_download(outcome, page.words, page.target.url)
            self._ledger.pass_over(page, file=f"{self._files.name}/{kept.name}")
        else:
            self._ledger.pass_over(page, file=outcome.path)

    def _is_guest_view(self, page: Page, outcome: object) -> bool:
        make = outcome.harvest.make if isinstance(outcome, Read) else None
        if make is None or self.run.is_offline:
            return False
        if make.is_signed_in:
            self._errands.signed_in.add((page.page_type, page.host))
        return make.is_signed_in is False and (page.page_type, page.host) in self._errands.signed_in

    def _close_tab(self) -> None:
        self._tabs -= 1
        if self._tabs == _MOST_TABS - 1:
            self._wake_all()

    def _store_read(self, page: Page, read: Read, answer: Answer[Any]) -> None:
        is_public, onward = bool(answer.head and answer.head.is_public), answer.onward
        has_step = onward is not None
        step = self._ledger.complete(
            page, read.harvest, read.copy, is_public=is_public, has_step=has_step
        )
        if read.harvest.is_sitemap:
            self._uncount()
        if onward is None:
            return
        if step is not None:
            self._frontier.claim(step)
        if step is None or not self._is_under_limit:
            onward.close()
            if not isinstance(onward, Replay):
                self._close_tab()
            return
        self._counted += 1
        logins = self._session.logins
        visit: Visit[Any] = Visit(
            step.target, onward, lambda a: self._store(step, visit, logins, a)
        )
        visit.kind = "local" if isinstance(onward, Replay) else "step"
        self._dispatcher.add(visit)

    def _store_failure(self, page: Page, visit: Visit[Any], failure: Failure) -> None:
        reading = self._errands.reading(page)
        if failure.cause == "disk":
            raise RowpickError(f"{failure.message} Once that is mended, the run goes on.")
        if failure.cause == "unchanged" and visit.copy is not None:
            copy = replace(visit.copy, fetched=datetime.now(UTC))
            self._redo(visit, partial(reading.from_copy, copy))
        elif is_robots_txt(page.target.url) and failure.status in range(400, 429):
            self._redo(visit, partial(reading.from_text, "", page.target.url))
        elif page.reached_by == "guess" and failure.cause not in ("fault", "refused"):
            self._ledger.miss(page)
        elif page.reached_by == "next" and self._is_past_the_end(page, failure):
            self._ledger.pass_over(page, paging_end=PagingEnd.MISSING)
        elif page.reached_by == "next" and self._is_out_of_range(page, failure):
            self._ledger.pass_over(page, paging_end=PagingEnd.REJECTED)
        elif failure.cause == "no page" and page.reached_by == "link":
            self._ledger.pass_over(
                page, problem="A link led to a file that is not a page.", is_counted=False
            )
            self._uncount()
        else:
            self._ledger.fail(page, failure.message, failure.status, failure.cause)
            if failure.cause == "barred" and page.reached_by != "download":
                self._uncount()

    def _is_past_the_end(self, page: Page, failure: Failure) -> bool:
        """Counting finds its end that way, and so does a chain that had stopped bringing rows."""
        is_missing = failure.status in (404, 410)
        if page.barren:
            return is_missing or failure == NOT_SAVED
        return is_missing and self._recipe.pages[page.page_type].step is not None

    def _is_out_of_range(self, page: Page, failure: Failure) -> bool:
        """Whether that is the list's end or only the site's limit is judged with its chain."""
        is_counted = self._recipe.pages[page.page_type].step is not None
        return is_counted and failure.status in (400, 416, 422)

    def _redo(self, visit: Visit[Any], work: Callable[[], Read]) -> None:
        visit.kind, visit.task, visit.copy = "local", partial(attempt, work), None
        self._dispatcher.add(visit)

    def _is_login_page(self, page: Page, failure: Failure) -> bool:
        # Links lead a member to pages that are only for others, too. Only a new login can tell.
        is_tried = page.id in self._errands.has_fresh_login or not self._session.can_log_in
        is_for_others = failure.status == 403 and page.reached_by == "link" and is_tried
        is_refused = failure.status in (401, 403) and failure.cause is None and not is_for_others
        return failure.cause == "login" or (is_refused and self._recipe.login is not None)

    def _tries_after_login(self, page: Page, logins_before: int) -> bool:
        is_hopeless = page.id in self._errands.has_fresh_login or page.reached_by == "step"
        if is_hopeless or not self._session.can_log_in or self._session.is_locked_out:
            return False
        self._errands.has_fresh_login.add(page.id)
        if self._awaiting_login is None and logins_before < self._session.logins:
            self._dispatcher.add(self._visit(page))
            return True
        if self._awaiting_login is None:
            self._log_in()
        assert self._awaiting_login is not None
        self._awaiting_login.append(page)
        return True

    def _log_in(self) -> None:
        login = self._recipe.login
        assert login is not None
        assert self._browsing is not None

        def done(answer: Answer[None]) -> None:
            if isinstance(answer.outcome, Failure):
                raise RowpickError(f"Could not log in at {login.url}. {answer.outcome.message}")
            self._session.logins += 1
            self._session.save()
            pages, self._awaiting_login = self._awaiting_login or [], None
            for page in pages:
                self._dispatcher.add(self._visit(page), first=False)
            self._wake_all()

        _log.info("Logging in at %s", login.url)
        self._awaiting_login = []
        task = partial(self._browsing.log_in, login, start=first_start(self._recipe).target)
        self._dispatcher.add(Visit(Target(web_address(login.url)), task, done, "browser"))
