"""What the library needs of a browser. The program lends it one; its methods block."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rowpick.web.cookies import Cookie
from rowpick.web.failures import Failure
from rowpick.web.storage import Storage, StorageChanges
from rowpick.web.target import Target


@dataclass(frozen=True)
class Rules:
    """The run gives a tab these rules for its requests. The browser calls them on its thread."""

    refusal: Callable[[str, bool], Failure | None]
    """Says why an address may not be asked for, given whether robots.txt applies to it."""
    headers: Callable[[str], Mapping[str, str]]
    """The headers to add for an address, and to keep from any other that it leads to."""
    credentials: Callable[[str], tuple[str, str] | None]
    accept_language: str
    referrer: Callable[[str], str | None]
    """The referrer for the page that is asked for, and for each address that it redirects to."""
    holds_refreshes: bool
    """Whether an instant refresh is left to the caller, until the page is acted on."""
    storage: StorageChanges | None = None
    """What each origin's first page finds in its storage. It is None without a login."""
    may_send: Callable[[str, str], bool] | None = None
    """A tab that only tries a page asks this, by method and address, and confirms nothing."""


@dataclass
class Traffic:
    """What a tab has done since its page was asked for."""

    requests: int = 0
    """How many navigations and requests for data it has made."""
    is_loading: bool = False
    failure: Failure | None = None
    """Why there is no page."""
    headers: Mapping[str, str] = field(default_factory=dict)
    barred: list[str] = field(default_factory=list)
    storage_left: Storage = field(default_factory=dict, repr=False)
    """What the pages that it has left had in their storage."""


class Tab(Protocol):
    """A tab is one page of the browser. A run loads addresses in it and calls its script."""

    @property
    def traffic(self) -> Traffic: ...

    def load(self, target: Target) -> None: ...

    def before_acting(self) -> None:
        """From here on, the page goes wherever it is led."""

    def call(self, function: str, *arguments: object, seconds: float, in_frames: bool) -> list[str]:
        """The answers of the injected script, the main frame's first. "" where there is none.

        Raises `TimeoutError` where the page does not answer.
        """

    def close(self, *, is_broken: bool = False) -> None: ...


class Engine(Protocol):
    """An engine is the browser as a run sees it. The window's package has the one built on Qt."""

    def open_tab(
        self, rules: Rules, cookies: Sequence[Cookie], proxy: str | None, *, is_unused: bool
    ) -> Tab:
        """`is_unused` asks for one that has shown no page yet."""

    def changed_cookies(self) -> list[Cookie]:
        """The cookies that have changed since the last call."""
