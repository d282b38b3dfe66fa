"""Keeping hold of a list's rows while they are clicked, and getting them back when they go."""

import time
from collections.abc import Callable, Sequence

from rowpick.browse.driver import Driver
from rowpick.browse.row_clicks.script import ListScript
from rowpick.browse.row_matching import matched_rows, own_texts, traits_of
from rowpick.document.nodes import Element, Node
from rowpick.errors import RowpickError
from rowpick.extract.extractor import row_nodes
from rowpick.recipe.model import PageType

_PAUSE = 0.02
# How long the rows may stay away, by how busy the page is. A request may take the whole timeout.
_GIVING_UP = {"idle": 0.4, "ticking": 1.5, "timers": 3.0}
_MOST_SCROLLS = 5
_GONE = "The row is no longer in the list."


class HeldList:
    """Knows each row of one look at a list by its element, and else by what it says.

    An element alone is not enough: a list may be drawn anew, or give its elements to other rows.
    """

    def __init__(
        self, driver: Driver, script: ListScript, page: PageType, come_back: Callable[[], None]
    ) -> None:
        """`come_back` loads the page again, and goes to where these rows were."""
        self._driver, self._script, self._page, self._come_back = driver, script, page, come_back
        self.rows: list[Element] = []
        self._traits = list(map(traits_of, self.rows))
        self._held: dict[int, int] = {}
        """By a row's place in `rows`, that of its element among those which the script holds."""
        self._url = ""
        self.is_lost = False
        """Whether the page can no longer be trusted to show the list."""
        self.may_be_another = False
        """Whether going back may have shown another page of the list, with rows named alike."""
        self.forgets_its_place = False
        """Whether going back has been seen not to lead to these rows."""
        self.is_untouched = True
        """Whether nothing has been clicked since the page was loaded."""

    def hold(self, rows: Sequence[Node | None]) -> None:
        """The rows are of the driver's latest snapshot. None stands for the whole page."""
        root, self._url = self._driver.snapshot.document.root, self._driver.snapshot.url
        self.rows = [each if isinstance(each, Element) else root for each in rows]
        self._traits = list(map(traits_of, self.rows))
        self._held = {place: place for place in range(len(rows))}
        self._script.hold(self.rows, is_list=self._page.is_list)

    def own_texts(self, place: int) -> list[str]:
        return own_texts(self._traits, place)

    def narrow_to(self, place: int, *, with_neighbours: bool) -> Element:
        """Gives the row in a new snapshot, which lacks the other rows."""
        if not self.is_lost:
            row = self._narrowed(place, with_neighbours)
            if row is not None and traits_of(row).whole == self._traits[place].whole:
                return row
        self.bring_back(place)
        if (row := self._narrowed(place, with_neighbours)) is None:
            raise RowpickError(_GONE)
        return row

    def bring_back(self, place: int) -> None:
        """Sees to it that the page shows this row, and that the driver's snapshot is whole."""
        if self.is_lost or not self._finds(place):
            self.forgets_its_place |= self.may_be_another and not self.is_lost
            self.is_lost = True
            self._come_back()
            self.is_lost, self.may_be_another, self.is_untouched = False, False, True
            if not self._finds(place):
                raise RowpickError(_GONE)

    def find_redrawn(self, place: int, *, is_most_enough: bool) -> bool:
        """Takes hold again of rows that a click has replaced. The click is still watched."""
        found = self._rows_shown()
        matches = self._matches(found)
        is_in_place = len(found) == len(self._held) > 2 * (len(found) - len(matches)) - 2
        if is_in_place and not is_most_enough and self._held[place] not in matches.values():
            # The click may have replaced all that told the row from the others.
            matches.setdefault(place, self._held[place])
        if place not in matches or (is_most_enough and 2 * len(matches) <= len(self._held) + 1):
            return False
        self._held = matches
        spot = self._driver.snapshot.spot_of(found[0])
        self._script.frame = spot[0] if spot else self._script.frame
        positions, is_list = self._script.positions(found), self._page.is_list
        self._script("holdAgain", positions, matches[place], is_list)
        return True

    def _narrowed(self, place: int, with_neighbours: bool) -> Element | None:
        if place not in self._held or not self._script(
            "narrow", self._held[place], with_neighbours
        ):
            return None
        self._driver.look_again()
        return self._script.row()

    def _finds(self, place: int) -> bool:
        scrolls = _MOST_SCROLLS if any(step.scroll for step in self._page.steps) else 0
        while not self._waits_for(place):
            # A row that has grown pushes later ones out of a list that keeps only those in view.
            earlier = [held for own, held in self._held.items() if own < place]
            if not (earlier and scrolls):
                return False
            scrolls -= 1
            self._driver.act("scroll", self._rows_shown()[max(earlier)], True)
        return True

    def _waits_for(self, place: int) -> bool:
        self._script("widen")
        started = since = time.monotonic()
        seen = None
        while True:
            activity, now = self._driver.look_again(), time.monotonic()
            if activity != "loading" and self._driver.snapshot is not seen:
                seen, found = self._driver.snapshot, self._rows_shown()
                self._held = self._matches(found)
                self._script.hold(found, is_list=self._page.is_list)
                if place in self._held:
                    return True
            since = since if activity in _GIVING_UP else now
            if now - since > _GIVING_UP.get(activity, 1) or now - started > self._driver.timeout:
                return False
            time.sleep(_PAUSE)

    def _rows_shown(self) -> list[Element]:
        document = self._driver.snapshot.document
        if not self._page.is_list:
            return [document.root]
        return [row for row, _ in row_nodes(self._page, document) if isinstance(row, Element)]

    def _matches(self, found: list[Element]) -> dict[int, int]:
        """A row that says something else counts only where the list as a whole is the same."""
        if not self._page.is_list:
            return {0: 0} if self._driver.snapshot.url == self._url else {}
        traits = list(map(traits_of, found))
        matches = matched_rows(self._traits, traits)
        equal = {old: new for old, new in matches.items() if self._traits[old] == traits[new]}
        is_same_list = 2 * len(matches) > min(len(self._traits), len(traits))
        return matches if is_same_list and (equal or not self.may_be_another) else equal
