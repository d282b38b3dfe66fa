"""`recipe run` with pages that only a browser can read."""

import json
from urllib.parse import parse_qs

import pytest

from tests.support.recipes import DETAILS, LIST
from tests.support.runner import items
from tests.support.site import reply

ROWS = '[pages.list]\nbrowser = true\nrows = "li"\nfields = { name = "." }\n'
NAMES = [f"n{n}" for n in range(40)]


def scripted(script, markup="<ul></ul>"):
    helpers = f"""const $ = css => document.querySelector(css), all = {NAMES};
      const rows = names => names.map(name => `<li style="height: 50px">${{name}}`).join("");"""
    return f"<!doctype html>{markup}<script>{helpers}{script}</script>"


def test_rows_that_come_in_two_batches_are_all_waited_for(site, runner):
    site["/"] = scripted(
        """$("ul").innerHTML = "<li>Loading…";
        setTimeout(() => $("ul").innerHTML = rows(all.slice(0, 5)), 300);
        setTimeout(() => $("ul").innerHTML = rows(all), 900)"""
    )
    assert runner.run_command(ROWS).complete["name"] == NAMES


def test_an_inner_box_that_keeps_only_its_visible_rows_with_equal_rows_among_them(site, runner):
    site["/"] = scripted(
        """all[20] = all[21] = all[3];
        const draw = () => { const top = Math.floor($("div").scrollTop / 50);
          $("ul").style.paddingTop = `${top * 50}px`;
          $("ul").innerHTML = rows(all.slice(top, top + 7)) };
        $("div").onscroll = draw; draw()""",
        '<div style="height: 300px; overflow: auto; overflow-anchor: none">'
        '<ul style="height: 2000px; margin: 0; box-sizing: border-box"></ul></div>',
    )
    wanted = [*NAMES[:20], "n3", "n3", *NAMES[22:]]
    assert runner.run_command(ROWS + "steps = [{ scroll = true }]").complete["name"] == wanted


@pytest.fixture
def postback(site):
    def page(request):
        number = int(parse_qs(request.body.decode()).get("p", [0])[0])
        form = f'<form method="post"><input type="hidden" name="p" value="{number + 1}"></form>'
        link = '<a href="javascript:document.forms[0].submit()">Next</a>' * (number < 3)
        return items(*NAMES[10 * number :][:10], more=form + link)

    site["/"] = page
    return ROWS + 'next = "a"'


def test_paging_by_postback_obeys_the_delay_and_can_be_read_again_offline(site, runner, postback):
    assert runner.run_command(postback, delay=0.4).complete["name"] == NAMES
    assert site.page_requests[-1].time - site.requests[0].time >= 1.2
    site.requests.clear()
    assert (
        runner.run_command(postback.replace("name", "tree"), "--offline").complete["tree"] == NAMES
    )
    assert site.requests == []


def test_paging_by_button_obeys_the_page_limit_and_goes_on_without_doubling(runner, postback):
    assert runner.run_command(postback, max_pages=2).complete["name"] == NAMES[:20]
    assert runner.run_command(postback, "--retry-failed").complete["name"] == NAMES


def test_a_request_for_more_that_fails_is_not_the_lists_end(site, runner):
    site["/more"] = reply(status=500)
    script = '$("ul").innerHTML = rows(all); $("button").onclick = () => fetch("/more")'
    site["/"] = scripted(script, "<ul></ul><button>More</button>")
    got = runner.run_command(ROWS + 'steps = [{ click = "button", repeat = true }]')
    assert (got.status, got["name"], "/more" in got.said) == (1, NAMES, True)


def test_a_barred_request_for_data_is_named_and_not_made(site, runner):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /api", type="text/plain")
    site["/"] = scripted('fetch("/api/rows").catch(() => {})')
    got = runner.run_command(ROWS, retries=0)
    assert (got.status, "/api/rows" in got.said, site.paths) == (1, True, ["/"])


def test_data_that_a_redirect_brings_from_a_barred_address_is_not_used(site, runner):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /api", type="text/plain")
    site["/moved"], site["/api/rows"] = reply(status=302, Location="/api/rows"), ["Ash"]
    site["/"] = scripted(
        'fetch("/moved").then(r => r.json()).then(names => $("ul").innerHTML = rows(names))'
    )
    got = runner.run_command(ROWS, retries=0)
    assert (got.status, "/api/rows" in got.said, got.rows) == (1, True, [])


def test_pictures_pop_ups_and_downloads_are_not_loaded(site, runner):
    site["/file"] = reply("a,b", type="application/zip")
    site["/"] = scripted(
        'confirm("?"); prompt("?"); open("/pop-up"); $("ul").innerHTML = rows(["Ash"])',
        '<img src="/picture.png"><video src="/film.mp4"></video><ul></ul>',
    )
    got = runner.run_command(ROWS, start="/file /")
    assert (got.status, got["name"], sorted(site.paths)) == (1, ["Ash"], ["/", "/file"])


