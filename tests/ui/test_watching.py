import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, time
from pathlib import Path

from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTableView

from rowpick import api
from rowpick.notify.addresses import kept_addresses
from rowpick.schedule.job import ScheduledJob
from rowpick.schedule.registry import add_job
from rowpick.store import database
from rowpick.store.history.row_series import series_at
from rowpick.store.runs import latest_run
from rowpick_ui.panels.tables import CHANGES, RESULTS
from rowpick_ui.results.overview import listed, read_standings
from tests.support.runner import items
from tests.support.site import reply
from tests.ui.conftest import book_list

SHOP = """[pages.l]
rows = "li"
fields = { name = "b", price = "i", about = "p", url = { select = "a", attr = "href" } }"""
ARTICLE = " ".join(f"Plant {n} likes clay and sun." for n in range(400))


def shop(price, about=ARTICLE, link="/mug"):
    mug = f'<b>Mug</b><i>{price}</i><p>{about}</p><a href="{link}">More</a>'
    return items('<b>Cup</b><i>£1</i><p>Small</p><a href="/mug-2">More</a>', *[mug] * bool(price))


def test_addresses_are_tried_and_kept_and_the_windows_runs_use_them(
    opened, site, other_site, recipe_file, schedulers
):
    other_site["/hook"], hook = "ok", f"{other_site.url}/hook"
    api.run(api.load(recipe_file), recipe_file.with_suffix(".db"))

    def answer(dialog):
        def wait_to_read(words):
            labels = dialog.findChildren(QLabel)
            opened.wait_for(lambda: any(words in each.text() for each in labels))

        box = dialog.findChild(QPlainTextEdit)
        box.setPlainText("me@example.com")
        opened.click("Save")
        wait_to_read("Mail needs an account")
        box.setPlainText(hook)
        opened.click("Send a test")
        wait_to_read("Sent.")
        opened.click("Save")

    opened.use_menu("notifications", answer)
    assert "a test" in json.loads(other_site.requests[0].body)["title"]
    schedulers.install("schtasks")
    opened.use_menu("schedule", opened.filling({"Run": "Every hour"}, "Save"))
    assert kept_addresses(recipe_file) == [hook]
    assert hook not in recipe_file.read_text("utf-8") + str(schedulers.jobs)

    site["/2"], other_site["/hook"] = book_list([("Ivanhoe", "£7")]), reply(status=500)
    opened.run()
    assert "Removed: Nana" in json.loads(other_site.requests[1].body)["message"]
    opened.wait_to_read("The run is complete, but its message could not be sent")
    assert "status 500" in opened.contents(opened.tables.problems)["What happened"][0]


def test_a_long_values_difference_is_marked_and_a_price_is_charted(user, runner, site):
    runner.write(SHOP, top='key = ["name"]')
    changed = ARTICLE.replace("Plant 200 likes clay", "Plant 200 likes chalk")
    for page in (shop("£5"), shop(None), "<h1>Closed</h1>", shop("£6"), shop("£4.50", changed)):
        site["/"] = page
        runner.run()
    user.window.open_recipe(runner.path)
    user.wait_for(lambda: user.state.run.stored.rows)
    user.click_tab(user.tables.tabs, CHANGES)
    shown = user.wait_for(lambda: user.contents(user.tables.changes))
    assert shown["about"][0].startswith("…200 likes [−clay][+chalk] and sun")
    pane = user.tables.changes_page.differences
    user.wait_for(pane.toPlainText)
    assert len(pane.toPlainText()) < 300
    for word, is_marked in (("clay", "fontStrikeOut"), ("chalk", "fontUnderline")):
        place = pane.toPlainText().index("200 likes")
        assert getattr(pane.document().find(word, place).charFormat(), is_marked)()

    prices = []

    def look(dialog):
        prices.append(user.contents(dialog.findChild(QTableView))["price"])
        user.click("Close")

    with user.answering(look):
        user.click("Chart…")
    user.click_tab(user.tables.tabs, RESULTS)
    with user.answering(look):
        user.click("Chart…")
    doubt = "(the run is in doubt)"
    assert prices == [["4.5", "6", doubt, "(the row was not there)", "5"], [*"11", doubt, *"11"]]


def test_a_row_is_followed_through_sessions_in_its_address_and_a_renamed_column(runner, site):
    for price, name in ((5, "price"), (6, "price"), (7, "cost")):
        site["/"] = shop(price, link=f"/mug?sessionid={str(price) * 20}")
        runner.run(SHOP.replace("price", name), top='key = ["url"]')
    with database.reading(runner.db) as db:
        series = series_at(db, latest_run(db), 1)
    assert [each.numbers for each in series.readings] == [{"cost": 5}, {"cost": 6}, {"cost": 7}]


def test_the_start_screen_tells_of_each_recipe_and_changes_no_file(recipe_file, schedulers):
    folder = recipe_file.parent
    paths = [
        Path(shutil.copy(recipe_file, folder / f"{name}.toml"))
        for name in ("new", "older", "damaged", "locked", "broken")
    ]
    older = shutil.copy(Path(__file__).parents[1] / "formats/1/recipe.sqlite", folder / "older.db")
    (folder / "damaged.db").write_text("Not a database. " * 99)
    paths[-1].write_text("start = ")
    api.run(api.load(recipe_file), folder / "books.db")
    shutil.copy(folder / "books.db", folder / "locked.db")
    schedulers.install("schtasks")
    add_job(ScheduledJob(recipe_file, "day", time(7)), ["recipe"])
    before = older.read_bytes()
    with closing(sqlite3.connect(folder / "locked.db")) as holder:
        holder.executescript("pragma locking_mode = exclusive; begin exclusive")
        *others, books = read_standings(listed(paths, []), datetime(2027, 3, 1, 8))
    causes = ("Not run yet", "earlier Rowpick", "not a database", "locked", "broken.toml")
    assert [c in each.last_run for c, each in zip(causes, others, strict=True)] == [True] * 5
    assert books.last_run.endswith("Complete: 7 rows.")
    assert (books.receipt[0], books.next_run) == (
        "Read: 2 list pages.",
        "Next run 2027-03-02 07:00",
    )
    assert (older.read_bytes(), (folder / "new.db").exists()) == (before, False)
