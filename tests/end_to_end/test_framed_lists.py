"""`recipe new` and the window find a list that lies in a frame, with no click."""

import html
import json
import time

import pytest

from rowpick import api
from tests.support.pages import TREES, each
from tests.support.site import reply

LATER = ["Maple", "Oak", "Rowan"]
CARD = '<li class="class"><h3><a href="c/{name}">{name} yoga</a></h3><p>In {name} hall</p></li>'
CLASSES = [f"{name} yoga" for name in TREES + LATER]
IDLE = "<script>window.visits = 1</script>"


def listing(names, onward=None):
    link = f'<a rel="next" href="{onward}">Next</a>' if onward else ""
    return f"<!doctype html><ul>{each(CARD, names)}</ul>{link}"


def frame(attributes):
    return f'<iframe {attributes} width="700" height="420"></iframe>'


def page(body):
    return f"<!doctype html><h1>Classes</h1>{body}"


def timetable(site):
    site["/in/1"], site["/in/2"] = listing(TREES, "2"), listing(LATER)
    return f"{site.url}/in/1"


def built(runner, *flags):
    runner.command("new", f"{runner.site.url}/", *flags, "-o", "r.toml").complete  # noqa: B018
    runner.path.write_text(runner.path.read_text("utf-8") + "\n[crawl]\ndelay = 0\n", "utf-8")
    return api.load(runner.path)


@pytest.mark.parametrize("kind", ["same site", "another site", "nested", "frameset", "by script"])
def test_the_recipe_starts_at_the_frames_own_address(kind, runner, site, other_site):
    url = timetable(other_site if kind == "another site" else site)
    own = frame(f'src="{url}"')
    site["/middle"] = own
    site["/"] = {
        "nested": page(frame('src="/middle"')),
        "frameset": f'<frameset cols="20%,80%"><frame src="/menu"><frame src="{url}"></frameset>',
        "by script": page(f"<script>document.write({json.dumps(own)})</script>"),
    }.get(kind, page(own))
    recipe = built(runner)
    assert recipe.start == (url,)
    assert not recipe.uses_browser
    got = runner.run().complete
    assert got["title"] == CLASSES
    assert url.replace("/in/1", "/in/c/Ash") in got.rows[0].values()


def test_a_list_in_srcdoc_needs_no_browser(runner, site):
    site["/"] = page(frame(f'srcdoc="{html.escape(listing(TREES))}"'))
    assert not built(runner).uses_browser
    assert runner.run().complete["title"] == CLASSES[:6]


@pytest.mark.parametrize("kind", ["only inside its page", "written into", "srcdoc"])
def test_a_frame_with_no_address_to_start_at_is_paged_in_the_browser(kind, runner, site):
    timetable(site)
    first = listing(TREES, "/in/2")
    site["/in/1"] = lambda request: first if request.headers["Referer"] else reply(status=403)
    writing = f"frames[0].document.write({json.dumps(first)}); frames[0].document.close()"
    site["/"] = {
        "only inside its page": page(frame('src="/in/1"')),
        "written into": page(f"{frame('')}<script>{writing}</script>"),
        "srcdoc": page(frame(f'srcdoc="{html.escape(first)}"')),
    }[kind]
    assert built(runner).start == (f"{site.url}/",)
    assert runner.run_command().complete["title"] == CLASSES


IN_FRAME = """[pages.list]
browser = true
rows = ["iframe", "li"]
next = ["iframe", "a[rel=next]"]
fields = { title = "h3" }
"""


def test_a_run_waits_for_the_frames_next_page(runner, site):
    site["/"] = page(frame(f'src="{timetable(site)}"'))
    site["/in/2"] = lambda _: time.sleep(1.5) or listing(LATER)
    assert runner.run_command(IN_FRAME).complete["title"] == CLASSES


def test_a_next_page_that_fails_in_the_frame_is_an_alarm(runner, site):
    site["/"] = page(frame(f'src="{timetable(site)}"'))
    site["/in/2"] = reply("<h1>Sorry</h1>", status=500)
    got = runner.run_command(IN_FRAME, retries=0)
    assert got.status == 1
    assert "/in/2" in got.said


def test_a_list_that_a_script_draws_in_the_frame(runner, site):
    drawing = f"document.body.innerHTML = {json.dumps(listing(TREES))}"
    site["/in"], site["/"] = f"<body><script>{drawing}</script>", page(frame('src="/in"'))
    built(runner)
    assert runner.run_command().complete["title"] == CLASSES[:6]


OWN = each('<div class="news"><h3><a href="/n/{n}">{name} planted</a></h3><p>By {name}</p></div>')


@pytest.mark.parametrize(
    "widget",
    [
        '<div class="ad-slot"><iframe src="/in/1"></iframe></div>',
        '<iframe src="/in/1" width="300" height="250"></iframe>',
        frame('src="/in/1" allow="autoplay; encrypted-media"'),
        frame('src="/maps/embed"'),
        frame('src="/in/1" hidden'),
    ],
)
def test_adverts_players_and_maps_are_not_asked_for(widget, runner, site):
    timetable(site)
    site["/"] = page(OWN + widget)
    built(runner)
    assert site.paths == ["/"]


@pytest.mark.parametrize("script", ["", IDLE], ids=["served", "in the browser"])
def test_the_pages_own_list_wins_over_a_lesser_one(script, runner, site):
    site["/in"] = listing(LATER)
    site["/"] = page(f'{OWN}<iframe src="/in"></iframe>{script}')
    built(runner)
    assert runner.run().complete["title"] == [f"{name} planted" for name in TREES]


def test_the_window_suggests_the_list_and_goes_to_the_frames_page(user, site, other_site):
    url = timetable(other_site)
    other_site["/in/2"] = listing(LATER).replace("<p>", '<p class="was">Was in hall 9</p><p>')
    site["/"] = page(frame(f'src="{url}"'))
    user.open(f"{site.url}/")
    user.wait_for(lambda: user.preview.get("title") == CLASSES[:6])
    user.press("Use this list")
    user.wait_for(lambda: user.state.url == url)
    user.wait_to_read("To suit page 2")
    assert user.recipe.start == (url,)
    user.run()
    table = user.results(9)
    assert table["title"] == CLASSES
    assert [f"In {name} hall" for name in TREES + LATER] in table.values()


def test_clicks_in_a_frame_follow_its_next_link(user, site):
    site["/"] = page(frame(f'src="{timetable(site)}"'))
    user.open(f"{site.url}/")
    user.wait_for(lambda: user.preview.get("title"))
    user.pick("iframe >> h3 a")
    user.run()
    assert user.results(9)["title"] == CLASSES
