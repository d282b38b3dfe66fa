"""How each page of the frontier is got: by a request, in the browser, or from an earlier run."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from rowpick.crawl.browsing import Browsing, Replay
from rowpick.crawl.downloads import KeptFile, download
from rowpick.crawl.messages import Answer, Request
from rowpick.crawl.negotiation import accept_for
from rowpick.crawl.reading import Compute, Reading, here
from rowpick.crawl.refreshes import saved_forwarding
from rowpick.crawl.tasks import attempt, perform
from rowpick.crawl.trail import Trail
from rowpick.crawl.visits import Visit
from rowpick.document.snapshot import is_snapshot
from rowpick.extract.context import Context
from rowpick.failures import Failure
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import is_saved_file
from rowpick.store.lineage import last_run_with_pages
from rowpick.store.pages import Page
from rowpick.store.runs import Run
from rowpick.store.saved import Copy, Earlier, earlier_by_id, earlier_page

NOT_SAVED = Failure("The last run saved no copy of this page, so it needs a run that is online.")


class Errands:
    def __init__(
        self,
        db: Database,
        run: Run,
        files: Path,
        browsing: "Browsing | None",
        compute: Compute | None,
    ) -> None:
        self._db, self._run, self._recipe = db, run, run.recipe
        self._files, self._browsing, self._compute = files, browsing, compute
        earlier = last_run_with_pages(db, run.recipe, before=run.id)
        # With other headers or another login, the same address may give another page.
        asks_alike = earlier is not None and _access(earlier.recipe) == _access(run.recipe)
        self._earlier = earlier if run.is_offline or asks_alike else None
        self._trail = Trail(db, run.recipe)
        self.has_fresh_login: set[int] = set()
        """The pages that are being asked for again, just after logging in."""
        self.signed_in: set[tuple[str, str]] = set()
        """The page types, each with a host, whose pages have shown that the run is logged in."""

    def visit(self, page: Page, on_done: Callable[[Answer[Any]], None]) -> Visit[Any]:
        is_file = page.reached_by == "download"
        earlier = None
        if self._earlier is not None:
            earlier = earlier_page(self._db, self._earlier, page.key, is_file=is_file)
        copy = earlier.copy if earlier else None
        if copy and not self._run.is_offline and self._would_mislead(copy, page):
            earlier = copy = None
        visit = Visit(
            page.target, partial(perform, partial(download, self._files)), on_done, "file"
        )
        visit.inputs, visit.is_guarded = page.inputs, page.is_guarded
        if not is_file:
            visit.accept = accept_for(self._recipe.pages[page.page_type])
        if not self._run.is_offline:
            visit.referrer = self._trail.referrer_of(page)
        reading = self.reading(page)
        is_unchanged = page.lead and earlier and earlier.lead == page.lead and not earlier.problem
        if self._run.is_offline or (is_unchanged and (copy or is_file)):
            visit.kind, visit.task = "local", self._from_earlier(reading, earlier)
        elif is_file:
            pass
        elif is_saved_file(page.target.url):
            visit.kind, visit.task = (
                "local",
                lambda request: attempt(partial(reading.from_file, request), request),
            )
        elif reading.page.uses_browser:
            assert self._browsing is not None
            visit.kind, visit.task = "browser", partial(self._browsing.read, reading)
        else:
            read = reading.from_response
            visit.kind, visit.copy = (
                "page",
                copy if copy and not is_snapshot(copy.content_type) else None,
            )
            visit.task = partial(
                perform, partial(read, compute=self._compute) if self._compute else read
            )
        return visit

    def reading(self, page: Page) -> Reading:
        recipe = self._recipe
        context = Context(
            page.target,
            page.inputs,
            is_continued=page.reached_by in ("next", "guess"),
            is_linked=page.reached_by == "link",
            is_logged_in=recipe.is_logged_in,
            login=recipe.login,
            link_text=page.words,
        )
        login = None if self._run.is_offline else recipe.login
        is_fresh = page.id in self.has_fresh_login
        can_log_in = bool(login and login.steps) and not is_fresh and page.reached_by != "step"
        must_be_signed_in = can_log_in and (page.page_type, page.host) in self.signed_in
        return Reading(recipe.pages[page.page_type], context, login, is_fresh, must_be_signed_in)

    def _would_mislead(self, copy: Copy, page: Page) -> bool:
        """A page that forwards has not changed, though the one that it leads to may have."""
        # Nor has a last page whose Link header has come to name a next one.
        if self._recipe.pages[page.page_type].is_paged_by_header:
            return True
        may_be_reused = copy.etag or copy.last_modified or page.lead
        return bool(may_be_reused and saved_forwarding(copy.chunks(), copy))

    def _from_earlier(
        self, reading: Reading, earlier: Earlier | None
    ) -> Callable[[Request], Answer[Any]]:
        # What a browser page waited for in vain cannot be seen in its saved copy.
        is_unusable = earlier and earlier.cause == "misfit" and reading.page.uses_browser
        if earlier is None or is_unusable or not (earlier.copy or earlier.file):
            failure = NOT_SAVED
            if earlier is not None and earlier.problem:
                failure = Failure(
                    earlier.problem, earlier.status, None if is_unusable else earlier.cause
                )
            return lambda _: Answer(failure, has_asked=False)
        if earlier.copy is None:
            return lambda _: Answer(KeptFile(earlier.file or ""), has_asked=False)
        if is_snapshot(earlier.copy.content_type):
            return Replay(reading, list(self._steps_from(earlier)))
        return partial(
            attempt, partial(self._compute or here, partial(reading.from_copy, earlier.copy))
        )

    def _steps_from(self, earlier: Earlier) -> Iterator[Copy]:
        while earlier.copy is not None:
            yield earlier.copy
            if earlier.next_step is None:
                return
            earlier = earlier_by_id(self._db, earlier.next_step)


def _access(recipe: Recipe) -> object:
    return recipe.http, recipe.login, set(map(accept_for, recipe.pages.values()))
