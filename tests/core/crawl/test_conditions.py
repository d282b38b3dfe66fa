"""`where` keeps only the wanted rows, and neither causes an alarm nor hides one."""

import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from rowpick import api
from rowpick.errors import RowpickError
from rowpick.extract.sieve import Sieve
from rowpick.recipe.edits import remove_column, remove_page_type, rename_column
from rowpick.recipe.toml_writing import recipe_text
from rowpick.store import database
from rowpick.store.history.changes import Comparison, runs_to_compare
from tests.support.site import reply

SHOP = """[pages.list]
rows = "li"
next = "a.next"
total = ".total"
{}
[pages.list.fields]
name = "b"
price = {{ select = "i", type = "number" }}
url = {{ select = "a", attr = "href", follow = "item" }}
[pages.item]
pairs = "dl"
{}
fields = {{ title = "h1", stock = {{ select = "p", type = "number" }} }}
"""


def shop(site, prices, of_list="", of_item="", size=4):
    """Item n has the stock n, and the even ones are red."""
    for first in range(0, len(prices), size):
        rows = "".join(
            f"<li><b>Item {n}</b> <i>{prices[n]}</i> <a href=/i/{n}>More</a></li>"
            for n in range(first, min(first + size, len(prices)))
        )
        more = f"<a class=next href=/?from={first + size}>Next</a>" * (first + size < len(prices))
        total = f"<p class=total>{len(prices)} results</p>"
        site[f"/?from={first}" if first else "/"] = f"<ul>{rows}</ul>{total}{more}"
    for n in range(len(prices)):
        facts = f"<dl><dt>Colour<dd>{'Blue' if n % 2 else 'Red'}<dt>Weight<dd>{n} kg</dl>"
        site[f"/i/{n}"] = f"<h1>Thing {n}</h1><p>{n}</p>{facts}"
    return SHOP.format(*(f"where = [{each}]" for each in (of_list, of_item)))


def opened(site):
    return sorted(int(each.path[3:]) for each in site.requests if each.path.startswith("/i/"))


def changes(runner):
    with database.reading(runner.db) as db:
        return [(each.kind, each.values[0]) for each in Comparison(db, *runs_to_compare(db))]


def parsed(where, field='"."'):
    top = 'start = "http://shop.test/"\n[pages.l]\nrows = "li"\n'
    return api.parse(f"{top}where = {{ {where} }}\nfields.v = {field}")


CHEAP = '{ column = "price", below = 100 }'


@pytest.mark.parametrize(
    ("test", "kept", "left_out"),
    [
        ("below = 100", [99.5, "£99", [200, 5], 0], [100, None, "", [], "Sold out", True]),
        ("above = 1, below = 3", [2], [1, 3]),
        ('above = "10"', [11, "1,000.50"], [9, "9"]),
        ("above = 2024-03-01", ["2024-03-02", "2 March 2024"], ["2024-03-01T12:00:00", "2024-03"]),
        ('below = "2024-03-01"', ["2024-02-29T23:59:00+01:00", "2024-02"], ["2024-03-01", None]),
        ("below = 2024-03-01T12:00:00Z", ["2024-03-01T12:30:00+01:00"], ["2024-03-01T12:30:00"]),
        ("equals = 2024-03-01", ["2024-03-01T12:00:00", "1 March 2024"], ["2024-03", "Ash"]),
        ('equals = "It\'s  STRASSE"', ["it’s\xa0Straße", ["a", "it's strasse"]], ["it's", None]),
        ("equals = 5", [5, 5.0, "5", "£5.00"], ["Room 5", 50, None]),
        ("equals = false", [False, "False"], [True, None, 0]),
        ("contains = 12", ["A123", 120, [{"size": "12"}]], ["21", None]),
        ('lacks = "ash"', ["Elm", None, []], ["CASH", ["Elm", "Ash"]]),
        ("empty = true", [None, "", [], [None]], [0, False, "0"]),
        ("empty = false", [0, False, ["a"]], [None, ""]),
    ],
)
def test_what_meets_a_condition(test, kept, left_out):
    recipe = parsed(f'column = "V", {test}')
    assert api.parse(recipe_text(recipe)) == recipe
    sieve = Sieve(recipe, "l", ["v"], datetime.now(UTC))
    assert [cell for cell in kept + left_out if not sieve.judge([cell]).failed] == kept


