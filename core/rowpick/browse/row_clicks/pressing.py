"""Pressing a row's button safely, and undoing that before the list is needed again."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, TypeVar, runtime_checkable

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Tab
from rowpick.browse.pending_data import DataRequest
from rowpick.browse.row_clicks.held_list import HeldList
from rowpick.browse.row_clicks.putting_back import Closer
from rowpick.browse.row_clicks.script import ListScript, News
from rowpick.document.nodes import Element
from rowpick.document.selecting.selectors import Selector
from rowpick.errors import RowpickError
from rowpick.extract.extractor import to_click
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.recipe.model import PageType
from rowpick.web.failures import Failure, PageFailedError

_log = logging.getLogger(__name__)
_T = TypeVar("_T")


@runtime_checkable
class GuardedTab(Protocol):
    """A tab that can hold back what a row's click must not do, and keep what it opens apart."""

    def guard(self, *, is_on: bool) -> None:
        """While it is on, the page's questions are answered no, and it may open one pop-up."""

    def pop_up(self) -> Tab | None:
        """The tab that the page has opened. It is closed when the guard ends."""

    def question(self) -> str | None:
        """What the page has asked to be confirmed under the guard."""


class _NothingCameError(RowpickError):
    """An earlier row's click may be in the way, so it is worth another try on a fresh page."""


class Presser:
    """Brings a list from one row's click to the next, and keeps the delay on the way."""

    def __init__(
        self,
        driver: Driver,
        page: PageType,
        come_back: Callable[[], None],
        pause: Callable[[], object],
        depth: int,
    ) -> None:
        self._driver, self._page, self._pause = driver, page, pause
        self.script = ListScript(driver, depth)
        self.rows = HeldList(driver, self.script, page, come_back)
        self._closer = Closer(self.script)
        self._guarded = driver.tab if isinstance(driver.tab, GuardedTab) else None
        self.was_untouched = True
        """Whether the latest click was the first since the page was loaded."""
        self.must_close = False
        """Whether the latest click may have left something open."""
        self._is_narrowed = self._was_redrawn = self._asks_on_return = False

    def put_back(self) -> None:
        """Leaves the list as it was held, with a snapshot of the whole page."""
        if not self._is_narrowed:
            return
        requests = self._driver.traffic.requests
        self._undo_the_click()
        if self._was_redrawn or self.rows.is_lost:
            self.rows.bring_back(len(self.rows.rows) - 1)
        self._driver.look_again()
        self._is_narrowed = self._was_redrawn = False
        self._keep_the_delay(requests)

    def attempt(self, work: Callable[[], _T], *, may_repeat: bool) -> _T:
        try:
            try:
                return work()
            except _NothingCameError as error:
                if self.was_untouched or not may_repeat:
                    raise
                _log.debug("The page is loaded again for another try: %s", error)
                self.rows.is_lost = True
                self._pause()
                return work()
        except PageFailedError as error:
            raise PageFailedError(self._explained(error.failure)) from None

    def _explained(self, failure: Failure) -> Failure:
        barred = (url for url in self._driver.traffic.barred if f"{url} " in failure.message)
        if url := next(barred, None):
            return Failure(f"robots.txt bars its request for {url}", cause="barred")
        # An answer that comes late would be taken for the next row's.
        self.rows.is_lost |= failure.status is None
        return failure

    def _undo_the_click(self) -> None:
        if self.must_close and self._asks_on_return:
            self._pause()
        news = self.script.news() if self.must_close else None
        is_in_vain = self.rows.forgets_its_place and bool(news and news.has_new_address)
        if self._driver.traffic.failure is not None or is_in_vain:
            self.rows.is_lost = True
        elif self.must_close and not self.rows.is_lost:
            is_same_document = news is not None
            has_its_row = is_same_document and self._closer.close()
            self._was_redrawn |= not has_its_row or bool(news and news.has_new_address)
            # A list that starts afresh shows its first choice, whose rows may look the same.
            has_choices = bool(self._page.choice_names)
            self.rows.may_be_another = self._was_redrawn and self._page.is_paged
            self.rows.is_lost = not is_same_document or (self._was_redrawn and has_choices)
        self.must_close = False
        if self._guarded:
            self._guarded.guard(is_on=False)
        self.script("widen")

    def _keep_the_delay(self, requests: int) -> None:
        self._asks_on_return = self._driver.traffic.requests != requests
        if self._asks_on_return:
            self._pause()

    def find(self, place: int, click: Selector, *, opens: bool) -> tuple[Element, Element]:
        """The row and what is to be clicked in it, in a snapshot that lacks the other rows."""
        requests, self._is_narrowed = self._driver.traffic.requests, True
        self._undo_the_click()
        for is_last in (False, True):
            row = self.rows.narrow_to(place, with_neighbours=not opens)
            start = row if self._page.is_list else None
            button = to_click(click, start, self._driver.snapshot.document)
            if button is not None:
                break
            if is_last or self.rows.is_untouched:
                raise RowpickError("What was to be clicked has gone.")
            # A click that has failed may have left its button changed.
            self.rows.is_lost = True
        assert button is not None
        self._keep_the_delay(requests)
        self.was_untouched = self.rows.is_untouched
        return row, button

    def press(self, button: Element, is_allowed: bool, *, opens: bool, diverts: bool) -> None:
        if not is_allowed and (words := unsafe_click(button)):
            raise RowpickError(
                f'"{words}" looks as if it buys, deletes or sends something, so it was left alone. '
                'If it is safe to click in every row, give the column "confirmed = true".'
            )
        if self._guarded:
            self._guarded.guard(is_on=True)
        self._driver.begin_acting(button)
        self.rows.is_untouched, self.must_close = False, True
        position = self.script.positions([button])[0]
        answer = self.script("click", position, opens, diverts and bool(self._guarded))
        if answer == "gone":
            raise _NothingCameError("The row was replaced just as it was to be clicked.")

    def nothing_came(self, problem: str) -> RowpickError:
        if self._guarded and (question := self._guarded.question()):
            return RowpickError(f'The page asked "{question}", and a run says yes to nothing.')
        return _NothingCameError(problem)

    def look(self) -> tuple[News, bool]:
        """Also says whether the rows' frame still has its document. The snapshot is the later."""
        news, activity = self.script.news(), self._driver.look_again()
        if news is not None:
            return replace(news, is_moving=news.is_moving or self._driver.traffic.is_loading), True
        asked = [DataRequest(self._driver.snapshot.url, None)] * (activity in ("loading", "asking"))
        return News(asked, activity == "timers", activity == "ticking", has_changed=True), False

    def has_a_page_beside(self, news: News) -> bool:
        """A script may open an empty tab at once, and send it on when its request is answered."""
        tab = self._guarded and self._guarded.pop_up()
        if not tab:
            return False
        is_busy = news.is_moving or any(each.status is None for each in news.requests)
        return bool(tab.traffic.requests or tab.traffic.failure) or not is_busy

    def beside(self) -> Driver | None:
        tab = self._guarded and self._guarded.pop_up()
        return self._driver.beside(tab) if tab else None
