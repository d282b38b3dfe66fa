"""Waiting after a choice, so that the rows of the one before are never taken for its own.

A choice may show other rows, the same ones or none. Only the page's activity tells the last two
from rows that are still to come.
"""

import time
from collections.abc import Callable

from rowpick.browse.driver import Driver
from rowpick.browse.page_views import PageView
from rowpick.browse.pending_data import DataRequest
from rowpick.document.browser_snapshot import Snapshot
from rowpick.web.failures import Failure, PageFailedError

_PAUSE = 0.03
# For how long nothing may happen, by how busy the page still is.
_WITH_NEW_ROWS = {"idle": 0.08, "ticking": 0.08, "timers": 2.0, "new timers": 6.0, "asking": 5.0}
_WITH_THE_SAME = {"idle": 0.5, "ticking": 2.0, "timers": 4.0, "new timers": 11.0, "asking": 11.0}
_WITH_NO_ROWS = _WITH_THE_SAME | {"idle": 1.0, "ticking": 4.0}
# An animation may come before the rows, but a page with a clock on it never stands still.
_LONGEST_STIR = 2.5


class Wait:
    """A wait is begun before an action, and then says what the action has brought."""

    def __init__(
        self, driver: Driver, look: Callable[[Snapshot], PageView], endless: set[str]
    ) -> None:
        self._driver, self._look, self._endless = driver, look, endless
        driver.look_again()
        self.before = look(driver.snapshot)
        self._timers, self._requests = driver.timers, driver.traffic.requests
        self._asked, self._elsewhere = driver.requests(), driver.ask("faultsElsewhere") or []

    @property
    def has_asked(self) -> bool:
        return self._driver.traffic.requests != self._requests

    @property
    def has_changed_rows(self) -> bool:
        return self._look(self._driver.snapshot).values != self.before.values

    @property
    def has_left(self) -> bool:
        """Whether the tab is at another page, or another address, than before."""
        now, before = self._driver.snapshot, self.before.snapshot
        return (now.main_frame, now.url) != (before.main_frame, before.url)

    def until_rest(self) -> PageView:
        driver, view, seen = self._driver, self.before, self.before.snapshot
        began = changed = stirred = time.monotonic()
        while True:
            activity, now = self._activity(), time.monotonic()
            if activity != "loading" and driver.snapshot is not seen:
                seen, stirred, earlier = driver.snapshot, now, view
                view = self._look(seen)
                changed = changed if view == earlier else now
            is_new = self.before.is_followed_by(view)
            if activity == "loading":
                changed = now
            elif driver.ask("isMoving"):
                stirred = now
            elif is_new:
                stirred = changed
            quiet = now - max(changed, min(stirred, changed + _LONGEST_STIR))
            if activity != "loading" and quiet >= self._patience(view)[activity]:
                return view
            if now - began > driver.timeout:
                return self._at_the_timeout(view, is_loading=activity == "loading")
            time.sleep(_PAUSE)

    def check(self, view: PageView, *, is_list: bool) -> None:
        """Raises where a request has failed that the choice's values may have depended on."""
        failed = [each for each in self._new_requests() if each.has_failed]
        failed = [each for each in failed if each.status is not None]
        elsewhere = self._driver.ask("faultsElsewhere") or []
        failed += (DataRequest(url, 0) for url in elsewhere if url not in self._elsewhere)
        if self.before.is_followed_by(view):
            # On an item's page, one value may change at once and another wait for the server.
            failed = [each for each in failed if each.is_servers_fault and not is_list]
        for request in failed:
            if request.url in self._driver.traffic.barred:
                problem = f"robots.txt bars the page's request for {request.url}"
                raise PageFailedError(Failure(problem, cause="barred"))
            problem = f"The page's request for {request.url} failed."
            raise PageFailedError(Failure(problem, request.status or None))

    def _activity(self) -> str:
        activity = self._driver.look_again()
        if activity == "asking" and (self._driver.traffic.is_loading or self._awaited()):
            return "loading"
        if activity != "loading" and self._driver.has_frame_under_way:
            return "asking"
        if activity == "asking" and not self.has_asked:
            activity = "timers" if self._driver.timers else "ticking"
        has_more_timers = self._driver.timers > self._timers
        return "new timers" if activity == "timers" and has_more_timers else activity

    def _patience(self, view: PageView) -> dict[str, float]:
        if view.is_empty:
            return _WITH_NO_ROWS
        return _WITH_NEW_ROWS if self.before.is_followed_by(view) else _WITH_THE_SAME

    def _awaited(self) -> list[DataRequest]:
        waiting = (each for each in self._driver.requests() if each.status is None)
        return [each for each in waiting if each.pattern not in self._endless]

    def _new_requests(self) -> list[DataRequest]:
        """The latest try at each address, less those that had failed before the action too."""
        latest = {each.url: each for each in self._driver.requests()}
        return [each for each in latest.values() if each not in self._asked]

    def _at_the_timeout(self, view: PageView, *, is_loading: bool) -> PageView:
        if is_loading and (self._driver.traffic.is_loading or not self._is_told_apart(view)):
            problem = f"The page was still loading after {self._driver.timeout:g} s."
            raise PageFailedError(Failure(problem, cause="transient"))
        self._endless.update(each.pattern for each in self._awaited())
        return view

    def _is_told_apart(self, view: PageView) -> bool:
        """Whether the rows have come by another request than those that are still open."""
        answered = {each.pattern for each in self._new_requests() if not each.has_failed}
        is_other = answered.isdisjoint(each.pattern for each in self._awaited())
        return bool(answered) and is_other and self.before.is_followed_by(view)
