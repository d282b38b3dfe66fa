import sqlite3
from contextlib import closing

import pytest

from rowpick.errors import WrongInput
from rowpick.store import database
from rowpick.store.history.changes import Comparison, runs_to_compare
from rowpick.store.runs import latest_run
from rowpick.store.table.sort_and_filter import Filter, View, positions_in
from tests.support.recipes import DETAILS, LIST, WHOLE_SITE
from tests.support.runner import items
from tests.support.site import reply

PRICES = '[pages.list]\nrows = "li"\nnext = "a.next"\nfields = { name = "b", price = "i" }\n'
NEXT = '<a class="next" href="/2">›</a>'
DOZEN = {f"n{n}": f"£{n}" for n in range(12)}


def prices(table, more=""):
    return items(*(f"<b>{name}</b><i>{price}</i>" for name, price in table.items()), more=more)


def changes(runner):
    with database.reading(runner.db) as db:
        return [
            (each.kind, each.values[0], each.before)
            for each in Comparison(db, *runs_to_compare(db))
        ]


def query(runner, sql):
    with closing(sqlite3.connect(runner.db)) as connection:
        return connection.execute(sql).fetchall()


def test_without_a_key_whole_rows_are_compared_and_repeats_count(site, runner):
    site["/"] = items("Ash", "Ash", "Elm")
    runner.run(LIST)
    site["/"] = items("Elm", "Ash", "Yew")
    runner.run()
    assert changes(runner) == [("added", "Yew", {}), ("removed", "Ash", {})]


def test_a_row_that_may_have_moved_to_a_failed_page_is_not_removed(site, runner):
    site["/"], site["/2"] = prices({"Pot": 1, "Pan": 2}, NEXT), prices({"Cup": 3})
    runner.run(PRICES, top='key = ["name"]', retries=0)
    site["/"], site["/2"] = prices({"Jug": 9, "Pot": 5}, NEXT), reply(status=500)
    runner.run()
    assert changes(runner) == [("added", "Jug", {}), ("changed", "Pot", {"price": "1"})]


@pytest.mark.parametrize("key", ["", 'key = ["name"]'])
def test_a_cell_whose_page_failed_has_not_changed(site, runner, key):
    site["/"], site["/a"] = items('<a href="/a">Pot</a>'), "<p>4</p>"
    runner.run(DETAILS, top=key, retries=0)
    for answer in (reply(status=500), "<p>4</p>"):
        site["/a"] = answer
        runner.run()
        assert changes(runner) == []


def test_a_linked_page_that_is_gone_is_removed_and_one_behind_a_failure_is_not(site, runner):
    site["/"], site["/b"] = (
        '<h1>/</h1><a href="/a"></a><a href="/b"></a>',
        '<h1>/b</h1><a href="/c"></a>',
    )
    site["*"] = lambda request: f"<h1>{request.path}</h1>"
    runner.run(WHOLE_SITE, retries=0)
    site["/a"], site["/b"] = reply(status=404), reply(status=500)
    runner.run()
    assert changes(runner) == [("removed", "/a", {})]


@pytest.mark.parametrize(
    ("later", "said"),
    [
        (dict(list(DOZEN.items())[:4]), "from 12 to 4"),
        (dict.fromkeys(DOZEN, ""), '"price" has gone empty'),
        (dict.fromkeys(DOZEN, "") | {"n1": "£1"}, '"price" has gone from 100% to 8% filled'),
        (dict.fromkeys(DOZEN, "In stock"), '"price" has gone from prices to text'),
    ],
)
def test_a_change_of_shape_is_an_alarm_until_it_is_accepted(site, runner, later, said):
    site["/"] = prices(DOZEN)
    runner.run(PRICES)
    site["/"] = prices(later)
    assert [said in runner.run().said for _ in range(2)] == [True, True]
    assert runner.command("accept", "r.toml").status == 0
    assert runner.run().status == 0


def test_runs_of_other_start_addresses_are_not_compared(site, runner):
    site["/"], site["/few"] = prices(DOZEN), prices({"Pot": ""})
    runner.run(PRICES)
    assert runner.run(PRICES, start="/few").status == 0


def test_only_new_or_changed_rows_open_their_pages_again(site, runner):
    site["*"] = lambda request: f"<p>{request.path}</p>"
    site["/"] = items('<a href="/a">A</a>', '<a href="/b">B</a>')
    runner.run(DETAILS, only_changed=True)
    site["/"] = items('<a href="/a">A</a>', '<a href="/b">B!</a>', '<a href="/c">C</a>')
    site.requests.clear()
    assert runner.run().complete["stock"] == ["/a", "/b", "/c"]
    assert sorted(site.paths) == ["/", "/b", "/c"]


def test_last_modified_is_asked_about_run_after_run(site, runner):
    day = "Fri, 07 Mar 2025 09:00:00 GMT"
    site["/"] = lambda r: (
        reply(status=304)
        if r.headers["If-Modified-Since"]
        else reply(items("Ash"), Last_Modified=day)
    )
    assert [runner.run(LIST).complete["name"] for _ in range(3)] == [["Ash"]] * 3
    assert [each.headers["If-Modified-Since"] for each in site.page_requests] == [None, day, day]


def test_old_pages_go_but_rows_and_the_last_healthy_runs_pages_stay(site, runner):
    site["/same"] = prices({"Pot": "£1"})
    for day in range(6):
        site["/"] = prices(DOZEN if day < 2 else {}, f"<p>{day}</p>")
        runner.run(PRICES, start="/ /same", keep_pages=2)
    assert query(runner, "select distinct run from pages where saved") == [(2,), (5,), (6,)]
    assert query(runner, "select count(*) from saved_pages") == [(4,)]
    assert query(runner, "select _run, count(*) from history group by 1") == [
        (1, 13),
        (2, 13),
        *((n, 1) for n in range(3, 7)),
    ]


def test_other_programs_read_typed_columns_of_any_name_and_the_unconverted_text(site, runner):
    site["/"] = prices({"007": "£1.50", "Pan": "POA"})
    runner.run(PRICES.replace('price = "i"', """'a "b"; --' = { select = "i", type = "number" }"""))
    assert query(runner, 'select name, "a ""b""; --" from results') == [("007", 1.5), ("Pan", None)]
    assert query(runner, "select text from unconverted") == [("POA",)]


def test_a_newer_or_foreign_database_is_left_alone(site, runner):
    runner.run(LIST)
    query(runner, "pragma user_version = 99")
    with pytest.raises(WrongInput, match="newer Rowpick"):
        runner.run()
    query(runner, "pragma application_id = 1")
    with pytest.raises(WrongInput, match="another program"):
        runner.run()


def test_a_view_searches_values_and_sorts_numbers_as_numbers(site, runner):
    site["/"] = prices({"Éclair": "10", "null": "9", "50%": "", "b": "100"})
    runner.run(PRICES.replace('"i"', '{ select = "i", type = "number" }'))
    views = {
        View("éCL"): [0],
        View("null"): [1],
        View("%"): [2],
        View(sorted_by=1, is_descending=True): [3, 0, 1, 2],
        View(filters=(Filter(1, "is at most", "10"),)): [0, 1],
        View(filters=(Filter(1, "is empty"),)): [2],
    }
    with database.reading(runner.db) as db:
        assert {view: list(positions_in(db, latest_run(db), view)) for view in views} == views
