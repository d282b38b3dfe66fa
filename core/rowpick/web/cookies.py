"""Cookies as plain data, which passes between requests, the browser and private files."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from rowpick.system.files import read_private, write_private


@dataclass(frozen=True)
class Cookie:
    name: str
    value: str
    domain: str
    """With a leading dot where it goes to subdomains too."""
    path: str = "/"
    is_secure: bool = False
    is_http_only: bool = False
    expires: int | None = None

    @property
    def identity(self) -> tuple[str, str, str]:
        """A cookie takes the place of another with the same."""
        return self.domain, self.path, self.name

    def goes_to(self, host: str) -> bool:
        return host == self.domain or (self.domain[:1] == "." and f".{host}".endswith(self.domain))


def read_cookies(path: Path) -> list[Cookie] | None:
    stored = read_private(path)
    return None if stored is None else [Cookie(*each) for each in stored]


def write_cookies(path: Path, cookies: Iterable[Cookie]) -> None:
    write_private(path, [astuple(cookie) for cookie in cookies])
