"""What a page's failure means for its run: the end of a list, no page at all, or a problem."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from rowpick.crawl.http.messages import Answer
from rowpick.crawl.jobs import Done, Job, LocalJob, PageJob
from rowpick.crawl.planner import NOT_SAVED, Planner
from rowpick.crawl.policies.limits import Limits
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.errors import RowpickError
from rowpick.extract.following.next_page import PagingEnd
from rowpick.recipe.model import Recipe
from rowpick.store.pages import Page
from rowpick.store.queue.ledger import Ledger
from rowpick.web.addresses import is_robots_txt
from rowpick.web.failures import Failure


@dataclass
class FailedPages(Policy):
    """Closes each page that has failed for good, and passes the others on."""

    recipe: Recipe
    planner: Planner
    ledger: Ledger
    limits: Limits

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        page, failure = job.page, answer.failure
        if page is None or failure is None:
            yield Done(job, answer)
            return
        if failure.cause == "disk":
            raise RowpickError(f"{failure.message} Once that is mended, the run goes on.")
        self.limits.release_tab(page)
        reader = self.planner.reader_of(page)
        if failure.cause == "unchanged" and isinstance(job, PageJob) and job.copy:
            work = partial(reader.from_copy, replace(job.copy, fetched=datetime.now(UTC)))
        elif is_robots_txt(page.target.url) and failure.status in range(400, 429):
            work = partial(reader.from_text, "", page.target.url)
        else:
            self._close(page, failure)
            yield from job.then()
            return
        yield LocalJob(job.target, self.planner.local_task(work), page=page, logins=job.logins)

    def _close(self, page: Page, failure: Failure) -> None:
        if page.reached_by == "guess" and failure.cause not in ("fault", "refused"):
            self.ledger.miss(page)
        elif page.reached_by == "next" and (end := self._paging_end(page, failure)):
            self.ledger.pass_over(page, paging_end=end)
        elif failure.cause == "no page" and page.reached_by == "link":
            problem = "A link led to a file that is not a page."
            self.ledger.pass_over(page, problem=problem, is_counted=False)
            self.limits.uncount()
        else:
            self.ledger.fail(page, failure.message, failure.status, failure.cause)
            if failure.cause == "barred" and page.reached_by != "download":
                self.limits.uncount()

    def _paging_end(self, page: Page, failure: Failure) -> PagingEnd | None:
        """Counting ends at a missing page, and so does a chain that had stopped bringing rows."""
        is_counted = self.recipe.pages[page.page_type].step is not None
        is_missing = failure.status in (404, 410) or bool(page.barren and failure == NOT_SAVED)
        if is_missing and (is_counted or page.barren):
            return PagingEnd.MISSING
        # Whether that is the list's end or only the site's limit is judged with its chain.
        return PagingEnd.REJECTED if is_counted and failure.status in (400, 416, 422) else None
