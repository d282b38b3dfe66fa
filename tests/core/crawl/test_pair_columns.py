import csv
import sqlite3
from contextlib import closing

import pytest

from rowpick.errors import RowpickError
from rowpick.extract.partial_parsing import parts_needed
from rowpick.store.table import joining
from tests.support.pages import TREES
from tests.support.recipes import recipe_of
from tests.support.site import reply

ITEM = '[pages.item]\npairs = "dl"\nfields = { name = "h1" }\n'
FOLLOWED = """
[pages.list]
rows = "li"
fields = { name = "a", link = { select = "a", attr = "href", follow = "item" } }
[pages.item]
pairs = "dl"
"""


def terms(facts):
    return f"<dl>{''.join(f'<dt>{label}<dd>{value}' for label, value in facts.items())}</dl>"


def item(name, facts):
    return f"<!doctype html><main><h1>{name}</h1><p>A tree.</p>{facts and terms(facts)}</main>"


def stock(site, facts_of):
    site["/"] = "<ul>" + "".join(f'<li><a href="/{name}">{name}</a>' for name in TREES)
    for name in TREES:
        site[f"/{name}"] = item(name, facts_of(name) or "")


def test_labels_of_followed_pages_are_joined_to_their_rows(site, runner):
    stock(site, lambda name: {"Height:": len(name), "NAME": name.upper()} | {name[0]: "yes"})
    got = runner.run(FOLLOWED).complete
    assert list(got.rows[0]) == ["name", "link", "Height", "NAME_2", *"ABCEHL"]
    assert got["Height"] == [str(len(name)) for name in TREES]
    assert got["C"] == [None, None, "yes", None, None, None]
    site.routes.clear()
    assert runner.run_command(None, "--offline").complete.rows == got.rows


def test_labels_are_read_from_each_row_on_every_page(site, runner):
    site["/"] = (
        "<ul><li><h2>Ash</h2><p>Age: 4<br>Soil: wet</p><li><h2>Elm</h2></ul><a href=2>On</a>"
    )
    site["/2"] = "<ul><li><h2>Oak</h2><p>SOIL: dry<br>Age: 9<br>Age: 10<br>Age: 9</p></ul>"
    body = '[pages.list]\nrows = "li"\npairs = "p"\nnext = "a"\nfields = { name = "h2" }'
    assert runner.run(body).complete.rows == [
        {"name": "Ash", "Age": "4", "Soil": "wet", "Age 2": None},
        {"name": "Elm", "Age": None, "Soil": None, "Age 2": None},
        {"name": "Oak", "Age": "9", "Soil": "dry", "Age 2": "10"},
    ]


def test_a_row_that_shifts_to_the_next_page_is_known_whatever_its_neighbours_have(site, runner):
    def row(name, more=""):
        return f"<li><a href=/{name}>{name}</a><p>Age: {len(name)}{more}</p>"

    site["/"] = row("Ash", "<br>Soil: wet") + row("Elm") + "</li><a class=on href=2>On</a>"
    site["/2"] = row("Elm") + row("Oak")
    body = '[pages.list]\nrows = "li"\npairs = "p"\nnext = ".on"\nfields = { name = "a" }'
    assert runner.run(body)["name"] == ["Ash", "Elm", "Oak"]


def test_blocks_beside_the_row_need_the_whole_page():
    body = '[pages.list]\nrows = "h2"\npairs = "%s"'
    assert parts_needed(recipe_of(body % "./following-sibling::dl[1]").pages["list"]) is None
    assert parts_needed(recipe_of(body % "dl").pages["list"])


def test_the_list_keeps_a_label_that_its_items_have_too(site, runner):
    site["/"] = '<ul><li><a href="/a">Ash</a><p>Age: 4</p></ul>'
    site["/a"] = item("Ash", {"Age": "four"})
    got = runner.run(FOLLOWED.replace('rows = "li"', 'rows = "li"\npairs = "p"')).complete
    assert (got["Age"], got["Age_2"]) == (["4"], ["four"])


def test_page_types_that_begin_rows_share_their_labels(site, runner):
    site["/a"], site["/b"] = item("Ash", {"Age": 4}), item("Elm", {"AGE": 5})
    start = f'["{site.url}/a", {{ url = "{site.url}/b", page = "other" }}]'
    got = runner.run(ITEM + ITEM.replace("item", "other"), start=start).complete
    assert got.rows == [{"name": "Ash", "Age": "4"}, {"name": "Elm", "Age": "5"}]


