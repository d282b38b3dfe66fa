"""What passes between the dispatcher and its tasks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Protocol, TypeVar

from rowpick import __version__
from rowpick.crawl.http.redaction import Secrets
from rowpick.crawl.http.referrers import Referrer
from rowpick.web.cookies import Cookie
from rowpick.web.failures import Failure
from rowpick.web.target import Target

CRAWLER_NAME = "rowpick"
USER_AGENT = f"Mozilla/5.0 (compatible; {CRAWLER_NAME}/{__version__})"

_T_co = TypeVar("_T_co", covariant=True)


@dataclass
class Request:
    """All that a task needs to ask for one address. The policies fill it in."""

    target: Target
    """It has a mark in the place of each secret."""
    timeout: float
    max_bytes: int
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    """By lower-case name. As in a `Head`, each character of a value stands for one byte."""
    secrets: Secrets = field(default_factory=Secrets, repr=False)
    proxy: str | None = field(default=None, repr=False)
    is_guarded: bool = False
    """A public page led here, so it may not reach a private address."""
    cookies: Sequence[Cookie] = field(default=(), repr=False)
    """The whole jar, which only a browser is given."""
    is_last_try: bool = True
    referrer: Referrer | None = None
    """Only the browser reads this. Other requests have it among their headers."""
    follows_refresh: bool = True


@dataclass(frozen=True)
class Head:
    """The status and the headers of an answer."""

    url: str
    status: int
    headers: Mapping[str, str]
    """By lower-case name, in Latin-1. `combined` says what a repeated one becomes."""
    set_cookies: Sequence[str] = ()
    is_public: bool = False
    seconds: float = 0
    """How long the server took to begin its answer."""


@dataclass(frozen=True)
class Response:
    head: Head
    chunks: Iterator[bytes]
    """The body, which is downloaded only as far as it is read."""
    allow_time: Callable[[float], None] = lambda _seconds: None


class Continuation(Protocol[_T_co]):
    """A page that stays open in the browser, and has more to give after a click or a scroll."""

    def __call__(self, request: Request, /) -> "Answer[_T_co]": ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Answer(Generic[_T_co]):
    """What a task gives back: its result or its failure, and what the policies need to know."""

    outcome: _T_co | Failure
    head: Head | None = None
    continuation: Continuation[_T_co] | None = None
    cookies: Sequence[Cookie] | None = None
    """The cookies that have changed in the browser."""
    has_asked: bool = True
    """Whether the site was asked for anything, so that the delay starts again."""

    @property
    def failure(self) -> Failure | None:
        return self.outcome if isinstance(self.outcome, Failure) else None

    @property
    def is_transient(self) -> bool:
        """Whether the site was asked, and failed in a way that a later try may not."""
        return self.has_asked and self.failure is not None and self.failure.cause == "transient"

    def failing(self, failure: Failure) -> "Answer[_T_co]":
        return replace(self, outcome=failure)
