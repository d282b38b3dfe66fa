"""The tasks that click in the rows of a page which is open in a tab, and their saved copies."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rowpick.browse.page_views import PageView
from rowpick.browse.row_clicks.clicker import Clicked, RowClicker
from rowpick.browse.row_clicks.planning import PlannedClick
from rowpick.browse.row_clicks.reading import revealed_cells
from rowpick.crawl.http.messages import Answer, Continuation, Request
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.tasks.browser_tabs import OpenTab
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.document.browser_snapshot import SNAPSHOT_TYPE, Snapshot
from rowpick.document.nodes import Element
from rowpick.extract.harvest import Harvest, StoredRecord, encode_json
from rowpick.recipe.model import PageType
from rowpick.store.saved_pages import Copy, pack
from rowpick.web.failures import Failure

DIALOG_TYPE = f"{SNAPSHOT_TYPE}; in=dialog"
_ROW = re.compile(r"; row=(\w+):(\d+)")

ReadOpened = Callable[[Clicked, PageReader, Callable[[], object]], Continuation[PageResult]]
"""Reads what a click has opened. It is also given a way to open that once more."""


class RowsInTab:
    """A page's `OpenRows`. Whatever one click does, the tab stays open for the next."""

    def __init__(
        self, opened: OpenTab, page: PageType, clicker: RowClicker, read_opened: ReadOpened
    ) -> None:
        self._opened, self._page, self._clicker = opened, page, clicker
        self._read_opened, self._narrow = read_opened, opened.driver.narrow
        self._planned: dict[str, PlannedClick] = {}
        self._is_last = self._has_clicked = False

    def begin(self, view: PageView, planned: dict[str, PlannedClick], *, is_last: bool) -> None:
        self._planned, self._is_last = planned, is_last
        self._clicker.hold([row.node for row in view.extraction.rows])

    def task_for(self, name: str, reader: PageReader) -> Callable[[Request], Answer[PageResult]]:
        return partial(self._click, self._planned[name], reader)

    def may_be_repeated(self, name: str) -> bool:
        return not self._page.fields[self._planned[name].column].confirmed

    def put_back(self) -> bool:
        """Returns whether a row has been clicked since the last time."""
        has_clicked, self._has_clicked = self._has_clicked, False
        self._opened.driver.narrow = self._narrow
        self._clicker.put_back()
        return has_clicked

    def close(self) -> None:
        if self._is_last:
            self._opened.close()

    def _click(
        self, planned: PlannedClick, reader: PageReader, request: Request
    ) -> Answer[PageResult]:
        self._has_clicked, self._opened.driver.narrow = True, self._narrow
        tab = self._opened.lent(self._opened.driver)
        if self._page.fields[planned.column].follow:
            answer = self._open(tab, planned, reader, request)
        else:
            answer = tab.answer(partial(self._reveal, planned, reader))
        if (failure := answer.failure) is None:
            return answer
        problem = f'The click for "{planned.column}" in {planned.row} failed. {failure.message}'
        return answer.failing(replace(failure, message=tab.secrets_in(problem).hide(problem)))

    def _open(
        self, tab: OpenTab, planned: PlannedClick, reader: PageReader, request: Request
    ) -> Answer[PageResult]:
        selector = self._page.fields[planned.column].click
        assert selector is not None
        click = partial(self._clicker.open, planned.place, selector, reader.page, reader.context)

        def click_again() -> None:
            self._clicker.forget_the_page()
            click()

        pressed = tab.answer(click)
        if isinstance(pressed.outcome, Failure):
            return Answer(pressed.outcome, pressed.head, None, pressed.cookies, pressed.has_asked)
        answer = self._read_opened(pressed.outcome, reader, click_again)(request)
        if pressed.outcome.is_dialog and isinstance(answer.outcome, PageResult):
            answer = replace(answer, outcome=_as_a_dialog(answer.outcome))
        is_beside = pressed.outcome.driver is not tab.driver
        has_asked = pressed.has_asked or answer.has_asked or is_beside
        cookies = [*(pressed.cookies or ()), *(answer.cookies or ())]
        return replace(answer, cookies=cookies, has_asked=has_asked)

    def _reveal(self, planned: PlannedClick, reader: PageReader) -> PageResult:
        selector = self._page.fields[planned.column].click
        assert selector is not None
        clicked = self._clicker.reveal(planned.place, selector)
        snapshot = clicked.snapshot
        assert snapshot is not None
        assert clicked.row is not None
        frame, position = snapshot.spot_of(clicked.row) or (snapshot.main_frame, 0)
        secrets = self._opened.secrets_in("".join(snapshot.parts))
        digest, packed = pack(snapshot.body_with(secrets.hide) if secrets.values else snapshot.body)
        found = _harvest(reader.page, planned.column, snapshot, clicked.row, secrets)
        kind = f"{SNAPSHOT_TYPE}; role=reveal; row={frame}:{position}"
        return PageResult(found, Copy(found.url, snapshot.document.fetched, kind, digest, packed))


def _as_a_dialog(read: PageResult) -> PageResult:
    kind = (read.copy.content_type or "").replace(SNAPSHOT_TYPE, DIALOG_TYPE, 1)
    copy = replace(read.copy, content_type=kind)
    return replace(read, harvest=of_a_dialog(read.harvest), copy=copy)


def of_a_dialog(harvest: Harvest) -> Harvest:
    """A dialog was checked as it opened. What stands around it is no sign of a wrong page."""
    note = harvest.note or ("A click opened a dialog with no values." if harvest.is_empty else None)
    return replace(harvest, make=None, note=note)


def revealed_in(copy: Copy, reader: PageReader) -> PageResult:
    """Reads a click's cells again from its saved copy. The page's words name one of its columns."""
    spot, column = _ROW.search(copy.content_type or ""), reader.context.link_text
    assert spot is not None
    assert column is not None
    snapshot = Snapshot.from_body(copy.body, copy.fetched)
    row = snapshot.node_at((spot[1], int(spot[2])))
    assert isinstance(row, Element)
    return PageResult(_harvest(reader.page, column, snapshot, row, Secrets()), copy)


def _harvest(
    page: PageType, column: str, snapshot: Snapshot, row: Element, secrets: Secrets
) -> Harvest:
    click = page.fields[column].click
    assert click is not None
    cells = revealed_cells(page, click, row, snapshot.document)
    record = StoredRecord(encode_json([cell.value for cell in cells.values()]))
    flaws = [(0, name, flaw) for name, cell in cells.items() for flaw in cell.flaws]
    return secrets.hide_in_harvest(Harvest(snapshot.url, [record], flaws=flaws), cells)
