"""What a response's status and headers ask of the crawler."""

import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from string import punctuation
from urllib.parse import quote

from rowpick.addresses import is_web, resolve, without_fragment
from rowpick.crawl.messages import Failure, Response

_REDIRECTS = (301, 302, 303, 307, 308)


def redirect_target(response: Response) -> str | None:
    location = response.headers["Location"]
    if response.status not in _REDIRECTS or location is None:
        return None
    # Headers arrive as Latin-1, whatever the server meant by its bytes.
    url = resolve(response.url, quote(location.strip(), punctuation, "latin-1"))
    return without_fragment(url) if url is not None and is_web(url) else None


def status_failure(response: Response) -> Failure:
    status = response.status
    if status in _REDIRECTS:
        return Failure("The server redirected to something that is not a web page.", status)
    name = f" ({responses[status]})" if status in responses else ""
    may_pass = status in (408, 429) or status >= 500
    return Failure(f"The server answered {status}{name}.", status, may_pass)


def retry_after(response: Response) -> float:
    """The seconds that the server asks to be left alone for."""
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(asked):
            # Against the server's own clock, which need not agree with ours.
            server_time = parsedate_tz(response.headers.get("Date", ""))
            return max(
                0, mktime_tz(date) - (mktime_tz(server_time) if server_time else time.time())
            )
    return 0
