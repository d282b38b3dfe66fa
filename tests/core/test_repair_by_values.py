"""Repairs that need several pages and the old values, and the runs that come after them."""

import random

import pytest

from rowpick import api
from rowpick.crawl.fetcher import Fetcher
from rowpick.recipe.file import save_recipe
from rowpick.recipe.model import PageType
from rowpick.repair.proposal import propose_repair
from rowpick.store import database
from rowpick.store.problems import accept_changes
from rowpick.store.runs import latest_run
from tests.support.pages import TREES, each, page_of, table_of
from tests.support.repairs import mend_page
from tests.support.runner import items
from tests.support.site import reply

POSTS = """
[pages.list]
rows = "li"
fields = { url = { select = "a", attr = "href", follow = "post" } }
[pages.post.fields]
title = ".title"
price = ".price"
tags = { select = "a[rel=tag]", many = true }
"""
TAGS = {
    name: [f"{name} {part}" for part in ("bark", "leaf")[: n % 3]] for n, name in enumerate(TREES)
}
PRICES = {name: f"£{10 + n}.50" for n, name in enumerate(TREES)}
OLD = '<h1 class="title">{name} tree</h1><p class="price">{price}</p><p class="tags">{tags}</p>'
NEW = '<main><h2 class="name">{name} tree</h2><b class="cost">{price}</b>{}</main>'
KIND = '<div class="kinds"><a rel="tag">Trees</a></div>'
TERMS = '<div class="terms">{tags}</div>'


def new(rest):
    return NEW.replace("{}", rest)


def serve(site, template, names=TREES, tags=TAGS, prices=PRICES, folder=""):
    def post(request):
        name = request.path.rpartition("/")[2]
        links = " ".join(f'<a rel="tag">{tag}</a>' for tag in tags.get(name, ()))
        own = template(name) if callable(template) else template
        return "<!doctype html>" + own.format(
            name=name, price=prices.get(name, "£1.00"), tags=links
        )

    site["/"] = items(*(f'<a href="{folder}/{name}">{name}</a>' for name in names))
    site["*"] = post


def repaired(runner):
    """Does what `recipe repair --yes` does, and gives the parts that it left."""
    recipe = api.load(runner.path)
    with database.reading(runner.db) as db:
        repair = propose_repair(db, recipe, Fetcher(recipe))
    save_recipe(repair.recipe, runner.path, runner.path.read_text("utf-8"))
    with database.writing(runner.db) as db:
        repair.remember(db)
    return [mend.part for mend in repair.mends if mend.new is None]


@pytest.fixture
def rows(site, runner):
    serve(site, OLD)
    return runner.run(POSTS).complete.rows


@pytest.mark.parametrize(
    "template",
    [
        new(KIND + TERMS),
        new(TERMS + KIND),
        new(TERMS) + '<aside><a rel="tag">Birch bark</a> <a rel="tag">Cedar leaf</a></aside>',
        new("<div>" + KIND + "<p>{tags}</p></div>"),
        OLD + '<footer><h3>Popular</h3><ul><li><a rel="tag">Oak</a><li><a rel="tag">Yew</a></ul>',
        lambda name: new(TERMS) if name < "D" else new(TERMS).replace("cost", "offer"),
    ],
    ids=["more before", "more after", "a cloud", "no names", "nothing else broke", "two layouts"],
)
def test_every_column_gets_its_old_values_back(site, runner, rows, template):
    serve(site, template)
    assert runner.run().status == 1
    assert repaired(runner) == []
    assert runner.run().complete.rows == rows


@pytest.mark.parametrize("changed", [1, 3, 6])
def test_values_that_really_changed_are_no_obstacle(site, runner, rows, changed):
    prices = PRICES | {name: f"£{20 + n}.25" for n, name in enumerate(TREES[:changed])}
    tags = TAGS | {"Birch": ["Birch bark", "Birch sap"]}
    serve(site, new(KIND + TERMS), prices=prices, tags=tags)
    runner.run()
    assert repaired(runner) == []
    got = runner.run().complete
    assert (got["price"], got["tags"]) == (list(prices.values()), list(tags.values()))


def test_a_former_price_is_not_taken_for_the_price(site, runner, rows):
    serve(site, '<h2>{name} tree</h2><del>{price}</del><p class="price">£3.25</p>' + TERMS)
    runner.run()
    repaired(runner)
    assert runner.run()["price"] == ["£3.25"] * 6


