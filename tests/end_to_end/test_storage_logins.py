"""Runs whose login is a token in the browser's local or session storage."""

import sqlite3
import threading
from contextlib import closing, suppress

import pytest
import zstandard

from rowpick.credentials.saved_logins import save_login, saved_storage
from rowpick.recipe.file import load_recipe
from rowpick.system.files import private_path
from rowpick.web.storage import StorageKey
from tests.support.token_site import TREES, TokenSite

LIST = """[pages.list]
browser = true
rows = "li"
%s
[pages.list.fields]
name = "a"
"""
WITH_ITEMS = (
    LIST % ""
    + """link = { select = "a", attr = "href", follow = "tree" }
[pages.tree]
browser = true
fields = { age = "li a" }
"""
)
STEPS = 'steps = [{ type = "{secret:pw}", into = "[name=pw]", enter = true }]\ndone = ".welcome"\n'


def by_hand(runner, members, area, body, **parts):
    runner.write(f'[login]\nurl = "{runner.site.url}/"\n{body}', **parts)
    key = StorageKey(runner.site.url, area, "sitzung")
    items = {key: members.item(), key._replace(name="seite"): "1"}
    save_login(load_recipe(runner.path), [], items)


def all_that_is_stored(runner):
    stored = b"".join(each.read_bytes() for each in runner.folder.glob("*.*") if each.is_file())
    with closing(sqlite3.connect(runner.db)) as db:
        for (table,) in db.execute("select name from sqlite_master where type = 'table'"):
            for cell in (cell for row in db.execute(f'select * from "{table}"') for cell in row):
                with suppress(TypeError, zstandard.ZstdError):
                    stored += zstandard.decompress(cell)
    return stored.decode("latin-1")


def test_a_token_that_is_renewed_at_each_request_serves_every_tab_and_the_next_run(site, runner):
    members = TokenSite(site, "session", rotates=True)
    by_hand(runner, members, "session", WITH_ITEMS, concurrency=4)
    assert runner.run_command().complete["age"] == [f"Old {name}" for name in TREES]
    again = runner.command("-v", "run", "r.toml", "-o", "out.json").complete
    assert again["name"] == TREES

    stored = all_that_is_stored(runner) + again.said
    assert "/pdf?t=" in stored
    assert not [token for token in members.issued if token in stored]
    assert runner.command("logout", "r.toml").status == 0
    assert not list(private_path().rglob("*.json"))


@pytest.mark.parametrize("area", ["local", "session"])
def test_steps_log_in_for_every_tab_and_again_when_the_token_expires(
    site, runner, monkeypatch, area
):
    monkeypatch.setenv("ROWPICK_SECRET_PW", "marzipan")
    members = TokenSite(site, area)
    app = site.routes["*"]

    def expire_once(request):
        if members.logins == 1:
            members.valid.clear()
        return app(request)

    site["/tree/Oak"] = expire_once
    body = f'[login]\nurl = "{site.url}/"\n{STEPS}{WITH_ITEMS}'
    assert runner.run_command(body).complete["age"] == [f"Old {name}" for name in TREES]
    assert members.logins == 2
    assert not list(private_path("sessions").iterdir())


@pytest.mark.parametrize("when_refused", ["null", "(store.clear(), location.reload())"])
def test_an_expired_token_is_named_whatever_the_page_does_about_it(site, runner, when_refused):
    members = TokenSite(site, "local", when_refused=when_refused)
    by_hand(runner, members, "local", LIST % "")
    members.valid.clear()
    outcome = runner.run_command()
    assert outcome.status == 1
    assert "login has expired" in outcome.said
    assert site.paths.count("/") <= 2
    assert members.issued[0] in str(saved_storage(load_recipe(runner.path)))


def test_a_token_that_expires_in_the_middle_of_a_list_is_not_taken_for_its_end(site, runner):
    members = TokenSite(site, "local")
    by_hand(runner, members, "local", LIST % 'steps = [{ click = "i", repeat = true }]')
    app = site.routes["*"]
    site["/api/?part=2"] = lambda request: members.valid.clear() or app(request)
    outcome = runner.run_command()
    assert outcome.status == 1
    assert "login has expired" in outcome.said


def test_a_link_with_the_token_is_followed_and_another_origin_gets_nothing(
    site, other_site, runner
):
    members = TokenSite(site, "session")
    site["/pdf"] = lambda request: f"<h1>{request.path[7:] in members.valid}</h1>"
    site["/tree/Ash"] = f'<script>location = "{other_site.url}/"</script>'
    other_site["/"] = "<script>document.write(`<h2>${sessionStorage.length} items`)</script>"
    body = (
        LIST.replace('"li"', '"li:first-child"') % ""
        + """pdf = { select = ".pdf", attr = "href", follow = "pdf" }
link = { select = "a", attr = "href", follow = "tree" }
[pages.pdf]
fields = { is_valid = "h1" }
[pages.tree]
browser = true
fields = { found = "h2" }
"""
    )
    by_hand(runner, members, "session", body)
    outcome = runner.run_command().complete
    assert (outcome["is_valid"], outcome["found"]) == (["True"], ["0 items"])
    assert members.issued[0] not in all_that_is_stored(runner)


def test_a_page_that_is_not_read_in_the_browser_is_told_that_it_may_have_to_be(site, runner):
    by_hand(runner, TokenSite(site, "local"), "local", LIST.replace("browser = true", "") % "")
    site["/"] = '<input type="password">'
    assert 'needs "browser = true"' in runner.run().said


def test_a_run_that_was_killed_goes_on_with_its_token(site, runner, monkeypatch):
    monkeypatch.setenv("ROWPICK_SECRET_PW", "marzipan")
    members, has_come = TokenSite(site, "session"), threading.Event()
    runner.write(f'[login]\nurl = "{site.url}/"\n{STEPS}{WITH_ITEMS}')
    site["/tree/Oak"] = lambda _: has_come.set() or site.routes["/"]
    with runner.start() as process:
        assert has_come.wait(60)
        process.kill()
    assert runner.run_command().complete["name"] == TREES
    assert members.logins == 1
