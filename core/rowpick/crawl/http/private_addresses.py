"""Keeps a page on the public internet from leading the crawler into the user's own network."""

import ipaddress
import socket
from functools import lru_cache

from rowpick.web.failures import Failure

REFUSAL = Failure(
    "A public page led to this private address, so it was not opened.", cause="private"
)


@lru_cache(maxsize=1024)
def is_public_address(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global


def is_public_host(host: str) -> bool:
    """A name that cannot be looked up here is one that only a proxy can reach."""
    try:
        answers = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return True
    return all(is_public_address(str(answer[4][0])) for answer in answers)
