"""The connections that requests travel on, each under the watch of its request."""

import socket
import ssl
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

import truststore
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool

from rowpick.crawl.private import REFUSAL, is_public_address, is_public_host
from rowpick.failures import PageFailedError

_KEPT_HOSTS = 256
_KEPT_PER_HOST = 64
_SECONDS_BETWEEN_CHECKS = 0.1

_current_watch: ContextVar["Watch"] = ContextVar("watch")
_watches: set["Watch"] = set()


class Watch:
    """Over one request: where its socket leads, and when its time is out.

    A socket's own timeout never ends a response that drips, so this hangs up.
    """

    def __init__(self, seconds: float, *, is_guarded: bool) -> None:
        self.deadline = time.monotonic() + seconds
        self.is_guarded = is_guarded
        self.has_hung_up = False
        self.peer: str | None = None
        self._socket: socket.socket | None = None

    def __enter__(self) -> Self:
        _start_watching()
        _current_watch.set(self)
        _watches.add(self)
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self) -> None:
        _watches.discard(self)

    def allow(self, seconds: float) -> None:
        self.deadline += seconds

    def attach(self, connected: socket.socket) -> None:
        self._socket, self.peer = connected, connected.getpeername()[0]
        # The name may have given another address since it was looked up.
        if self.is_guarded and not is_public_address(self.peer or ""):
            raise PageFailedError(REFUSAL)

    def hang_up(self) -> None:
        self.has_hung_up = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


@cache
def _start_watching() -> None:
    def watch() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
            for each in list(_watches):
                if each.deadline < time.monotonic():
                    each.hang_up()

    threading.Thread(target=watch, daemon=True).start()


class _Watched:
    sock: socket.socket | None
    host: str

    def connect(self) -> None:
        if _current_watch.get().is_guarded and not is_public_host(self.host):
            raise PageFailedError(REFUSAL)
        super().connect()  # type: ignore[misc]

    def request(self, *args: Any, **kwargs: Any) -> None:
        if self.sock is None:
            self.connect()
        assert self.sock is not None
        _current_watch.get().attach(self.sock)
        super().request(*args, **kwargs)  # type: ignore[misc]


@cache
def _watched(connection_class: type) -> type:
    if issubclass(connection_class, _Watched):
        return connection_class
    return type(connection_class.__name__, (_Watched, connection_class), {})


@cache
def _system_trust() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class _Adapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> HTTPConnectionPool:
        pool = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = _watched(pool.ConnectionCls)
        return pool

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool_options = super().build_connection_pool_key_attributes(*args, **kwargs)
        if host["scheme"] == "https":
            pool_options["ssl_context"] = _system_trust()
        return host, pool_options

    def cert_verify(self, *_args: Any, **_kwargs: Any) -> None:
        """The system's trust store verifies. requests would add a list of its own here."""


@cache
def shared_adapter() -> HTTPAdapter:
    """Used without a `Session`, which would follow redirects, keep cookies and read `.netrc`."""
    return _Adapter(pool_connections=_KEPT_HOSTS, pool_maxsize=_KEPT_PER_HOST)
