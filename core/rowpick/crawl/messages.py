"""What passes between the coordinator and its tasks. All of it can be pickled."""

from dataclasses import dataclass
from email.message import Message

from rowpick import __version__

CRAWLER_NAME = "rowpick"
USER_AGENT = f"Mozilla/5.0 (compatible; {CRAWLER_NAME}/{__version__})"


@dataclass(frozen=True)
class Request:
    url: str
    timeout: float
    cookie: str | None = None
    found_on: str | None = None
    """The page or redirect that named this address. None where the user did."""
    any_type: bool = False
    """Whether to read the body even if it is not a web page."""


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Message
    body: bytes = b""
    """Read only where the status is a success."""

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


@dataclass(frozen=True)
class Failure:
    message: str
    status: int | None = None
    may_pass: bool = False
    """Whether the same request could succeed a little later."""
