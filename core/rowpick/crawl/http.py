"""One HTTP request. Redirects, cookies, retries and manners are the coordinator's business."""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from urllib.parse import urlsplit

import requests
import urllib3
from requests.utils import get_environ_proxies, select_proxy

from rowpick.addresses import host_of, origin_of
from rowpick.crawl.bodies import inflated
from rowpick.crawl.connections import Watch, shared_adapter
from rowpick.crawl.messages import Head, Request, Response
from rowpick.crawl.private import REFUSAL, is_public_address, is_public_host
from rowpick.errors import reason
from rowpick.failures import Failure, PageFailedError

_NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)


@contextmanager
def exchange(request: Request) -> Iterator[Response]:
    """Raises `PageFailedError`, also while the body is being read."""
    origin = origin_of(request.target.url)
    proxies = {"all": request.proxy} if request.proxy else _proxies_from_environment(origin)
    has_proxy = select_proxy(origin, proxies) is not None
    is_public = has_proxy and is_public_host(host_of(origin))
    if has_proxy and request.is_guarded and not is_public:
        raise PageFailedError(REFUSAL)
    with Watch(request.timeout, is_guarded=request.is_guarded and not has_proxy) as watch:
        started = time.monotonic()
        with _explaining(request, watch):
            prepared = _prepared(request)
            reply = shared_adapter().send(prepared, True, request.timeout, proxies=proxies)
        with reply:
            head = Head(
                request.target.url,
                reply.status_code,
                {name.lower(): value for name, value in reply.headers.items()},
                reply.raw.headers.getlist("set-cookie"),
                is_public if has_proxy else is_public_address(watch.peer or "::"),
                time.monotonic() - started,
            )
            yield Response(head, _chunks(reply, request, watch), watch.allow)


def _prepared(request: Request) -> requests.PreparedRequest:
    target = request.secrets.revealed_in(request.target)
    prepared = requests.PreparedRequest()
    # The address is spelt as a browser spells it already, and requests would respell it.
    prepared.method, prepared.url = target.method, target.url
    kind = {} if target.body is None else {"content-type": target.content_type}
    headers = {name.title(): value for name, value in {**kind, **request.headers}.items()}
    prepared.prepare_headers({n: v if v.isascii() else v.encode() for n, v in headers.items()})
    prepared.body = target.content
    prepared.prepare_content_length(prepared.body)
    return prepared


def _chunks(reply: requests.Response, request: Request, watch: Watch) -> Iterator[bytes]:
    with _explaining(request, watch):
        if reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip"):
            # urllib3 would take a stream that stops short of its end for a whole one.
            yield from inflated(reply.raw.stream(2**16, decode_content=False))
        else:
            yield from reply.iter_content(2**16)
    watch.end()
    # Hanging up looks like a proper end to a response that never stated its length.
    if watch.has_hung_up:
        raise PageFailedError(_too_slow(request))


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
            return Failure(f"The certificate of {host} cannot be trusted: {cause.verify_message}.")
        if isinstance(cause, ssl.SSLError):
            return Failure(f"Could not make a secure connection to {host}.", cause="passing")
        if isinstance(cause, socket.gaierror):
            message = f"Could not find {host}: check the address and the internet connection."
            return Failure(message, cause="passing")
        if isinstance(cause, TimeoutError):
            return _too_slow(request)
        if isinstance(cause, OSError) and cause.strerror:
            return Failure(f"Could not reach {host}: {reason(cause)}.", cause="passing")
    if isinstance(error, ValueError):
        return Failure("This address, or one of the headers, cannot be sent.")
    return Failure(f"The answer from {host} was cut off or damaged.", cause="passing")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _too_slow(request: Request) -> Failure:
    return Failure(
        f"The server gave no whole answer within {request.timeout:g} s.", cause="passing"
    )
