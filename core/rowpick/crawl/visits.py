"""One address on its way through the dispatcher, and where such visits come from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar

from rowpick.crawl.messages import Answer, Request
from rowpick.crawl.negotiation import HTML
from rowpick.crawl.referrers import Referrer
from rowpick.failures import Failure
from rowpick.store.saved import Copy
from rowpick.target import Target

_T = TypeVar("_T")


@dataclass(eq=False)
class Visit(Generic[_T]):
    target: Target
    task: Callable[[Request], Answer[_T]]
    on_done: Callable[[Answer[_T]], None]
    """Runs in `Dispatcher.work`, once."""
    kind: Literal["page", "robots", "sheet", "file", "browser", "step", "local"] = "page"
    """A step goes on in an open browser page. Local work asks the site for nothing.

    A style sheet is part of the page that was just read, so it waits for no delay.
    """
    inputs: Mapping[str, str] = field(default_factory=dict)
    is_guarded: bool = False
    copy: Copy | None = None
    """From an earlier run, so that the server can answer that nothing has changed."""
    stops_at: Callable[[str], bool] | None = None
    """Ends the visit at a redirect to this address, without `on_done`."""
    referrer: Referrer | None = None
    follows_refresh: bool = True
    accept: str = HTML
    left_content: tuple[Target, Referrer | None, bool] | None = None
    """The target, referrer and guard of a page that forwarded though it had something to read."""
    refusal: Failure | None = None
    redirects: int = 0
    failures: int = 0
    challenges: int = 0
    not_before: float = 0


class Supply(Protocol):
    """The dispatcher takes a page only when it can start it, so the order is settled late."""

    def has_visit(self, host: str) -> bool: ...

    def take_visit(self, host: str) -> Visit[Any]: ...
