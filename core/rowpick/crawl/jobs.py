"""The kinds of work that the dispatcher does. A kind says which of the manners apply to it."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rowpick.crawl.http.accept import HTML
from rowpick.crawl.http.messages import Answer, Request
from rowpick.crawl.http.referrers import Referrer
from rowpick.store.pages import Page
from rowpick.store.saved_pages import Copy
from rowpick.web.target import Target

_T = TypeVar("_T")


@dataclass(eq=False)
class Job(Generic[_T]):
    """One address on its way to an answer, through however many redirects and retries."""

    asks_site: ClassVar[bool] = True
    obeys_robots: ClassVar[bool] = True
    takes_a_turn: ClassVar[bool] = True
    """It waits for the host's delay, and starts that again."""
    needs_a_slot: ClassVar[bool] = True
    """It waits while the host has as many requests under way as it may."""
    is_retried: ClassVar[bool] = True
    is_portable: ClassVar[bool] = False
    """Its task can run on another machine."""

    target: Target
    task: Callable[[Request], Answer[_T]]
    _: KW_ONLY
    page: Page | None = None
    """The page of a run that it is for."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    accept: str = HTML
    referrer: Referrer | None = None
    is_guarded: bool = False
    """A public page led here, so it may not reach a private address."""
    follows_refresh: bool = True
    left_content: tuple[Target, Referrer | None, bool] | None = None
    """The target, referrer and guard of a page that forwarded though it had something to read."""
    redirects: int = 0
    failures: int = 0
    challenges: int = 0
    logins: int = 0
    """How often the run had logged in when it was planned."""
    not_before: float = 0
    result: Future[Answer[_T]] | None = None
    """Where its answer goes, if someone is waiting for it."""
    then: Callable[[], Iterable["Job[Any]"]] = tuple
    """Gives what its tab is to do next, once this page has been read to its end or has failed."""

    def __post_init__(self) -> None:
        self.first_url = self.target.url


@dataclass(eq=False)
class PageJob(Job[_T]):
    """A page that is asked for by a plain request."""

    is_portable = True
    copy: Copy | None = None
    """An earlier run's, so that the server can answer that nothing has changed."""


class OptionalPageJob(PageJob[_T]):
    """A page that building can do without, and so asks for only once."""

    is_retried = False


class DownloadJob(Job[_T]):
    """A file that a column points at."""


class BrowserJob(Job[_T]):
    """A page that is opened in a tab."""


class LoginJob(BrowserJob[None]):
    """The steps of the recipe's login."""


class StepJob(Job[_T]):
    """A click or a scroll in a tab that is still open, which cannot be done twice."""

    is_retried = False


class ClickJob(StepJob[_T]):
    """A click in one row of a list that is still open. The list can be put back for another try."""

    is_retried = True


class StyleSheetJob(Job[_T]):
    """A part of the page that was just read, so it waits for no delay."""

    takes_a_turn = is_retried = False


class RobotsJob(Job[str]):
    """An origin's robots.txt. A page in the browser, which has a slot, may be waiting for it."""

    obeys_robots = takes_a_turn = needs_a_slot = False
    is_portable = True


class LocalJob(Job[_T]):
    """Work on a saved page or a file, for which no site is asked."""

    asks_site = obeys_robots = takes_a_turn = is_retried = False


class RobotsQuestion(LocalJob[None]):
    """It does nothing, and fails where robots.txt bars its address."""

    obeys_robots, needs_a_slot = True, False

    def __init__(self, url: str) -> None:
        super().__init__(Target(url), lambda _: Answer(None, has_asked=False))


class Done(NamedTuple):
    """A job with its answer, which a policy may still change or overrule."""

    job: Job[Any]
    answer: Answer[Any]
