"""What a response's status and headers ask of the crawler."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from string import punctuation
from urllib.parse import quote

from rowpick.crawl.http.messages import Head
from rowpick.crawl.http.redaction import Secrets
from rowpick.extract.block_detection import BLOCKED, looks_blocked
from rowpick.web.addresses import is_web, resolve, without_fragment
from rowpick.web.failures import Failure
from rowpick.web.target import Target

_REDIRECTS = (301, 302, 303, 307, 308)


def address_header(headers: Mapping[str, str], name: str) -> str | None:
    """Headers arrive as Latin-1, whatever the server meant by its bytes."""
    value = headers.get(name)
    return value and quote(value.strip(" \t"), f"{punctuation} \t", "latin-1")


def redirect_target(head: Head, asked: Target, secrets: Secrets) -> Target | None:
    location = address_header(head.headers, "location")
    if head.status not in _REDIRECTS or location is None:
        return None
    url = resolve(head.url, location)
    if url is None or not is_web(url):
        return None
    url = secrets.hide(without_fragment(url))
    return replace(asked, url=url) if head.status in (307, 308) else Target(url)


def status_failure(head: Head, beginning: bytes = b"") -> Failure:
    status = head.status
    if status == 304:
        return Failure("The server said that the page has not changed.", status, "unchanged")
    if status in _REDIRECTS:
        return Failure("The server redirected to something that is not a web page.", status)
    is_challenge = head.headers.get("cf-mitigated") or looks_blocked(beginning.decode("latin-1"))
    if is_challenge and status in (403, 405, 429, 503):
        return Failure(BLOCKED, status, "blocked")
    name = f" ({responses[status]})" if status in responses else ""
    may_pass = status in (408, 429) or status >= 500
    return Failure(
        f"The server answered {status}{name}.", status, "transient" if may_pass else None
    )


def retry_after(head: Head) -> float:
    """The seconds that the server asks to be left alone for."""
    return seconds_asked(head.headers.get("retry-after", ""), head.headers.get("date", ""))


def seconds_asked(asked: str, server_date: str) -> float:
    # A proxy may have joined two of them with a comma.
    numbers = [each.strip() for each in asked.split(",")]
    if all(map(str.isdecimal, numbers)):
        return max(float(each[:9]) for each in numbers)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(asked):
            # Against the server's own clock, which need not agree with ours.
            server_time = parsedate_tz(server_date)
            now = mktime_tz(server_time) if server_time else time.time()
            return max(0, mktime_tz(date) - now)
    return 0
