"""What goes to a server byte for byte, and the odd answers that a browser copes with."""

import gzip
import random
import socketserver
import threading
import zlib

import pytest

from rowpick.crawl.http.cookie_jar import CookieJar
from rowpick.crawl.http.messages import Head, Request
from rowpick.crawl.http.statuses import retry_after
from rowpick.crawl.tasks.perform import perform
from rowpick.web.cookies import read_cookies, write_cookies
from rowpick.web.target import Target
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import reply

PAGE = b"<li>Ash" * 20
OK = b"HTTP/1.1 200 OK\r\n"
NEXT = '<a class="next" href="/2">n</a>'
COOKIES = [
    "city=Köln".encode(),
    "wörd=voilà".encode(),
    b"old=\xa0K\xf6ln\x85",
    b'quoted="a \\"b\\", c"',
    b'json={"a":"%41=="}',
    b"nameless",
]


def ask(url, **more):
    return perform(lambda got, _: b"".join(got.chunks), Request(Target(url), 10, 10**6, **more))


@pytest.fixture
def answered():
    """Gives the answer that these very bytes make, from a server that keeps the connection open."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            for line in self.rfile:
                if line == b"\r\n":
                    self.wfile.write(self.server.answer)

    def answered(head, body=PAGE, *, states_length=True):
        length = b"Content-Length: %d\r\n" % len(body) if states_length else b""
        server.answer = head + length + b"\r\n" + body
        return ask(f"http://127.0.0.1:{server.server_address[1]}/")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield answered
        server.shutdown()


@pytest.mark.parametrize("has_proxy", [False, True])
@pytest.mark.parametrize(
    "path", ["/a?off=50%&q=red%20hat", "/%7e%2f%c3%a4?%zz", "/a|b[1]?c[]={d}^`\\", "/a?", "/a//b;c"]
)
def test_an_address_is_sent_as_it_is_spelt(site, path, has_proxy):
    ask(f"{site.url}{path}#part", proxy=site.url if has_proxy else None)
    assert site.paths == [site.url + path if has_proxy else path]


@pytest.mark.parametrize(
    ("location", "path"),
    [(b"/voil\xc3\xa0", "/voil%C3%A0"), (b"/K\xf6ln?%2f=5%&\x85", "/K%F6ln?%2f=5%&%85")],
)
def test_a_redirect_keeps_its_bytes(site, runner, location, path):
    site["/"] = reply(status=302, Location=[location.decode("latin-1")] * 2)
    site[path] = items("Ash")
    assert runner.run(LIST).complete["name"] == ["Ash"]


def test_cookies_and_tags_go_back_as_they_came_beside_the_recipes_own_text(site, runner):
    cookies = [each.decode("latin-1") for each in COOKIES]
    site["/"] = reply(items("a", more=NEXT), Set_Cookie=cookies, ETag='"\xe4"')
    site["/2"] = items("b")
    runner.run(f'[http]\nheaders = {{ Cookie = "own=€" }}\n{LIST}')
    sent = site.page_requests[1].headers["Cookie"].encode("latin-1")
    assert set(sent.split(b"; ")) == {"own=€".encode(), *COOKIES}
    runner.run()
    assert site.page_requests[2].headers["If-None-Match"] == '"\xe4"'


def test_any_cookie_outlasts_being_saved(tmp_path):
    chance, url = random.Random(1), "http://shop.test/"
    letters = [chr(n) for n in range(33, 256) if chr(n) not in ";=\x7f"]
    for _ in range(200):
        cookie = "=".join(
            "".join(chance.choices(letters, k=3)) for _ in range(chance.randint(1, 3))
        )
        jar = CookieJar()
        jar.remember(Head(url, 200, {}, [f"{cookie} ; Path=/"]))
        write_cookies(tmp_path / "saved", jar.cookies)
        assert jar.header_for(url) == cookie
        assert CookieJar(read_cookies(tmp_path / "saved")).header_for(url) == cookie


def test_cookies_pass_to_and_from_the_browser_as_they_came(site, runner):
    cookies = [each.decode("latin-1") for each in COOKIES]
    site["/"] = reply('<a href="/b?5%&a%20b">b</a>', Set_Cookie=cookies)
    own = [f"{each}2" if "=" not in each else f"b{each}" for each in cookies]
    site["/b"], site["/c"] = reply('<a href="/c">c</a>', Set_Cookie=own), "<p>c</p>"
    recipe = """[pages.a]
    fields = { b = { select = "a", attr = "href", follow = "b" } }
    [pages.b]
    browser = true
    fields = { c = { select = "a", attr = "href", follow = "c" } }
    [pages.c]
    fields = { p = "p" }"""
    assert runner.run_command(recipe).complete["p"] == ["c"]
    sent = [set(each.headers["Cookie"].split("; ")) for each in site.page_requests[1:]]
    assert sent == [set(cookies), {*cookies[:-1], *own}]
    assert site.paths[1] == "/b?5%25&a%20b"


@pytest.mark.parametrize(
    "before",
    [
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\nContent-Length: 0\r\n\r\n",
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102\r\n\r\nHTTP/1.1 199 New\n\n\r\n",
    ],
)
def test_interim_answers_are_passed_over(answered, before):
    for _on_the_same_connection in range(2):
        got = answered(before + OK)
        assert (got.outcome, got.head.status, got.head.headers.get("link")) == (PAGE, 200, None)


@pytest.mark.parametrize(
    ("name", "values", "wanted"),
    [
        ("content-type", ["text/html", "text/html; charset=koi8-r"], "text/html; charset=koi8-r"),
        ("content-type", ["text/html; charset=koi8-r", "text/html"], "text/html; charset=koi8-r"),
        ("content-type", ["text/plain; charset=koi8-r, text/csv", "*/*", ""], "text/csv"),
        ("etag", ['"a,b"', '"a,b"'], '"a,b"'),
        ("last-modified", ["Mon, 01 Jan 2024 00:00:00 GMT"] * 2, "Mon, 01 Jan 2024 00:00:00 GMT"),
        ("refresh", ["0; url=/a", "0; url=/a"], "0; url=/a"),
        ("link", ["</a>; rel=prev", "</b>; rel=next"], "</a>; rel=prev, </b>; rel=next"),
        ("vary", ["Accept", "Cookie"], "Accept, Cookie"),
        ("cache-control", ["private,\r\n no-store"], "private, no-store"),
    ],
)
def test_a_repeated_header(answered, name, values, wanted):
    got = answered(OK + "".join(f"{name.upper()}: {each}\r\n" for each in values).encode())
    assert (got.outcome, got.head.headers[name]) == (PAGE, wanted)


@pytest.mark.parametrize("waits", [["7", "7"], ["2, 7"], ["Mon, 01 Jan 2024 00:00:07 GMT", "2"]])
def test_the_longest_wait_that_is_asked_for_holds(answered, waits):
    lines = "".join(f"Retry-After: {each}\r\n" for each in waits)
    head = f"HTTP/1.1 429 Slow\r\nDate: Mon, 01 Jan 2024 00:00:00 GMT\r\n{lines}"
    assert retry_after(answered(head.encode()).head) == 7


def test_many_headers_and_a_malformed_one_lose_no_other(answered):
    got = answered(OK + b"not a header\r\n" + b"Set-Cookie: a=b\r\n" * 150)
    assert (got.outcome, len(got.head.set_cookies)) == (PAGE, 150)


def test_framing_that_is_stated_twice(answered):
    assert answered(OK + b"Content-Length: 140, 140\r\n").outcome == PAGE
    twice, chunks = b"Transfer-Encoding: chunked\r\n" * 2, b"2\r\nab\r\n0\r\n\r\n"
    assert answered(OK + twice, chunks, states_length=False).outcome == b"ab"


def test_headers_that_contradict_each_other_are_a_failure(answered):
    assert "two lengths" in answered(OK + b"Content-Length: 7\r\n").outcome.message
    got = answered(b"HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\n")
    assert ("two addresses" in got.outcome.message, got.head) == (True, None)


@pytest.mark.parametrize(
    ("codings", "body"),
    [
        (["GZip", "gzip"], gzip.compress(PAGE)),
        (["gzip", "gzip"], gzip.compress(gzip.compress(PAGE))),
        (["deflate, identity", "gzip"], gzip.compress(zlib.compress(PAGE))),
        (["deflate"], zlib.compress(PAGE, wbits=-15)),
        (["UTF-8", "none"], PAGE),
    ],
    ids=["named-twice", "applied-twice", "two-kinds", "bare-deflate", "no-coding"],
)
def test_codings_are_undone(answered, codings, body):
    lines = "".join(f"Content-Encoding: {each}\r\n" for each in codings)
    assert answered(OK + lines.encode(), body).outcome == PAGE


@pytest.mark.parametrize(
    ("coding", "said"), [(b"br", '"br"'), (b"gzip, zstd", '"zstd"'), (b"deflate", "cut off")]
)
def test_an_answer_that_cannot_be_decoded_is_a_failure(answered, coding, said):
    got = answered(OK + b"Content-Encoding: %s\r\n" % coding, zlib.compress(PAGE)[:-6])
    assert said in got.outcome.message


@pytest.mark.parametrize(
    ("written", "sent"),
    [("gzip, deflate;q=0.5, br, zstd", "gzip, deflate;q=0.5"), ("br, *", "identity")],
)
def test_no_coding_is_offered_that_cannot_be_decoded(site, runner, written, sent):
    site["/"] = items("Ash")
    runner.run(f'[http]\nheaders = {{ Accept-Encoding = "{written}" }}\n{LIST}')
    assert {each.headers["Accept-Encoding"] for each in site.requests} == {sent}
