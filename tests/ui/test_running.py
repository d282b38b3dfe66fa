import json
import threading
from pathlib import Path

import pytest

from rowpick.store import database
from tests.support.site import reply

TITLES = ["Emma", "Kim", "Ulysses", "Dracula", "Walden", "Ivanhoe", "Nana"]


def result_titles(user):
    return user.contents(user.tables.results).get("title")


@pytest.fixture
def second_page_released(site):
    """The second page is answered only once this is set."""
    released, page = threading.Event(), site.routes["/2"]
    site["/2"] = lambda _: released.wait(60) and page
    yield released
    released.set()


def test_rows_appear_as_they_arrive_and_the_window_answers(opened, second_page_released):
    opened.click("Run")
    opened.wait_for(lambda: result_titles(opened) == TITLES[:5])
    opened.wait_for(lambda: opened.tables.status.text() == "1 of 2 pages, 5 rows, 0 failed")
    opened.pick("h1")
    assert len(opened.preview) == 3
    second_page_released.set()
    opened.wait_for(lambda: result_titles(opened) == TITLES)


def test_a_paused_run_resumes_where_it_was(opened, site, recipe_file, second_page_released):
    opened.click("Run")
    opened.wait_for(lambda: result_titles(opened) == TITLES[:5])
    opened.click("Pause")
    opened.wait_to_read("The run is not finished")
    second_page_released.set()

    opened.keys("Ctrl+N")
    opened.window.open_recipe(recipe_file)
    opened.settle()
    opened.wait_to_read("The run is not finished")
    site.requests.clear()
    opened.click("Resume")
    opened.wait_to_read("The run is complete")
    opened.wait_for(lambda: result_titles(opened) == TITLES)
    assert site.paths == ["/2"]


def test_a_stopped_run_can_be_exported_and_run_starts_over(
    opened, site, tmp_path, second_page_released
):
    opened.click("Run")
    opened.wait_for(lambda: result_titles(opened) == TITLES[:5])
    opened.click("Stop")
    opened.wait_for(opened.window.toolbar.run.isEnabled)
    opened.export(tmp_path / "some.json")
    assert "has not finished" in opened.guidance
    assert [row["title"] for row in json.loads((tmp_path / "some.json").read_text())] == TITLES[:5]

    second_page_released.set()
    site.requests.clear()
    opened.run()
    assert site.paths == ["/", "/2"]


def test_failures_are_listed_under_problems(opened, site):
    site["/2"] = reply(status=403)
    opened.run()
    assert opened.tables.problems.isVisible()
    assert opened.contents(opened.tables.problems) == {
        "Kind": ["Alarm"],
        "What happened": ["The server answered 403 (Forbidden)."],
        "Page": [f"{site.url}/2"],
    }
    assert "may not be whole" in opened.guidance


def test_a_run_that_is_refused_says_why(opened, recipe_file):
    opened.run()
    with database.writing(recipe_file.with_suffix(".db")):
        opened.run()
    assert "Another run is using" in opened.guidance
    opened.wait_for(lambda: result_titles(opened) == TITLES)


def test_a_first_run_saves_the_recipe_without_replacing_another(user, site, tmp_path):
    folder = tmp_path / "Documents" / "Rowpick"
    folder.mkdir(parents=True)
    (folder / "books.toml").write_text("# mine")
    assert not user.window.toolbar.run.isEnabled()
    user.open(site.url)
    user.pick("li a")
    user.run()
    assert user.window.editor.path == folder / "books-2.toml"
    assert (folder / "books.toml").read_text() == "# mine"
    assert user.tables.tabs.tabText(1) == "Results (5)"


def test_results_far_down_a_long_table_are_read_when_looked_at(opened, site):
    rows = "".join(f'<li class="book"><h3><a>B{n}</a></h3></li>' for n in range(1000))
    site["/2"] = f"<ul>{rows}</ul>"
    opened.run()
    model = opened.tables.results.model()
    assert model.rowCount() == 1005
    opened.wait_for(lambda: model.index(1004, 0).data() == "B999")


def test_an_export_that_is_open_in_excel_is_explained(opened, tmp_path, monkeypatch):
    opened.run()
    (out := tmp_path / "open.xlsx").write_text("old")
    opening = Path.open

    def refusing(path, *args, **kwargs):
        if path == out and args == ("r+b",):
            raise PermissionError(13, "Permission denied")
        return opening(path, *args, **kwargs)

    monkeypatch.setattr(Path, "open", refusing)
    with opened.answering(out, "Yes"):
        opened.click(opened.tables.export)
    opened.wait_to_read("open in another program, such as Excel")
    assert out.read_text() == "old"
