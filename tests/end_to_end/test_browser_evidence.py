"""Placeholders, routes and logins, in the real browser."""

import time

import pytest

from rowpick.credentials.saved_logins import save_login, saved_login
from rowpick.recipe.file import load_recipe
from rowpick.web.cookies import Cookie
from tests.support.runner import items
from tests.support.shops import CARDS, listing, page_number
from tests.support.site import reply

ITEM = '[pages.item]\nbrowser = true\nfields = { name = "h1", price = "p" }\n'
SHOW = "document.querySelector('p').textContent = "
ASKING = {
    "then": f"fetch('/api').then(r => r.json()).then(d => {SHOW}d.p)",
    "await": f"(async () => {{ {SHOW}(await (await fetch('/api')).json()).p }})()",
    "xhr": "x = new XMLHttpRequest; x.open('POST', '/api'); x.send();"
    f"x.addEventListener('load', () => {SHOW}JSON.parse(x.response).p)",
}


def item(*scripts, price="Lädt …"):
    return f"<h1>Mug</h1><p>{price}</p><script>{';'.join(scripts)}</script>"


@pytest.mark.parametrize(("how", "status"), [("then", 503), ("await", 404), ("xhr", 500)])
def test_a_placeholder_whose_request_failed_gives_no_data(site, runner, how, status):
    site["/"], site["/api"] = item(ASKING[how]), reply(status=status)
    got = runner.run_command(ITEM, retries=0)
    assert (got.status, got.rows, "placeholders" in got.said) == (1, [], True)


def test_a_request_that_fails_once_is_tried_again(site, runner):
    answers = iter([reply(status=503), {"p": "Free"}])
    site["/"], site["/api"] = item(ASKING["then"]), lambda _: next(answers)
    assert runner.run_command(ITEM).complete["price"] == ["Free"]


def test_data_is_waited_for_until_the_timeout(site, runner):
    site["/"], site["/api"] = item(ASKING["await"]), lambda _: time.sleep(6.5) or {"p": "£5"}
    assert runner.run_command(ITEM).complete["price"] == ["£5"]
    assert runner.run_command(ITEM, timeout=1.5).rows == []


@pytest.mark.parametrize(
    "page",
    [
        item("fetch('/count').catch(() => {})", price="Free"),
        item(ASKING["then"], "fetch('/count').then(r => r.json())"),
        item("fetch('/count').then(r => r.json())", price="£5"),
        item(ASKING["then"], "fetch('/poll').then(r => r.json())"),
    ],
    ids=["forgotten", "beside data", "beside a served value", "a long poll"],
)
def test_a_failed_counter_is_healthy(site, runner, page):
    site["/"], site["/api"], site["/count"] = page, {"p": "Free"}, reply(status=503)
    site["/poll"] = lambda _: time.sleep(8) or {}
    assert runner.run_command(ITEM, timeout=1.5).complete["price"] in (["Free"], ["£5"])
    assert site.paths.count("/") == 1


@pytest.mark.parametrize("how", ["follow", "links", "start"])
def test_routes_are_pages_of_their_own(site, runner, how):
    routes = [f"#/tree/{n}" for n in range(3)]
    site["/"] = items(*(f'<a href="{each}">x</a>' for each in (*routes, routes[0]))) + (
        "<h1></h1><script>(onhashchange = () => "
        "document.querySelector('h1').textContent = location.hash)()</script>"
    )
    tree = '[pages.tree]\nbrowser = true\nfields = { name = "h1", url = { info = "url" } }\n'
    before = {
        "follow": '[pages.l]\nrows = "li"\n'
        'fields.to = { select = "a", attr = "href", follow = "tree" }\n',
        "links": '[pages.l]\nlinks = [{ page = "tree" }]\n',
        "start": "",
    }
    got = runner.run_command(before[how] + tree, start="/#/tree/{0..2}" if how == "start" else "/")
    assert got.complete["name"][:3] == routes
    assert got["url"][:3] == [f"{site.url}/{each}" for each in routes]


def by_hand(site, runner, body, done='done = "#me"', **parts):
    runner.write(
        body,
        **parts | {"top": f'{parts.get("top", "")}\n[login]\nurl = "{site.url}/login"\n{done}'},
    )
    save_login(load_recipe(runner.path), [Cookie("session", "s1", "127.0.0.1")])


