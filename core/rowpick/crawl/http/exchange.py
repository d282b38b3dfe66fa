"""One HTTP request. Redirects, cookies, retries and manners are the policies' business."""

import socket
import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import cast
from urllib.parse import urlsplit

import requests
import urllib3
from requests.utils import get_environ_proxies, select_proxy

from rowpick.crawl.http.compression import decodable, decoded
from rowpick.crawl.http.connections import Watch, shared_adapter
from rowpick.crawl.http.messages import Head, Request, Response
from rowpick.crawl.http.private_addresses import REFUSAL, is_public_address, is_public_host
from rowpick.crawl.http.response_headers import combined
from rowpick.errors import reason
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.failures import Failure, PageFailedError
from rowpick.web.target import Target

_NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)


@contextmanager
def exchange(request: Request) -> Iterator[Response]:
    """Raises `PageFailedError`, also while the body is being read."""
    origin = origin_of(request.target.url)
    has_proxy = select_proxy(origin, _proxies(request)) is not None
    is_public = has_proxy and is_public_host(host_of(origin))
    if has_proxy and request.is_guarded and not is_public:
        raise PageFailedError(REFUSAL)
    target = request.secrets.revealed_in(request.target)
    is_guarded = request.is_guarded and not has_proxy
    with Watch(target.url, request.timeout, is_guarded=is_guarded) as watch:
        started = time.monotonic()
        with _send(target, request, watch) as reply:
            head = Head(
                request.target.url,
                reply.status_code,
                combined(reply.raw.headers.items()),
                reply.raw.headers.getlist("set-cookie"),
                is_public if has_proxy else is_public_address(watch.peer or "::"),
                time.monotonic() - started,
            )
            coding = head.headers.get("content-encoding", "")
            yield Response(head, decoded(_chunks(reply, request, watch), coding), watch.allow)


def trusted_certificate(origin: str, proxy: str | None, seconds: float) -> bytes:
    """Returns the server's certificate in DER, from a handshake that asks for nothing.

    Raises `PageFailedError` where a request would fail, as when the system does not trust it.
    """
    request = Request(Target(f"{origin}/"), seconds, 0, proxy=proxy)
    watch = _HandshakeOnly(request.target.url, seconds, is_guarded=False)
    with watch, suppress(_HandshakeDone):
        _send(request.target, request, watch)
    return watch.certificate


class _HandshakeDone(Exception):
    """Ends a connection before its request."""


class _HandshakeOnly(Watch):
    certificate = b""

    def attach(self, connected: socket.socket) -> None:
        self.certificate = cast(ssl.SSLSocket, connected).getpeercert(binary_form=True) or b""
        raise _HandshakeDone


def _send(target: Target, request: Request, watch: Watch) -> requests.Response:
    with _explaining(request, watch):
        prepared = _prepared(target, request.headers)
        return shared_adapter().send(prepared, True, request.timeout, proxies=_proxies(request))


def _prepared(target: Target, given: Mapping[str, str]) -> requests.PreparedRequest:
    prepared = requests.PreparedRequest()
    # The address is spelt as a browser spells it already, and requests would respell it.
    prepared.method, prepared.url = target.method, target.url
    headers = {} if target.body is None else {"content-type": target.content_type}
    headers |= given
    headers["accept-encoding"] = decodable(headers.get("accept-encoding", ""))
    prepared.prepare_headers(
        {n.title(): v if v.isascii() else v.encode("latin-1") for n, v in headers.items()}
    )
    prepared.body = target.content
    prepared.prepare_content_length(prepared.body)
    return prepared


def _chunks(reply: requests.Response, request: Request, watch: Watch) -> Iterator[bytes]:
    with _explaining(request, watch):
        yield from reply.raw.stream(2**16, decode_content=False)
    watch.end()
    # Hanging up looks like a proper end to a response that never stated its length.
    if watch.has_hung_up:
        raise PageFailedError(_too_slow(request))


def _proxies(request: Request) -> dict[str, str]:
    if request.proxy:
        return {"all": request.proxy}
    return _proxies_from_environment(origin_of(request.target.url))


@lru_cache(maxsize=1024)
def _proxies_from_environment(origin: str) -> dict[str, str]:
    return get_environ_proxies(origin)


@contextmanager
def _explaining(request: Request, watch: Watch) -> Iterator[None]:
    try:
        yield
    except (*_NETWORK_ERRORS, ValueError) as error:
        failure = _too_slow(request) if watch.has_hung_up else _explained(error, request)
        raise PageFailedError(failure) from None


def _explained(error: Exception, request: Request) -> Failure:
    host = urlsplit(request.target.url).netloc.rpartition("@")[2]
    if isinstance(error, requests.exceptions.ProxyError):
        host = f"the proxy for {host}"
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            why = getattr(cause, "verify_message", None) or str(cause)
            return Failure(f"The certificate of {host} cannot be trusted: {why.rstrip('.')}.")
        if isinstance(cause, ssl.SSLError):
            return Failure(f"Could not make a secure connection to {host}.", cause="transient")
        if isinstance(cause, socket.gaierror):
            message = f"Could not find {host}: check the address and the internet connection."
            return Failure(message, cause="transient")
        if isinstance(cause, TimeoutError):
            return _too_slow(request)
        if isinstance(cause, OSError) and cause.strerror:
            return Failure(f"Could not reach {host}: {reason(cause)}.", cause="transient")
    if isinstance(error, ValueError):
        return Failure("This address, or one of the headers, cannot be sent.")
    return Failure(f"The answer from {host} was cut off or damaged.", cause="transient")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _too_slow(request: Request) -> Failure:
    problem = f"The server gave no whole answer within {request.timeout:g} s."
    return Failure(problem, cause="transient")