def test_new_values_in_the_old_design_raise_no_alarm(site, runner, rows):
    serve(site, OLD.replace("tree", "sapling"), tags={name: ["New"] for name in TREES})
    assert runner.run().complete.said == ""


def test_a_new_design_with_new_prices_raises_no_alarm(site, runner, rows):
    frame = "<header><nav>Shop</nav></header><main><section>{}</section></main>"
    serve(site, frame.format(OLD), prices={name: f"£{len(name)}.00" for name in TREES})
    assert runner.run().complete.said == ""


def test_a_column_that_is_left_is_named_and_alarms_until_it_is_settled(site, runner, rows):
    serve(site, new(KIND))
    runner.run()
    got = runner.command("repair", "r.toml", "--yes")
    assert (got.status, "repaired" in got.said.lower()) == (1, False)
    assert 'Still to mend: "tags".' in got.said
    for _ in range(2):
        after = runner.run()
        assert (after.status, after.said.count("."), '"tags"' in after.said) == (1, 1, True)
    with database.writing(runner.db) as db:
        accept_changes(db, latest_run(db))
    assert runner.run().complete["title"] == [row["title"] for row in rows]


def test_a_column_that_is_wrong_on_a_few_pages_of_many_goes_on_alarming(site, runner):
    names = [f"{name}{letter}" for name in TREES for letter in "abcd"]
    tags = {name: [f"{name} bark"] for name in names}
    serve(site, OLD, names, tags)
    runner.run(POSTS)

    def hidden(n):
        return new(f"<p><q>{n} bark</q><q>{n}</q></p>" if n[-1] == "a" else TERMS)

    serve(site, hidden, names, tags)
    runner.run()
    left, got = repaired(runner), runner.run()
    assert got["tags"] == list(tags.values()) or (left == ["tags"] and got.status == 1)


def test_a_second_repair_mends_what_the_first_could_not(site, runner, rows):
    serve(site, new(KIND))
    runner.run()
    assert repaired(runner) == ["tags"]
    serve(site, new(KIND + TERMS))
    assert runner.run().status == 1
    assert repaired(runner) == []
    assert runner.run().complete.rows == rows


def test_a_column_that_one_page_in_sixty_has_is_mended(site, runner):
    names = [f"{name}{letter}" for name in TREES for letter in "abcdefghij"]
    tags = {"Elmc": ["Rare", "Old"]}
    serve(site, OLD, names, tags)
    rows = runner.run(POSTS).rows
    serve(site, new(KIND + TERMS), names, tags)
    runner.run()
    site.requests.clear()
    assert (repaired(runner), site.paths) == ([], [])
    assert runner.run().complete.rows == rows


@pytest.mark.parametrize("folder", ["", "/moved"])
def test_pages_that_the_run_never_reached_are_fetched_sparingly(site, runner, rows, folder):
    serve(site, new(KIND + TERMS), folder=folder)
    site["/"] = site.routes["/"].replace("li>", "p>")
    site["/robots.txt"] = reply(f"User-agent: *\nDisallow: {folder}/Birch", type="text/plain")
    runner.run()
    site.requests.clear()
    assert repaired(runner) == []
    assert 2 < len(set(site.paths)) == len(site.paths) <= 5
    assert {path.rpartition("/")[0] for path in site.paths} == {folder}
    assert f"{folder}/Birch" not in site.paths
    assert runner.run()["tags"][2:] == list(TAGS.values())[2:]


def test_columns_whose_pages_cannot_be_read_are_not_called_repaired(site, runner, rows):
    site["/"], site["*"] = site.routes["/"].replace("li>", "p>"), reply(status=404)
    runner.run()
    assert repaired(runner) == ["title", "price", "tags"]


def test_items_that_left_the_list_are_compared_at_their_old_addresses(site, runner, rows):
    tags = TAGS | {"Oak": ["Acorn", "Gall"]}
    serve(site, new(KIND + TERMS), ["Oak", "Yew", "Fir"], tags)
    runner.run()
    assert repaired(runner) == []
    assert runner.run().complete["tags"] == [["Acorn", "Gall"], [], []]


