"""Sending cookies, and keeping those that come."""

from dataclasses import dataclass
from typing import Any

from rowpick.crawl.http.cookie_jar import CookieJar
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.jobs import BrowserJob, Done, Job
from rowpick.crawl.policies.policy import Policy, Reactions


@dataclass
class Cookies(Policy):
    jar: CookieJar

    def prepare(self, job: Job[Any], request: Request) -> None:
        if kept := self.jar.header_for(job.target.url):
            written = request.headers.get("cookie")
            request.headers["cookie"] = f"{written}; {kept}" if written else kept
        if isinstance(job, BrowserJob):
            request.cookies = self.jar.cookies

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        self.jar.add(answer.cookies or ())
        if answer.head is not None:
            self.jar.remember(answer.head)
        yield Done(job, answer)
