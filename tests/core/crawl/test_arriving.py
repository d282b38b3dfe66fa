"""Refreshes, `Referer` and the language, in plain runs and in the browser."""

from itertools import pairwise

import pytest

from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.crawl.http.language import system_language
from rowpick.crawl.http.referrers import Referrer
from rowpick.web.target import Target
from tests.support.runner import items
from tests.support.site import reply

LIST = '[pages.list]\nrows = "li"\nnext = "a.next"\nfields = { name = "." }\n'
FOLLOWING = """[pages.list]
rows = "li"
fields = { url = { select = "a", attr = "href", follow = "item" } }
[pages.item]
fields = { name = "h1" }
"""
FILES = """[pages.list]
rows = "li"
fields = { file = { select = "img", attr = "src", download = true } }
"""
BOTH = pytest.mark.parametrize("source", ["", "browser = true"])


def refresh(content):
    return f'<!doctype html><meta http-equiv="refresh" content="{content}">'


def links(*urls, more=""):
    return items(*(f'<a href="{url}">Open</a>' for url in urls), more=more)


def referrers(*sites):
    return {r.path: r.headers["Referer"] for site in sites for r in site.page_requests}


def run(runner, body, source, *flags, **parts):
    if source or flags:
        return runner.run_command(body + source, *flags, **parts)
    return runner.run(body, **parts)


@BOTH
def test_refreshes_are_followed_at_the_hosts_pace_and_read_again_offline(site, runner, source):
    site["/"] = links("/tag", "/header", "/waits", "/odd", "/slow", "/same", "/spare")
    site["*"] = lambda request: f"<h1>{request.path}</h1>"
    site["/tag"] = refresh("0; URL='/1'") + "<h1>Old</h1>"
    site["/header"] = reply("<h1>Old</h1>", Refresh="0;url=/2")
    site["/waits"] = refresh("4;/3") + "<h1>Redirecting…</h1>"
    site["/odd"] = refresh("8;/4") + "<p>Hetkinen"
    site["/slow"] = refresh("300;/no") + "<h1>slow</h1>"
    site["/same"] = refresh("0") + "<h1>same</h1>"
    site["/spare"] = f"<noscript>{refresh('0;/no')}</noscript><h1>spare</h1>"
    names = ["/1", "/2", "/3", "/4", "slow", "same", "spare"]
    assert run(runner, FOLLOWING, source, delay=0.3, concurrency=1).complete["name"] == names
    assert len(site.paths) == len(set(site.paths)) == 12
    assert referrers(site)["/2"] == f"{site.url}/header"
    assert min(b.time - a.time for a, b in pairwise(site.page_requests[2:])) > 0.15
    assert run(runner, FOLLOWING, source, "--offline").complete["name"] == names
    assert len(site.paths) == 12


@BOTH
def test_a_refresh_obeys_robots_and_a_loop_ends(site, runner, source):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /private", type="text/plain")
    site["/"], site["/a"], site["/b"] = refresh("0;/private"), refresh("0;/b"), refresh("0;/a")
    site["/c"] = refresh("0;file:///nothing")
    got = run(runner, LIST, source, start="/ /a /c")
    assert got.status == 1
    for words in ("robots.txt bars", "more than 20 times", "not a web page"):
        assert words in got.said
    assert "/private" not in site.paths


@BOTH
def test_a_page_that_starts_a_download_is_read(site, runner, source):
    site["/"] = links("/a", "/b")
    site["/a"] = refresh("0;/a.pdf") + "<h1>A</h1>"
    site["/b"] = refresh("0;/get?b") + "<h1>B</h1>"
    site["/get"] = reply(b"PK\0", type="application/zip")
    assert run(runner, FOLLOWING, source).complete["name"] == ["A", "B"]
    assert "/a.pdf" not in site.paths


