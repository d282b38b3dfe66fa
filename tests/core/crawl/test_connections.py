"""Handshakes, certificates and the number of open files."""

import json
import select
import socket
import socketserver
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
import trustme

from rowpick.crawl.http.exchange import trusted_certificate
from rowpick.crawl.http.messages import Request
from rowpick.crawl.tasks.perform import perform
from rowpick.web.target import Target
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import Site, reply
from tests.support.tls import serving_as, trusted_authority

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It sets trust by a file.")
IN_BROWSER = LIST.replace("rows", "browser = true\nrows")


@pytest.fixture
def authority(tmp_path, monkeypatch):
    return trusted_authority(tmp_path, monkeypatch)


def filled_from(url):
    return f"""<ul></ul><script>fetch("{url}").then(got => got.text())
        .then(text => document.querySelector("ul").innerHTML = text)</script>"""


def ask(url, proxy=None):
    request = Request(Target(url), 60, 1000, proxy=proxy)
    return perform(lambda got, _: b"".join(got.chunks), request).outcome


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_a_host_that_never_ends_its_handshake_stalls_no_other(authority, monkeypatch, platform):
    monkeypatch.setattr("rowpick.crawl.http.tls.sys", type("System", (), {"platform": platform}))
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        Site(tls=serving_as(authority)) as secure,
        ThreadPoolExecutor() as threads,
    ):
        secure["/"] = "Ash"
        stalled = threads.submit(ask, f"https://127.0.0.1:{mute.getsockname()[1]}/")
        with mute.accept()[0] as connection:
            connection.recv(1)
            assert threads.submit(ask, f"{secure.url}/").result(30) == b"Ash"
            assert not stalled.done()


def test_a_browser_page_and_its_data_may_come_from_a_private_authority(runner, authority):
    with (
        Site(tls=serving_as(authority)) as secure,
        Site("localhost", serving_as(authority, "localhost")) as data,
    ):
        data["/"] = reply("<li>Ash", Access_Control_Allow_Origin="*")
        secure["/"] = filled_from(f"{data.url}/")
        got = runner.run_command(IN_BROWSER, start=f'["{secure.url}/"]')
    assert got.complete["name"] == ["Ash"]


@pytest.mark.parametrize("flaw", ["stranger", "name", "swapped"])
def test_the_browser_accepts_no_certificate_that_the_system_refuses(runner, authority, flaw):
    good = serving_as(authority)
    bad = serving_as(authority, "other.test") if flaw == "name" else serving_as(trustme.CA())
    handshakes = []

    def choose(connection, _name, _context):
        """The first handshake is for robots.txt, and the second is the browser's."""
        handshakes.append(connection)
        is_from_python = len(handshakes) == 1 or (flaw == "swapped" and len(handshakes) > 2)
        connection.context = good if is_from_python else bad

    front = serving_as(authority)
    front.sni_callback = choose
    with Site(tls=front) as secure:
        secure["/"] = items("Ash")
        got = runner.run_command(IN_BROWSER, start=f'["{secure.url}/"]', retries=0)
    assert (got.status, "certificate of 127.0.0.1" in got.said, secure.paths) == (1, True, [])


def test_many_sites_fit_in_a_hard_limit_of_256_open_files(runner):
    def page(request):
        time.sleep(0.02)
        return items(f'<a href="{request.path}.txt">x</a>')

    with ExitStack() as stack:
        sites = [stack.enter_context(Site()) for _ in range(80)]
        for each in sites:
            each["/1"], each["/2"], each["*"] = page, page, reply("x", type="text/plain")
        hosts = ("127.0.0.1", "localhost")
        starts = [f"http://{host}:{each.port}/{{1..2}}" for each in sites for host in hosts]
        recipe = LIST.replace('"."', '{ select = "a", attr = "href", download = true }')
        runner.write(recipe, json.dumps(starts), retries=0, concurrency=64)
        got = run_with_256_files(runner)
    assert len(list(filter(None, got.complete["name"]))) == 320


def test_so_do_many_sites_in_the_browser(runner):
    with ExitStack() as stack:
        sites = [stack.enter_context(Site()) for _ in range(70)]
        for each in sites:
            each["/"] = filled_from(f"{sites[0].url}/data")
        sites[0]["/data"] = reply("<li>x", Access_Control_Allow_Origin="*")
        hosts = ("127.0.0.1", "localhost")
        starts = [f"http://{host}:{each.port}/" for each in sites for host in hosts]
        runner.write(IN_BROWSER, json.dumps(starts), retries=0)
        got = run_with_256_files(runner)
    assert got.complete["name"] == ["x"] * 140


def run_with_256_files(runner):
    import resource

    return runner.command(
        *("run", "r.toml", "-o", "out.json"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
    )


def test_a_tunnel_keeps_the_address_and_shows_the_servers_own_certificate(authority):
    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            asked.append(self.request.recv(9999).split()[0])
            with socket.create_connection(("127.0.0.1", secure.port)) as server, suppress(OSError):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {server: self.request, self.request: server}
                while data := (ready := select.select(other, [], [])[0][0]).recv(9999):
                    other[ready].sendall(data)

    asked, context = [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issued = authority.issue_cert("127.0.0.1")
    issued.configure_cert(context)
    with (
        Site(tls=context) as secure,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as tunnel,
    ):
        secure["/a"] = reply("Ash", Connection="close")
        threading.Thread(target=tunnel.serve_forever, args=(0.005,)).start()
        proxy = f"http://127.0.0.1:{tunnel.server_address[1]}"
        try:
            got = ask(f"{secure.url}/a?5%&%7e", proxy), trusted_certificate(secure.url, proxy, 10)
        finally:
            tunnel.shutdown()
    assert got == (b"Ash", ssl.PEM_cert_to_DER_cert(issued.cert_chain_pems[0].bytes().decode()))
    assert (asked, secure.paths) == ([b"CONNECT"] * 2, ["/a?5%&%7e"])
