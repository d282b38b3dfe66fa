"""What only a list's second page shows is mended, and what is right is left alone."""

import random

import pytest

from rowpick.building import checked_on_second_page, paging_of
from rowpick.extract.following.next_page import read_next
from rowpick.infer import Choice, choices_of, propose_lists
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, each, page_of, table_of
from tests.support.site import reply

LATER = ["Maple", "Oak", "Rowan", "Willow"]
NEXT = '<a rel="next" href="/2">Next</a>'
AMOUNT = '<span class="amount">£{size}</span>'


def cards(inner, names=TREES, kind="card"):
    return each(
        f'<div class="{kind}"><h3><a href="/{{name}}">{{name}}</a></h3>{inner}</div>', names
    )


def pages(first, second):
    documents = (first + NEXT, "list"), (second, "2")
    return [page_of(f"<h1>Trees</h1>{each}", f"http://shop.test/{at}") for each, at in documents]


def checked(page, first, second):
    mended, news = checked_on_second_page(page, first, second, choices_of(page))
    assert untyped(mended, first) == untyped(page, first)
    assert (news is None) == (mended == page)
    return mended


def untyped(page, document):
    fields = {name: field.changed(type="text", locale=None) for name, field in page.fields.items()}
    return table_of(page.changed(fields=fields), document)


def prices(names):
    return [f"£{len(name)}" for name in names]


SALES = {
    "a class for the old price": (AMOUNT, f'<span class="amount was">£99</span> {AMOUNT}'),
    "a class of no known meaning": (AMOUNT, f'<span class="amount uvp">£99</span> {AMOUNT}'),
    "a sale price first": (AMOUNT, f'<span class="amount sale">£1</span> {AMOUNT}'),
    "del and ins": (AMOUNT, f'<del><span class="amount">£99</span></del> <ins>{AMOUNT}</ins>'),
    "named wrappers": (
        f'<span class="regular">{AMOUNT}</span>',
        '<span class="old-price"><span class="amount">£99</span></span>'
        f'<span class="special">{AMOUNT}</span>',
    ),
    "struck by style": (
        "<span>£{size}</span>",
        '<span style="text-decoration: line-through">£99</span> <span>£{size}</span>',
    ),
    "inside the cell": (AMOUNT, '<span class="amount"><s>£99</s> £{size}</span>'),
    "with words for screen readers": (
        f'<span class="price">{AMOUNT}</span>',
        '<span class="price"><del><span class="amount">£99</span></del><span class="aloud">Was £99.'
        f"</span><ins>{AMOUNT}</ins></span>",
    ),
    "other names": (
        '<span class="price">£{size}</span>',
        '<span class="price-old">£99</span> <span class="price-new">£{size}</span>',
    ),
    "both prices inside the cell": (
        AMOUNT,
        '<span class="amount"><i class="was">£99</i> <i class="now">£{size}</i></span>',
    ),
    "bare text": ("£{size}", "<s>£99</s> £{size}"),
    "a line before": ("£{size}", "Back in stock</p><p>£{size}"),
    "a saving before": (
        AMOUNT,
        f'<span class="saving">Save <span class="amount">£2</span></span>{AMOUNT}',
    ),
    "a badge first": ("<span>£{size}</span>", "<span>New</span> <span>£{size}</span>"),
    "a shipping cost first": ("<b>£{size}</b>", '<b class="post">£2</b> <b>£{size}</b>'),
    "only the first page is on sale": (
        f'<del><span class="amount">£9{{n}}</span></del> <ins>{AMOUNT}</ins>',
        AMOUNT,
    ),
}


@pytest.mark.parametrize("is_clicked", [True, False], ids=["clicked", "proposed"])
@pytest.mark.parametrize(("usual", "other"), SALES.values(), ids=SALES)
def test_the_price_stays_the_price(usual, other, is_clicked):
    usual, other = f"<p>{usual}</p>", f"<p>{other}</p>"
    first, second = pages(cards(usual), cards(other, LATER[:2]) + cards(usual, LATER[2:]))
    page = clicked(first, price="//*[text() = '£3']") if is_clicked else propose_lists(first)[0]
    name = next(name for name, got in untyped(page, first).items() if got == prices(TREES))
    mended = checked(page, first, second)
    assert table_of(mended, second)[name] == list(map(len, LATER))


def test_a_former_price_between_a_label_and_its_bare_value():
    line = "<p><i>Price</i> {}£{{size}}</p>"
    first, second = pages(cards(line.format("")), cards(line.format("<s>£99</s> "), LATER))
    mended = checked(clicked(first, price="//p/text()"), first, second)
    assert untyped(mended, second)["price"] == prices(LATER)


