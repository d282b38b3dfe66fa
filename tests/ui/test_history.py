"""The Results table, changes between runs, saved pages and repairs."""

import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWebEngineWidgets import QWebEngineView

from rowpick_ui.panels.tables import RESULTS
from tests.support.site import reply
from tests.ui.conftest import BOOKS, book_list


def test_results_are_searched_filtered_sorted_and_copied(opened):
    opened.run()
    page = opened.tables.results_page
    opened.wait_for(page.search.isVisible)
    QTest.keyClicks(page.search, "A")
    assert opened.results(5)["title"] == ["Emma", "Dracula", "Walden", "Ivanhoe", "Nana"]
    with opened.answering(opened.filling({"Column": "title", "Test": "is not", "Value": "walden"})):
        opened.click("Filter")
    opened.results(4)
    header = page.table.horizontalHeader()
    opened.click_at(header, header.rect().topLeft() + QPoint(header.sectionPosition(1) + 30, 8))
    opened.wait_for(lambda: opened.results(4)["price"] == ["£3", "£4", "£5", "£7"])
    page.table.selectAll()
    QTest.keyClick(page.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text().splitlines()[:2] == ["title\tprice", "Nana\t£3"]


def test_a_row_opens_its_saved_page_with_scripts_off_and_its_cells_lit(opened, site):
    site["/"] = book_list(BOOKS, "<script>document.body.remove()</script><img src='/spy'>")
    opened.run()
    opened.results(5)
    site.requests.clear()
    seen = []

    def look(dialog):
        page = dialog.findChild(QWebEngineView).page()
        opened.wait_for(lambda: page.url().isLocalFile() and not page.isLoading())
        page.toHtml(seen.append)
        opened.wait_for(lambda: seen)
        dialog.accept()

    with opened.answering(look):
        opened.tables.results.activated.emit(opened.tables.results.model().index(1, 0))
    lit = re.findall(r"outline[^>]*>([^<]*)", seen[0])
    assert (lit, site.requests) == (["Kim", "£6"], [])


def test_changes_are_shown_and_exported_and_any_run_can_be_chosen(opened, site, tmp_path):
    opened.press("Use “title”")
    opened.run()
    site["/2"] = book_list([("Ivanhoe", "£8"), ("Candide", "£2")])
    opened.run()
    opened.click("Show changes")
    assert opened.wait_for(lambda: opened.contents(opened.tables.changes)) == {
        "Change": ["Changed", "Added", "Removed"],
        "title": ["Ivanhoe", "Candide", "Nana"],
        "price": ["£7  →  £8", "£2", "£3"],
    }
    opened.export(tmp_path / "changes.csv")
    assert "changed,Ivanhoe,£8,£7" in (tmp_path / "changes.csv").read_text("utf-8")

    opened.click_tab(opened.tables.tabs, RESULTS)
    QTest.keyClick(opened.tables.results_page.runs, Qt.Key.Key_Down)
    opened.wait_for(lambda: opened.results(7)["title"][-1] == "Nana")


def test_a_forgotten_column_is_filled_from_the_saved_pages(opened, site):
    opened.run()
    site.requests.clear()
    opened.pick("h1")
    # The pick is checked on the second page, which is no part of applying it.
    opened.wait_for(lambda: "/2" in site.paths)
    site.requests.clear()
    opened.click("Apply to saved pages")
    opened.wait_for(lambda: len(opened.results(7)) == 3)
    assert site.requests == []


def test_failed_pages_are_tried_again_alone(opened, site):
    second, site["/2"] = site.routes["/2"], reply(status=403)
    opened.run()
    site["/2"] = second
    site.requests.clear()
    opened.click("Try those again")
    opened.results(7)
    assert site.paths == ["/2"]


def test_a_redesign_raises_the_alarm_and_is_repaired_on_a_yes(opened, site):
    opened.run()
    new = [("Beloved", "£8"), ("Candide", "£2"), ("Rebecca", "£6"), ("Herzog", "£5")]
    site["/"] = book_list(new).replace('"book"', '"tile"').replace('"price"', '"cost"')
    opened.run()
    with opened.answering(opened.filling({}, "Use the new")):
        opened.click("Repair")
    opened.run()
    opened.wait_for(lambda: opened.results(4)["price"] == ["£8", "£2", "£6", "£5"])


def test_a_change_can_be_accepted(opened, site):
    opened.run()
    site["/"] = book_list([("Beloved", None), ("Candide", None)])
    opened.run()
    opened.click("They are right")
    opened.wait_for(lambda: not opened.state.run.stored.has_alarm)
    opened.run()
    opened.wait_to_read("The run is complete")
