"""A browser page on its way through its steps, with a result for the run at each stop."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rowpick.browse.choices.walk import ChoiceWalk
from rowpick.browse.page_views import PageView, Role
from rowpick.browse.pending_data import with_placeholders
from rowpick.browse.row_clicks.clicker import Clicked, RowClicker
from rowpick.browse.scrolling_and_paging import PageWalk
from rowpick.browse.steps import StepRunner
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.referrers import with_policy
from rowpick.crawl.tasks.browser_clicks import RowsInTab
from rowpick.crawl.tasks.browser_replay import AT_THE_LIMIT
from rowpick.crawl.tasks.browser_tabs import OpenTab
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.crawl.tasks.refused_data import RefusedData
from rowpick.document.browser_snapshot import SNAPSHOT_TYPE
from rowpick.errors import RowpickError
from rowpick.extract.block_detection import check_not_at_login
from rowpick.extract.evidence.page_make import Make
from rowpick.extract.following.next_page import PagingEnd
from rowpick.store.saved_pages import Copy, pack
from rowpick.web.failures import Failure, PageFailedError
from rowpick.web.target import Target


@dataclass
class Learnt:
    """What a run has learnt of the site's scripts."""

    dismissals: set[str] = field(default_factory=set)
    endless: set[str] = field(default_factory=set)
    incurable: set[str] = field(default_factory=set)
    """The kinds of request that trying a page again has not helped with."""


