import json

from PySide6.QtCore import QPoint

from tests.support.site import reply


def search(user, words, rows):
    user.type_into(user.tables.results_page.search, words, enter=False)
    user.results(rows)


def titles(path):
    return [row["title"] for row in json.loads(path.read_bytes())]


def test_export_says_which_rows_it_writes_and_keeps_their_order(opened, tmp_path):
    user, export = opened, opened.tables.export
    user.run()
    assert export.text() == "Export all 7 rows…"
    search(user, "n", 3)
    user.click_at(user.tables.results.horizontalHeader(), QPoint(15, 8))
    user.wait_for(lambda: user.results(3)["title"] == ["Ivanhoe", "Nana", "Walden"])
    assert export.text() == "Export the 3 rows shown…"
    user.export(tmp_path / "some.json")
    assert "the 3 rows shown, of 7, to" in user.guidance
    assert titles(tmp_path / "some.json") == ["Ivanhoe", "Nana", "Walden"]
    everything = user.filling({"What": "All 7 rows"}, "Choose a file")
    user.use_menu("export_with_options", everything, tmp_path / "all.json")
    user.wait_to_read("Exported 7 rows")


def test_some_rows_of_a_doubtful_run_are_still_doubtful(opened, site, tmp_path):
    site["/2"] = reply(status=404)
    opened.run()
    opened.click_tab(opened.tables.tabs, 1)
    search(opened, "kim", 1)
    opened.export(tmp_path / "out.json")
    assert "raised an alarm" in opened.guidance
    assert titles(tmp_path / "out.json") == ["Kim"]
