"""What a policy can do to a job before it starts, and to its answer."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.jobs import Done, Job
from rowpick.web.failures import Failure

Verdict: TypeAlias = float | Failure | Job[Any]
"""The earliest moment for a job to start; or why it may not; or a job that has to go first."""
Reactions: TypeAlias = Iterable[Job[Any] | Done]


class Policy:
    """One rule of the crawl. It overrides the hooks that it needs, and calls no dispatcher."""

    def check(self, job: Job[Any]) -> Verdict:
        """Says whether and when a waiting job may start. It may be asked many times."""
        return 0

    def prepare(self, job: Job[Any], request: Request) -> None:
        """Adds to a request that is about to go to a site."""

    def react(self, job: Job[Any], answer: Answer[Any]) -> Reactions:
        """Gives a `Done` for the next policy, a job to be queued, both, or neither."""
        yield Done(job, answer)


def through(policies: Sequence[Policy], done: Done) -> Iterator[Job[Any] | Done]:
    """The jobs that the policies ask for, and the answers that have passed them all."""
    if not policies:
        yield done
        return
    for reaction in policies[0].react(*done):
        if isinstance(reaction, Done):
            yield from through(policies[1:], reaction)
        else:
            yield reaction