class Stops:
    """A page's `Continuation`: each call reads on to where the next request would be made."""

    def __init__(
        self,
        opened: OpenTab,
        reader: PageReader,
        learnt: Learnt,
        pause: Callable[[], object],
        begin_again: Callable[[], object],
        depth: int = 0,
    ) -> None:
        """`pause` waits for the site's delay. `begin_again` shows the page as it first was."""
        self._opened, self._reader, self._learnt = opened, reader, learnt
        self._pause, self._begin_again, self._depth = pause, begin_again, depth
        self._walk = self._new_walk()
        self._incurable = learnt.incurable
        self._is_last_try = True
        self._stops = iter(self._walk)
        self._goes_on = False
        self._barred = len(opened.tab.traffic.barred) if depth else 0
        self._refused = RefusedData(opened.driver, is_linked=reader.context.is_linked)
        self._stops_so_far: Counter[object] = Counter()
        self._first_url = ""
        self._rows: RowsInTab | None = None

    def __call__(self, request: Request) -> Answer[PageResult]:
        self._is_last_try = request.is_last_try
        answer = self._opened.answer(self._next)
        if isinstance(answer.outcome, Failure):
            return self._opened.finished(answer)
        if self._goes_on:
            return replace(answer, continuation=self)
        return answer if answer.outcome.clicks else self._opened.finished(answer)

    def close(self) -> None:
        self._opened.close()

    def _new_walk(self) -> PageWalk | ChoiceWalk:
        page, context, learnt = self._reader.page, self._reader.context, self._learnt
        steps = StepRunner(self._opened.driver, context.inputs, learnt.dismissals)
        return (ChoiceWalk if page.choice_names else PageWalk)(steps, page, context, learnt.endless)

    def _come_back(self) -> None:
        """Goes the whole way to the latest stop again, since a click has lost the list's place."""
        driver, choice = self._opened.driver, _choice_of(self._walk)
        self._pause()
        self._begin_again()
        walk, left, asked = self._new_walk(), self._stops_so_far[choice], driver.traffic.requests
        for view, role, _ in walk:
            walk.views.take(view, role)
            left -= role != "interim" and _choice_of(walk) == choice
            if not left:
                return
            if asked != (asked := driver.traffic.requests):
                self._pause()

    def _read_opened(
        self, clicked: Clicked, reader: PageReader, click_again: Callable[[], object]
    ) -> "Stops":
        """The stops of what a click in one of this page's rows has opened."""
        driver, is_beside = clicked.driver, clicked.driver is not self._opened.driver

        def load_again() -> None:
            driver.load_again(Target(stops._first_url))

        again, depth = (load_again, 0) if is_beside else (click_again, self._depth + 1)
        stops = Stops(self._opened.lent(driver), reader, self._learnt, self._pause, again, depth)
        if clicked.snapshot is not None and not (reader.page.steps or reader.page.next):
            # It has been waited for already, and by more than a page's arrival can go by.
            stops._stops = iter([(stops._walk.views.look(clicked.snapshot), "page", False)])
        return stops

    def _next(self) -> PageResult:
        if self._rows is not None and self._rows.put_back():
            self._barred = len(self._opened.tab.traffic.barred)
        view, role, result = self._read_next()
        self._first_url = self._first_url or view.snapshot.url
        self._stops_so_far[_choice_of(self._walk)] += role != "interim"
        if not (clicks := self._walk.views.plan.clicks):
            return result
        self._rows = self._rows or RowsInTab(
            self._opened,
            self._reader.page,
            RowClicker(
                self._opened.driver, self._reader.page, self._come_back, self._pause, self._depth
            ),
            self._read_opened,
        )
        self._rows.begin(view, clicks, is_last=not self._goes_on)
        return replace(result, clicks=self._rows)

    def _read_next(self) -> tuple[PageView, Role, PageResult]:
        reader = self._reader
        try:
            view, role, self._goes_on = next(self._stops)
        except RowpickError as error:
            # A step finds nothing on a login page, and that page is the cause to name.
            if not isinstance(error, PageFailedError):
                self._opened.refreshes.leave_empty_page()
                view = self._walk.views.look(self._opened.driver.snapshot)
                self._check_not_blocked(view, is_stuck=True)
                if reader.checks.login is not None:
                    self._refused.check(has_rows=False)
            raise
        chosen = self._walk.chosen if isinstance(self._walk, ChoiceWalk) else None
        snapshot = view.snapshot
        self._opened.storage.take(self._opened.tab)
        secrets = self._opened.secrets_in("".join(snapshot.parts))
        if view.is_empty:
            self._opened.refreshes.leave_empty_page()
        self._check_not_blocked(view)
        found = self._walk.views.take(view, role)
        reader.checks.check_signed_in(found)
        if reader.checks.login is not None and role != "interim":
            self._refused.check(has_rows=not view.is_empty and bool(found.records or found.links))
        if found.make is not None and not view.is_empty:
            found = replace(found, make=self._with_placeholders(found.make, view))
        barred = self._opened.tab.traffic.barred[self._barred :]
        self._barred += len(barred)
        # A choice has been checked by its own requests, and may well have no rows.
        is_checked = role == "interim" or bool(chosen and chosen.labels)
        if not is_checked and (view.is_empty or not (found.records or found.links)):
            self._check_nothing_is_missing(barred, is_whole_page=view.is_empty)
        digest, packed = pack(snapshot.body_with(secrets.hide) if secrets.values else snapshot.body)
        found = secrets.hide_in_harvest(found, reader.page.fields)
        kind: str | None = f"{SNAPSHOT_TYPE}; role={role}"
        if found.paging_end == PagingEnd.LIMIT:
            kind = f"{kind}{AT_THE_LIMIT}"
        if chosen is not None:
            chosen = chosen.hiding(secrets.hide)
            found = chosen.harvest(found, reader.page, reader.context)
            kind = f"{kind}{chosen.parameter}"
        kind = with_policy(kind, self._opened.refreshes.policy(snapshot))
        copy = Copy(found.url, snapshot.document.fetched, kind, digest, packed)
        return view, role, PageResult(found, copy)

    def _check_not_blocked(self, view: PageView, *, is_stuck: bool = False) -> None:
        reader, request = self._reader, self._opened.request
        document, asked = view.snapshot.document, request.secrets.revealed_in(request.target).url
        # After a refresh, the request names only where that has led.
        if (first := reader.context.target) and first.url != request.target.url:
            asked = first.url
        checks = reader.checks
        if is_stuck:
            check_not_at_login(document, asked, checks.login)
            checks = replace(checks, login=None)
        checks.check_not_blocked(document, asked, view.extraction)

    def _with_placeholders(self, make: Make, view: PageView) -> Make:
        driver = self._opened.driver
        if not (failed := driver.unanswered()):
            return make
        make = with_placeholders(make, view.extraction, failed, driver.replies)
        curable = [e for e in failed if e.is_servers_fault and e.pattern not in self._incurable]
        if make.placeholders and curable and not self._is_last_try:
            problem = f"The page's request for {curable[0].url} failed."
            raise PageFailedError(Failure(problem, cause="transient"))
        if make.placeholders:
            self._incurable.update(each.pattern for each in curable)
        return make

    def _check_nothing_is_missing(self, barred: list[str], *, is_whole_page: bool) -> None:
        if barred:
            problem = f"No rows came, and robots.txt bars the page's request for {barred[0]}"
            raise PageFailedError(Failure(problem, cause="barred"))
        if is_whole_page and (faults := self._opened.driver.faults):
            problem = f"No rows came, and the page's request for {faults[0]} failed."
            raise PageFailedError(Failure(problem, cause="transient"))


def _choice_of(walk: PageWalk | ChoiceWalk) -> object:
    return walk.chosen.labels if isinstance(walk, ChoiceWalk) else None
