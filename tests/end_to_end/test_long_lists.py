"""A list that grows is sent and saved a part at a time, and still gives each row once."""

import re
from contextlib import closing

import pytest
from sqlite_utils import Database

from rowpick.store.runs import latest_run
from rowpick.store.saved_pages import copy_of
from rowpick_ui.results.saved_pages import saved_pages_of_row
from tests.support.growing_lists import growing_list

ROWS = '[pages.list]\nbrowser = true\nrows = "article"\nfields = { name = "h3" }\n'
MORE = 'steps = [{ click = "button", repeat = true }]'
NAMES = [f"Item {n}" for n in range(300)]


def rows_in_saved_pages(runner):
    with closing(Database(runner.db)) as db:
        pages = [page for (page,) in db.execute("select id from pages order by id")]
        return [copy_of(db, page).body.count(b'"article"') for page in pages]


@pytest.mark.parametrize("paging", ["steps = [{ scroll = true }]", 'next = "button"'])
def test_only_the_end_of_the_list_is_saved_and_it_is_read_again_offline(site, runner, paging):
    site["/"] = growing_list(300, 30, by_button="next" in paging)
    assert runner.run_command(ROWS + paging).complete["name"] == NAMES
    assert max(rows_in_saved_pages(runner)[:-1]) <= 90
    with closing(Database(runner.db)) as db:
        (saved,) = saved_pages_of_row(db, latest_run(db), 200, ["#123456"])
    assert re.search(r"#123456[^>]*>Item 200<", saved.markup)
    again = runner.run_command(ROWS.replace("name", "item") + paging, "--offline")
    assert again.complete["item"] == NAMES


def test_equal_rows_stay_and_an_early_row_that_changes_is_not_doubled(site, runner):
    change = 'if (shown === 210) list.querySelector("h3").append(" (seen)")'
    site["/"] = growing_list(300, 30, by_button=True, name='"Same"', then=change)
    assert runner.run_command(ROWS + MORE).complete["name"] == ["Same"] * 300


def test_rows_that_are_chosen_by_their_place_keep_it(site, runner):
    site["/"] = growing_list(300, 61, by_button=True)
    recipe = ROWS.replace('"article"', '".cell:nth-child(3n + 1)"') + MORE
    assert runner.run_command(recipe).complete["name"] == NAMES[::3]