def test_a_former_price_in_a_tables_cell():
    def table(price, names):
        return f"<table><tr><th>Tree<th>Price{each(f'<tr><td>{{name}}<td>{price}', names)}</table>"

    first, second = pages(table("£{size}", TREES), table("<del>£99</del> £{size}", LATER))
    mended = checked(clicked(first, price="//td[2]"), first, second)
    assert untyped(mended, second)["price"] == prices(LATER)


def test_a_cell_that_holds_more_than_a_price_keeps_the_rest():
    first, second = pages(
        cards("<p>Pot of {size} l: £{size}</p>", TREES[1:]) + cards("<p>£3</p>", TREES[:1]),
        cards("<p>Pot of {size} l: <del>£99</del> <ins>£{size}</ins></p>", LATER),
    )
    mended = checked(PageType(rows=".card", fields={"offer": "p"}), first, second)
    assert all(each.startswith("Pot of") for each in table_of(mended, second)["offer"])


def test_a_picture_link_before_the_title():
    row = '<li>{}<a href="/{{name}}">{{name}} tree</a><p>Sold by the pot</p></li>'
    picture = '<a href="/zoom"><img src="/{name}.png"></a>'
    first, second = pages(each(row.format("")), each(row.format(picture), LATER))
    mended = checked(clicked(first, name="//li/a", link="//li/a/@href"), first, second)
    assert table_of(mended, second) == {
        "name": [f"{name} tree" for name in LATER],
        "link": [f"http://shop.test/{name}" for name in LATER],
    }


def test_a_neighbour_does_not_slip_into_an_empty_place():
    first, second = pages(
        cards("<p><span>{size} beds</span><span>{n} baths</span></p>"),
        cards("<p><span>{n} baths</span></p>", LATER[:1])
        + cards("<p><span>{size} beds</span><span>{n} baths</span></p>", LATER[1:]),
    )
    mended = checked(clicked(first, beds="//span[1]", baths="//span[2]"), first, second)
    assert untyped(mended, second) == {
        "beds": [None, "3 beds", "5 beds", "6 beds"],
        "baths": ["0 baths", "0 baths", "1 baths", "2 baths"],
    }


HARMLESS = [
    "",
    '<span class="amount">Sold out</span>',
    '<span class="shipping">£2</span>',
    '<span class="note">Ask us</span>',
    f'{AMOUNT} <span class="amount was">£99</span>',
    f'<i class="badge">New</i> {AMOUNT}',
    '<span class="amount big">£{size},000.50</span>',
    f'{AMOUNT} <span class="unit">£1</span>',
    AMOUNT,
]


@pytest.mark.parametrize("seed", range(20))
def test_right_selectors_are_left_alone(seed):
    dice = random.Random(seed)
    later = "".join(cards(f"<p>{dice.choice(HARMLESS)}</p>", [name]) for name in LATER)
    first, second = pages(cards(f"<p>{AMOUNT}</p>"), later)
    page = clicked(first, name="//h3/a", price="//span")
    free = [choice for choice in choices_of(page) if choice.kind != "type"]
    assert checked_on_second_page(page, first, second, free) == (page, None)


BODY = f"<p>{AMOUNT}</p>"
PICKS = cards(BODY, ["Yew", "Fig"])
MAIN, REST = cards(BODY), cards(BODY, LATER)
ROWS = {
    "a box above only the first page's list": (
        f"<section>{PICKS}</section><section>{MAIN}</section>",
        f"<section>{REST}</section>",
        "section:nth-of-type(2) > div",
    ),
    "a box that moves below the list": (
        f"<section>{PICKS}</section><h2>All</h2><section>{MAIN}</section>",
        f"<h2>All</h2><section>{REST}</section><section>{PICKS}</section>",
        "section:nth-of-type(2) > div",
    ),
    "a state of the first page's rows": (
        f"<main>{cards(BODY, kind='card new')}</main>",
        f"<main>{cards(BODY, LATER[:1], 'card new')}{cards(BODY, LATER[1:])}</main>",
        "div.new",
    ),
    "a home page with its own template": (
        f'<div class="home">{MAIN}</div><aside>{PICKS}</aside>',
        f'<main class="archive">{REST}</main><aside>{PICKS}</aside>',
        ".home > div",
    ),
    "an introduction in the first row's place": (
        f'<main><div class="card"><p>Welcome to our trees.</p></div>{MAIN}</main>',
        f"<main>{REST}</main>",
        "div.card:not(div:first-of-type)",
    ),
    "an advert among the rows": (
        f"<main>{MAIN}</main>",
        f'<main>{REST}<div class="card ad"><h3>Buy a shed</h3></div></main>',
        "div.card",
    ),
    "recently seen items": (
        f"<div>{MAIN}</div>",
        f'<div>{REST}</div><div class="recently-viewed">{PICKS}</div>',
        "div.card",
    ),
}


