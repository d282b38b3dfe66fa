"""The connections that requests travel on, each watched by its request's deadline."""

import socket
import ssl
import threading
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, Self

import truststore
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool

_KEPT_HOSTS = 256
_KEPT_PER_HOST = 64

_current_deadline: ContextVar["Deadline"] = ContextVar("deadline")


class Deadline:
    """Hangs up when time is out. A socket's own timeout never ends a response that drips."""

    def __init__(self, seconds: float) -> None:
        self.has_passed = False
        self._socket: socket.socket | None = None
        self._timer = threading.Timer(seconds, self._hang_up)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        _current_deadline.set(self)
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()

    def watch(self, connected: socket.socket) -> None:
        self._socket = connected
        if self.has_passed:
            self._hang_up()

    def _hang_up(self) -> None:
        self.has_passed = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


class _Watched:
    sock: socket.socket

    def getresponse(self) -> Any:
        _current_deadline.get().watch(self.sock)
        return super().getresponse()  # type: ignore[misc]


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
