"""Lists whose items are not all laid out alike, from one click and from two."""

import random

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft, infer_page
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, each, page_of, table_of

CARD = (
    '<li class="card"><a href="/trees/{name}"><img src="/{name}.jpg"></a>'
    '<h3><a href="/trees/{name}">{name} tree</a></h3><p class="grower">Farm of {name}</p>'
    '<span class="price">£{size}.50</span></li>'
)
LARGE = (
    '<article class="lead"><p class="kicker">Our choice</p><div class="lead-text">'
    '<h2><a href="/trees/{name}">{name} tree</a></h2><p>It will stand any winter, and likes the'
    ' wind.</p><b>£{size}.50</b><i class="lead-grower">Farm of {name}</i></div>'
    '<figure><img src="/{name}.jpg"></figure></article>'
)
FRAME = (
    '<nav><a href="/">Home</a><a href="/help">Help</a></nav><main><h1>Trees</h1>{}</main>'
    '<aside><h2>Popular</h2><p><a href="/trees/Oak">Oak tree</a></p>'
    '<p><a href="/trees/Yew">Yew tree</a></p><p><a href="/trees/Box">Box tree</a></p></aside>'
)
FIRST, REST = TREES[:1], TREES[1:]
LISTS = {
    "a large first item": f"<ul>{each(LARGE, FIRST)}{each(CARD, REST)}</ul>",
    "every third item large": "<ul>{}</ul>".format(
        "".join(each(CARD if n % 3 else LARGE, [name]) for n, name in enumerate(TREES))
    ),
    "a first item in a wrapper": f"<ul><div>{each(CARD, FIRST)}</div>{each(CARD, REST)}</ul>",
    "a first item before the list": f"{each(CARD, FIRST)}<div><ul>{each(CARD, REST)}</ul></div>",
    "a pinned item in a like list": (
        f'<ul class="pinned">{each(CARD, FIRST)}</ul><ul class="rest">{each(CARD, REST)}</ul>'
    ),
    "pinned items in a list of their own": (
        f'<ol class="pinned">{each(CARD.replace("card", "card hot"), TREES[:2])}</ol>'
        f"<div><ul>{each(CARD, TREES[2:])}</ul></div>"
    ),
}
APART = f'<div class="top">{each(LARGE, FIRST)}</div><ul>{each(CARD, REST)}</ul>'
TABLE = {
    "title": [f"{name} tree" for name in TREES],
    "price": [f"£{len(name)}.50" for name in TREES],
    "grower": [f"Farm of {name}" for name in TREES],
    "picture": [f"http://shop.test/{name}.jpg" for name in TREES],
    "url": [f"http://shop.test/trees/{name}" for name in TREES],
}


def clicks_in(document, name):
    item = f"(//li | //article)[.//a='{name} tree']"
    xpaths = {
        "title": f"//a[.='{name} tree']",
        "price": "//*[starts-with(text(), '£')]",
        "grower": "//*[starts-with(text(), 'Farm')]",
        "picture": "//img",
        "url": f"//a[.='{name} tree']/@href",
    }
    return {column: select(item + xpath, document)[0] for column, xpath in xpaths.items()}


def from_clicks(document, *names):
    clicks = [clicks_in(document, name) for name in names]
    picks = {column: [own[column] for own in clicks] for column in TABLE}
    return infer_page(document, picks, single=False)


def draft_of(document, name):
    draft = Draft(document, PageType())
    for column, node in clicks_in(document, name).items():
        draft, _ = draft.add_column(node, column)
    return draft


@pytest.mark.parametrize("name", ["Ash", "Birch", "Larch"])
@pytest.mark.parametrize("kind", LISTS)
def test_one_click_in_any_item_gives_every_layout(kind, name):
    document = page_of(FRAME.format(LISTS[kind]))
    assert table_of(from_clicks(document, name), document) == TABLE
    assert table_of(draft_of(document, name).page, document) == TABLE


def test_a_click_in_a_large_item_before_the_list_takes_the_list_too():
    document = page_of(FRAME.format(APART))
    assert table_of(from_clicks(document, "Ash"), document) == TABLE


