"""Answering a server's digest challenge. A basic login is sent unasked, among the headers."""

import logging
import re
from dataclasses import dataclass
from typing import Any

from requests.utils import parse_dict_header

from rowpick.crawl.access import Access
from rowpick.crawl.http.messages import Answer, Head
from rowpick.crawl.jobs import Done, Job
from rowpick.crawl.policies.policy import Policy, Reactions
from rowpick.web.addresses import origin_of

_log = logging.getLogger(__name__)

_MOST_CHALLENGES = 2


@dataclass
class DigestAuthentication(Policy):
    """Sends a challenged job again. requests would do that at once, outside the throttle."""

    access: Access

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        challenge = _challenge_in(answer.head) if job.challenges < _MOST_CHALLENGES else None
        if challenge and self.access.take_up(challenge, origin_of(job.target.url), job.inputs):
            _log.info("Answering the digest challenge of %s", job.target.url)
            job.challenges += 1
            yield job
        else:
            yield Done(job, answer)


def _challenge_in(head: Head | None) -> dict[str, str | None] | None:
    if head is None or head.status != 401:
        return None
    scheme = re.search(r"\bdigest (.*)", head.headers.get("www-authenticate", ""), re.IGNORECASE)
    challenge = parse_dict_header(scheme[1]) if scheme else {}
    return challenge if {"realm", "nonce"} <= challenge.keys() else None
