"""Doing a field's click in one row, and finding what came of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from rowpick.browse.driver import Driver
from rowpick.browse.pending_data import DataRequest
from rowpick.browse.row_clicks import reading
from rowpick.browse.row_clicks.pressing import Presser
from rowpick.browse.row_clicks.script import News
from rowpick.browse.row_clicks.waiting import ClickWait, Sight, Values
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Element, Node
from rowpick.document.selecting.selectors import Selector
from rowpick.document.visible_text import visible_text
from rowpick.extract.context import Context
from rowpick.extract.extractor import to_click
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.recipe.model import PageType

_MASK = re.compile(r"[*•●xX_.]{3}|…")
_ROWS_COMPARED = 12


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
        self._driver, self._page = driver, reading.as_shown(page)
        self._presser = Presser(driver, page, come_back, pause, depth)
        self._script, self._list = self._presser.script, self._presser.rows
        self._waits: dict[object, ClickWait] = defaultdict(partial(ClickWait, driver.timeout))
        self._usual_dialogs: set[frozenset[str]] = set()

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
        self._presser.put_back()

    def forget_the_page(self) -> None:
        """Has the page loaded again before the next click."""
        self._list.is_lost = True

    def _attempt(self, click: Selector, work: Callable[[], Clicked]) -> Clicked:
        # What may change something is never clicked twice.
        return self._presser.attempt(work, may_repeat=not self._is_confirmed(click))

    def _may_click(self, click: Selector, button: Element) -> bool:
        """A title may read like a command. Unlike a caption, it is another in each row."""
        if self._is_confirmed(click):
            return True
        if button.tag in ("button", "input") or not unsafe_click(button):
            return False
        document = self._driver.snapshot.document
        found = (to_click(click, row, document) for row in self._list.rows[:_ROWS_COMPARED])
        others = [each for each in found if each is not None]
        unsafe = sum(unsafe_click(each) is not None for each in others)
        return len(set(map(visible_text, others))) == len(others) > max(3 * unsafe - 1, 2)

    def _is_confirmed(self, click: Selector) -> bool:
        return any(each.confirmed for each in self._page.fields.values() if each.click == click)

    def _reveal(self, place: int, click: Selector) -> Clicked:
        row, button = self._presser.find(place, click, opens=False)
        untouched = Clicked(self._driver, self._driver.snapshot, row)
        before, nodes = self._revealed(row, click)
        is_whole = self._stands_by_itself(place, click, before, nodes, button)
        if is_whole and _is_expanded(button):
            return untouched
        self._presser.press(button, self._may_click(click, button), opens=False, diverts=False)
        now: Element | None = None

        def look() -> Sight:
            nonlocal now
            news, _ = self._presser.look()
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
            raise self._presser.nothing_came(
                'It led away from the row. "follow" reads what a click opens.'
            )
        if sight.values is None:
            is_empty = not any(self._revealed(now, click)[0].values())
            if is_empty and is_whole:
                # The row was open from the start, and the click has closed it.
                return untouched
            if not (is_empty and visible_text(now) != visible_text(row)):
                raise self._presser.nothing_came("It brought no value into the row.")
        self._presser.must_close = sight.news.has_new_address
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
        _, button = self._presser.find(place, click, opens=True)
        frames, wait = self._driver.snapshot.versions, self._waits[click, "opens"]
        before, _ = reading.opened_values(followed, context, self._driver.snapshot.document)
        self._presser.press(button, self._may_click(click, button), opens=True, diverts=True)
        nodes: list[Node] = []

        def look() -> Sight:
            news, is_same_document = self._presser.look()
            if not is_same_document or self._presser.has_a_page_beside(news):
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
            return Clicked(self._presser.beside() or self._driver, None)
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
        if has_values and not (self._presser.was_untouched and is_named):
            raise self._presser.nothing_came("The page still shows what it showed before.")
        if not (has_values or news.opened or news.has_new_address):
            raise self._presser.nothing_came("It opened nothing.")
        if not (has_values or is_named or frozenset(news.opened) in self._usual_dialogs):
            raise self._presser.nothing_came(
                "What it opened has none of the columns, and may be a notice."
            )

    def _try_out(self, place: int, click: Selector, is_confirmed: bool) -> Clicked:
        _, button = self._presser.find(place, click, opens=False)
        self._script("showAll")
        before = {"": visible_text(self._driver.snapshot.document.root)}
        self._presser.press(button, is_confirmed, opens=False, diverts=True)

        def look() -> Sight:
            news, is_same_document = self._presser.look()
            if not is_same_document or self._presser.has_a_page_beside(news):
                return Sight(news, is_elsewhere=True)
            text = visible_text(self._driver.snapshot.document.root)
            return Sight(news, {"": text} if news.has_changed else None)

        sight = self._waits[click, "tries"].until_settled(look, before)
        self._script("noteRead", [])
        if sight.is_elsewhere:
            driver = self._presser.beside() or self._driver
            driver.steady(lambda snapshot: visible_text(snapshot.document.root) or None)
            return Clicked(driver, driver.snapshot)
        if sight.values is None:
            raise self._presser.nothing_came("It changed nothing.")
        row = self._script.row()
        return Clicked(self._driver, self._driver.snapshot, row, sight.news.requests)


def _spots(snapshot: Snapshot, nodes: list[Node]) -> list[tuple[str, int]]:
    return list(filter(None, map(snapshot.spot_of, nodes)))


def _is_expanded(button: Element) -> bool:
    around = button.getparent()
    is_open = button.tag == "summary" and around is not None and around.get("open") is not None
    return is_open or button.get("aria-expanded") == "true"
