"""Reading a browser page again from an earlier run's snapshots, with no browser."""

from dataclasses import replace
from typing import cast

from rowpick.browse.page_views import Role, ViewReader
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.tasks.pages import PageReader, PageResult
from rowpick.crawl.tasks.perform import attempt
from rowpick.document.browser_snapshot import Snapshot
from rowpick.store.saved_pages import Copy


class Replay:
    """A `Continuation` that gives one saved snapshot's rows each time it is called."""

    def __init__(self, reader: PageReader, copies: list[Copy]) -> None:
        self._views = ViewReader(reader.page, reader.context)
        self._fields, self._copies = reader.page.fields, copies[::-1]

    def __call__(self, request: Request) -> Answer[PageResult]:
        answer = attempt(self._next, request)
        goes_on = self._copies and answer.failure is None
        return replace(answer, continuation=self) if goes_on else answer

    def close(self) -> None:
        self._copies.clear()

    def _next(self) -> PageResult:
        copy = self._copies.pop()
        role = cast(Role, (copy.content_type or "").partition("role=")[2].partition(";")[0])
        view = self._views.look(Snapshot.from_body(copy.body, copy.fetched))
        found = self._views.take(view, role)
        return PageResult(Secrets().hide_in_harvest(found, self._fields), copy)
