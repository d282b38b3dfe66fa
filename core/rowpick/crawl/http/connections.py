"""The connections that requests travel on, each under the watch of its request."""

import re
import socket
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from queue import LifoQueue
from string import punctuation
from typing import Any, ClassVar, Self
from urllib.parse import quote

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

from rowpick.crawl.http.open_files import most_idle_connections
from rowpick.crawl.http.private_addresses import REFUSAL, is_public_address, is_public_host
from rowpick.crawl.http.response_headers import TolerantResponse
from rowpick.crawl.http.tls import context_for_connection
from rowpick.web.addresses import without_fragment
from rowpick.web.failures import PageFailedError

_UP_TO_THE_PATH = re.compile(r"^(\w+://)(?:[^/?]*@)?([^/?]*)/?")
_KEPT_HOSTS = 256
_KEPT_PER_HOST = 64
_SECONDS_BETWEEN_CHECKS = 0.1

_current_watch: ContextVar["Watch"] = ContextVar("watch")
_watches: set["Watch"] = set()


class Watch:
    """Watches one request: what it asks for, where its socket leads, and when its time is out.

    A socket's own timeout never ends a response that drips, so this hangs up.
    """

    def __init__(self, url: str, seconds: float, *, is_guarded: bool) -> None:
        self.url = url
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
    """Mixed into each of urllib3's kinds of connection."""

    response_class = TolerantResponse
    sock: socket.socket | None
    host: str

    def connect(self) -> None:
        if _current_watch.get().is_guarded and not is_public_host(self.host):
            raise PageFailedError(REFUSAL)
        if isinstance(self, HTTPSConnection):
            self.ssl_context = context_for_connection()
        super().connect()  # type: ignore[misc]

    def request(self, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        if self.sock is None:
            self.connect()
        assert self.sock is not None
        watch = _current_watch.get()
        watch.attach(self.sock)
        target = _request_target(watch.url, is_for_proxy=not url.startswith("/"))
        super().request(method, target, *args, **kwargs)  # type: ignore[misc]


def _request_target(url: str, *, is_for_proxy: bool) -> str:
    """Keeps the address's own spelling, which requests and urllib3 would each change."""
    quoted = quote(without_fragment(url), punctuation)
    return _UP_TO_THE_PATH.sub(r"\1\2/" if is_for_proxy else "/", quoted)


class _IdleConnections(LifoQueue[HTTPConnection | None]):
    """One host's idle connections. Each is an open file, so all hosts together have a limit."""

    _oldest_first: ClassVar[OrderedDict[HTTPConnection, None]] = OrderedDict()
    # The garbage collector empties a dropped pool, perhaps on a thread that holds this already.
    _lock = threading.RLock()

    def _put(self, item: HTTPConnection | None) -> None:
        super()._put(item)
        if item is not None and item.sock is not None:
            with self._lock:
                self._oldest_first[item] = None
                if len(self._oldest_first) > most_idle_connections():
                    self._oldest_first.popitem(last=False)[0].close()

    def _get(self) -> HTTPConnection | None:
        if (item := super()._get()) is not None:
            with self._lock:
                self._oldest_first.pop(item, None)
        return item


@cache
def _watched(pool: type[HTTPConnectionPool]) -> type[HTTPConnectionPool]:
    if pool.QueueCls is _IdleConnections:
        return pool
    connection = type(pool.ConnectionCls.__name__, (_Watched, pool.ConnectionCls), {})
    return type(pool.__name__, (pool,), {"ConnectionCls": connection, "QueueCls": _IdleConnections})


def _with_watched_pools(manager: PoolManager) -> PoolManager:
    pools = manager.pool_classes_by_scheme
    manager.pool_classes_by_scheme = {scheme: _watched(pool) for scheme, pool in pools.items()}
    return manager


class _Adapter(HTTPAdapter):
    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        _with_watched_pools(self.poolmanager)

    def proxy_manager_for(self, *args: Any, **kwargs: Any) -> Any:
        return _with_watched_pools(super().proxy_manager_for(*args, **kwargs))

    def cert_verify(self, *_args: Any, **_kwargs: Any) -> None:
        """The system's trust store verifies. requests would add a list of its own here."""


@cache
def shared_adapter() -> HTTPAdapter:
    """Used without a `Session`, which would follow redirects, keep cookies and read `.netrc`."""
    return _Adapter(pool_connections=_KEPT_HOSTS, pool_maxsize=_KEPT_PER_HOST)