def test_own_headers_follow_no_redirect_to_another_origin(site, other_site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_KEY", "marzipan")
    site["*"] = lambda request: reply(status=302, Location=other_site.url + request.path)
    other_site["*"] = reply(
        items("Elm"), Access_Control_Allow_Origin="*", Access_Control_Allow_Headers="*"
    )
    site["/rows"] = ["Ash"]
    site["/"] = scripted(
        """const away = [fetch("/data"), fetch("/count", { mode: "no-cors" })];
        Promise.allSettled(away).then(() => fetch("/rows")).then(reply => reply.json())
          .then(names => $("ul").innerHTML = rows(names))""",
        '<script src="/script.js"></script><iframe src="/frame"></iframe><ul></ul>',
    )
    body = '[http]\nheaders = { X-Key = "{secret:key}" }\n' + ROWS
    assert runner.run_command(body, start="/ /page").complete["name"] == ["Ash", "Elm"]
    assert {"/", "/rows"} <= {each.path for each in site.requests if each.headers["X-Key"]}
    assert {"/script.js", "/frame", "/page"} <= set(other_site.paths)
    assert [each.path for each in other_site.requests if each.headers["X-Key"]] == []


def test_chains_lead_into_another_sites_frame_and_a_shadow_root(site, other_site, runner):
    site["/"] = f'<ul><li>Menu</ul><iframe src="{other_site.url}/in"></iframe>'
    other_site["/in"] = scripted(
        '$("x-list").attachShadow({ mode: "open" }).innerHTML = `<li><a href="a">Ash</a>`',
        "<x-list></x-list>",
    )
    body = ROWS.replace('"li"', '["iframe", "x-list", "li"]').replace('"."', '"./a/@href"')
    assert runner.run_command(body).complete["name"] == [f"{other_site.url}/a"]


def test_plain_pages_give_their_cookies_to_the_browser(site, runner):
    site["/"] = reply(items('<a href="/a">A</a>'), Set_Cookie="id=7")
    site["/a"] = scripted('$("p").textContent = document.cookie', "<p></p>")
    assert runner.run_command(DETAILS + "browser = true").complete["stock"] == ["id=7"]


def test_a_login_is_made_again_when_it_expires(site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_PW", "marzipan")
    uses = {}

    def log_in(request):
        if request.body != b"pw=marzipan":
            return '<form method="post"><input name="pw" type="password"></form>'
        uses[session := f"id={len(uses)}"] = 0
        return reply('<a id="out">Bye</a>', Set_Cookie=session)

    def members(request):
        if uses.get(session := request.headers["Cookie"], 9) >= 2:
            return reply(status=302, Location="/login")
        uses[session] += 1
        return items(request.path, more='<a id="out">Bye</a>')

    site["/login"], site["*"] = log_in, members
    steps = '[{ type = "{secret:pw}", into = "input", enter = true }]'
    login = f'login = {{ url = "{site.url}/login", steps = {steps}, done = "#out" }}'
    got = runner.run_command(LIST, start="/{1..5}", top=login, concurrency=1)
    assert (got.complete["name"], len(uses)) == ([f"/{n}" for n in range(1, 6)], 3)


def test_a_step_that_finds_nothing_is_a_failure(site, runner):
    site["/"] = items("The wrong tab's row")
    got = runner.run_command(ROWS + 'steps = [{ click = "#sold" }]')
    assert (got.status, got.rows, "#sold" in got.said) == (1, [], True)


@pytest.mark.parametrize("paging", ["offset", "cursor", "post"])
def test_a_new_recipe_works_out_the_paging_of_a_pages_request(site, runner, paging):
    def data(request):
        asked = {k: v[0] for k, v in parse_qs(request.path.partition("?")[2]).items()}
        asked |= json.loads(request.body or "{}")
        first = int(asked.get("offset") or asked.get("after") or 10 * (asked.get("page", 1) - 1))
        cursor = (
            {"next_cursor": str(first + 10) if first < 30 else None} if paging == "cursor" else {}
        )
        return {
            "total": 40,
            **cursor,
            "data": [{"id": 100 + n, "name": f"Tree n{n}"} for n in range(40)][first:][:10],
        }

    request = {"offset": '"/data?offset=0&_=1712345678"', "cursor": '"/data"'}.get(
        paging, '"/data", { method: "POST", body: JSON.stringify({ page: 1 }) }'
    )
    site["/data"] = data
    site["/"] = scripted(
        f"""fetch({request}).then(reply => reply.json()).then(({{ data }}) => $("ul").innerHTML =
          data.map(each => `<li><a href="/tree/${{each.id}}">${{each.name}}</a>`).join(""))"""
    )
    picks = ("--pick", "name=/html/body/ul/li[2]/a", "--pick", "url=/html/body/ul/li[2]/a/@href")
    assert (
        "needs no browser" in runner.command("new", site.url, *picks, "-o", "r.toml").complete.said
    )
    runner.path.write_text(runner.path.read_text() + "\n[crawl]\ndelay = 0")
    got = runner.run().complete
    assert got["name"] == [f"Tree {name}" for name in NAMES]
    assert got["url"][-1] == f"{site.url}/tree/139"
