"""How each page of the frontier is got: by a request, in the browser, or from an earlier run."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from rowpick.crawl.http.accept import accept_for
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.jobs import BrowserJob, DownloadJob, Job, LocalJob, LoginJob, PageJob
from rowpick.crawl.referring_pages import ReferringPages
from rowpick.crawl.session import Session
from rowpick.crawl.tasks.browser_clicks import revealed_in
from rowpick.crawl.tasks.browser_pages import BrowserTasks
from rowpick.crawl.tasks.browser_replay import Replay
from rowpick.crawl.tasks.downloads import KeptFile, download
from rowpick.crawl.tasks.page_checks import PageChecks
from rowpick.crawl.tasks.pages import Compute, PageReader, PageResult
from rowpick.crawl.tasks.perform import attempt, perform
from rowpick.crawl.tasks.refreshes import saved_forwarding
from rowpick.document.browser_snapshot import is_snapshot
from rowpick.extract.context import Context
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import first_start, is_saved_file
from rowpick.store.history.related_runs import last_run_with_pages
from rowpick.store.pages import Page
from rowpick.store.runs import Run
from rowpick.store.saved_pages import Copy, EarlierResult, earlier_by_id, earlier_page
from rowpick.web.addresses import web_address
from rowpick.web.failures import Failure
from rowpick.web.target import Target

NOT_SAVED = Failure("The last run saved no copy of this page, so it needs a run that is online.")


class Planner:
    """Makes the job for a page: it chooses the kind of work, and the task that does it."""

    def __init__(
        self,
        db: Database,
        run: Run,
        session: Session,
        files: Path,
        browser: BrowserTasks | None,
        compute: Compute,
    ) -> None:
        self._db, self._run, self._recipe, self._session = db, run, run.recipe, session
        self._files, self._browser, self._compute = files, browser, compute
        earlier = last_run_with_pages(db, run.recipe, before=run.id)
        # With other headers or another login, the same address may give another page.
        asks_alike = earlier is not None and _access(earlier.recipe) == _access(run.recipe)
        self._earlier = earlier if run.is_offline or asks_alike else None
        self._referring = ReferringPages(db, run.recipe)

    def job_for(self, page: Page) -> Job[Any]:
        job = self._job_for(page)
        job.page, job.logins = page, self._session.logins
        job.inputs, job.is_guarded = page.inputs, page.is_guarded
        if job.asks_site:
            job.referrer = self._referring.referrer_of(page)
        return job

    def login_job(self) -> LoginJob:
        login = self._recipe.login
        assert login is not None
        assert self._browser is not None
        task = partial(self._browser.log_in, login, start=first_start(self._recipe).target)
        return LoginJob(Target(web_address(login.url)), task)

    def local_task(self, work: Callable[[], PageResult]) -> Callable[[Request], Answer[PageResult]]:
        """The task for a page that is in hand, which is parsed wherever fetched ones are."""
        return partial(attempt, partial(self._compute, work))

    def _job_for(self, page: Page) -> Job[Any]:
        is_file, target = page.reached_by == "download", page.target
        earlier, reader = self._earlier_result(page, is_file=is_file), self.reader_of(page)
        copy = earlier.copy if earlier else None
        is_unchanged = page.lead and earlier and earlier.lead == page.lead and not earlier.problem
        # A saved page has no rows to click in, should one of its clicks have failed.
        is_reusable = is_file or (copy and not reader.page.clicked_fields)
        if page.reached_by == "reveal" and copy and self._run.is_offline:
            return LocalJob(target, partial(attempt, partial(revealed_in, copy, reader)))
        if self._run.is_offline or (is_unchanged and is_reusable):
            return LocalJob(target, self._from_earlier(reader, earlier))
        if is_file:
            return DownloadJob(target, partial(perform, partial(download, self._files)))
        if is_saved_file(target.url):
            return LocalJob(target, partial(self._from_file, reader))
        if reader.page.uses_browser:
            assert self._browser is not None
            pages, clicked = self._recipe.pages, reader.page.clicked_fields.values()
            opened = [each.follow for each in clicked if each.follow]
            in_tab = [pages[name] for name in self._recipe.reached_from(*opened)]
            return BrowserJob(target, partial(self._browser.read, reader, others=in_tab))
        task = partial(perform, partial(reader.from_response, compute=self._compute))
        copy = None if copy and is_snapshot(copy.content_type) else copy
        return PageJob(target, task, copy, accept=accept_for(reader.page))

    def _from_file(self, reader: PageReader, request: Request) -> Answer[PageResult]:
        return self.local_task(partial(reader.from_file, request))(request)

    def _earlier_result(self, page: Page, *, is_file: bool) -> EarlierResult | None:
        if self._earlier is None:
            return None
        earlier = earlier_page(self._db, self._earlier, page.key, is_file=is_file)
        copy = earlier.copy if earlier and not self._run.is_offline else None
        return None if copy and self._would_mislead(copy, page) else earlier

    def reader_of(self, page: Page) -> PageReader:
        recipe = self._recipe
        context = Context(
            None if page.reached_by == "click" else page.target,
            page.inputs,
            is_continued=page.reached_by in ("next", "guess"),
            is_linked=page.reached_by == "link",
            is_logged_in=recipe.is_logged_in,
            login=recipe.login,
            link_text=page.words,
        )
        login = None if self._run.is_offline else recipe.login
        session = self._session
        is_fresh = page.id in session.has_fresh_login
        is_members_type = (page.page_type, page.host) in session.signed_in
        must_be_signed_in = is_members_type and session.can_log_in_for(page)
        checks = PageChecks(login, is_fresh, must_be_signed_in)
        return PageReader(recipe.pages[page.page_type], context, checks)

    def _would_mislead(self, copy: Copy, page: Page) -> bool:
        """A page that forwards has not changed, though the one that it leads to may have."""
        # Nor has a last page whose Link header has come to name a next one.
        if self._recipe.pages[page.page_type].is_paged_by_header:
            return True
        may_be_reused = copy.etag or copy.last_modified or page.lead
        return bool(may_be_reused and saved_forwarding(copy.chunks(), copy))

    def _from_earlier(
        self, reader: PageReader, earlier: EarlierResult | None
    ) -> Callable[[Request], Answer[Any]]:
        # What a browser page waited for in vain cannot be seen in its saved copy.
        is_unusable = earlier and earlier.cause == "misfit" and reader.page.uses_browser
        if earlier is None or is_unusable or not (earlier.copy or earlier.file):
            failure = NOT_SAVED
            if earlier is not None and earlier.problem:
                cause = None if is_unusable else earlier.cause
                failure = Failure(earlier.problem, earlier.status, cause)
            return lambda _: Answer(failure, has_asked=False)
        if earlier.copy is None:
            return lambda _: Answer(KeptFile(earlier.file or ""), has_asked=False)
        if is_snapshot(earlier.copy.content_type):
            return Replay(reader, list(self._steps_from(earlier)))
        return self.local_task(partial(reader.from_copy, earlier.copy))

    def _steps_from(self, earlier: EarlierResult) -> Iterator[Copy]:
        while earlier.copy is not None:
            yield earlier.copy
            if earlier.next_step is None:
                return
            earlier = earlier_by_id(self._db, earlier.next_step)


def _access(recipe: Recipe) -> object:
    """A browser page's saved copies end where its limit did, so that belongs here too."""
    pages = recipe.pages.values()
    limits = [page.max_pages for page in pages if page.uses_browser and page.max_pages]
    return recipe.http, recipe.login, set(map(accept_for, pages)), limits
