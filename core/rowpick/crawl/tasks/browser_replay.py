"""Reading a browser page again from an earlier run's snapshots, with no browser."""

from dataclasses import replace
from typing import cast

from rowpick.browse.choices.labels import Chosen
from rowpick.browse.page_views import Role, ViewReader
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.tasks.browser_clicks import DIALOG_TYPE, of_a_dialog
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.crawl.tasks.perform import attempt
from rowpick.document.browser_snapshot import Snapshot
from rowpick.errors import RowpickError
from rowpick.extract.following.next_page import PagingEnd
from rowpick.store.saved_pages import Copy

AT_THE_LIMIT = "; end=limit"
"""Marks the type of a saved copy at which `max_pages` ended a list."""

_FEWER_PAGES = 'The last run had a lower "max_pages", so this list needs a run that is online.'
_OTHER_CHOICES = 'The last run had other steps "each", so this page needs a run that is online.'


class Replay:
    """A `Continuation` that gives one saved snapshot's rows each time it is called."""

    def __init__(self, reader: PageReader, copies: list[Copy]) -> None:
        self._views = ViewReader(reader.page, reader.context)
        self._reader, self._copies = reader, copies[::-1]
        self._choice = 0

    def __call__(self, request: Request) -> Answer[PageResult]:
        answer = attempt(self._next, request)
        goes_on = self._copies and answer.failure is None
        return replace(answer, continuation=self) if goes_on else answer

    def close(self) -> None:
        self._copies.clear()

    def _next(self) -> PageResult:
        copy = self._copies.pop()
        role = cast(Role, (copy.content_type or "").partition("role=")[2].partition(";")[0])
        page, context = self._reader.page, self._reader.context
        chosen = Chosen.of_copy(copy.content_type)
        if (chosen.steps if chosen else 0) != len(page.choice_names):
            raise RowpickError(_OTHER_CHOICES)
        if chosen and chosen.number not in (0, self._choice):
            self._choice = chosen.number
            self._views = ViewReader(page, chosen.context(page, context))
        view = self._views.look(Snapshot.from_body(copy.body, copy.fetched))
        found = Secrets().hide_in_harvest(self._views.take(view, role), page.fields)
        if (copy.content_type or "").startswith(DIALOG_TYPE):
            found = of_a_dialog(found)
        found = chosen.harvest(found, page, context) if chosen else found
        wants_more = page.is_paged and found.paging_end != PagingEnd.LIMIT and found.next is None
        if AT_THE_LIMIT in (copy.content_type or "") and wants_more:
            raise RowpickError(_FEWER_PAGES)
        return PageResult(found, copy)
