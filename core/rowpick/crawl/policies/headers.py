"""What every request says of itself, and what the recipe adds for its own site."""

from dataclasses import dataclass, replace
from typing import Any

from rowpick.crawl.access import Access
from rowpick.crawl.http.messages import USER_AGENT, Answer, Request
from rowpick.crawl.http.response_headers import as_sent
from rowpick.crawl.jobs import Done, Job
from rowpick.crawl.policies.policy import Policy, Reactions


@dataclass
class Headers(Policy):
    access: Access

    def prepare(self, job: Job[Any], request: Request) -> None:
        headers = {
            "user-agent": USER_AGENT,
            "accept": job.accept,
            "accept-encoding": "gzip",
            "accept-language": self.access.accept_language,
        }
        if job.referrer and (came_from := job.referrer.header_for(job.target.url)):
            headers["referer"] = came_from
        headers |= self.access.own_headers(job.target, job.inputs)
        request.headers |= {name: as_sent(value) for name, value in headers.items()}

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        """A failure may quote a secret that was sent."""
        if failure := answer.failure:
            message = self.access.secrets.hide(failure.message)
            answer = answer.failing(replace(failure, message=message))
        yield Done(job, answer)
