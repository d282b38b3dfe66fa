"""Whole jobs, from an opened page to a saved spreadsheet, with every click counted."""

import re
from dataclasses import replace

import openpyxl
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu

from rowpick.recipe.settings import CrawlSettings
from rowpick_ui.panels.tables import PREVIEW, RESULTS
from tests.support.blog import CATEGORIES, POSTS, serve_blog
from tests.support.site import reply
from tests.ui.test_header_edits import Headers

TAG = re.compile("[a-z]+")
TOWNS = [("Ashby", "Kent"), ("Brill", "Bucks"), ("Clun", "Salop"), ("Dent", "Cumbria")]
TABLE = "".join(f"<tr><td>{town}<td>{county}" for town, county in TOWNS)
TABLE = f"<!doctype html><title>Towns | Atlas</title><table><tr><th>Town<th>County{TABLE}</table>"


class Clicks(QObject):
    """Counts presses of the mouse, and a click for each dialog or menu that must be answered."""

    def __init__(self, window):
        super().__init__(window)
        self.count, self.files = 0, []
        QApplication.instance().focusWindowChanged.connect(self._note_dialog)
        self._seen = []
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, _watched, event):
        self.count += event.type() == QEvent.Type.MouseButtonPress
        return False

    def _note_dialog(self):
        shown = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if isinstance(shown, QDialog | QMenu) and shown not in self._seen:
            self._seen.append(shown)
            self.count += 1
        if isinstance(shown, QFileDialog):
            name = shown.findChild(QLineEdit, "fileNameEdit").text()
            self.files.append((name, shown.selectedNameFilter()))


@pytest.fixture
def visit(user, site):
    """Opens the site with no pause between requests, and counts the clicks from then on."""
    state = user.state

    def without_delay(url):
        return state.new_recipe(url).changed(crawl=CrawlSettings(delay=0))

    def open_site():
        user.window.owner.set(replace(state, new_recipe=without_delay))
        user.open(site.url)
        return Clicks(user.window)

    return open_site


def columns_in(path):
    columns = openpyxl.load_workbook(path).active.iter_cols(values_only=True)
    return {name: values for name, *values in columns}


def test_a_table_is_two_clicks_from_a_spreadsheet(user, site, visit, tmp_path):
    site["/"] = TABLE
    clicks = visit()
    user.export(tmp_path / "towns")
    assert (clicks.count, clicks.files[0]) == (2, ("towns", "Excel workbook (*.xlsx)"))
    assert list(zip(*columns_in(tmp_path / "towns.xlsx").values(), strict=True)) == TOWNS

    site.requests.clear()
    user.export(tmp_path / "towns.csv")
    user.export(tmp_path / "again")
    user.wait_for((tmp_path / "again.csv").exists)
    assert site.paths == []


def test_a_blog_with_its_tags_and_whole_posts_is_four_clicks(user, site, visit, tmp_path):
    serve_blog(site)
    clicks = visit()
    user.click("Open each link")
    user.click_page("h2 a", 1)
    user.wait_to_see("h1.entry-title")
    user.export(tmp_path / "posts.xlsx")
    assert clicks.count == 4
    table = columns_in(tmp_path / "posts.xlsx")
    assert table["title"] == [post.title for post in POSTS]
    assert table["body"] == ["\n\n".join(post.paragraphs) for post in POSTS]
    assert [TAG.findall(each or "") for each in table["tag"]] == [[*post.tags] for post in POSTS]


def test_tags_are_joined_at_their_header_in_two_clicks_more(user, site, visit, tmp_path):
    serve_blog(site)
    clicks = visit()
    user.click("Open each link")
    user.click_page("h2 a", 1)
    user.wait_to_see("h1.entry-title")
    table = user.tables.preview
    user.wait_for(lambda: "body" in user.preview)
    assert 0 <= table.columnViewportPosition(list(user.preview).index("body")) < table.width()
    Headers(user).choose("tag", "&Join")
    user.export(tmp_path / "posts.xlsx")
    assert clicks.count <= 6
    assert columns_in(tmp_path / "posts.xlsx")["tag"] == ["; ".join(e.tags) or None for e in POSTS]


def test_categories_then_their_posts_then_each_post_is_seven_clicks(user, site, visit, tmp_path):
    serve_blog(site)
    clicks = visit()
    user.pick(".cat-item a")
    for link, arrival in ((".cat-item a", "a.next[href*=category]"), ("h2 a", "h1.entry-title")):
        user.click("Open each link")
        user.click_page(link, 1)
        user.wait_to_see(arrival)
    user.export(tmp_path / "posts.xlsx")
    assert clicks.count == 7
    assert [level[:2] for level in user.panel.outline.levels] == [
        ("categories", 0),
        ("posts", 1),
        ("post", 2),
    ]
    table = columns_in(tmp_path / "posts.xlsx")
    posts = sorted(POSTS, key=lambda post: CATEGORIES.index(post.category))
    assert table["category"] == [post.category for post in posts]
    assert table["category_url"] == [f"{site.url}/category/{e.category.lower()}/" for e in posts]
    assert table["post_url"] == [site.url + post.path for post in posts]
    assert table["body"] == ["\n\n".join(post.paragraphs) for post in posts]


