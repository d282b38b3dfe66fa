"""The work of one request, which may run on any thread, process or machine."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from rowpick.crawl.http.exchange import exchange
from rowpick.crawl.http.messages import Answer, Request, Response
from rowpick.crawl.http.statuses import status_failure
from rowpick.errors import RowpickError
from rowpick.web.failures import PageFailedError, failure_of

_T = TypeVar("_T")


def perform(read: Callable[[Response, Request], _T], request: Request) -> Answer[_T]:
    head = None
    try:
        with exchange(request) as response:
            head = response.head
            if 200 <= head.status < 300:
                return Answer(read(response, request), head)
            beginning = b""
            # Reading a short body to its end also frees the connection for the next request.
            if head.status >= 400 or "content-length" in head.headers:
                with suppress(PageFailedError):
                    beginning = b"".join(islice(response.chunks, 2))
            return Answer(status_failure(head, beginning), head)
    except RowpickError as error:
        return Answer(failure_of(error), head)


def attempt(work: Callable[[], _T], _request: Request) -> Answer[_T]:
    """Makes an answer of work for which no site is asked."""
    try:
        return Answer(work(), has_asked=False)
    except RowpickError as error:
        return Answer(failure_of(error), has_asked=False)