def members(number, is_member):
    return listing(number, 4).replace("<nav>", '<nav><a id="me" href="/logout">Ann</a>' * is_member)


@pytest.mark.parametrize("done", ['done = "#me"', ""])
def test_the_guest_view_gives_no_data(site, runner, done):
    site["/"] = lambda request: members(n := page_number(request), n < 3)
    by_hand(site, runner, CARDS, done)
    got = runner.run()
    assert (got.status, len(got.rows), "login has expired" in got.said) == (1, 10, True)
    assert len(runner.run_command(None, "--offline").rows) == 10


def test_a_first_run_that_is_a_guest_throughout_says_so(site, runner):
    site["/"] = lambda request: members(page_number(request), False)
    by_hand(site, runner, CARDS)
    assert runner.run().status == 1


def test_a_login_by_steps_is_made_again_at_the_guest_view(site, runner):
    site["/login"], site["/in"] = '<a id="go" href="/in">Go</a>', members(1, True)
    site["/"] = lambda r: members(n := page_number(r), n < 3 or site.paths.count("/in") > 1)
    login = f'[login]\nurl = "{site.url}/login"\ndone = "#me"\nsteps = [{{ click = "#go" }}]'
    assert len(runner.run_command(CARDS, top=login).complete.rows) == 20


SEARCH = (
    '[pages.l]\nsteps = [{ type = "{word}", into = "#q", enter = true }]\nrows = "li"\n'
    'fields = { name = "." }'
)
WORDS = f"inputs = {{ word = {list('abcdef')} }}"


def test_a_cookie_that_is_set_again_as_it_was_keeps_the_login(site, runner):
    def search(request):
        if "session=s1" not in request.headers.get("Cookie", ""):
            return reply(status=302, Location="/login")
        page = '<b id="me"></b><form><input id="q" name="q"></form>' + items(request.path)
        return reply(page, Set_Cookie="session=s1; Path=/")

    site["/"] = search
    by_hand(site, runner, SEARCH, top=WORDS, delay=0.05)
    assert runner.run_command().complete["name"] == [f"/?q={each}" for each in "abcdef"]
    assert [each.value for each in saved_login(load_recipe(runner.path))] == ["s1"]


@pytest.mark.parametrize(
    ("form", "done"), [('<input type="password">', 'done = "#me"'), ('<input type="email">', "")]
)
def test_steps_that_land_on_the_login_page_say_so(site, runner, form, done):
    site["/"], site["/login"] = reply(status=302, Location="/login?to=home"), form
    by_hand(site, runner, SEARCH, done, top='inputs = { word = "a" }')
    said = runner.run_command().said
    assert f"the login page, {site.url}/login. The login has expired" in said
    assert "found nothing" not in said


@pytest.mark.parametrize(("done", "works"), [('done = "#me"', True), ("", True), ("", False)])
def test_a_login_that_leads_to_a_barred_page_is_shown_on_another(site, runner, done, works):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /admin/", type="text/plain")
    site["/login"] = '<form method="post" action="/in"><button>Go</button></form>'
    site["/in"] = reply(status=302, Location="/admin/", Set_Cookie=f"in={works}")
    site["/"] = lambda r: members(page_number(r), r.headers["Cookie"] == "in=True")
    login = f'[login]\nurl = "{site.url}/login"\n{done}\nsteps = [{{ click = "button" }}]'
    got = runner.run_command(CARDS, top=login)
    assert "/admin/" not in site.paths
    if works:
        assert len(got.complete.rows) == 20
    else:
        assert (got.rows, f"looked for at {site.url}/, in vain" in got.said) == (None, True)


def test_links_that_are_forbidden_to_a_member_do_not_end_the_login(site, runner):
    paths = [*(f"/staff/{n}" for n in range(11)), "/last"]
    site["/"] = "<h1>Home</h1>" + "".join(f'<a href="{path}">Page</a>' for path in paths)
    site["*"], site["/last"] = reply(status=403), "<h1>Last</h1>"
    body = '[pages.any]\nlinks = [{ page = "any" }]\nfields.title = "h1"'
    by_hand(site, runner, body, "", concurrency=1)
    assert runner.run_command().complete["title"] == ["Home", "Last"]