def test_the_browser_never_reads_a_page_before_its_header_is_known(site, runner):
    site["/"] = links(*(f"/old?{number}" for number in range(40)))
    site["/old"] = lambda r: reply("<h1>Old</h1>", Refresh=f"0;/new?{r.path[5:]}")
    site["/new"] = lambda r: f"<h1>{r.path[5:]}</h1>"
    got = runner.run_command(FOLLOWING + "browser = true", concurrency=4)
    assert got.complete["name"] == [*map(str, range(40))]


def test_a_refresh_after_a_step_is_waited_for(site, runner):
    site["/"] = '<a id="go" href="/wait">Search</a>'
    site["/wait"] = refresh("2;/on") + "<h1>Please wait</h1>"
    site["/on"], site["/found"] = refresh("0;/found"), "<h1>Mug</h1>"
    body = '[pages.p]\nsteps = [{ click = "#go" }]\nfields = { name = "h1" }'
    assert runner.run_command(body).complete["name"] == ["Mug"]


@BOTH
def test_a_refresh_takes_no_header_or_secret_elsewhere(
    site, other_site, runner, monkeypatch, source
):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "open-sesame-123")
    site["/"] = refresh(f"0;{other_site.url}/list")
    site["/leak"] = refresh(f"0;{other_site.url}/?k=open-sesame-123")
    other_site["*"] = items("Mug")
    top = '[http]\nheaders = { X-Key = "{secret:key}" }'
    got = run(runner, LIST, source, start="/?k={secret:key} /leak", top=top)
    assert (got["name"], got.status) == (["Mug"], 1)
    assert referrers(other_site) == {"/list": f"{site.url}/"}
    assert not any("sesame" in f"{r.path}{r.headers}" for r in other_site.requests)


def test_a_public_page_cannot_forward_to_a_private_one(site, other_site, runner, monkeypatch):
    site["/"], other_site["/"] = refresh(f"0;{other_site.url}/"), items("Mug")
    # Only the answer counts as public. The guard on connections still sees loopback.
    monkeypatch.setattr("rowpick.crawl.http.exchange.is_public_address", lambda _: True)
    assert "private address" in runner.run(LIST).said
    assert not other_site.requests


def test_a_public_robots_txt_that_leads_to_a_private_address_is_asked_for_once(
    site, other_site, runner, monkeypatch
):
    moved = reply(status=302, Location=f"{other_site.url}/robots.txt")
    # It gives in at last, so that a run which keeps asking ends.
    site["/robots.txt"] = lambda _: moved if len(site.requests) < 5 else reply(status=404)
    site["/"] = items("Mug")
    monkeypatch.setattr("rowpick.crawl.http.exchange.is_public_address", lambda _: True)
    assert "private address" in runner.run(LIST).said
    assert [each.path for each in site.requests] == ["/robots.txt"]
    assert not other_site.requests


def test_links_that_forward_off_the_site_leave_the_browsers_tabs_free(site, other_site, runner):
    site["/"] = "<h1>Home</h1>" + links(*(f"/out?{number}" for number in range(6)), "/last")
    site["/out"], site["/last"] = refresh(f"0;{other_site.url}/"), "<h1>Last</h1>"
    body = '[pages.p]\nbrowser = true\nlinks = { page = "p" }\nfields = { name = "h1" }'
    assert runner.run_command(body).complete["name"] == ["Home", "Last"]
    assert not other_site.requests


def test_a_later_run_asks_whether_the_page_behind_a_refresh_has_changed(site, runner):
    site["/"] = reply(refresh("0;/new"), ETag='"old"')
    site["/new"] = lambda r: (
        reply(status=304) if r.headers["If-None-Match"] else reply(items("Mug"), ETag='"new"')
    )
    assert runner.run(LIST).complete["name"] == runner.run().complete["name"] == ["Mug"]
    assert [r.headers["If-None-Match"] for r in site.page_requests] == [None, None, None, '"new"']


