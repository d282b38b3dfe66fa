"""Logging in before a run's first page, and again when a page shows that the login has expired."""

import logging
from dataclasses import replace
from typing import Any

from rowpick.crawl.http.messages import Answer
from rowpick.crawl.jobs import Done, Job, LoginJob, PageJob
from rowpick.crawl.planner import Planner
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.crawl.policies.redirects import Redirected
from rowpick.crawl.session import Session
from rowpick.crawl.tasks.pages import PageResult
from rowpick.errors import RowpickError
from rowpick.extract.block_detection import LOGIN_EXPIRED
from rowpick.recipe.model import Recipe
from rowpick.store.pages import Page
from rowpick.web.failures import Failure

_log = logging.getLogger(__name__)
_NEEDS_BROWSER = (
    'Or the page needs "browser = true", since the site keeps a token in the browser\'s storage.'
)


class LoggingIn(Policy):
    """Holds back the pages that met a login page, and sends each once more after the login."""

    def __init__(self, recipe: Recipe, session: Session, planner: Planner) -> None:
        self._login, self._session, self._planner = recipe.login, session, planner
        self._held: list[Page] = []
        self.is_under_way = False

    @property
    def holds_the_run(self) -> bool:
        return self.is_under_way or self._session.is_locked_out

    def start(self) -> LoginJob:
        self.is_under_way, job = True, self._planner.login_job()
        _log.info("Logging in at %s", job.target.url)
        return job

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        page, failure = job.page, answer.failure
        if page is None:
            yield from self._after_login(failure)
        elif isinstance(answer.outcome, Redirected):
            yield Done(job, answer)
        elif failure is None or not self._is_login_page(page, failure):
            self._session.note_page(is_login_page=self._is_guest_view(page, answer.outcome))
            yield Done(job, answer)
        elif self._may_try_again(page):
            yield from self._try_again(page, job)
        else:
            self._session.note_page(is_login_page=True)
            if failure.cause != "login":
                failure = Failure(f"{failure.message} {LOGIN_EXPIRED}", failure.status, "login")
            if isinstance(job, PageJob) and self._session.has_stored_token:
                failure = replace(failure, message=f"{failure.message} {_NEEDS_BROWSER}")
            yield Done(job, answer.failing(failure))

    def _after_login(self, failure: Failure | None) -> Reactions:
        if failure is not None and self._login is not None:
            raise RowpickError(f"Could not log in at {self._login.url}. {failure.message}")
        self._session.logins += 1
        self._session.save()
        held, self._held, self.is_under_way = self._held, [], False
        # Each goes to the front of its queue, so the last goes first.
        return map(self._planner.job_for, reversed(held))

    def _try_again(self, page: Page, job: Job[Any]) -> Reactions:
        self._session.has_fresh_login.add(page.id)
        if not self.is_under_way and job.logins < self._session.logins:
            yield self._planner.job_for(page)
            return
        self._held.append(page)
        if not self.is_under_way:
            yield self.start()

    def _may_try_again(self, page: Page) -> bool:
        return self._session.can_log_in_for(page) and not self._session.is_locked_out

    def _is_login_page(self, page: Page, failure: Failure) -> bool:
        # Links lead a member to pages that are only for others, too. Only a new login can tell.
        is_tried = not self._session.can_log_in_for(page)
        is_for_others = failure.status == 403 and page.reached_by == "link" and is_tried
        is_refused = failure.status in (401, 403) and failure.cause is None and not is_for_others
        return failure.cause == "login" or (is_refused and self._login is not None)

    def _is_guest_view(self, page: Page, outcome: object) -> bool:
        make = outcome.harvest.make if isinstance(outcome, PageResult) else None
        return make is not None and self._session.is_guest_view(page, make.is_signed_in)
