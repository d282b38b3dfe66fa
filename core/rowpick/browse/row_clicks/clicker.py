"""Doing a field's click in one row, and finding what came of it."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, runtime_checkable

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Tab
from rowpick.browse.pending_data import DataRequest
from rowpick.browse.row_clicks import reading
from rowpick.browse.row_clicks.held_list import HeldList
from rowpick.browse.row_clicks.putting_back import Closer
from rowpick.browse.row_clicks.script import ListScript, News
from rowpick.browse.row_clicks.waiting import ClickWait, Sight, Values
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Element, Node
from rowpick.document.selecting.selectors import Selector
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.extract.extractor import to_click
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.recipe.model import PageType
from rowpick.web.failures import Failure, PageFailedError

_log = logging.getLogger(__name__)

_MASK = re.compile(r"[*•●xX_.]{3}|…")


@runtime_checkable
class GuardedTab(Protocol):
    """A tab that can hold back what a row's click must not do, and keep what it opens apart."""

    def guard(self, *, is_on: bool) -> None:
        """While it is on, the page's questions are answered no, and it may open one pop-up."""

    def pop_up(self) -> Tab | None:
        """The tab that the page has opened. It is closed when the guard ends."""

    def question(self) -> str | None:
        """What the page has asked to be confirmed under the guard."""


@dataclass(frozen=True)
class Clicked:
    """What came of a click in one row. The page stays like this until it is put back."""

    driver: Driver
    """It shows what came, and is a new tab's if the click has opened one."""
    snapshot: Snapshot | None
    """It is None where another document is on its way, which is to be waited for as any page."""
    row: Element | None = None
    """The row in that snapshot, where it is still there."""
    requests: Sequence[DataRequest] = field(default_factory=list)
    is_dialog: bool = False
    """Whether it has opened within the list's page, at the same address."""


class _NothingCameError(RowpickError):
    """An earlier row's click may be in the way, so it is worth another try on a fresh page."""


