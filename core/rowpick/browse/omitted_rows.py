"""Leaving collected rows out of a growing page's snapshots, so that each scroll costs the same."""

import logging
from collections.abc import Sequence

from rowpick.browse.driver import Driver
from rowpick.browse.page_views import PageView, ViewReader
from rowpick.document.nodes import Element
from rowpick.document.tree import has_own_text
from rowpick.recipe.model import PageType

_log = logging.getLogger(__name__)

# The last rows stay, since the new ones are known by following them.
_ROWS_KEPT = 20
_FEWEST_WORTH_OMITTING = 40
_MOST_FAILURES = 3
_SPACERS = ("br", "hr", "div", "span")


class RowOmitter:
    """Has the browser leave out the start of a list that only grows, once that is collected.

    Each snapshot then looks like a page that keeps only its last rows, and can be read on its own.
    A selector that counts places may read such a page otherwise, so the rows that stay are
    compared with what they were.
    """

    def __init__(self, driver: Driver, views: ViewReader, page: PageType) -> None:
        self._driver, self._views = driver, views
        # What is clicked in a row may change any other, or put the whole list back.
        self._may_omit = page.is_list and not any(each.click for each in page.fields.values())
        self._last: tuple[str, ...] = ()
        self._failures = 0
        self._has_omitted = False

    def shorten(self, taken: PageView) -> PageView:
        """Takes the view that was collected last, and returns the page as it is seen from now."""
        has_grown = bool(self._last) and taken.marks[: len(self._last)] == self._last
        self._last, count = taken.marks, len(taken.marks) - _ROWS_KEPT
        is_current = taken.snapshot is self._driver.snapshot
        if not (self._may_omit and has_grown and is_current) or count < _FEWEST_WORTH_OMITTING:
            return taken
        if self._failures >= _MOST_FAILURES or not self._omit(taken, count):
            return taken
        self._has_omitted = True
        view = self._look()
        if _is_the_rest(view, taken, count):
            self._last = taken.marks[count:]
            return view
        _log.debug("The page reads otherwise without its first rows, so it is read whole.")
        self._failures += 1
        self.restore()
        return taken

    def restore(self) -> None:
        """Brings all rows back, for whatever is done with the page next."""
        self._last = ()
        if self._has_omitted:
            self._has_omitted = False
            for frame in self._driver.snapshot.versions:
                self._driver.ask("omit", frame, 0, [], [])
            self._look()

    def _look(self) -> PageView:
        self._driver.look_again()
        return self._views.look(self._driver.snapshot)

    def _omit(self, view: PageView, count: int) -> bool:
        snapshot = view.snapshot
        rows = [row.node for row in view.extraction.rows[:count] if isinstance(row.node, Element)]
        spots = list(filter(None, map(snapshot.spot_of, (*rows, *_wrappers_of(rows)))))
        frames = {frame for frame, _ in spots}
        if len(set(rows)) < count or len(spots) < count or len(frames) > 1:
            return False
        frame, positions = frames.pop(), [position for _, position in spots]
        version = snapshot.versions[frame]
        return bool(self._driver.ask("omit", frame, version, positions[:count], positions[count:]))


def _is_the_rest(view: PageView, whole: PageView, count: int) -> bool:
    def gist(each: PageView, start: int) -> object:
        rows = each.extraction.rows[start : start + _ROWS_KEPT]
        cells = (cell for row in rows for cell in row.cells.values() if cell.node is not None)
        values = [cell.value for cell in cells]
        return each.marks[start : start + _ROWS_KEPT], values, each.extraction.next is None

    is_shorter = view.snapshot.omitted_rows == whole.snapshot.omitted_rows + count
    return is_shorter and gist(view, 0) == gist(whole, count)


def _wrappers_of(rows: Sequence[Element]) -> list[Element]:
    """The elements that hold nothing but these rows."""
    gone, wrappers, inner = set(rows), [], list(rows)

    def is_nothing(child: Element) -> bool:
        is_spacer = child.tag in _SPACERS and not len(child) and not has_own_text(child)
        return child in gone or is_spacer

    while inner:
        parents = dict.fromkeys(each.getparent() for each in inner)
        inner = []
        for parent in parents:
            if parent is None or parent in gone or has_own_text(parent):
                continue
            if all(map(is_nothing, parent.iterchildren("*"))):
                inner.append(parent)
        gone.update(inner)
        wrappers += inner
    return wrappers
