"""Trying a request again after a transient failure, with a longer wait each time."""

import logging
import time
from dataclasses import dataclass
from typing import Any

from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.jobs import Done, Job
from rowpick.crawl.policies.policy import Policy, Reactions

_log = logging.getLogger(__name__)

_FIRST_BACK_OFF = 0.5
_LONGEST_BACK_OFF = 60


@dataclass
class Retries(Policy):
    most: int

    def prepare(self, job: Job[Any], request: Request) -> None:
        request.is_last_try = self._is_last_try(job)

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        failure = answer.failure
        if failure is None or not answer.is_transient or self._is_last_try(job):
            yield Done(job, answer)
            return
        back_off = min(_FIRST_BACK_OFF * 2 ** min(job.failures, 10), _LONGEST_BACK_OFF)
        _log.info("Trying %s again in %g s: %s", job.target.url, back_off, failure.message)
        job.failures, job.not_before = job.failures + 1, time.monotonic() + back_off
        yield job

    def _is_last_try(self, job: Job[Any]) -> bool:
        return not job.is_retried or job.failures >= self.most
