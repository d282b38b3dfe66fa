"""The cookies of one crawl. They are never in the database."""

from collections.abc import Iterable
from email.message import Message
from http import cookiejar
from types import SimpleNamespace
from urllib.parse import quote, unquote
from urllib.request import Request

from rowpick.crawl.http.messages import Head
from rowpick.web.cookies import Cookie

# Python's jar files a host whose name has no dot under NAME.local.
_SUFFIX = ".local"


def _packed(text: str) -> str:
    """Python's jar trims some bytes and reads meaning into some names, so it sees only escapes."""
    return "_" + quote(text, "", "latin-1", "replace")


def _unpacked(text: str) -> str:
    return unquote(text[1:], "latin-1")


def _packed_line(set_cookie: str) -> str | None:
    pair, sign, attributes = set_cookie.partition(";")
    # To a browser, a cookie with no equals sign is a value with no name.
    pair = pair if "=" in pair else f"={pair}"
    name, value = (each.strip(" \t") for each in pair.split("=", 1))
    return f"{_packed(name)}={_packed(value)}{sign}{attributes}" if name or value else None


class CookieJar:
    """Names and values go back as they came. They are Latin-1, with a character for each byte."""

    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        # As in a browser, a cookie that names no domain stays off the host's subdomains.
        strictness = cookiejar.DefaultCookiePolicy.DomainStrictNonDomain
        self._jar = cookiejar.CookieJar(cookiejar.DefaultCookiePolicy(strict_ns_domain=strictness))
        self._has_any = False
        self.add(cookies)
        self.has_changed = False

    def header_for(self, url: str) -> str | None:
        if not self._has_any:
            return None
        request = Request(url)
        self._jar.add_cookie_header(request)
        pairs = []
        for pair in filter(None, request.get_header("Cookie", "").split("; ")):
            name, value = map(_unpacked, pair.split("="))
            pairs.append(f"{name}={value}" if name else value)
        return "; ".join(pairs) or None

    def remember(self, head: Head) -> None:
        if head.set_cookies:
            headers = Message()
            for line in filter(None, map(_packed_line, head.set_cookies)):
                headers["Set-Cookie"] = line
            reply = SimpleNamespace(info=lambda: headers)
            self._jar.extract_cookies(reply, Request(head.url))  # type: ignore[arg-type]
            self._has_any = self.has_changed = True

    def add(self, cookies: Iterable[Cookie]) -> None:
        for each in cookies:
            domain = each.domain if "." in each.domain[1:] else each.domain + _SUFFIX
            is_wide = domain.startswith(".")
            rest = {"HttpOnly": ""} if each.is_http_only else {}
            name, value = _packed(each.name), _packed(each.value)
            self._jar.set_cookie(
                cookiejar.Cookie(
                    *(0, name, value, None, False, domain, is_wide, is_wide, each.path),
                    *(True, each.is_secure, each.expires, each.expires is None, None, None, rest),
                )
            )
            self._has_any = self.has_changed = True

    @property
    def cookies(self) -> list[Cookie]:
        return [
            Cookie(
                _unpacked(each.name),
                _unpacked(each.value or ""),
                each.domain.removesuffix(_SUFFIX)
                if each.domain.endswith("localhost.local")
                else each.domain,
                each.path,
                each.secure,
                any(map(each.has_nonstandard_attr, ("HttpOnly", "httponly"))),
                each.expires,
            )
            for each in self._jar
        ]
