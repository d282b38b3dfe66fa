"""Record, replay and logging in, by real clicks and keys."""

import stat
from urllib.parse import parse_qs

import pytest

from rowpick.system.files import private_path
from rowpick_ui.commands import Command
from tests.support.site import reply

FORM = """<div class="cookie-banner"><button onclick="this.parentNode.remove()">Accept</button>
</div>
<form method="{method}" action="/found"><label for="p">Postcode</label> <input id="p" name="p">
<button>Search</button></form>"""
LOGIN = """<form method="post" action="/login"><input name="user"> <input type="password" name="pw">
<button>Log in</button></form>"""


def found(request):
    postcode = parse_qs(request.body.decode() or request.path.partition("?")[2])["p"][0]
    rows = "".join(
        f'<li class="firm"><b>{name} of {postcode}</b></li>' for name in ("Ash", "Elm", "Oak")
    )
    return f"<h1>Firms</h1><ul>{rows}</ul>"


@pytest.mark.parametrize("method", ["post", "get"])
def test_a_recorded_search_is_done_for_each_value_and_rows_say_which(user, site, method):
    site["/"], site["/found"] = FORM.format(method=method), found
    user.open(site.url)
    user.record()
    user.click_page(".cookie-banner button")
    user.wait_for(lambda: user.script("!document.querySelector('.cookie-banner')"))
    user.type_on_page("#p", "N1 4AB", enter=True)
    user.point_of("li.firm")
    user.press("Stop recording")
    user.wait_for(lambda: len(user.panel.steps.rows) == 2)
    user.pick("li b")
    with user.answering(user.filling({"Values": "E2\nW1 1AA"})):
        user.click("Give a list")
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()

    table = user.results(6)
    assert table.pop("postcode") == ["E2"] * 3 + ["W1 1AA"] * 3
    assert next(iter(table.values()))[2:4] == ["Oak of E2", "Ash of W1 1AA"]
    assert user.recipe.uses_browser == (method == "post")


def test_steps_are_done_in_the_window_only_when_asked(user, site, runner):
    site["/"], site["/found"] = FORM.format(method="post"), found
    steps = '[{ type = "E2", into = "#p" }, { click = "form button" }]'
    runner.write(f'[pages.list]\nsteps = {steps}\nrows = "li"\nfields = {{ name = "b" }}')
    user.window.open_recipe(runner.path)
    user.wait_to_read("never done unasked")
    assert "/found" not in site.paths
    user.type_into(user.panel.steps.rows[0].text, "SW9")
    user.click("Do the steps")
    user.wait_for(lambda: user.preview.get("name", [""])[:1] == ["Ash of SW9"])
    user.wait_for(lambda: user.state.activity is None)
    # The second follows at once, before the analysis has caught up with the edit.
    user.type_into(user.panel.steps.rows[0].text, "N7")
    user.window.perform(Command.REPLAY)
    user.wait_for(lambda: user.preview.get("name", [""])[:1] == ["Ash of N7"])


@pytest.fixture
def sessions(site):
    """The sessions that the members' site accepts."""
    valid = set()

    def log_in(request):
        if request.body != b"user=ann&pw=marzipan":
            return LOGIN
        valid.add(session := f"id=member{len(site.requests)}")
        return reply(status=303, Location="/", Set_Cookie=f"{session}; HttpOnly")

    def members(request):
        if request.headers.get("Cookie") not in valid:
            return reply(status=302, Location="/login")
        return (
            '<a href="/logout?t=9">Log out</a><ul><li><b>Minutes</b><li><b>Budget</b><li><b>'
            "Rota</b></ul>"
        )

    site["/"], site["/login"] = members, log_in
    return valid


def log_in(user):
    user.type_on_page("[name=user]", "ann")
    user.type_on_page("[name=pw]", "marzipan")
    user.click_page("button")
    user.wait_to_see("li")


def test_a_login_by_hand_is_used_by_runs_until_it_expires_or_is_forgotten(
    user, site, sessions, runner
):
    user.open(site.url)
    user.wait_to_read("asks for a login")
    user.press("Log in")
    log_in(user)
    user.press("I am logged in")
    user.pick("li b")
    user.run()
    assert list(user.results(3).values()) == [["Minutes", "Budget", "Rota"]]

    path = user.window.editor.path
    (stored,) = private_path("logins").iterdir()
    assert stat.S_IMODE(stored.stat().st_mode) == 0o600
    assert all(b"id=member" not in each.read_bytes() for each in path.parent.iterdir())
    assert not user.recipe.uses_browser
    assert len(runner.command("run", path, "-o", "out.json").complete.rows) == 3

    sessions.clear()
    expired = runner.command("run", path, "-o", "out.json")
    assert (expired.status, expired.rows) == (1, [])
    assert "login has expired" in expired.said

    user.use_menu("forget_login")
    assert not stored.exists()


def test_picking_behind_a_login_offers_to_keep_it(user, site, sessions):
    user.open(site.url)
    user.click("Browse")
    log_in(user)
    user.press("Pick")
    user.pick("li b")
    user.wait_to_read("not logged in")
    user.press("Keep my login")
    user.pick("li b")
    assert list(user.preview.values()) == [["Minutes", "Budget", "Rota"]]


def test_a_recorded_password_becomes_a_secret_and_its_steps_a_login(user, site, sessions):
    user.open(site.url)
    user.record()
    log_in(user)
    user.press("Stop recording")
    user.wait_for(lambda: user.recipe and user.recipe.login)
    user.pick("li b")
    sessions.clear()
    user.run()
    assert list(user.results(3).values()) == [["Minutes", "Budget", "Rota"]]
    saved = user.window.editor.path.read_text()
    assert "marzipan" not in saved
    assert "{secret:" in saved