@pytest.mark.parametrize(
    ("where", "kind", "words"),
    [
        ('column = "w", below = 1', "text", 'no column "w"; the nearest is "v"'),
        ('column = "v", belwo = 1', "text", 'nearest known one is "below"'),
        ('column = "v"', "text", "A condition needs"),
        ('column = "v", below = "1.000"', "text", "a number like"),
        ('column = "v", below = true', "text", "a number like"),
        ('column = "v", equals = ""', "text", "empty = true"),
        ('column = "v", above = 2024', "date", "holds a date"),
        ('column = "v", equals = "free"', "number", "holds a number"),
    ],
)
def test_a_condition_that_nothing_could_meet_is_a_mistake(where, kind, words):
    with pytest.raises(RowpickError, match=words):
        parsed(where, f'{{ select = ".", type = "{kind}" }}')


@pytest.mark.parametrize("seed", range(4))
def test_the_rows_are_those_of_the_whole_table_that_meet_all(site, runner, seed):
    chance = random.Random(seed)
    prices, most = [chance.randrange(60, 140) for _ in range(14)], chance.randrange(14)
    conditions = [
        CHEAP,
        f'{{ column = "stock", above = {most} }}',
        '{ column = "colour", equals = "red" }',
    ]
    chance.shuffle(conditions)
    got = runner.run(shop(site, prices, ", ".join(conditions[:2]), conditions[2]))
    cheap = [n for n, price in enumerate(prices) if price < 100]
    assert (got["stock"], got.said) == ([n for n in cheap if n > most and n % 2 == 0], "")
    assert opened(site) == cheap
    with closing(sqlite3.connect(runner.db)) as db:
        for view in ("results", "history"):
            assert db.execute(f"select count(*) from {view}").fetchone() == (len(got.rows),)


def test_a_row_that_comes_to_meet_it_is_added_after_a_run_with_none(site, runner):
    prices = list(range(100, 112))
    runner.write(shop(site, prices, CHEAP), top='key = "name"')
    said = runner.command("run", "r.toml", "-o", "out.csv").complete.said
    assert "Complete: 0 rows" in said
    assert "Left out: 12 rows" in said
    assert (runner.folder / "out.csv").read_text("utf-8-sig") == "name,price,url,title,stock\n"
    for cheap, news in ((9, [("added", "Item 9")]), (None, [("removed", "Item 9")])):
        shop(site, [99 if n == cheap else price for n, price in enumerate(prices)])
        assert (runner.run().said, changes(runner)) == ("", news)


def test_a_redesign_is_seen_though_no_row_is_kept(site, runner):
    assert runner.run(shop(site, list(range(100, 112)), CHEAP)).complete
    for path in ("/", "/?from=4", "/?from=8"):
        site[path] = (
            site.routes[path].replace("i>", "u>").replace("<lu>", "<li>").replace("/lu>", "/li>")
        )
    got = runner.run()
    assert got.status == 1
    assert '"price" has gone empty' in got.said


def test_a_row_whose_page_failed_stays_untested_and_is_no_news(site, runner):
    recipe = shop(site, [1, 2, 3, 4], of_item='{ column = "stock", below = 2 }')
    assert runner.run(recipe, top='key = "name"', retries=0).complete["stock"] == [0, 1]
    site["/i/3"] = reply(status=500)
    got = runner.run()
    assert (got.status, got["name"], changes(runner)) == (1, ["Item 0", "Item 1", "Item 3"], [])
    assert "kept 1 row untested" in got.said
    shop(site, [1, 2, 3, 4])
    assert (runner.run().status, changes(runner)) == (0, [])


def test_a_cell_that_does_not_convert_is_reported_only_where_it_decided(site, runner):
    both = CHEAP + ', { column = "name", lacks = "2" }'
    got = runner.run(shop(site, [5, "Ask us", "10 or 20"], both)).complete
    assert got["price"] == [5]
    assert 'in 1 row: "Ask us" holds no number. To "where", such a cell is empty.' in got.said
    assert runner.run(shop(site, [5, "10 or 20", 6], both)).status == 1


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ('{ column = "Color", equals = "red" }', 'the nearest is "Colour"'),
        ('{ column = "Colour", below = 5 }', '"Red" holds no number'),
    ],
)
def test_a_table_is_never_empty_by_mistake_without_an_alarm(site, runner, where, words):
    got = runner.run(shop(site, [1, 2, 3], of_item=where))
    assert (got.status, got.rows) == (1, [])
    assert words in got.said


