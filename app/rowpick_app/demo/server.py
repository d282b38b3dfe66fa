"""Serving the demo shop on loopback."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl

from rowpick_app.demo import HOST, PORT
from rowpick_app.demo.routes import DemoRequest, respond

_SECONDS_BETWEEN_STOP_CHECKS = 0.05


@contextmanager
def serve(port: int = PORT) -> Iterator[str]:
    """Serve the shop and yield its address: on a free port if `port` is 0 or taken."""
    try:
        server = _Server(port)
    except OSError:
        server = _Server(0)
    with server:
        listen = partial(server.serve_forever, _SECONDS_BETWEEN_STOP_CHECKS)
        Thread(target=listen, name="demo shop", daemon=True).start()
        try:
            yield server.base_url
        finally:
            server.shutdown()
            server.hang_up()


class _Server(ThreadingTCPServer):
    """Not an `HTTPServer`, which looks up its own name as it binds: that can take seconds."""

    daemon_threads = True
    # A browser opens more connections at once than the default of 5, and one refused waits 1 s.
    request_queue_size = 128

    def __init__(self, port: int) -> None:
        self._connections: set[socket.socket] = set()
        super().__init__((HOST, port), _Handler)
        self.base_url = f"http://{HOST}:{self.server_address[1]}/"

    def server_bind(self) -> None:
        # SO_REUSEADDR only skips the wait after a restart, except on Windows, where it would
        # share a port that another program is listening on.
        if sys.platform == "win32":
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        super().server_bind()

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)

    def hang_up(self) -> None:
        """End kept-alive connections, whose threads would otherwise go on answering."""
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Browsers drop connections whenever the user moves on.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        length = self.headers.get("Content-Length", "")
        form = self.rfile.read(int(length)).decode(errors="replace") if length.isdecimal() else ""
        fields, cookies = dict(parse_qsl(f"{query}&{form}")), self.headers.get("Cookie", "")
        response = respond(DemoRequest(self.server.base_url, path, fields, cookies))
        body = response.text.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", f"{response.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Keep requests out of the terminal, where a run shows its progress."""
