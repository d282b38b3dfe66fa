"""When a saved copy may stand for a page that the server says has not changed, by RFC 9111."""

from collections.abc import Mapping

from rowpick.crawl.http.messages import Head
from rowpick.crawl.http.response_headers import members

# These are the same in every run that reuses another's copies.
_STEADY = {"accept", "accept-encoding", "accept-language", "user-agent"}
# These may be sent next time, even if they were not now.
_FICKLE = {"*", "authorization", "cookie", "referer"}


def may_be_reused(head: Head, sent: Mapping[str, str]) -> bool:
    """`sent` is the headers of the request, by lower-case name."""
    varying = set(members([head.headers.get("vary", "").lower()]))
    if varying & (_FICKLE | (sent.keys() - _STEADY)):
        return False
    return "no-store" not in members([head.headers.get("cache-control", "").lower()])