@pytest.mark.parametrize(("one", "two", "rows"), ROWS.values(), ids=ROWS)
def test_the_rows_are_chosen_again(one, two, rows):
    first, second = pages(one, two)
    page = PageType(rows=rows, fields={"name": "h3"})
    assert table_of(page, second).get("name") != LATER
    assert table_of(checked(page, first, second), second)["name"] == LATER


def test_rows_that_were_left_out_stay_out():
    first, second = pages(
        MAIN + cards(BODY, ["Yew"], "card sold"), REST + cards(BODY, ["Fig"], "card sold")
    )
    page = PageType(rows="div.card:not(.sold)", fields={"name": "h3"})
    assert checked(page, first, second) == page


def test_a_table_is_found_again_by_its_headers():
    def table(header, names):
        return f"<table><tr><th>{header}<th>Size{each('<tr><td>{name}<td>{size}', names)}</table>"

    first, second = pages(table("Shop", TREES[:2]) + table("Tree", TREES), table("Tree", LATER))
    page = PageType(table="table:nth-of-type(2)", fields={"name": {"column": "Tree"}})
    assert table_of(checked(page, first, second), second)["name"] == LATER


@pytest.mark.parametrize(
    ("one", "two", "kind"),
    [("{size}", "{size}-9", "text"), ("£{size}", "£{size}.50", "number")],
)
def test_a_type_must_read_both_pages(one, two, kind):
    first, second = pages(cards(f"<p>{one}</p>"), cards(f"<p>{two}</p>", LATER))
    page = PageType(rows=".card", fields={"size": {"select": "p", "type": "number"}})
    assert checked(page, first, second).fields["size"].type == kind


def test_the_second_page_shows_the_order_of_a_date():
    first, second = pages(cards("<p>0{size}/02/2026</p>"), cards("<p>2{size}/02/2026</p>", LATER))
    mended = checked(PageType(rows=".card", fields={"day": "p"}), first, second)
    assert table_of(mended, first)["day"][0] == "2026-02-03"


PAGERS = {
    "one class for both arrows": (
        '<a class="more" href="/2">›</a>',
        '<a class="more" href="/list">‹</a> <a class="more" href="/3">›</a>',
        "a.more",
    ),
    "other words": ('<a href="/2">See all</a>', '<a href="/3">Next</a>', "//a[. = 'See all']"),
    "a caption's number": (
        '<span>1</span> <a href="/2">2</a> <a href="/3">3</a>',
        '<span>9</span> pages: <a href="/list">1</a> <span>2</span> <a href="/3">3</a>',
        "//div/span/following-sibling::a[1]",
    ),
}


@pytest.mark.parametrize(("one", "two", "selector"), PAGERS.values(), ids=PAGERS)
def test_the_next_link_leads_on_from_the_second_page(one, two, selector):
    first = page_of(f'{MAIN}<div class="pager">{one}</div>', "http://shop.test/list")
    second = page_of(f'{REST}<div class="pager">{two}</div>', "http://shop.test/2")
    mended = checked(PageType(rows=".card", next=selector, fields={"name": "h3"}), first, second)
    urls = [read_next(mended.next, each).url for each in (first, second)]
    assert urls == ["http://shop.test/2", "http://shop.test/3"]


def test_only_free_choices_are_made_again():
    usual, other = SALES["a class for the old price"]
    first, second = pages(cards(usual), cards(other, LATER))
    page = PageType(rows=".card", next=paging_of(first), fields={"a": ".amount", "b": ".amount"})
    mended, news = checked_on_second_page(page, first, second, [Choice("selector", "b")])
    assert table_of(mended, second) == {"a": ["£99"] * 4, "b": prices(LATER)}
    assert news == "To suit page 2 as well, Rowpick changed the selector of “b”."


def new(runner, site):
    site["/"] = cards(AMOUNT) + NEXT
    return runner.command("new", f"{site.url}/", "-o", "r.toml").complete


def test_recipe_new_asks_once_and_after_the_delay(runner, site):
    site["/2"] = cards(SALES["a class for the old price"][1], LATER)
    assert "To suit page 2" in new(runner, site).said
    first, second = site.page_requests
    assert second.time - first.time > 0.9
    assert runner.run().complete["price"] == list(map(len, TREES + LATER))


@pytest.mark.parametrize("trouble", ["barred", "fails", "no list", "data"])
def test_recipe_new_does_without_the_second_page(trouble, runner, site):
    if trouble == "barred":
        site["/robots.txt"] = reply("User-agent: *\nDisallow: /2", type="text/plain")
    answers = {"no list": '<h1>Log in</h1><div class="card">£9 a month</div>', "data": {"a": 1}}
    site["/2"] = answers.get(trouble, reply(status=503))
    said = new(runner, site).said
    assert "page 2" not in said
    assert "Found 6 rows and a next page" in said
    assert site.paths == ["/", "/2"][: 1 if trouble == "barred" else 2]
