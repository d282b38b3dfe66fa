"""What a click in each row brings is asked for directly only where that gives the same."""

import pytest

from rowpick.building import ClickSample, ClickTrial, brought_column, direct_request, pins_at
from rowpick.document.selecting.selectors import select
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, each, page_of, table_of
from tests.support.recipes import recipe_of
from tests.support.site import reply

LIST = PageType(rows="li", fields={"name": "h3"})
BUTTON = "<button>More</button>"
ROW = '<li id="tree-4{n}" data-place="{n}"><h3>{name}</h3>' + BUTTON + "</li>"


def code_of(number):
    return f"code {TREES[int(number) - 40]}"


def addresses(site, asks, rows=None, cookies=()):
    """Each row's address, where the click in row n asks for `asks` and opens a dialog."""
    rows = f"<ul>{rows or each(ROW)}</ul>"
    listed, samples = page_of(rows, site.url), []
    for n, row in enumerate(select("li", listed)[:3]):
        after = page_of(f"{rows}<aside><p class=code>{code_of(40 + n)}</p></aside>", site.url)
        samples.append(ClickSample(n, row, after, [site.url + asks.format(n=n)]))
    trial = ClickTrial(LIST, "button", listed, samples)
    column = brought_column(trial, select(".code", after)[0], after, frozenset())
    found = direct_request(recipe_of(start=site.url, delay=0), trial, column, LIST, listed, cookies)
    urls = table_of(LIST.with_field("url", found.address), listed)["url"] if found else None
    return urls and [url and url.removeprefix(site.url) for url in urls]


@pytest.mark.parametrize("answer", [lambda code: {"tree": {"code": code}}, "<b>{}</b>".format])
def test_the_address_is_made_of_the_row_and_has_no_token(site, answer):
    site["*"] = lambda asked: reply(answer(code_of(asked.path[-2:])))
    found = addresses(site, "/tree/4{n}?csrf=x{n}&who=k3j4h5g6", cookies=["k3j4h5g6"])
    assert found == [f"/tree/4{n}" for n in range(6)]


def test_a_row_without_the_button_gets_no_address(site):
    site["*"] = lambda asked: reply({"code": code_of(asked.path[-2:])})
    rows = "".join(each(ROW).rsplit(BUTTON, 1))
    assert addresses(site, "/tree/4{n}", rows)[-2:] == ["/tree/44", None]


@pytest.mark.parametrize(
    "route",
    [
        lambda asked: reply(status=401),
        lambda asked: reply({"code": "Log in to see it"}),
        lambda asked: reply({"code": code_of(40 + (int(asked.path[-1]) + 1) % 3)}),
    ],
)
def test_an_answer_that_is_not_what_the_click_showed_is_refused(site, route):
    site["*"] = route
    assert addresses(site, "/tree/4{n}") is None


def test_an_address_that_robots_txt_bars_is_not_asked_for(site):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /tree", type="text/plain")
    assert addresses(site, "/tree/4{n}") is None
    assert site.paths == []


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        ('<img class="spot" style="transform: translate3d({n}1px, {n}7px, 0)">', "img.spot"),
        ('<img class="tile" style="left: {n}00px; top: 0px">', None),
        ('<div style="left: {n}px; top: {n}px">{name}, a tree of the north</div>', None),
    ],
)
def test_pins_are_scattered_and_say_little(markup, rows):
    document = page_of(f"<main>{each(markup)}</main>")
    found = pins_at(select("main > *", document)[1], document)
    assert (found and found.rows) == rows