def test_lists_that_are_no_longer_opened_are_not_lost_rows(site, runner):
    recipe = """[pages.top]
rows = "li"
where = {{ column = "kind", contains = "{}" }}
fields = {{ kind = "a", url = {{ select = "a", attr = "href", follow = "list" }} }}
[pages.list]
rows = "li"
fields.name = "."
""".format
    site["/"] = "<li><a href=/a>Tall trees</a><li><a href=/b>Low trees</a>"
    for path, count in (("/a", 30), ("/b", 3)):
        site[path] = "".join(f"<li>Tree {path} {n}" for n in range(count))
    assert len(runner.run(recipe("trees")).complete.rows) == 33
    assert len(runner.run(recipe("low")).complete.rows) == 3


def test_a_page_in_hand_is_sifted_too():
    recipe = parsed('column = "v", below = 100')
    assert api.extract(recipe, "<li>£5<li>£500") == [{"v": "£5"}]
    with pytest.raises(RowpickError, match="several numbers"):
        api.extract(recipe, "<li>£5 or £500")


def test_conditions_follow_their_columns(site):
    body = shop(site, [1], '{ column = "Stock", above = 1 }', CHEAP)
    recipe = api.parse(f'start = "{site.url}"\n{body}')

    def named(edited):
        return [each.column for each in api.parse(recipe_text(edited)).conditions]

    assert named(rename_column(recipe, "item", "stock", "left")) == ["left", "price"]
    assert named(remove_column(recipe, "list", "price")) == ["Stock"]
    assert named(remove_column(recipe, "list", "url")) == []
    assert named(remove_page_type(recipe, "item")) == []


def test_files_of_rows_left_out_are_not_downloaded_and_saved_pages_are_sifted_anew(site, runner):
    site["/"] = reply([{"ok": n > 1, "size": n, "file": f"/f/{n}.txt"} for n in range(4)])
    site["*"] = reply("text", type="text/plain")
    fields = 'ok = "$.ok", size = "$.size", file = { select = "$.file", download = true }'
    body = f'[pages.l]\nrows = "$[*]"\nfields = {{ {fields} }}\nwhere = '
    assert runner.run(body + '{ column = "ok", equals = true }').complete["size"] == [2, 3]
    assert sorted(each.path for each in site.page_requests) == ["/", "/f/2.txt", "/f/3.txt"]
    again = runner.run_command(body + '{ column = "size", above = 2 }', "--offline")
    assert again.complete["size"] == [3]


def test_a_run_that_goes_on_later_keeps_the_same_rows(site, runner):
    recipe = shop(site, [5, 500] * 6, CHEAP, '{ column = "stock", above = 2 }')
    assert "untested" in runner.run(recipe, max_pages=2).said
    assert runner.run_command(recipe, "--retry-failed").complete["stock"] == [4, 6, 8, 10]


def test_another_item_may_lack_a_value_but_the_same_one_may_not_lose_it(site, runner):
    def run(prices, without):
        recipe = shop(site, prices, CHEAP)
        site[f"/i/{without}"] = site.routes[f"/i/{without}"].replace(f"<p>{without}</p>", "")
        return runner.run(recipe)

    assert run([5, 500, 500], without=1).complete["stock"] == [0]
    assert '"stock" has gone empty' in run([5, 500, 500], without=0).said
    assert run([500, 5, 500], without=1).complete["stock"] == [None]


def test_a_table_that_no_wanted_row_leads_to_has_not_lost_its_columns(site, runner):
    recipe = shop(site, [5] * 9, CHEAP).partition("pairs")[0] + 'table = "table"'
    for n in range(9):
        site[f"/i/{n}"] = f"<table><tr><th>Size<th>Left<tr><td>Large<td>{n}</table>"
    assert len(runner.run(recipe).complete.rows) == 9
    shop(site, [500] * 9)
    assert runner.run().complete.rows == []
