"""Moving the screen over a page's rows."""

import time
from collections.abc import Sequence
from typing import Any

from rowpick.browse.driver import Driver
from rowpick.document.nodes import Element

_MOST_ROWS_ON_A_SCREEN = 200
_PAUSE = 0.01
# The script's own waits end sooner, unless the page has stopped its clock.
_LONGEST_WAIT = 40


class Viewport:
    """Shows elements of the driver's latest snapshot, and waits for what that sets off.

    `patience` is how many seconds each screen stays, on a page that keeps a clock running.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def show(self, rows: Sequence[Element], patience: float, *, is_thorough: bool = True) -> int:
        """Puts the first row at the top. Returns how many of the rows are then in view."""
        return self._move("showScreen", rows[:_MOST_ROWS_ON_A_SCREEN], patience, is_thorough)

    def show_end(self, last_row: Element, patience: float) -> None:
        self._move("showEnd", [last_row], patience)

    def note_place(self, rows: Sequence[Element]) -> None:
        self._ask("notePlace", rows[:1])

    def go_back(self, rows: Sequence[Element]) -> None:
        self._move("goBack", rows[:1], 0)

    def watchers(self, rows: Sequence[Element]) -> tuple[int, bool]:
        """How many of the rows the page's scripts watch, and whether they follow scrolling."""
        found = self._ask("watchers", rows) or {}
        return found.get("rows", 0), found.get("scrolling", False)

    def mark(self, rows: Sequence[Element], attribute: str) -> None:
        self._ask("mark", rows, attribute)
        self._driver.look_again()

    def unmark(self, attribute: str) -> None:
        self._driver.ask("unmark", attribute)
        self._driver.look_again()

    def pointed_at(self, row: Element) -> list[Element]:
        """The elements in the row's frame over which the pointer turns into a hand."""
        snapshot = self._driver.snapshot
        frame, _ = snapshot.spot_of(row) or (snapshot.main_frame, 0)
        nodes = (snapshot.node_at((frame, each)) for each in self._ask("pointedAt", [row]) or ())
        return [each for each in nodes if isinstance(each, Element)]

    def _move(
        self, function: str, rows: Sequence[Element], patience: float, is_thorough: bool = True
    ) -> int:
        self._ask(function, rows, 1000 * patience)
        deadline = time.monotonic() + _LONGEST_WAIT
        while (count := self._ask("shown", rows[:1])) == 0 and time.monotonic() < deadline:
            time.sleep(_PAUSE)
        self._driver.look_again(is_thorough=is_thorough)
        return int(count or len(rows))

    def _ask(self, function: str, elements: Sequence[Element], *arguments: object) -> Any:
        spots = list(filter(None, map(self._driver.snapshot.spot_of, elements)))
        if not spots:
            return None
        frame = spots[0][0]
        positions = [position for own, position in spots if own == frame]
        return self._driver.ask(function, frame, positions, *arguments)
