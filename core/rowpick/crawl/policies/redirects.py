"""Following a redirect or a refresh, as a new request that keeps all the manners again."""

import logging
from dataclasses import dataclass
from typing import Any

from rowpick.crawl.http.messages import Answer, Head
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.referrers import Referrer, stated_policy
from rowpick.crawl.http.statuses import redirect_target
from rowpick.crawl.jobs import BrowserJob, Done, Job
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.web.addresses import without_fragment
from rowpick.web.failures import Failure
from rowpick.web.target import Target

_log = logging.getLogger(__name__)

MAX_REDIRECTS = 20


class Redirected:
    """The outcome of a linked page that has moved. Its run decides whether to go there."""


@dataclass
class Redirects(Policy):
    secrets: Secrets

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        failure, head = answer.failure, answer.head
        if failure and head and (destination := self._destination(job, failure, head)):
            yield _followed(job, *destination, failure, head)
        elif failure and failure.cause == "no page" and job.left_content:
            # A browser stays at a page whose refresh turns out to start a download.
            job.target, job.referrer, job.is_guarded = job.left_content
            job.left_content, job.follows_refresh = None, False
            _log.info("Going back to %s, whose refresh leads to a file", job.target.url)
            yield job
        else:
            yield Done(job, answer)

    def _destination(
        self, job: Job[Any], failure: Failure, head: Head
    ) -> tuple[Target, Referrer | None] | None:
        if refresh := failure.refresh:
            url = refresh.url if isinstance(job, BrowserJob) else without_fragment(refresh.url)
            # A refresh is a new navigation, which comes from the page that asked for it.
            referrer = Referrer(refresh.source or job.target.url, refresh.policy)
            return Target(self.secrets.hide(url)), referrer
        if (target := redirect_target(head, job.target, self.secrets)) is None:
            return None
        policy = stated_policy(head.headers.get("referrer-policy"))
        return target, job.referrer and job.referrer.past(job.target.url, policy)


def _followed(
    job: Job[Any], target: Target, referrer: Referrer | None, failure: Failure, head: Head
) -> Job[Any] | Done:
    if job.redirects == MAX_REDIRECTS:
        problem = f"The page redirects more than {MAX_REDIRECTS} times."
        return Done(job, Answer(Failure(problem, head.status)))
    _log.info("%s redirects to %s", job.target.url, target.url)
    if failure.refresh and failure.refresh.has_content and job.target.body is None:
        job.left_content = job.target, job.referrer, job.is_guarded
    job.target, job.referrer, job.redirects = target, referrer, job.redirects + 1
    job.is_guarded = job.is_guarded or head.is_public
    is_linked = job.page is not None and job.page.reached_by == "link"
    return Done(job, Answer(Redirected())) if is_linked else job