def test_a_column_that_only_the_next_page_fills_is_mended(site, runner):
    def serve_list(card, sale, onward):
        site["/"] = f'{each(card.replace("@", ""), TREES[:3])}<a {onward} href="/2">Next</a>'
        site["/2"] = each(card.replace("@", sale), TREES[3:])

    serve_list('<div class="card"><h3>{name} tree</h3>@</div>', "<i>Save £{n}</i>", 'class="on"')
    rows = runner.run(
        '[pages.l]\nrows = ".card"\nnext = ".on"\nfields = { name = "h3", sale = "i" }'
    ).rows
    serve_list("<article><h2>{name} tree</h2>@</article>", "<em>Save £{n}</em>", 'rel="next"')
    runner.run()
    assert repaired(runner) == []
    assert runner.run().complete.rows == rows


@pytest.mark.parametrize(
    "block",
    [
        '<dl class="about"><dt>Height<dd>{price}<dt>Leaf<dd>{name} green</dl>',
        '<table class="facts"><tr><th>Post<td>£4<tr><th>Returns<td>30 days</table>'
        "<ul><li>Height: {price}<li>Leaf: {name} green</ul>",
    ],
    ids=["rebuilt", "another block has its name"],
)
def test_a_block_of_labels_is_found_again(site, runner, block):
    table = '<table class="facts"><tr><th>Height<td>{price}<tr><th>Leaf<td>{name} green</table>'
    serve(site, "<h1>{name}</h1>" + table)
    rows = runner.run(POSTS.partition("[pages.post")[0] + '[pages.post]\npairs = ".facts"').rows
    serve(site, "<h1>{name}</h1>" + block)
    assert runner.run().status == 1
    assert repaired(runner) == []
    assert runner.run().complete.rows == rows


GROUPS = {"Early kinds": TREES[:2], "Middle kinds": TREES[2:4], "Late kinds": TREES[4:]}
CARD = '<div class="card"><b>{name} tree</b><i>£{size}.50</i></div>'
LINE = "<tr><td>{name} tree<td>£{size}.50"
COLUMNS = {"name": "b", "price": "i"}
BY_HEADER = {"name": {"column": "Name"}, "price": {"column": "Price"}}


def grouped(group, row):
    return "".join(group.format(title, each(row, names)) for title, names in GROUPS.items())


@pytest.mark.parametrize(
    "redesign",
    [
        grouped(
            "<section><h3>{}</h3><ul>{}</ul></section>", "<li><em>{name} tree</em><u>£{size}.50</u>"
        ),
        "<h2>Trees</h2>" + grouped('<p class="part">{}</p>{}', CARD),
        grouped("<h4>{}</h4><table><tr><th>Tree<th>Cost{}</table>", LINE),
    ],
    ids=["wrapped", "another takes its tag", "tables"],
)
@pytest.mark.parametrize(
    "heading", [{"select": "h2", "from": "heading"}, "./preceding::h2[1]"], ids=["key", "XPath"]
)
def test_a_heading_over_rows_is_found_again(heading, redesign):
    page = PageType.model_validate({"rows": ".card", "fields": COLUMNS | {"group": heading}})
    old, redesigned = page_of(grouped("<h2>{}</h2>{}", CARD)), page_of(redesign)
    mended, mends = mend_page("list", page, old, redesigned)
    assert table_of(mended, redesigned) == table_of(page, old)
    assert all(mend.new for mend in mends)


@pytest.mark.parametrize("headers", ["<th>Name<th>Price", "<th>Tree<th>Cost"])
def test_stacked_tables_are_found_again_without_an_unlike_one(headers):
    other = "<table><tr><th>Shop<th>Hours<tr><td>Ely<td>9 to 5<tr><td>Bath<td>8 to 4</table>"
    page = PageType(table="table.list", fields=BY_HEADER)
    old = page_of(grouped('<h2>{}</h2><table class="list"><tr><th>Name<th>Price{}</table>', LINE))
    redesigned = page_of(other + grouped("<h3>{}</h3><table><tr>" + headers + "{}</table>", LINE))
    assert table_of(mend_page("list", page, old, redesigned)[0], redesigned) == table_of(page, old)


@pytest.mark.parametrize("names", [TREES[:3], ["Oak", "Yew", "Fir"]], ids=["same", "others"])
def test_rows_that_the_selector_takes_besides_are_left_out(names):
    page = PageType(rows="li", fields={"name": "a", "price": "i"})
    row = '<li><a href="/{name}">{name} tree</a><i>£{size}.50</i><p>Grown here</p></li>'
    side = each('<li><a href="/{name}">{name} tree</a></li>', names)
    old = page_of(f"<ul>{each(row)}</ul>")
    redesigned = page_of(f"<main><ul>{each(row)}</ul></main><aside><ul>{side}</ul></aside>")
    assert table_of(mend_page("list", page, old, redesigned)[0], redesigned) == table_of(page, old)


