"""The window, its reader and a run get the same page."""

import pytest

from tests.support.site import reply
from tests.ui.conftest import book_list

TITLES = {"de": ["Effi", "Momo", "Faust"], "fr": ["Nana", "Candide", "Gigi"]}
OTHERWISE = ["Emma", "Kim", "Walden"]


def translated(request):
    titles = TITLES.get(request.headers["Accept-Language"][:2], OTHERWISE)
    return book_list([(title, "£1") for title in titles])


def languages(site):
    return {each.headers["Accept-Language"] for each in site.page_requests}


def first_column(table):
    return next(iter(table.values()))


@pytest.mark.parametrize(
    ("system", "header", "titles"),
    [("de_DE.UTF-8", "de-DE,de", TITLES["de"]), ("ja_JP.UTF-8", "ja-JP,ja", OTHERWISE)],
)
def test_a_run_elsewhere_gets_the_page_that_was_clicked(
    user, site, monkeypatch, system, header, titles
):
    site["/"] = translated
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("LC_ALL", system)
    user.open(site.url)
    user.pick("h3 a")
    assert first_column(user.preview) == titles
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    user.run()
    assert first_column(user.results(3)) == titles
    assert languages(site) == {header}


def test_another_language_in_the_settings_shows_at_once(user, site):
    site["/"] = translated
    user.open(site.url)
    user.pick("h3 a")
    user.use_menu("settings", user.filling({"Ask for pages in the language": "fr"}))
    user.wait_for(lambda: first_column(user.preview) == TITLES["fr"])
    user.wait_for(lambda: "Candide" in user.script("document.body?.innerText ?? ''"))
    assert user.recipe.http.language == "fr"


@pytest.mark.parametrize(
    "forwarding",
    [reply('<meta http-equiv="refresh" content="0;/shelf">'), reply(Refresh="1;url=/shelf")],
)
def test_a_page_that_forwards_is_picked_where_it_leads(user, site, forwarding):
    site["/"], site["/shelf"] = forwarding, book_list([(title, "£1") for title in OTHERWISE])
    user.open(site.url)
    user.wait_for(lambda: user.state.analysis.context.place.screen.url.endswith("/shelf"))
    user.settle()
    user.pick("h3 a")
    assert first_column(user.preview) == OTHERWISE


def test_a_page_that_the_window_opens_comes_from_the_recipes_first(user, site):
    site["/"], site["/book"] = book_list([(title, "£1") for title in OTHERWISE]), "<h1>Emma</h1>"
    user.open(f"{site.url}/?shelf=1")
    user.pick("h3 a")
    user.window.page.go_to(f"{site.url}/book")
    shown = user.wait_for(
        lambda: [r for r in site.requests if r.path == "/book" and "Sec-Fetch-Mode" in r.headers]
    )
    assert shown[0].headers["Referer"] == f"{site.url}/?shelf=1"
