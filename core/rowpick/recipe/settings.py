"""The tables of a recipe that say how to ask and how to read, not what to take."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import pydantic

from rowpick.recipe.part import OneOrMore, Part, Text, TextOrNumber, checked_by
from rowpick.recipe.placeholders import SECRET
from rowpick.web.addresses import typed_host

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z]{4})?(-[A-Za-z]{2}|-[0-9]{3})?")
_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_NO_PASSWORDS = (
    'A recipe holds no password: write "{secret:NAME}" in its place, and give the password with '
    '"recipe secret set NAME".'
)


class CrawlSettings(Part):
    """The `crawl` table, which sets how fast a run asks, and how far it goes."""

    delay: float = pydantic.Field(1, ge=0, le=86_400, strict=True)
    concurrency: int = pydantic.Field(2, ge=1, strict=True)
    timeout: float = pydantic.Field(30, gt=0, le=86_400, strict=True)
    retries: int = pydantic.Field(3, ge=0, strict=True)
    max_megabytes: float = pydantic.Field(50, gt=0, le=2000, strict=True)
    max_pages: int | None = pydantic.Field(None, ge=1, strict=True)
    max_depth: int | None = pydantic.Field(None, ge=0, strict=True)
    max_per_depth: int | None = pydantic.Field(None, ge=1, strict=True)
    only_changed: bool = False
    """Opens a followed page again only where the row that leads to it is new or has changed."""
    keep_pages: int = pydantic.Field(3, ge=1, strict=True)
    """How many of the latest runs keep their saved pages."""
    order: Literal["breadth", "depth", "popular"] = "breadth"
    hosts: Annotated[tuple[Annotated[str, checked_by(typed_host)], ...], OneOrMore] = ()


def _check_password(password: str) -> None:
    if password and not SECRET.search(password):
        raise ValueError(_NO_PASSWORDS)


class Auth(Part):
    type: Literal["basic", "digest"] = "basic"
    user: TextOrNumber
    password: Annotated[str, checked_by(_check_password)] = ""


def _check_language(language: str) -> None:
    if not _LANGUAGE.fullmatch(language):
        raise ValueError(f'"{language}" is not a language like de, en-GB or pt-BR.')


def _check_headers(headers: dict[str, str]) -> None:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f'"{name}" cannot be the name of a header.')
        if re.search(r"[\r\n\0]", value):
            raise ValueError(f'The header "{name}" cannot hold a line break.')


def _check_proxy(proxy: str) -> None:
    parts = urlsplit(SECRET.sub("secret", proxy))
    if parts.scheme not in _PROXY_SCHEMES or not parts.hostname:
        raise ValueError("A proxy is written like http://host:3128 or socks5h://host:1080.")
    login, _, place = proxy.rpartition("@")
    if "{" in place:
        raise ValueError("Only the user and the password of a proxy can be secrets.")
    if parts.password:
        _check_password(login.split(":", 2)[2])


class HttpSettings(Part):
    """The `http` table, which sets what a run sends with its requests, and through which proxy."""

    headers: Annotated[dict[str, TextOrNumber], checked_by(_check_headers)] = {}
    auth: Auth | None = None
    proxy: Annotated[Text, checked_by(_check_proxy)] | None = None
    language: Annotated[Text, checked_by(_check_language)] | None = None
    """The language that sites are asked for. Without it, each gives its own choice."""

    @property
    def texts(self) -> list[str]:
        """All that is sent to the start addresses' origins."""
        login = [self.auth.user, self.auth.password] if self.auth else []
        return [*self.headers.values(), *login]


def _csv_header(header: object) -> object:
    if isinstance(header, list | tuple) and all(isinstance(name, str) for name in header):
        return tuple(header)
    if header is False or (isinstance(header, int) and header >= 1):
        return header
    raise ValueError("It should be a row's number, false, or a list of names.")


class CsvSettings(Part):
    """Says how a CSV file is written. What is not given is worked out from the file."""

    separator: Annotated[str, pydantic.Field(min_length=1, max_length=1)] | None = None
    quote: Annotated[str, pydantic.Field(max_length=1)] = '"'
    header: Annotated[bool | int | tuple[str, ...], pydantic.PlainValidator(_csv_header)] = True
    """The header's row number, false where there is none, or names for a file that has none."""

    @pydantic.model_validator(mode="after")
    def _differ(self) -> Self:
        if self.separator == self.quote or {self.separator, self.quote} & {"\r", "\n"}:
            raise ValueError("The separator and the quote must differ, and be no line break.")
        return self