def test_labels_stay_text_in_sqlite_and_spreadsheets(site, runner):
    labels = ['a" from x; --', "=1+1", "_url", "[b]", "rowid", "$.c", "'"]
    site["/"] = item("Ash", dict.fromkeys(labels, "007"))
    runner.write(ITEM)
    runner.command("run", "r.toml", "-o", "out.csv", "--db", "r.db")
    with (runner.folder / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[1:4] == ['a" from x; --', "'=1+1", "url"]
    with closing(sqlite3.connect(runner.db)) as db:
        found = db.execute("select * from history")
        assert [each[0] for each in found.description][-4:] == labels[-4:]
        assert found.fetchone()[-7:] == ("007",) * 7


def test_a_hidden_copy_of_the_block_adds_nothing(site, runner):
    site["/"] = f"<div class=off>{terms({'Age': '4 y', 'Soil': 'wet'})}</div>" + terms({"Age": 4})
    body = '[pages.item]\npairs = "dl"\nstyle = ".off { display: none }"'
    assert runner.run(body).complete.rows == [{"Soil": "wet", "Age": "4"}]


def test_a_label_that_few_items_had_goes_without_an_alarm(site, runner):
    stock(site, lambda name: {"Age": len(name)} | ({"Offer": "yes"} if name == "Ash" else {}))
    assert runner.run(FOLLOWED, top='key = "name"').complete
    stock(site, lambda name: {"AGE": len(name)} | ({"Prize": "gold"} if name == "Elm" else {}))
    assert not runner.run().complete.said.count("Offer")
    changes = runner.command("diff", "r.toml", "--db", "r.db", "-o", "out.json").rows
    told = [(r["name"], r["_old_Offer"], r["Offer"], r["_old_Prize"], r["Prize"]) for r in changes]
    assert told == [("Ash", "yes", None, None, None), ("Elm", None, None, None, "gold")]


def test_a_label_is_not_lost_with_a_page_that_failed(site, runner):
    stock(site, lambda name: {"Age": 4} | ({"Offer": "yes"} if name == "Ash" else {}))
    assert runner.run(FOLLOWED).complete
    site["/Ash"] = reply(status=404)
    runner.run()
    assert runner.command("diff", "r.toml", "--db", "r.db", "-o", "out.json").rows == []


def test_a_label_that_every_item_had_is_missed(site, runner):
    stock(site, lambda name: {"Age": len(name), "Soil": name})
    assert runner.run(FOLLOWED).complete
    stock(site, lambda name: {"Years": len(name), "Soil": name})
    got = runner.run()
    assert got.status == 1
    assert '"Age" has gone' in got.said


@pytest.mark.parametrize("start", ["/Ash", "/Ash /Elm /Birch /Cedar"])
def test_a_block_that_vanishes_is_an_alarm(site, runner, start):
    stock(site, lambda name: {name: 1})
    assert runner.run(ITEM, start=start).complete
    stock(site, lambda name: {})
    got = runner.run()
    assert got.status == 1
    assert 'labels and values of the "item" pages have gone' in got.said


def test_some_items_may_lack_the_block(site, runner):
    stock(site, lambda name: {} if name in ("Elm", "Larch") else {"Age": len(name)})
    for _ in range(2):
        assert runner.run(FOLLOWED).complete["Age"] == ["3", "5", "5", None, "5", None]


def test_a_block_that_is_nowhere_is_reported(site, runner):
    stock(site, lambda name: {})
    got = runner.run(FOLLOWED)
    assert got.status == 1
    assert 'No "item" page has labels and values' in got.said


def test_a_notice_in_an_items_place_is_refused(site, runner):
    stock(site, lambda name: {"Age": len(name), "Soil": name})
    site["/Elm"] = "<!doctype html><div class=oops><h2>Back soon</h2><img src=a.png></div>"
    got = runner.run(FOLLOWED)
    assert got.status == 1
    assert "not built like the others" in got.said


def test_too_many_labels_cost_only_the_rarest(site, runner, monkeypatch):
    monkeypatch.setattr(joining, "MAX_COLUMNS", 5)
    stock(site, lambda name: {name[0]: 1, "Age": len(name)})
    got = runner.run(FOLLOWED)
    assert list(got.rows[0]) == ["name", "link", "A", "Age", "B"]
    assert got.status == 1
    assert 'rarest 4 columns, such as "C"' in got.said


def test_a_label_may_be_the_key_and_pages_without_any_are_skipped(site, runner):
    stock(site, lambda name: {} if name == "Elm" else {"Code": name[0]})
    body = '[pages.item]\npairs = "dl"\nskip_empty = true'
    got = runner.run(body, start="/Ash /Elm /Birch", top='key = "Code"').complete
    assert got["Code"] == ["A", "B"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [('pairs = "$.a"', "not JSON"), ('rows = "li"\npairs = "//dl"', "top of the page")],
)
def test_mistakes(keys, said):
    with pytest.raises(RowpickError, match=said):
        recipe_of(f"[pages.item]\n{keys}")
