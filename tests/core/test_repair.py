import subprocess

import pytest

from rowpick.extract.following.next_page import read_next
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, each, page_of, table_of
from tests.support.recipes import DETAILS
from tests.support.repairs import mend_page
from tests.support.runner import items

OLD = PageType(
    rows=".card",
    next=".on",
    fields={"name": ".name", "price": ".price", "link": {"select": ".name", "attr": "href"}},
)
BEFORE = each(
    '<div class="card"><a class="name" href="/{name}">{name} tree</a><p class="price">'
    "£{size}.50</p></div>"
)
OTHERS = ["Maple", "Oak", "Rowan", "Willow"]
REDESIGNS = {
    "renamed": (
        '<div class="x1a"><a class="x2b" href="/{name}">{name} tree</a><p class="x3c">'
        "£{size}.50</p></div>"
    ),
    "rebuilt": (
        '<article><span>£{size}.50</span><h3><a href="/{name}">{name} tree</a></h3><i>{n} '
        "left</i></article>"
    ),
    "swapped": (
        '<div class="card"><a class="price" href="/{name}">{name} tree</a><p class="name">'
        "£{size}.50</p></div>"
    ),
}


def mended(markup):
    menu = each('<li><a href="/about/{n}">About {name}</a></li>')
    old = page_of(f'{BEFORE}<a class="on" href="?p=2">Next</a>')
    new = page_of(
        f'<nav><ul>{menu}</ul></nav><main>{markup}</main><a rel="next" href="?page=2">›</a>'
    )
    page, mends = mend_page("list", OLD, old, new)
    return page, new, {mend.part for mend in mends if mend.new is None}


@pytest.mark.parametrize("names", [TREES, OTHERS], ids=["same items", "new items"])
@pytest.mark.parametrize("template", REDESIGNS.values(), ids=REDESIGNS)
def test_rows_columns_and_the_next_link_are_found_again(template, names):
    page, new, unsure = mended(each(template, names))
    assert table_of(page, new) == {
        "name": [f"{name} tree" for name in names],
        "price": [f"£{len(name)}.50" for name in names],
        "link": [f"http://shop.test/{name}" for name in names],
    }
    assert (read_next(page.next, new).url, unsure) == ("http://shop.test/list?page=2", set())


@pytest.mark.parametrize("prices", ["", "<td>£{size}.75<td>£1{n}.00"], ids=["gone", "two alike"])
def test_a_column_that_is_gone_or_in_doubt_is_left_and_said_to_be(prices):
    row = '<tr><td><a href="/{name}">{name} tree</a><td>Sold by the metre' + prices
    page, _, unsure = mended(f"<table>{each(row, OTHERS)}</table>")
    assert (unsure, page.fields["price"]) == ({"price"}, OLD.fields["price"])


def test_a_followed_page_that_the_broken_run_never_reached_is_mended_too(site, runner):
    site["/"] = items(*(f'<a href="/{name}">{name}</a>' for name in TREES))
    site["*"] = lambda request: f"<h1>{request.path}</h1><p>{len(request.path)} left</p>"
    rows = runner.run(DETAILS).complete.rows
    site["/"] = each('<div class="tile"><a href="/{name}">{name}</a></div>')
    site["*"] = lambda r: f'<h1>{r.path}</h1><span class="stock">{len(r.path)} left</span>'
    assert runner.run().status == 1
    text = runner.path.read_text()
    assert "--yes" in runner.command("repair", "r.toml", stdin=subprocess.DEVNULL).said
    assert runner.path.read_text() == text
    assert runner.command("repair", "r.toml", "--yes").status == 0
    assert runner.run().complete.rows == rows
