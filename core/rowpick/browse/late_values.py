"""Values that a page loads only once their row has come into view."""

import re
from collections.abc import Sequence

from rowpick.browse.driver import Driver
from rowpick.browse.page_views import HELD_BACK, PageView, ViewReader
from rowpick.browse.viewport import Viewport
from rowpick.document.nodes import Element
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.extractor import Row
from rowpick.recipe.model import PageType
from rowpick.web.failures import Failure, PageFailedError

_FEWEST_ROWS = 3
_MOST_FRUITLESS_TOURS = 2
_MOST_TOURS_IN_A_ROW = 20
# A script without an observer may look only a few times a second what is in view.
_PATIENCE = 0.3


class LateValues:
    """Brings a list's new rows into view, a screen at a time, if the page may be waiting for that.

    The last screen may set off the next batch of rows. Those are held back, marked in the page, so
    that they wait for their own turn and a saved copy reads the same.
    """

    def __init__(self, driver: Driver, views: ViewReader, page: PageType) -> None:
        self._driver, self._views, self._page = driver, views, page
        self._viewport = Viewport(driver)
        self._grows = any(step.brings_more for step in page.steps)
        self._shown: set[str] = set()
        self._has_changed = False
        self._fruitless = 0

    def released(self) -> PageView | None:
        """The page with the rows that were held back, if any were."""
        if not any(HELD_BACK in part for part in self._driver.snapshot.parts):
            return None
        self._viewport.unmark(HELD_BACK)
        return self._look()

    def completed(self, view: PageView) -> PageView:
        for _ in range(_MOST_TOURS_IN_A_ROW if self._page.is_list else 0):
            start = self._first_unshown(view)
            rows = view.extraction.rows[start:]
            if not rows or not self._may_be_waiting(rows, view):
                return view
            end = view.snapshot.omitted_rows + len(view.marks)
            view = self._tour(view, start)
            came = _elements(view.extraction.rows[end - view.snapshot.omitted_rows :])
            is_paged_by_button = view.extraction.next and view.extraction.next.url is None
            if came and not is_paged_by_button:
                self._viewport.mark(came, HELD_BACK)
                return self._look()
        return view

    def _first_unshown(self, view: PageView) -> int:
        """Counts from the end, since a row that was shown may have changed a word since."""
        if not self._grows and not self._shown.issuperset(view.marks):
            return 0
        start = len(view.marks)
        while start and view.marks[start - 1] not in self._shown:
            start -= 1
        return start

    def _may_be_waiting(self, rows: Sequence[Row], view: PageView) -> bool:
        if self._fruitless >= _MOST_FRUITLESS_TOURS:
            return False
        if self._has_changed or _placeholders(view, self._page):
            return True
        watched, follows_scrolling = self._viewport.watchers(_elements(rows))
        # A list that grows follows scrolling for that reason.
        return watched >= _FEWEST_ROWS or (follows_scrolling and not self._grows)

    def _tour(self, view: PageView, start: int) -> PageView:
        first, placeholders, faults = (
            view,
            _placeholders(view, self._page),
            len(self._driver.faults),
        )
        place, end = (view.snapshot.omitted_rows + each for each in (start, len(view.marks)))
        self._viewport.note_place(_elements(view.extraction.rows[start:]))
        top, screens = None, 0
        while rows := _elements(_between(view, place, end)):
            # A thorough look takes as long as the list is, so it comes after 1, 2, 4, 8… screens.
            screens += 1
            patience, is_thorough = _PATIENCE if placeholders else 0, screens.bit_count() == 1
            place += self._viewport.show(rows, patience, is_thorough=is_thorough)
            view = self._look()
            top = top or _first_value(view)
            if _first_value(view) != top and not first.snapshot.omitted_rows:
                return self._back_at_the_start(_elements(view.extraction.rows))
        self._driver.settle()
        view = self._look()
        marks = view.marks[: end - view.snapshot.omitted_rows]
        self._has_changed |= not set(first.marks[start:]) <= set(marks)
        self._has_changed |= bool(placeholders - _placeholders(view, self._page))
        self._fruitless += self._grows and not self._has_changed
        self._shown = set(marks)
        self._check_all_came(view, placeholders, self._driver.faults[faults:])
        return view

    def _back_at_the_start(self, rows: Sequence[Element]) -> PageView:
        """The list keeps only the rows in view, so all that are read have been there."""
        self._fruitless = _MOST_FRUITLESS_TOURS
        self._viewport.go_back(rows)
        self._driver.settle()
        return self._look()

    def _check_all_came(
        self, view: PageView, placeholders: set[tuple[str, str]], failed: Sequence[str]
    ) -> None:
        awaited = (
            [each for each in self._driver.unanswered() if each.url in failed] if failed else []
        )
        cells = (each for row in view.extraction.rows for each in row.cells.items())
        is_left = any((name, as_text(cell.value)) in placeholders for name, cell in cells)
        if awaited and (is_left or (self._has_changed and awaited[0].is_servers_fault)):
            problem = f"The page's request for its rows' values failed: {awaited[0].url}"
            raise PageFailedError(Failure(problem, cause="transient"))

    def _look(self) -> PageView:
        return self._views.look(self._driver.snapshot)


def _placeholders(view: PageView, page: PageType) -> set[tuple[str, str]]:
    """Each column, with its value, that says one thing from some row on and other things before."""
    found = set()
    rows = view.extraction.rows
    for name in view.extraction.columns if len(rows) >= _FEWEST_ROWS else ():
        if name in page.clicked_fields:  # Its values come with the click, and not into view.
            continue
        values = [as_text(row.cells[name].value) for row in rows]
        split = values.index(last := values[-1])
        if re.search("[1-9]", last) or len(set(values[split:])) > 1:
            continue
        is_unfilled = rows[-1].cells[name].node is not None and not re.search(r"\w{4}", last)
        is_constant = split == 0 and (is_unfilled or last.endswith(("…", "...")))
        has_real_ones = len(set(values[:split])) > 1 or re.search("[1-9]", values[0])
        if is_constant or (has_real_ones and len(values) - split >= _FEWEST_ROWS):
            found.add((name, last))
    return found


def _between(view: PageView, start: int, end: int) -> Sequence[Row]:
    """The places count the rows that the snapshot leaves out too."""
    omitted = view.snapshot.omitted_rows
    return view.extraction.rows[max(start - omitted, 0) : end - omitted]


def _first_value(view: PageView) -> str | None:
    """The longest, since a price or a clock may change in a row that stays."""
    cells = (cell for row in view.extraction.rows[:1] for cell in row.cells.values())
    values = (as_text(cell.value) for cell in cells if cell.node is not None)
    return max(values, key=lambda value: sum(map(str.isalpha, value)), default=None)


def _elements(rows: Sequence[Row]) -> list[Element]:
    return [row.node for row in rows if isinstance(row.node, Element)]
