"""The work of one request, which may run on any thread, process or machine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from rowpick.crawl.http import fetch
from rowpick.crawl.messages import Failure, Request, Response
from rowpick.crawl.statuses import status_failure
from rowpick.document.html import parse_page
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.extract.harvest import Harvest, harvest
from rowpick.recipe.model import PageType

_T = TypeVar("_T")


@dataclass(frozen=True)
class Answer(Generic[_T]):
    outcome: _T | Failure
    head: Response | None = None
    """The response without its body, where there was one."""


def perform(request: Request, read: Callable[[Response], _T]) -> Answer[_T]:
    response = fetch(request)
    if isinstance(response, Failure):
        return Answer(response)
    head = replace(response, body=b"")
    if not response.is_success:
        return Answer(status_failure(response), head)
    try:
        return Answer(read(response), head)
    except RowpickError as error:
        return Answer(Failure(str(error), response.status), head)


def read_document(response: Response) -> Document:
    return parse_page(response.body, response.url, response.headers["Content-Type"])


def read_harvest(page: PageType, response: Response) -> Harvest:
    return harvest(page, read_document(response))
