"""A real web server on loopback, whose pages a test defines.

with Site() as site:
    site["/"] = "<h1>Home</h1>"
    site["/old"] = reply(status=301, Location="/")
    site["*"] = lambda request: f"<h1>{request.path}</h1>"
"""

import json
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """With its query."""
    headers: Message
    body: bytes
    time: float


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str | list[str]]
    body: bytes | Iterable[bytes]


def reply(body="", status=200, type="text/html; charset=utf-8", **headers):
    """`body` is text, bytes, data to send as JSON, or pieces of bytes to send one by one."""
    if isinstance(body, dict | list):
        body, type = json.dumps(body), "application/json"
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    body = body.encode() if isinstance(body, str) else body
    return Reply(status, {"Content-Type": type, **named} if type else named, body)


class Site:
    """A route is a body, a `reply`, or a function from the request to either.

    It is looked up by path and query, then by path alone, then as "*". The rest is 404, and so is
    /robots.txt until it is given.
    """

    def __init__(self, host="127.0.0.1", tls=None):
        """`host` is the name in the site's addresses. It always listens on 127.0.0.1."""
        self.routes = {"/robots.txt": reply(status=404)}
        self.requests = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site, self._server.tls = self, tls
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def __setitem__(self, path, route):
        self.routes[path] = route

    @property
    def page_requests(self):
        return [each for each in self.requests if each.path not in ("/robots.txt", "/favicon.ico")]

    @property
    def paths(self):
        """The pages asked for, in order."""
        return [request.path for request in self.page_requests]

    def answer(self, request):
        self.requests.append(request)
        names = (request.path, request.path.partition("?")[0], "*")
        route = next((self.routes[n] for n in names if n in self.routes), reply(status=404))
        route = route(request) if callable(route) else route
        return route if isinstance(route, Reply) else reply(route)


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128
    tls = None

    def finish_request(self, request, client_address):
        """Python leaks a connection that is reset before it is wrapped, as a browser's spare is."""
        if self.tls is None:
            return super().finish_request(request, client_address)
        with suppress(OSError):
            if request.recv(1, socket.MSG_PEEK):
                with self.tls.wrap_socket(request, server_side=True) as secure:
                    super().finish_request(secure, client_address)
        return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except OSError:  # Clients hang up, in many tests on purpose.
            self.close_connection = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, time.monotonic())
        answer = self.server.site.answer(request)
        is_whole = isinstance(answer.body, bytes)
        ending = {"Content-Length": len(answer.body)} if is_whole else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in (ending | answer.headers).items():
            for each in value if isinstance(value, list) else [value]:
                self.send_header(name, str(each))
        self.end_headers()
        for piece in [answer.body] if is_whole else answer.body:
            self.wfile.write(piece)

    do_POST = do_GET

    def log_message(self, *_):
        pass
