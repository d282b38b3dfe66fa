"""Asking for a page only if it has changed since an earlier run saved it."""

from typing import Any

from rowpick.crawl.http.caching import may_be_reused
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.jobs import Done, Job, PageJob
from rowpick.crawl.policies.policy import Policy, Reactions


class ConditionalRequests(Policy):
    def prepare(self, job: Job[Any], request: Request) -> None:
        copy = job.copy if isinstance(job, PageJob) else None
        if copy is not None and copy.url == job.target.url and job.target.body is None:
            known = {"if-none-match": copy.etag, "if-modified-since": copy.last_modified}
            request.headers |= {name: value for name, value in known.items() if value}

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        """The answer that nothing has changed may itself say that the copy is not to be used."""
        head = answer.head
        is_unusable = head is not None and head.status == 304 and not may_be_reused(head, {})
        if is_unusable and isinstance(job, PageJob) and job.copy:
            job.copy = None
            yield job
        else:
            yield Done(job, answer)
