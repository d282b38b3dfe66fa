"""Why a page gave nothing."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from rowpick.errors import RowpickError

Cause: TypeAlias = Literal[
    "transient",  # The same request could succeed a little later.
    "barred",
    "private",
    "login",
    "blocked",
    "no page",  # It is a file of another kind.
    "unchanged",  # Since the copy that the request named.
    "disk",
    "fault",  # Of Rowpick's own.
    "refused",  # The host has begun to refuse every request.
    "misfit",  # It came, but is not a page of its type.
]


@dataclass(frozen=True)
class Refresh:
    """What a page that forwards asks for. The dispatcher follows it as a redirect."""

    url: str
    policy: str | None
    """What the page lets `Referer` say of it."""
    has_content: bool
    source: str | None
    """The page's address, where a browser has been redirected from the one that was asked for."""


@dataclass(frozen=True)
class Failure:
    message: str
    status: int | None = None
    cause: Cause | None = None
    refresh: Refresh | None = None


class PageFailedError(RowpickError):
    """Raised by the work on one page, to end it with this failure."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure

    def __str__(self) -> str:
        return self.failure.message


def failure_of(error: RowpickError) -> Failure:
    return error.failure if isinstance(error, PageFailedError) else Failure(str(error))