@pytest.mark.parametrize("names", [("Ash", "Elm"), ("Elm", "Ash")])
@pytest.mark.parametrize("markup", [APART, *LISTS.values()], ids=["apart", *LISTS])
def test_two_clicks_for_each_column_give_every_layout(markup, names):
    document = page_of(FRAME.format(markup))
    assert table_of(from_clicks(document, *names), document) == TABLE


@pytest.mark.parametrize("column", ["title", "price", "picture"])
def test_one_further_click_brings_an_item_with_all_its_columns(column):
    document = page_of(FRAME.format(APART))
    draft, node = draft_of(document, "Elm"), clicks_in(document, "Ash")[column]
    assert table_of(draft.page, document)["title"] == TABLE["title"][1:]
    assert draft.column_missing(node) == column
    assert table_of(draft.widen(column, node).page, document) == TABLE


@pytest.mark.parametrize("xpath", ["//h1", "//nav/a[2]", "//p[@class='kicker']"])
def test_other_things_near_the_list_are_no_missed_cells(xpath):
    document = page_of(FRAME.format(APART))
    assert draft_of(document, "Elm").column_missing(select(xpath, document)[0]) is None


def test_a_second_click_makes_a_list_of_what_seemed_a_lone_item():
    between = each("<section><h2>On {name}</h2>Notes</section>", "ABCDE")
    document = page_of(f"<div>{each(LARGE, FIRST)}</div>{between}<ul>{each(CARD, REST)}</ul>")
    draft, node = draft_of(document, "Ash"), clicks_in(document, "Elm")["title"]
    assert not draft.page.is_list
    assert draft.column_missing(node) == "title"
    assert table_of(draft.widen("title", node).page, document) == TABLE


@pytest.mark.parametrize("kind", LISTS)
def test_the_selectors_hold_on_a_page_of_other_items(kind):
    page = from_clicks(page_of(FRAME.format(LISTS[kind])), "Ash")
    other = page_of(FRAME.format(LISTS[kind].replace("Ash", "Fir").replace("Elm", "Bay")))
    renamed = {c: [v.replace("Ash", "Fir").replace("Elm", "Bay") for v in TABLE[c]] for c in TABLE}
    assert table_of(page, other) == renamed


def test_leaving_out_one_item_keeps_the_other_layout():
    document = page_of(FRAME.format(APART))
    draft = draft_of(document, "Ash").exclude("title", clicks_in(document, "Elm")["title"])
    assert table_of(draft.page, document)["title"] == [t for t in TABLE["title"] if "Elm" not in t]


@pytest.mark.parametrize(
    "stranger",
    [
        '<div><h2><a href="/letter">Get our letter</a></h2><p>Only £1.50</p></div>',
        each(LARGE.replace('"lead"', '"lead sponsored"'), ["Fir"]),
        f"<div><h2>Seen lately</h2>{each(LARGE, ['Fir', 'Bay'])}</div>",
        each(LARGE, ["Elm"]),
    ],
    ids=["a box of another kind", "an advert", "a list of its own", "a copy of a row"],
)
def test_what_is_no_item_stays_out(stranger):
    document = page_of(f"<ul>{each(CARD, TREES[:4])}{stranger}{each(CARD, TREES[4:])}</ul>")
    assert table_of(from_clicks(document, "Ash"), document) == TABLE


def with_changed_rows(old, new):
    rows = (each(CARD.replace(old, new) if n % 3 == 2 else CARD, [e]) for n, e in enumerate(TREES))
    return page_of(f"<ul>{''.join(rows)}</ul>")


PRICE = '<span class="price">£{size}.50</span>'
REDUCED = '<del class="old">£99.00</del><strong class="sale">£{size}.50</strong>'


def test_a_title_without_its_link_is_still_the_title():
    document = with_changed_rows('<a href="/trees/{name}">{name} tree</a>', "{name} tree")
    assert table_of(from_clicks(document, "Ash"), document)["title"] == TABLE["title"]


def test_a_reduced_price_is_the_price():
    document = with_changed_rows(PRICE, REDUCED)
    assert table_of(from_clicks(document, "Ash"), document) == TABLE


