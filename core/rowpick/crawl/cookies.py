"""The cookies of one crawl. They live in memory, never in the database."""

from http.cookiejar import CookieJar, DefaultCookiePolicy
from io import BytesIO
from urllib.request import Request
from urllib.response import addinfourl

from rowpick.crawl.messages import Response


class Cookies:
    def __init__(self) -> None:
        # As in a browser, a cookie that names no domain stays off the host's subdomains.
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._jar = CookieJar(policy)

    def header_for(self, url: str) -> str | None:
        request = Request(url)
        self._jar.add_cookie_header(request)
        return request.get_header("Cookie")

    def remember(self, response: Response) -> None:
        reply = addinfourl(BytesIO(), response.headers, response.url)
        with reply:
            self._jar.extract_cookies(reply, Request(response.url))  # type: ignore[arg-type]
