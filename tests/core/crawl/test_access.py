import hashlib
import re
import socket
import socketserver
import ssl
import sys
import threading

import pytest
import trustme

from rowpick.crawl.http import connections
from rowpick.crawl.http.messages import Request
from rowpick.crawl.tasks.perform import perform
from rowpick.credentials.secrets import ForeignHostError, allow_secret
from rowpick.store import database
from rowpick.store.saved_pages import copy_of
from rowpick.web.target import Target
from tests.support.recipes import DETAILS, LIST
from tests.support.runner import items
from tests.support.site import Site, reply

KEY = "k3y/0f sorts"


@pytest.fixture
def secret(monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", KEY)


@pytest.fixture
def names(monkeypatch):
    """What the resolver says. No test connects to these addresses: a proxy on loopback answers."""
    known, real = {"shop.test": "93.184.216.34", "intranet.test": "10.0.0.7"}, socket.getaddrinfo

    def resolve(host, *rest, **more):
        return real(known.get(host, host), *rest, **more | {"flags": socket.AI_NUMERICHOST})

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


def test_digest(site, runner, secret):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def guarded(request):
        said = dict(re.findall(r'(\w+)="([^"]*)"', request.headers.get("Authorization", "")))
        if said.get("response") == md5(md5("ann", "shop", KEY), "n0", md5("GET", request.path)):
            return items(request.path)
        return reply(status=401, WWW_Authenticate='Digest realm="shop", nonce="n0"')

    site["*"] = guarded
    http = '[http]\nauth = { type = "digest", user = "ann", password = "{secret:key}" }\n'
    assert runner.run(http + LIST, start="/a /b", concurrency=1).complete["name"] == ["/a", "/b"]
    assert site.paths == ["/a", "/a", "/b"]


def test_a_users_own_agent_still_names_the_crawler(site, runner):
    runner.run('[http]\nheaders = { User-Agent = "Ann" }\n' + LIST)
    assert re.fullmatch(r"Ann rowpick/\S+", site.requests[-1].headers["User-Agent"])


def test_a_secret_that_the_site_says_back_is_stored_nowhere_and_goes_nowhere_else(
    site, other_site, runner, secret
):
    def page(request):
        query = request.path.partition("?")[2]
        onward = f"/2?{query}" if request.path.startswith("/?") else f"{other_site.url}/?{query}"
        return items(f"for {KEY}", request.path[:2], more=f'<a class="next" href="{onward}">›</a>')

    site["*"] = page
    got = runner.run(LIST, start="/?key={secret:key}")
    assert site.paths == ["/?key=k3y%2F0f%20sorts", "/2?key=k3y%2F0f%20sorts"]
    assert (got["name"][0], other_site.paths) == ("for ‹secret:key›", [])
    with database.reading(runner.db) as db:
        stored = "".join(db.conn.iterdump()).encode() + copy_of(db, 1).body
    assert b"k3y" not in stored


def test_a_secret_goes_to_a_new_host_or_proxy_only_once_allowed(site, other_site, runner, secret):
    site["/"] = other_site["*"] = items("Ash")
    http = '[http]\nheaders = { X-Key = "{secret:key}" }\n'
    runner.run(http + LIST)
    with pytest.raises(ForeignHostError, match="recipe secret allow key localhost"):
        runner.run(f'{http}proxy = "{other_site.url}"\n{LIST}')
    assert other_site.requests == []
    allow_secret("key", ["localhost"])
    assert runner.run().complete["name"] == ["Ash"]


def test_a_public_page_cannot_lead_to_a_private_address(site, runner, names, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    links = ("http://intranet.test/", "http://127.0.0.1:9/", "/moved", "/fine")
    site["http://shop.test/"] = items(*(f'<a href="{each}">x</a>' for each in links))
    site["http://shop.test/moved"] = reply(status=302, Location="http://[::1]:9/")
    site["http://shop.test/fine"] = "<p>4 left</p>"
    got = runner.run(DETAILS, start='["http://shop.test/"]')
    assert got["stock"] == [None, None, None, "4 left"]
    assert got.said.count("private address") == 3
    assert all(request.path.startswith("http://shop.test/") for request in site.requests)


def test_a_name_that_turns_private_after_it_was_checked_is_not_asked(site, names, monkeypatch):
    names["shop.test"] = "127.0.0.1"
    monkeypatch.setattr(connections, "is_public_host", lambda _: True)
    request = Request(Target(f"http://shop.test:{site.port}/"), 5, 1000, is_guarded=True)
    assert perform(lambda *_: None, request).outcome.cause == "private"
    assert site.requests == []


def test_a_socks_proxy(site, runner):
    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(99)
            self.request.sendall(b"\5\0")
            asked.append(self.request.recv(99)[5:-2])
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            self.request.recv(9999)
            self.request.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<li>Ash")

    asked = []
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            http = f'[http]\nproxy = "socks5h://127.0.0.1:{proxy.server_address[1]}"\n'
            got = runner.run(http + LIST, start='["http://localhost:9/"]')
        finally:
            proxy.shutdown()
    assert (got.complete["name"], asked[-1]) == (["Ash"], b"localhost")


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the system's store takes no file.")
def test_a_certificate_counts_only_if_the_system_trusts_it(runner, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Site(tls=context) as secure:
        secure["/"] = items("Ash")
        refused = runner.run_command(LIST, start=f'["{secure.url}/"]', retries=0)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert runner.run_command().complete["name"] == ["Ash"]
    assert "cannot be trusted" in refused.said