def test_a_click_on_a_reduced_price_takes_the_usual_ones_after_a_second():
    document = with_changed_rows(PRICE, REDUCED)
    draft, _ = Draft(document, PageType()).add_column(select("h3 a", document)[0])
    draft, column = draft.add_column(select(".sale", document)[0])
    assert table_of(draft.page, document)[column] == [None, None, "£5.50"] * 2
    usual = select(".price", document)[0]
    assert draft.column_missing(usual) == column
    assert table_of(draft.widen(column, usual).page, document)[column] == TABLE["price"]


@pytest.mark.parametrize(
    "instead",
    ["", "<em>Sold out</em>", "<del>£9.00</del>", "<small>12 cm</small>"],
)
def test_a_missing_value_is_not_filled_with_another(instead):
    document = with_changed_rows(PRICE, instead)
    prices = [None if n % 3 == 2 else price for n, price in enumerate(TABLE["price"])]
    assert table_of(from_clicks(document, "Ash"), document)["price"] == prices


def test_a_value_that_few_rows_have_is_not_looked_for_in_another_layout():
    markup = LISTS["a large first item"].replace("<h3>", "<small>Our pick</small><h3>", 1)
    document = page_of(markup.replace('<p class="kicker">Our choice</p>', "<u>Our gift</u>"))
    picks = {"title": select("h3 a", document)[:1], "note": select("small", document)}
    notes = table_of(infer_page(document, picks, single=False), document)["note"]
    assert notes == [None, "Our pick", None, None, None, None]


def test_another_badge_is_another_field():
    badge = '<div class="label-{0}-box"><div class="{0}">{1}</div></div>'
    badges = [badge.format("new", "Fresh"), badge.format("gone", "Sold"), ""] * 2
    rows = (each(CARD.replace("<h3>", f"{e}<h3>"), [n]) for n, e in zip(TREES, badges, strict=True))
    document = page_of(f"<ul>{''.join(rows)}</ul>")
    picks = {"title": select("h3 a", document)[:1], "new": select(".new", document)[:1]}
    page = infer_page(document, picks, single=False)
    assert table_of(page, document)["new"] == ["Fresh", None, None] * 2


def test_a_large_item_is_named_so_that_a_page_without_it_gains_no_row():
    page = from_clicks(page_of(FRAME.format(APART)), "Ash")
    later = page_of(FRAME.format(f'<div class="top">Page 2</div><ul>{each(CARD)}</ul>'))
    assert table_of(page, later) == TABLE


def test_two_clicks_whose_places_are_swapped_between_layouts():
    one, other = (
        "<li class=a><p>{name}</p><p>x{n}</p></li>",
        "<li class=b><p>y{n}</p><p>{name}</p></li>",
    )
    document = page_of(f"<ul>{each(one, TREES[:3])}{each(other, TREES[3:])}</ul>")
    clicks = select("//p[.='Ash' or .='Larch']", document)
    assert table_of(infer_page(document, {"name": clicks}, single=False), document)["name"] == TREES


@pytest.mark.parametrize("seed", range(60))
def test_clicks_in_two_items_of_any_make_are_both_taken(seed):
    rng = random.Random(seed)

    def layout():
        tags = rng.choices(["p", "span", "b", "h3"], k=3)
        parts = [
            f"<{tag}>{text}</{tag}>"
            for tag, text in zip(tags, ["{name}", "£{size}", "Hardy"], strict=True)
        ]
        rng.shuffle(parts)
        parts[0] = rng.choice(["{}", "<div>{}</div>"]).format(parts[0])
        return f'<li class="{rng.choice(["", "a", "b"])}">{"".join(parts)}</li>'

    lists = (f"<ul>{each(layout(), names)}</ul>" for names in (TREES[:2], TREES[2:]))
    document = page_of(rng.choice(["{}{}", "<div>{}</div><section>{}</section>"]).format(*lists))
    clicks = select("//*[text()='Ash' or text()='Larch']", document)
    names = table_of(infer_page(document, {"name": clicks}, single=False), document)["name"]
    assert {"Ash", "Larch"} <= set(names)