def test_a_link_in_a_list_on_an_items_page_is_opened_in_every_row(user, site, visit):
    site["/"] = f"<!doctype html><ul>{songs(range(5))}</ul>"
    site["*"] = (
        f'<!doctype html><h1>Album</h1><p class="price">£9</p><ul>{songs(range(7, 13))}</ul>'
    )
    visit()
    for arrival in ("h1", ".price"):
        user.click("Open each link")
        user.click_page("h3 a", 1)
        user.wait_to_see(arrival)
    user.wait_for(lambda: len(user.recipe.pages) == 3)
    assert [page.is_list for page in user.recipe.pages.values()] == [True, True, False]


def test_a_level_is_renamed_in_the_outline_and_keeps_its_page(user, site, visit):
    serve_blog(site)
    visit()
    user.click("Open each link")
    user.click_page("h2 a", 1)
    user.wait_to_see("h1.entry-title")
    with user.answering(user.filling({"Name": " report "}, "Rename")):
        user.click("Rename")
    user.pick("h1")
    assert list(user.recipe.pages) == ["posts", "report"]
    assert user.preview["report_title"][0] == user.preview["title"][0] == POSTS[1].title
    for _ in range(2):
        user.keys("Ctrl+Z")
    user.settle()
    assert user.state.analysis.context.page_name == "post"
    user.click_level(0)
    user.wait_for(lambda: user.lit_at("h2 a") and user.state.url == f"{site.url}/")


def test_run_takes_the_suggested_list_with_its_next_pages(user, site, visit):
    serve_blog(site)
    visit()
    user.run()
    assert user.results(len(POSTS))["title"] == [post.title for post in POSTS]
    user.keys("Ctrl+Z")
    assert user.recipe is None


def songs(numbers):
    row = '<li style="height: 300px"><h3><a href="/{0}">Song {0}</a></h3><b>£{0}.50</b></li>'
    return "".join(map(row.format, numbers))


def serve_growing_list(site):
    site["/later"] = songs(range(6, 12))
    site["/"] = f"""<!doctype html><ul>{songs(range(6))}</ul><script>onscroll = async () => {{
      if (innerHeight + scrollY < document.body.offsetHeight - 50) return;
      onscroll = null;
      const later = await (await fetch("/later")).text();
      document.querySelector("ul").insertAdjacentHTML("beforeend", later);
    }}</script>"""


def test_an_export_waits_for_the_rows_that_scrolling_brings(user, site, visit, tmp_path):
    serve_growing_list(site)
    visit()
    user.export(tmp_path / "songs.xlsx")
    assert columns_in(tmp_path / "songs.xlsx")["title"] == [f"Song {n}" for n in range(12)]


def test_a_doubt_of_the_trial_holds_the_export_back(user, site, visit, tmp_path):
    serve_growing_list(site)
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /later", type="text/plain")
    visit()
    with user.answering(tmp_path / "songs.xlsx"):
        user.click(user.tables.export)
    user.wait_for(lambda: "Export anyway" in [each.text() for each in user.offers])
    assert "The list may go on" in user.guidance
    assert not user.state.run.is_running
    assert not (tmp_path / "songs.xlsx").exists()


def test_a_run_with_an_alarm_writes_no_file_unasked(opened, site, tmp_path):
    site["/2"], path = reply(status=403), tmp_path / "books.xlsx"
    with opened.answering(path):
        opened.click(opened.tables.export)
    opened.wait_to_read("books.xlsx was not written. Some pages failed")
    assert not path.exists()
    with opened.answering(path):
        opened.click("Export anyway")
    opened.wait_to_read("Exported 5 rows")
    assert "raised an alarm" in opened.guidance


def test_a_run_of_an_earlier_recipe_is_never_exported_silently(opened, tmp_path):
    opened.run()
    opened.pick("h1")
    opened.click_tab(opened.tables.tabs, RESULTS)
    opened.export(tmp_path / "old.xlsx")
    assert "The recipe has changed since that run" in opened.guidance
    assert len(columns_in(tmp_path / "old.xlsx")) == 2
    opened.click_tab(opened.tables.tabs, PREVIEW)
    opened.export(tmp_path / "new.xlsx")
    assert "has changed" not in opened.guidance
    assert len(columns_in(tmp_path / "new.xlsx")) == 3
