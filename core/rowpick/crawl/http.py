"""One HTTP request. Redirects, cookies, retries and manners are the coordinator's business."""

import socket
import ssl
from collections.abc import Iterator
from email.message import Message
from urllib.parse import urlsplit

import requests
import urllib3
from requests.utils import get_environ_proxies

from rowpick.crawl.connections import Deadline, shared_adapter
from rowpick.crawl.messages import USER_AGENT, Failure, Request, Response
from rowpick.crawl.private import leads_inside
from rowpick.errors import reason

MAX_BYTES = 50_000_000

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain")
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}


def fetch(request: Request) -> Response | Failure:
    if request.found_on is not None and leads_inside(request.found_on, request.url):
        return Failure("A public page led to this private address, so it was not opened.")
    with Deadline(request.timeout) as deadline:
        try:
            outcome = _exchange(request)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            outcome = _explained(error, request)
    # Hanging up looks like a proper end to a response that never stated its length.
    return _too_slow(request) if deadline.has_passed else outcome


def _exchange(request: Request) -> Response | Failure:
    headers = _HEADERS | ({"Cookie": request.cookie} if request.cookie else {})
    with shared_adapter().send(
        requests.Request("GET", request.url, headers).prepare(),
        stream=True,
        timeout=request.timeout,
        proxies=get_environ_proxies(request.url),
    ) as reply:
        head = Response(request.url, reply.status_code, Message())
        for name, value in reply.raw.headers.iteritems():
            head.headers[name] = value
        if not head.is_success:
            return head
        kind = head.headers.get_content_type()
        if not request.any_type and kind not in _PAGE_TYPES:
            return Failure(f"This is a file ({kind}), not a web page.", head.status)
        body = bytearray()
        for chunk in reply.iter_content(2**16):
            body += chunk
            if len(body) > MAX_BYTES:
                return Failure(f"The page is over the limit of {MAX_BYTES // 10**6} MB.")
        return Response(head.url, head.status, head.headers, bytes(body))


def _explained(error: Exception, request: Request) -> Failure:
    host = urlsplit(request.url).netloc.rpartition("@")[2]
    if isinstance(error, requests.exceptions.ProxyError):
        host = f"the proxy for {host}"
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Failure(f"The certificate of {host} cannot be trusted: {cause.verify_message}.")
        if isinstance(cause, ssl.SSLError):
            return Failure(f"Could not make a secure connection to {host}.", may_pass=True)
        if isinstance(cause, socket.gaierror):
            message = f"Could not find {host}: check the address and the internet connection."
            return Failure(message, may_pass=True)
        if isinstance(cause, TimeoutError):
            return _too_slow(request)
        if isinstance(cause, OSError) and cause.strerror:
            return Failure(f"Could not reach {host}: {reason(cause)}.", may_pass=True)
    if isinstance(error, ValueError):
        return Failure("This address cannot be requested.")
    return Failure(f"The answer from {host} was cut off or damaged.", may_pass=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _too_slow(request: Request) -> Failure:
    return Failure(f"The server gave no whole answer within {request.timeout:g} s.", may_pass=True)