@pytest.mark.parametrize("seed", range(40))
def test_after_any_redesign_a_column_is_right_or_named(seed):
    rng = random.Random(seed)
    parts = {
        "name": "{name} tree",
        "maker": "Grown by {name}son",
        "price": "£1{n}.50",
        "note": "{size} m {name}",
    }

    def design(names):
        marks = rng.sample(["a", "b", "c", "d", "e"], len(names))
        tags = [rng.choice(["p", "span", "h3"]) for _ in names]
        cells = zip(tags, marks, rng.sample(names, len(names)), strict=True)
        return [
            (name, mark, f'<{tag} class="{mark}">{parts[name]}</{tag}>')
            for tag, mark, name in cells
        ]

    def page_with(cells, tag):
        return page_of(each(f'<{tag} class="row">{"".join(cell for *_, cell in cells)}</{tag}>'))

    before, kept = design(list(parts)), rng.sample(list(parts), rng.choice([3, 4]))
    page = PageType(rows="div.row", fields={name: f".{mark}" for name, mark, _ in before})
    old, redesigned = page_with(before, "div"), page_with(design(kept), rng.choice(["div", "li"]))
    mended, mends = mend_page("list", page, old, redesigned)
    got, wanted = table_of(mended, redesigned), table_of(page, old)
    assert {mend.part for mend in mends if mend.new is None} == parts.keys() - set(kept)
    assert [got[name] for name in kept] == [wanted[name] for name in kept]


def test_columns_that_a_repair_gave_each_others_selectors_keep_their_history(site, runner, rows):
    serve(site, '<h1 class="price">{name} tree</h1><b class="title">{price}</b>' + TERMS)
    runner.run()
    text = runner.path.read_text("utf-8")
    swapped = text.replace('".title"', "@").replace('".price"', '".title"').replace("@", '".price"')
    runner.path.write_text(swapped, "utf-8")
    assert runner.run().complete.rows == rows


def test_a_new_selector_that_misses_values_on_other_pages_raises_an_alarm(site, runner, rows):
    serve(site, lambda name: new(TERMS).replace("cost", "offer" if name < "C" else "cost"))
    runner.run()
    text = runner.path.read_text("utf-8").replace(".title", ".name").replace(".price", ".cost")
    runner.path.write_text(text, "utf-8")
    got = runner.run()
    assert (got.status, '"price" has other values for 2' in got.said) == (1, True)


def test_a_label_that_is_an_items_own_category_is_not_relied_on(site, runner):
    kinds = dict.fromkeys(TREES, "Hardy") | {"Larch": "Tender"}
    serve(site, OLD)
    rows = runner.run(POSTS).rows
    kind = '<div><div class="terms kind"><a rel="tag" href="/k">{}</a></div>'
    serve(site, lambda name: new(kind.format(kinds[name]) + TERMS + "</div>"))
    runner.run()
    assert repaired(runner) == []
    assert "Hardy" not in runner.path.read_text("utf-8")
    assert runner.run().complete.rows == rows


CARDS = """[pages.l]
rows = "li"
fields = { name = "h3", last = "b", tags = { select = "a", many = true } }"""
TAGGED = (
    "<li><h3>{name} tree</h3><b>{name}son</b><p><a>{name} bark</a></p><i>Tall</i><u>Old</u></li>"
)


def test_a_new_part_that_every_rows_list_takes_in_raises_an_alarm_and_is_left_out(site, runner):
    site["/"] = f"<ul>{each(TAGGED)}</ul>"
    rows = runner.run(CARDS).rows
    site["/"] = site.routes["/"].replace("</li>", "<footer><a>Share</a></footer></li>")
    assert '"tags" has other values for 6' in runner.run().said
    assert repaired(runner) == []
    assert runner.run().complete.rows == rows


def test_a_list_that_shifts_while_a_column_changes_throughout_raises_no_alarm(site, runner):
    site["/"] = f"<ul>{each(TAGGED)}</ul>"
    runner.run(CARDS)
    pinned = '<li class="pinned"><div><h3>Rules</h3><b>Clerk</b></div><a>Read</a></li>'
    site["/"] = f"<ul>{pinned}{each(TAGGED.replace('son', 'ley'))}</ul>"
    assert runner.run().complete.said == ""
