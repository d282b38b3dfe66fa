"""Keeps a page on the public internet from leading the crawler into the user's own network."""

import ipaddress
import socket

from rowpick.addresses import host_of


def leads_inside(found_on: str, url: str) -> bool:
    source, target = host_of(found_on), host_of(url)
    return source != target and _is_private(target) and not _is_private(source)


def _is_private(host: str) -> bool:
    try:
        answers = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False
    return any(not ipaddress.ip_address(answer[4][0]).is_global for answer in answers)
