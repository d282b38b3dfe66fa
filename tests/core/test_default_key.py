"""The key that a list gets unasked, and what two runs with it show as changed."""

import random

import pytest

from rowpick import api
from rowpick.building import with_default_key
from rowpick.document.parsing.formats import parse_document
from tests.core.store.test_history import changes
from tests.support.pages import TREES, each, page_of
from tests.support.recipes import recipe_of
from tests.support.runner import items

LIST = '[pages.list]\nrows = "li"\n[pages.list.fields]\nname = "b"\nprice = "i"\n'
URL = 'url = { select = "a", attr = "href" }\n'
FOLLOWED = URL.replace(" }", ', follow = "item" }') + "[pages.item]\nfields.size = 'p'\n"
KEYED = 'key = ["url"]\nkey_may_repeat = true'
OWN = '<li><a href="/t/{n}"><b>{name}</b></a><i>£{n}</i></li>'


def row(name, price, href):
    link = f'<a href="{href}">More</a>' if href else ""
    return f"<b>{name}</b><i>{price}</i>{link}"


@pytest.mark.parametrize(
    ("markup", "more", "key"),
    [
        (each(OWN), URL, "url"),
        (each(OWN), "", "name"),
        (each(OWN), FOLLOWED, "url"),
        (each(OWN), FOLLOWED + "rows = 'tr'", None),
        (each(OWN), URL.replace(" }", ", download = true }"), "name"),
        (each(OWN) + "<li><b>Yew</b></li>", URL, "url"),
        (each(OWN) + each("<li><b>{name} seed</b></li>"), URL, None),
        (each(OWN) + each(OWN, TREES[:1]), URL, None),
        (each(OWN.replace("/t/{n}", "/open?pos={n}")), URL, "name"),
        (each(OWN.replace("/t/{n}", "#tree-{n}")), URL, "url"),
        (each('<li><b>{name}</b><i>£{n}</i><a href="/t/{n}">Read more</a></li>'), URL, "url"),
        (each('<li><b>{name}</b><i>£{n}</i><a href="/t/{n}">Read more</a></li>'), "", None),
        (each('<li><a href="/t/{n}"><i>£{n}</i><h3><b>{name}</b></h3></a></li>'), "", "name"),
        (each('<li><b>{name} walk</b> at <a href="/v/{n}">{name} Hall</a></li>'), URL, None),
        (each('<li><a href="/c/{n}">SC-{n}</a> <b>{name} v. Yew</b></li>'), URL, "url"),
    ],
    ids=[
        *("address", "no column for it", "followed", "followed to a list", "downloaded"),
        *("one lacks it", "many lack it", "repeated", "only a position", "anchors"),
        *("read more", "no words of its own", "a link around all", "a venue", "a number"),
    ],
)
def test_which_column_is_the_key(markup, more, key):
    recipe = with_default_key(recipe_of(LIST + more), page_of(f"<ul>{markup}</ul>"))
    assert (recipe.key, recipe.key_may_repeat) == (((key,), True) if key else ((), False))


def test_a_records_address_is_its_key_and_its_picture_is_not():
    data = b'[{"image": "/a.png", "url": "/a"}, {"image": "/b.png", "url": "/b"}]'
    document = parse_document(data, "http://shop.test/", "application/json", None)
    recipe = recipe_of("[pages.l]\nrows = '$[*]'\nfields = { image = '$.image', url = '$.url' }")
    assert with_default_key(recipe, document).key == ("url",)


def test_an_edited_row_of_a_new_recipe_is_changed(site, runner):
    site["/"] = f"<!doctype html><ul>{each(OWN)}</ul>"
    assert "The key is" in runner.command("new", site.url, "-o", "r.toml").complete.said
    assert api.load(runner.path).key
    runner.run()
    site["/"] = site.routes["/"].replace("Birch", "Silver birch").replace("£1", "£9")
    runner.run()
    assert [(kind, len(before)) for kind, _, before in changes(runner)] == [("changed", 2)]


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (
            [("Ash", 1, "/t?id=1&sid=" + "a" * 20), ("Elm", 2, "/t?id=2&pos=2&utm_term=x")],
            [("Elm", 2, "/t?id=2&pos=1"), ("Ash", 5, "/t?id=1&sid=" + "b" * 20)],
            [("changed", "Ash", ["price"])],
        ),
        (
            [("Ash", 1, "/ash?zq=17")],
            [("Ash", 5, "/ash?zq=18")],
            [("changed", "Ash", ["price", "url"])],
        ),
        (
            [("Ash", 1, "/t?id=1")],
            [("Elm", 2, "/t?id=2")],
            [("added", "Elm", []), ("removed", "Ash", [])],
        ),
        (
            [("Quiz", 1, "/hall"), ("Yoga", 2, "/hall")],
            [("Chess", 3, "/hall"), ("Yoga", 4, "/hall")],
            [("added", "Chess", []), ("changed", "Yoga", ["price"]), ("removed", "Quiz", [])],
        ),
        ([("Ash", 1, "")], [("Elm", 1, "")], [("added", "Elm", []), ("removed", "Ash", [])]),
    ],
    ids=["session and place", "unknown parameter", "another item", "shared", "none"],
)
def test_rows_are_paired_only_where_they_are_one_item(site, runner, before, after, wanted):
    for rows in (before, after):
        site["/"] = items(*(row(*each) for each in rows))
        runner.run(LIST + URL, top=KEYED)
    assert [(kind, name, list(old)) for kind, name, old in changes(runner)] == wanted


def test_words_that_stand_for_the_address_do_not_make_two_items_one(site, runner):
    for price, href in ((1, "/a"), (2, "/b")):
        site["/"] = items(row("Cook", price, href))
        runner.run(LIST + URL, top=KEYED.replace("url", "name"))
    assert [kind for kind, _, _ in changes(runner)] == ["added", "removed"]


@pytest.mark.parametrize("seed", range(4))
def test_the_key_loses_no_row_and_the_changes_add_up(site, runner, seed):
    rng, counts = random.Random(seed), []
    for _ in range(2):
        drawn = [
            (rng.choice(TREES[:3]), rng.randrange(2), rng.choice(["/a", "/b", ""]))
            for _ in range(20)
        ]
        site["/1"], site["/2"] = (items(*(row(*r) for r in drawn[n::2])) for n in (0, 1))
        got = runner.run(LIST + URL, top=KEYED, start="/1 /2").complete
        assert (sorted(got["name"]), got.said) == (sorted(name for name, _, _ in drawn), "")
        counts.append(len(got.rows))
    kinds = [kind for kind, _, _ in changes(runner)]
    assert kinds.count("added") - kinds.count("removed") == counts[1] - counts[0]