class RowClicker:
    """Clicks in the rows of one list. Each click first puts back what the one before has changed.

    `come_back` loads the list again and goes to the rows. `pause` waits for the site's delay.
    `depth` counts the lists whose clicks have led to this one in the same tab.
    """

    def __init__(
        self,
        driver: Driver,
        page: PageType,
        come_back: Callable[[], None],
        pause: Callable[[], object] = lambda: None,
        depth: int = 0,
    ) -> None:
        self._driver, self._page, self._pause = driver, reading.as_shown(page), pause
        self._script = ListScript(driver, depth)
        self._list, self._closer = (
            HeldList(driver, self._script, page, come_back),
            Closer(self._script),
        )
        self._guarded = driver.tab if isinstance(driver.tab, GuardedTab) else None
        self._waits: dict[object, ClickWait] = defaultdict(partial(ClickWait, driver.timeout))
        self._usual_dialogs: set[frozenset[str]] = set()
        self._was_untouched = True
        self._is_narrowed = self._must_close = self._was_redrawn = self._asks_on_return = False

    def hold(self, rows: Sequence[Node | None]) -> None:
        """Takes the rows of the driver's latest snapshot. The other methods name them by place."""
        self._list.hold(rows)

    def reveal(self, place: int, click: Selector) -> Clicked:
        """Clicks, and waits until the fields that share this click have their values in the row."""
        return self._attempt(click, partial(self._reveal, place, click))

    def open(self, place: int, click: Selector, followed: PageType, context: Context) -> Clicked:
        """Clicks, and waits for what that opens. The snapshot has no rows and no old dialog."""
        followed = reading.as_shown(followed)
        return self._attempt(click, partial(self._open, place, click, followed, context))

    def try_out(self, place: int, click: Selector, *, is_confirmed: bool = False) -> Clicked:
        """Clicks where no column says yet what to expect, and gives the whole page at rest."""
        return self._attempt(click, partial(self._try_out, place, click, is_confirmed))

    def put_back(self) -> None:
        """Leaves the list as it was held, with a snapshot of the whole page."""
        if not self._is_narrowed:
            return
        requests = self._driver.traffic.requests
        self._undo_the_click()
        if self._was_redrawn or self._list.is_lost:
            self._list.bring_back(len(self._list.rows) - 1)
        self._driver.look_again()
        self._is_narrowed = self._was_redrawn = False
        self._keep_the_delay(requests)

    def forget_the_page(self) -> None:
        """Has the page loaded again before the next click."""
        self._list.is_lost = True

    def _attempt(self, click: Selector, work: Callable[[], Clicked]) -> Clicked:
        try:
            try:
                return work()
            except _NothingCameError as error:
                # What may change something is never clicked twice.
                if self._was_untouched or self._is_confirmed(click):
                    raise
                _log.debug("The page is loaded again for another try: %s", error)
                self._list.is_lost = True
                self._pause()
                return work()
        except PageFailedError as error:
            raise PageFailedError(self._explained(error.failure)) from None

    def _explained(self, failure: Failure) -> Failure:
        barred = (url for url in self._driver.traffic.barred if f"{url} " in failure.message)
        if url := next(barred, None):
            return Failure(f"robots.txt bars its request for {url}", cause="barred")
        # An answer that comes late would be taken for the next row's.
        self._list.is_lost |= failure.status is None
        return failure

    def _undo_the_click(self) -> None:
        if self._must_close and self._asks_on_return:
            self._pause()
        if self._driver.traffic.failure is not None:
            self._list.is_lost = True
        elif self._must_close and not self._list.is_lost:
            is_same_document = self._script.news() is not None
            self._was_redrawn |= not (is_same_document and self._closer.close())
            # A list that starts afresh shows its first choice, whose rows may look the same.
            has_choices = bool(self._page.choice_names)
            self._list.may_be_another = self._was_redrawn and self._page.is_paged
            self._list.is_lost = not is_same_document or (self._was_redrawn and has_choices)
        self._must_close = False
        if self._guarded:
            self._guarded.guard(is_on=False)
        self._script("widen")

    def _keep_the_delay(self, requests: int) -> None:
        self._asks_on_return = self._driver.traffic.requests != requests
        if self._asks_on_return:
            self._pause()

    def _find(self, place: int, click: Selector, *, opens: bool) -> tuple[Element, Element]:
        """The row and what is to be clicked in it, in a snapshot that lacks the other rows."""
        requests, self._is_narrowed = self._driver.traffic.requests, True
        self._undo_the_click()
        for is_last in (False, True):
            row = self._list.narrow_to(place, with_neighbours=not opens)
            start = row if self._page.is_list else None
            button = to_click(click, start, self._driver.snapshot.document)
            if button is not None:
                break
            if is_last or self._list.is_untouched:
                raise RowpickError("What was to be clicked has gone.")
            # A click that has failed may have left its button changed.
            self._list.is_lost = True
        assert button is not None
        self._keep_the_delay(requests)
        self._was_untouched = self._list.is_untouched
        return row, button

    def _press(self, button: Element, is_confirmed: bool, *, opens: bool, diverts: bool) -> None:
        if not is_confirmed and (words := unsafe_click(button)):
            raise RowpickError(
                f'"{words}" looks as if it buys, deletes or sends something, so it was left alone. '
                'If it is safe to click in every row, give the column "confirmed = true".'
            )
        if self._guarded:
            self._guarded.guard(is_on=True)
        self._driver.begin_acting(button)
        self._list.is_untouched, self._must_close = False, True
        position = self._script.positions([button])[0]
        answer = self._script("click", position, opens, diverts and bool(self._guarded))
        if answer == "gone":
            raise _NothingCameError("The row was replaced just as it was to be clicked.")

    def _nothing_came(self, problem: str) -> RowpickError:
        if self._guarded and (question := self._guarded.question()):
            return RowpickError(f'The page asked "{question}", and a run says yes to nothing.')
        return _NothingCameError(problem)

    def _look(self) -> tuple[News, bool]:
        """Also says whether the rows' frame still has its document. The snapshot is the later."""
        news, activity = self._script.news(), self._driver.look_again()
        if news is not None:
            return replace(news, is_moving=news.is_moving or self._driver.traffic.is_loading), True
        asked = [DataRequest(self._driver.snapshot.url, None)] * (activity in ("loading", "asking"))
        return News(asked, activity == "timers", activity == "ticking", has_changed=True), False

    def _is_confirmed(self, click: Selector) -> bool:
        return any(each.confirmed for each in self._page.fields.values() if each.click == click)

    def _reveal(self, place: int, click: Selector) -> Clicked:
        row, button = self._find(place, click, opens=False)
        untouched = Clicked(self._driver, self._driver.snapshot, row)
        before, nodes = self._revealed(row, click)
        is_whole = self._stands_by_itself(place, click, before, nodes, button)
        if is_whole and _is_expanded(button):
            return untouched
        self._press(button, self._is_confirmed(click), opens=False, diverts=False)
        now: Element | None = None

        def look() -> Sight:
            nonlocal now
            news, _ = self._look()
            if (now := self._script.row()) is None:
                self._script("showAll")
                self._driver.look_again()
                if self._list.find_redrawn(place, is_most_enough=False):
                    self._driver.look_again()
                    now = self._script.row()
            values, nodes = ({}, []) if now is None else self._revealed(now, click)
            is_new = values != before or (is_whole and news.has_changed)
            is_new = is_new or self._script("isNewlyShown", self._script.positions(nodes))
            return Sight(news, values if is_new and any(values.values()) else None)

        sight = self._waits[click].until_settled(look, before)
        if now is None:
            self._list.is_lost = True
            raise self._nothing_came('It led away from the row. "follow" reads what a click opens.')
        if sight.values is None:
            is_empty = not any(self._revealed(now, click)[0].values())
            if is_empty and is_whole:
                # The row was open from the start, and the click has closed it.
                return untouched
            if not (is_empty and visible_text(now) != visible_text(row)):
                raise self._nothing_came("It brought no value into the row.")
        self._must_close = sight.news.has_new_address
        return Clicked(self._driver, self._driver.snapshot, now, sight.news.requests)

    def _revealed(self, row: Element, click: Selector) -> tuple[Values, list[Node]]:
        cells = reading.revealed_cells(self._page, click, row, self._driver.snapshot.document)
        filled = [cell.node for cell in cells.values() if cell.is_filled and cell.node is not None]
        return reading.texts_of(cells), filled

    def _stands_by_itself(
        self, place: int, click: Selector, values: Values, nodes: list[Node], button: Element
    ) -> bool:
        """Whether the row has its values before the click, and not a caption or a masked number."""
        holders = {button, *button.iterancestors(), *([] if len(button) > 1 else button.iter())}
        if not nodes or not holders.isdisjoint(nodes) or any(map(_MASK.search, values.values())):
            return False
        others = self._list.rows[max(place - 1, 0) : place] + self._list.rows[place + 1 : place + 2]
        return all(self._revealed(other, click)[0] != values for other in others)

    def _open(self, place: int, click: Selector, followed: PageType, context: Context) -> Clicked:
        _, button = self._find(place, click, opens=True)
        frames, wait = self._driver.snapshot.versions, self._waits[click, "opens"]
        before, _ = reading.opened_values(followed, context, self._driver.snapshot.document)
        self._press(button, self._is_confirmed(click), opens=True, diverts=True)
        nodes: list[Node] = []

        def look() -> Sight:
            news, is_same_document = self._look()
            if not is_same_document or self._has_a_page_beside(news):
                return Sight(news, is_elsewhere=True)
            if not news.has_row and self._list.find_redrawn(place, is_most_enough=True):
                self._driver.look_again()
            snapshot = self._driver.snapshot
            values, nodes[:] = reading.opened_values(followed, context, snapshot.document)
            is_in_new_frame = any(spot[0] not in frames for spot in _spots(snapshot, nodes[:1]))
            is_new = is_in_new_frame or values not in (before, wait.last)
            is_new = is_new or self._script("isFresh", self._script.positions(nodes[:50]))
            return Sight(news, values if nodes and is_new else None)

        sight = wait.until_settled(look, before)
        self._script("noteRead", self._script.positions(nodes[:50]))
        if sight.is_elsewhere:
            return Clicked(self._beside() or self._driver, None)
        if sight.values is None:
            self._check_is_its_own(place, sight.news, has_values=bool(nodes))
        else:
            self._usual_dialogs.add(frozenset(sight.news.opened))
        is_dialog = not sight.news.has_new_address
        return Clicked(self._driver, self._driver.snapshot, None, sight.news.requests, is_dialog)

    def _check_is_its_own(self, place: int, news: News, *, has_values: bool) -> None:
        """Raises unless the page, in which the click has written no value, is about this row."""
        text = visible_text(self._driver.snapshot.document.root)
        is_named = news.has_new_address or any(each in text for each in self._list.own_texts(place))
        # A panel beside the list may show the first row from the start.
        if has_values and not (self._was_untouched and is_named):
            raise self._nothing_came("The page still shows what it showed before.")
        if not (has_values or news.opened or news.has_new_address):
            raise self._nothing_came("It opened nothing.")
        if not (has_values or is_named or frozenset(news.opened) in self._usual_dialogs):
            raise self._nothing_came("What it opened has none of the columns, and may be a notice.")

    def _try_out(self, place: int, click: Selector, is_confirmed: bool) -> Clicked:
        _, button = self._find(place, click, opens=False)
        self._script("showAll")
        before = {"": visible_text(self._driver.snapshot.document.root)}
        self._press(button, is_confirmed, opens=False, diverts=True)

        def look() -> Sight:
            news, is_same_document = self._look()
            if not is_same_document or self._has_a_page_beside(news):
                return Sight(news, is_elsewhere=True)
            text = visible_text(self._driver.snapshot.document.root)
            return Sight(news, {"": text} if news.has_changed else None)

        sight = self._waits[click, "tries"].until_settled(look, before)
        self._script("noteRead", [])
        if sight.is_elsewhere:
            driver = self._beside() or self._driver
            driver.steady(lambda snapshot: visible_text(snapshot.document.root) or None)
            return Clicked(driver, driver.snapshot)
        if sight.values is None:
            raise self._nothing_came("It changed nothing.")
        row = self._script.row()
        return Clicked(self._driver, self._driver.snapshot, row, sight.news.requests)

    def _has_a_page_beside(self, news: News) -> bool:
        """A script may open an empty tab at once, and send it on when its request is answered."""
        tab = self._guarded and self._guarded.pop_up()
        if not tab:
            return False
        is_busy = news.is_moving or any(each.status is None for each in news.requests)
        return bool(tab.traffic.requests or tab.traffic.failure) or not is_busy

    def _beside(self) -> Driver | None:
        tab = self._guarded and self._guarded.pop_up()
        return self._driver.beside(tab) if tab else None


def _spots(snapshot: Snapshot, nodes: list[Node]) -> list[tuple[str, int]]:
    return list(filter(None, map(snapshot.spot_of, nodes)))


def _is_expanded(button: Element) -> bool:
    around = button.getparent()
    is_open = button.tag == "summary" and around is not None and around.get("open") is not None
    return is_open or button.get("aria-expanded") == "true"