def test_a_download_and_a_recipe_being_built_follow_a_refresh(site, runner):
    site["/"], site["/old"] = items('<img src="/get.php">'), refresh("0;/")
    site["/get.php"] = refresh("5;/a.pdf") + "<html><p>" + "Thank you for your interest. " * 40
    site["/a.pdf"] = reply("%PDF", type="application/pdf")
    assert runner.run(FILES).complete["file"] == ["r-files/a.pdf"]
    recipe = blank_recipe(site.url)
    fetcher = Fetcher(recipe.changed(crawl=recipe.crawl.changed(delay=0)))
    assert fetcher.read(Target(f"{site.url}/old")).url == f"{site.url}/"


@pytest.mark.parametrize(
    ("page", "policy", "url", "said"),
    [
        ("https://u:p@a.test/x?q#f", None, "https://a.test/y", "https://a.test/x?q"),
        ("https://a.test/x?q", None, "https://a.test:8443/", "https://a.test/"),
        ("https://a.test/x", None, "http://a.test/", None),
        ("http://a.test/x", None, "https://a.test/", "http://a.test/"),
        ("file:///home/ann/x.html", None, "http://a.test/", None),
        ("https://a.test/x?k=‹secret:k›", None, "https://a.test/", "https://a.test/x"),
        ("https://a.test/‹secret:k›/x", None, "https://a.test/", "https://a.test/"),
        ("https://a.test/" + "x" * 5000, None, "https://a.test/", "https://a.test/"),
        ("https://a.test/x", "origin", "https://a.test/", "https://a.test/"),
        ("https://a.test/x", "same-origin", "https://b.test/", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_what_referer_says(page, policy, url, said):
    assert Referrer(page, policy).header_for(url) == said


@BOTH
@pytest.mark.parametrize("top", ["", '[http]\nheaders = { X-Own = "1" }'])
def test_referer_is_worked_out_again_at_each_redirect(site, other_site, runner, source, top):
    site["/"] = links("/a", "/moved", "/out", "/script", f"{other_site.url}/b")
    site["*"] = other_site["*"] = lambda request: f"<h1>{request.path}</h1>"
    site["/moved"] = reply(status=302, Location="/here")
    site["/out"] = reply(status=302, Location=f"{other_site.url}/back")
    other_site["/back"] = reply(status=302, Location=f"{site.url}/c")
    site["/script"] = "<script>location.replace('/d')</script>" if source else "<h1>x</h1>"
    assert run(runner, FOLLOWING, source, start="/?q=1", top=top).complete
    whole, origin = f"{site.url}/?q=1", f"{site.url}/"
    assert referrers(site, other_site) == {
        "/?q=1": None,
        **dict.fromkeys(("/a", "/moved", "/here", "/out", "/script"), whole),
        **dict.fromkeys(("/b", "/back", "/c"), origin),
        **({"/d": f"{site.url}/script"} if source else {}),
    }


@BOTH
def test_a_page_may_keep_its_address_to_itself(site, runner, source):
    def page(name, after, head=""):
        return head + items(name, more=f'<a class="next" href="{after}">Next</a>')

    site["/"] = page("A", "/2")
    site["/2"] = reply(page("B", "/3"), Referrer_Policy="origin")
    site["/3"], site["/4"] = page("C", "/4", "<meta name=referrer content=no-referrer>"), items("D")
    assert run(runner, LIST, source, start="/?q").complete["name"] == list("ABCD")
    assert [*referrers(site).values()] == [None, f"{site.url}/?q", f"{site.url}/", None]


def test_a_policy_holds_past_a_redirect(site, other_site, runner):
    site["/"] = reply(links("/out"), Referrer_Policy="same-origin")
    site["/out"], other_site["/a"] = reply(status=302, Location=f"{other_site.url}/a"), "<h1>A</h1>"
    assert runner.run(FOLLOWING).complete["name"] == ["A"]
    assert referrers(site, other_site) == {"/": None, "/out": f"{site.url}/", "/a": None}


def test_a_picture_may_ask_for_no_referer(site, other_site, runner):
    there = other_site.url
    site["/"] = items(f'<img src="{there}/a">', f'<img src="{there}/b" referrerpolicy=no-referrer>')
    other_site["*"] = lambda request: reply(request.path, type="image/png")
    assert runner.run(FILES).complete
    assert referrers(other_site) == {"/a": f"{site.url}/", "/b": None}


@BOTH
def test_the_recipes_own_headers_win(site, runner, source):
    site["/"], site["/a"] = links("/a"), "<h1>A</h1>"
    own = f'Referer = "{site.url}/own", Accept-Language = "fr"'
    assert run(
        runner, FOLLOWING, source, top=f'[http]\nlanguage = "de"\nheaders = {{ {own} }}'
    ).complete
    assert set(referrers(site).values()) == {f"{site.url}/own"}
    assert [r.headers.get_all("Accept-Language") for r in site.page_requests] == [["fr"], ["fr"]]


def test_a_page_that_is_tried_again_later_still_has_its_referer(site, runner):
    site["/"], site["/a"] = links("/a"), reply(status=500)
    assert runner.run(FOLLOWING, start="/?q", retries=0).status == 1
    site["/a"] = "<h1>A</h1>"
    site.requests.clear()
    assert runner.run_command(None, "--retry-failed").complete["name"] == ["A"]
    assert referrers(site) == {"/a": f"{site.url}/?q"}


def test_data_is_asked_for_from_the_page_that_shows_it(site, runner):
    site["/api"] = reply({"items": [{"name": "A"}], "next": "/api2"})
    site["/api2"] = reply({"items": [{"name": "B"}]})
    body = f"""[pages.list]
seen_at = "{site.url}/shop#/all"
rows = "$.items[*]"
next = "$.next"
fields = {{ name = "$.name" }}"""
    assert runner.run(body, start="/api").complete["name"] == ["A", "B"]
    assert set(referrers(site).values()) == {f"{site.url}/shop"}


@pytest.mark.parametrize(
    ("top", "header", "written"),
    [('[http]\nlanguage = "de-DE"', "de-DE,de", "de-DE 1.234,5"), ("", "*", "ja 1,234.5")],
)
def test_the_language_is_the_recipes(site, other_site, runner, monkeypatch, top, header, written):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    site["/"] = links(f"{other_site.url}/a")
    other_site["/a"] = """<h1></h1><script>document.querySelector("h1").append(
        `${navigator.language} ${(1234.5).toLocaleString()}`)</script>"""
    assert run(runner, FOLLOWING, "browser = true", top=top).complete["name"] == [written]
    asked = site.page_requests + other_site.page_requests
    assert {each.headers["Accept-Language"] for each in asked} == {header}


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt-BR"),
        ({"LANG": "de_AT@euro", "LANGUAGE": "fr:en"}, "fr"),
        ({"LANG": "de_DE", "LC_ALL": "C.UTF-8", "LANGUAGE": "fr"}, None),
        ({"LANG": "POSIX"}, None),
    ],
)
def test_the_systems_language(monkeypatch, variables, language):
    for name in ("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == language


def test_a_new_recipe_keeps_its_language_and_the_page_that_shows_its_data(
    site, runner, monkeypatch
):
    names = {"de": ["Becher", "Teller", "Gabel"], "fr": ["Tasse", "Assiette", "Fourchette"]}
    site["/"] = refresh("0;/shop")
    site["/shop"] = """<ul></ul><script>fetch("/api").then(r => r.json()).then(all => {
        document.body.firstChild.innerHTML = all.map(e => `<li>${e.name}`).join("") })</script>"""
    site["/api"] = lambda r: (
        reply([{"name": name} for name in names[r.headers["Accept-Language"][:2]]])
        if r.headers["Referer"] == f"{site.url}/shop"
        else reply(status=403)
    )
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert runner.command("new", site.url, "--pick", "name=//li[1]", "-o", "r.toml").complete
    assert "seen_at" in runner.path.read_text("utf-8")
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert runner.run_command().complete["name"] == names["de"]
