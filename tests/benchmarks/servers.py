"""The sites that the benchmarks crawl. All are on loopback."""

import asyncio
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

_NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off; default_type text/html; charset utf-8; keepalive_requests 1000000; etag off;
  client_body_temp_path {folder}/t; proxy_temp_path {folder}/t; fastcgi_temp_path {folder}/t;
  uwsgi_temp_path {folder}/t; scgi_temp_path {folder}/t;
  server {{
    listen 127.0.0.1:{port}; root {folder}/site;
    location = /robots.txt {{ return 200 "User-agent: *\\nDisallow: /private\\n"; }}
    location ~ ^/numbered/(\\d+)$ {{
      sub_filter NUMBER $1; sub_filter_once off; try_files /numbered.html =404;
    }}
  }}
}}
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def nginx(folder):
    """Serves `folder`/site. /numbered/7 is numbered.html with 7 in place of NUMBER."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        raise SystemExit("This benchmark needs nginx.")
    port, settings = free_port(), folder / "nginx.conf"
    settings.write_text(_NGINX.format(folder=folder, port=port))
    with subprocess.Popen([program, "-e", "stderr", "-c", settings]) as server:
        try:
            wait_for_port(port)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_for_port(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise SystemExit(f"Nothing listens on port {port}.")


@contextmanager
def slow_hosts(count, latency, page, tls=None):
    """Yields the hosts' addresses, and a list that gains the time of each request for a page."""
    hosts, port, times = [f"127.0.0.{n + 1}" for n in range(count)], free_port(), []

    async def answer(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                body = b"" if b"robots.txt" in request else page
                times.extend([time.monotonic()] * bool(body))
                await asyncio.sleep(latency)
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
        writer.close()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(answer, hosts, port, ssl=tls))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield [f"{'https' if tls else 'http'}://{host}:{port}" for host in hosts], times
    finally:
        loop.call_soon_threadsafe(server.close)
