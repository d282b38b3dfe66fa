"""The receipt, the stated total, and what the window offers when a run is in doubt."""

import sqlite3
import threading
from contextlib import closing

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWebEngineWidgets import QWebEngineView

from rowpick_ui.panels.tables import PROBLEMS
from tests.support.shops import NOTICE, cards, framed, listing, page_number, product, serve_shop
from tests.support.user import _control


def receipt(user):
    assert user.tables.receipt.isVisible()
    return user.tables.receipt.lines


def open_recipe(user, runner, body, **parts):
    runner.write(body, **parts)
    user.window.open_recipe(runner.path)
    user.settle()


def open_problem(user, *answers):
    user.click_tab(user.tables.tabs, PROBLEMS)
    with user.answering(*answers):
        user.tables.problems.activated.emit(user.tables.problems.model().index(0, 0))


def test_the_total_comes_with_the_next_link_and_the_receipt_quotes_it(user, site):
    site["/"] = lambda request: listing(page_number(request), 2, total=10)
    user.open(site.url)
    user.pick(".card h3")
    assert user.first_page.total is None
    user.pick("a.next")
    assert user.panel.list.total_stated.text() == "the site says 10"
    user.run()
    assert receipt(user) == [
        "Complete: 10 rows, as the site says.",
        "Read: 2 list pages.",
        "Paging ended: the last page has no next link.",
        "Left out: nothing.",
    ]
    user.click("Copy")
    assert QGuiApplication.clipboard().text().splitlines() == receipt(user)


def test_a_total_can_be_picked_and_removed_and_so_can_the_next_page(user, site):
    site["/"] = listing(1, 2).replace("<main>", "<main><p id=all>We have 57 of them</p>")
    user.open(site.url)
    user.pick(".card h3")
    user.pick("a.next")
    user.press("Pick it")
    user.pick("h1")
    assert "does not state" in user.guidance
    user.press("Pick it")
    user.pick("#all")
    assert user.first_page.total == "#all"
    user.press(user.panel.list.remove_total)
    user.press(user.panel.list.remove_next)
    assert (user.first_page.total, user.first_page.next) == (None, False)
    user.run()
    assert user.tables.problems.model().rowCount() == 0


def test_a_refused_page_is_opened_from_problems_and_said_to_be_right(user, site, runner):
    body = serve_shop(site, 5)
    site["/item/2"] = framed("<h1>Gift voucher</h1>")
    open_recipe(user, runner, body)
    user.run()
    assert receipt(user)[0].startswith("Not complete")
    assert "not what it should be" in user.guidance
    shown = []

    def look(dialog):
        page = dialog.findChild(QWebEngineView).page()
        user.wait_for(lambda: page.url().isLocalFile() and not page.isLoading())
        page.toPlainText(shown.append)
        user.wait_for(lambda: shown)
        _control(dialog, "It is right after all").click()

    open_problem(user, look)
    user.wait_for(lambda: receipt(user)[0] == "Complete: 5 rows.")
    assert "Gift voucher" in shown[0]
    user.wait_for(lambda: user.results(5)["title"][2] == "Gift voucher")


def test_a_notice_is_tried_again_and_its_run_replaces_no_file(user, site, runner):
    body = serve_shop(site, 5)
    site["/item/2"] = NOTICE
    (runner.folder / "good.csv").write_text("good")
    open_recipe(user, runner, body)
    user.run()
    with user.answering(runner.folder / "good.csv", "Yes"):
        user.click(user.tables.export)
    user.wait_to_read("good.csv is left as it was")
    assert (runner.folder / "good.csv").read_text() == "good"
    site["/item/2"] = product("Elm")
    user.use_menu("retry")
    user.wait_to_read("The run is complete")


@pytest.mark.parametrize(("answer", "rows"), [("Read every page", 12), ("Only the first", 7)])
def test_a_later_category_with_more_pages_is_offered(user, site, runner, answer, rows):
    site["/"] = '<ul><li><a href="/small">Small</a><li><a href="/large">Large</a></ul>'
    site["/small"] = framed(cards("Ash", "Elm"))
    site["/large"] = lambda request: listing(page_number(request), 2, path="/large")
    body = (
        '[pages.top]\nrows = "li"\nfields.kind = { select = "a", attr = "href", follow = "kind" }\n'
        '[pages.kind]\nrows = ".card"\nfields = { name = "h3" }'
    )
    open_recipe(user, runner, body)
    user.run()
    user.click(answer)
    user.wait_for(lambda: user.recipe.pages["kind"].next is not None)
    user.run()
    assert receipt(user)[0] == f"Complete: {rows} rows."
    assert user.tables.problems.model().rowCount() == 0


@pytest.mark.parametrize(("answer", "paths"), [("Start a New", ["/", "/2"]), ("Go On", ["/2"])])
def test_a_run_that_stopped_days_ago_is_asked_about(user, site, recipe_file, answer, paths):
    released, second = threading.Event(), site.routes["/2"]
    site["/2"] = lambda _: released.wait(60) and second
    user.window.open_recipe(recipe_file)
    user.settle()
    user.click("Run")
    user.wait_for(lambda: "/2" in site.paths)
    user.click("Pause")
    user.wait_to_read("The run is not finished")
    released.set()
    with closing(sqlite3.connect(recipe_file.with_suffix(".db"))) as db:
        then = "'2020-01-01T00:00:00+00:00'"
        db.executescript(f"update runs set started = {then}; update pages set fetched = {then}")
    user.window.runs.choose(None)
    user.wait_for(lambda: user.state.run.stored.is_stale)
    site.requests.clear()
    with user.answering(answer) as asked:
        user.click("Resume")
    user.wait_to_read("The run is complete")
    assert ("over a day ago" in asked[0], site.paths) == (True, paths)


def test_links_to_routes_are_opened_as_pages_of_their_own(user, site):
    links = "".join(f'<li><a href="#/tree/{name}">{name}</a>' for name in ("Ash", "Elm", "Oak"))
    site["/"] = (
        f"<!doctype html><ul>{links}</ul><div id=view></div><script>(onhashchange = () => "
        "view.innerHTML = location.hash && `<p class=about>About ${location.hash.slice(7)}</p>`)()"
        "</script>"
    )
    user.open(site.url)
    user.pick("li a")
    user.click("Open each link")
    user.pick("li a", 1)
    user.pick("p.about")
    user.run()
    # Rows that were shown during the run are read again when it ends.
    about = user.wait_for(lambda: all(last := [*user.results(3).values()][-1]) and last)
    assert about == ["About Ash", "About Elm", "About Oak"]
