"""Each group of weights has a page that comes out right with it, and wrong without it."""

import ast
import logging
import re
from pathlib import Path

import pytest

import rowpick.infer
from rowpick.building import suggest_pages
from rowpick.document.selecting.selectors import select
from rowpick.extract.following.next_page import read_next
from rowpick.infer import (
    Choice,
    Draft,
    find_next,
    find_total,
    for_both_pages,
    propose_lists,
    suggest_key,
)
from rowpick.infer.details.proposal import Relatives, propose_item
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS
from rowpick.infer.selectors.steps import _class_steps
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, each, page_of, table_of
from tests.support.repairs import mend_page

OTHERS = ["Maple", "Oak", "Rowan", "Willow"]
PRICES = [f"£{len(name)}" for name in TREES]
CARD = '<div class="card"><h3><a href="/{name}">{name} tree</a></h3><p>£{size}</p></div>'
TITLES = [f"{name} tree" for name in TREES]
CASES = {}


def needs(*switches, gives):
    """A switch is a group of the table, or one weight of it after a colon."""
    return lambda case: CASES.update(dict.fromkeys(switches, (case, gives)))


def proposed(markup, column="title"):
    document = page_of(markup)
    pages = propose_lists(document)
    return table_of(pages[0], document).get(column) if pages else None


def picked(markup, xpath, *, then=None, single=False):
    """What a click gives in its own page, or `then` in another page of the site."""
    page = clicked(page_of(markup), single, value=xpath)
    return table_of(page, page_of(then or markup)).get("value")


@needs("points.prominence", "points.prominence:in_boilerplate_tag", gives=TITLES)
def a_longer_list_in_the_sidebar():
    aside = each(CARD.replace("card", "teaser").replace("tree", "seed {n}"), OTHERS * 3)
    return proposed(f"<aside>{aside}</aside><section>{each(CARD)}</section>")


@needs("points.prominence:in_boilerplate_class", gives=TITLES)
def a_longer_list_of_related_items():
    related = each(CARD.replace("card", "teaser").replace("tree", "seed {n}"), OTHERS * 3)
    return proposed(f'<div class="related">{related}</div><section>{each(CARD)}</section>')


@needs("points.facts", gives=["300 g"])
def a_table_of_facts():
    return picked("<table><tr><th>Weight<td>300 g<tr><th>Colour<td>Red<tr><th>Year<td>1999", "//td")


def proposed_item(column):
    item = "<title>{0}</title><h1>The Shop</h1><h2>{0}</h2><p>Free delivery</p><p><b>£{1}</b></p>"
    document, sibling = (page_of(item.format(name, len(name))) for name in ("Ash", "Birch"))
    page = propose_item(document, relatives=Relatives((sibling,)))
    return table_of(page, sibling).get(column)


@needs("points.page_title", gives=["Birch"])
def the_sites_name_as_the_main_heading():
    return proposed_item("title")


@needs("points.own_value", gives=["£5"])
def a_price_among_the_templates_words():
    return proposed_item("price")


@needs("points.prominence:in_main", gives=TITLES)
def a_like_list_before_the_main_part():
    before = each(CARD.replace("card", "teaser").replace("tree", "seeds"))
    return proposed(f"<section>{before}</section><main>{each(CARD)}</main>")


@needs("points.fragment", gives=TREES[:3])
def a_short_table_of_many_like_cells():
    rows = each("<tr><td>{name}<td>tall<td>green<td>{size} m<td>wet<td>sun", TREES[:3])
    return picked(f"<table>{rows}</table>", "//td")


@needs("points.row_level", gives=TITLES)
def rows_on_shelves():
    shelves = (f"<section>{each(CARD, names)}</section>" for names in (TREES[:3], TREES[3:]))
    return picked("".join(shelves), "//h3/a")


@needs("points.shortlist", "points.main_list", gives=TITLES)
def a_list_after_many_small_repeats():
    pairs = each('<div class="box{n}"><i>a</i><i>b</i></div>', TREES * 6)
    return proposed(f"{pairs}<section>{each(CARD)}</section>")


@needs("points.main_list:lines_of_a_form", gives=TITLES[:3])
def a_search_form_over_a_short_list():
    options = each("<option>Only the {name} woods", TREES * 2)
    line = f"<tr><td>By {{name}}<td><select name={{name}}>{options}</select>"
    return proposed(f"<form><table>{each(line, OTHERS)}</table></form>{each(CARD, TREES[:3])}")


@needs("points.main_list:before_main_heading", gives=TITLES)
def a_like_list_before_the_heading():
    before = each(CARD.replace("card", "teaser").replace("tree", "seeds"))
    return proposed(f"<section>{before}</section><h1>Trees</h1><div>{each(CARD)}</div>")


@needs("points.item:price_or_date", gives=TITLES)
def priced_items_after_a_like_list():
    before = each(CARD.replace("card", "teaser").replace("tree", "seeds").replace("£", "#"))
    return proposed(f"<section>{before}</section><div>{each(CARD)}</div>")


@needs("points.item", gives=TITLES)
def items_beside_longer_notes():
    notes = each("<li><b>Note {n}</b><i>Water the {name} well</i></li>")
    return proposed(f"<ul>{notes}</ul><section>{each(CARD)}</section>")


@needs("points.row_worth", "points.row_selector", gives=TITLES)
def like_cards_outside_the_list():
    aside = f"<aside><h2>Popular</h2>{each(CARD, OTHERS)}</aside>"
    return picked(f"<section>{each(CARD)}</section>{aside}", "//h3/a")


@needs("similarity.membership", gives=TITLES)
def an_advert_among_the_rows():
    advert = '<div class="card sponsored"><h3><a href="//ads.test">Buy</a></h3></div>'
    return picked(each(CARD, TREES[:3]) + advert + each(CARD, TREES[3:]), "//h3/a")


@needs("similarity.rows", gives=PRICES)
def a_plain_list():
    return picked(each(CARD), "//p")


@needs("points.cell_selector", "similarity.cells", gives=["3 beds", None, "4 beds"] * 2)
def a_value_that_some_rows_lack():
    rows = [("3 beds", "1 bath"), ("2 baths",), ("4 beds", "2 baths")] * 2
    spans = ("".join(f"<span>{fact}</span>" for fact in facts) for facts in rows)
    items = (f"<li><h3>{name}</h3>{facts}</li>" for name, facts in zip(TREES, spans, strict=True))
    return picked(f"<ul>{''.join(items)}</ul>", "//span")


@needs("similarity.roles", gives=PRICES)
def a_first_item_in_another_layout():
    large = '<article><h2><a href="/Ash">Ash tree</a></h2><b class="now">£3</b></article>'
    row = CARD.replace("<p>", '<p class="price">')
    return picked(large + each(row, TREES[1:]), "//p")


@needs("points.single_value", "points.single_value:sibling_pages", gives=["£9"])
def a_class_that_other_pages_give_to_something_else():
    first = page_of('<h1>Pot</h1><p class="sum lead">£4</p>')
    other = page_of('<h1>Urn</h1><div class="sum">Back in May, we hope</div><p class="lead">£9</p>')
    draft = Draft(first, PageType(), single=True, siblings=(other,))
    draft, name = draft.add_column(select("p", first)[0])
    return table_of(draft.page, other)[name]


@needs("points.title", "points.title_text", gives=TITLES)
def a_title_after_other_words():
    row = '<li><a href="/{n}"><i>Grown in bed {n}</i><br><b class="name">{name} tree</b></a></li>'
    return proposed(f"<ul>{each(row)}</ul>")


@needs("points.column", gives=["title", "price", "url", "text", "badge"])
def a_badge_and_a_code_before_the_price():
    row = '<li><u>ZX{n}</u><h3><a href="/{n}">{name} tree</a></h3>@<p>£{size}</p></li>'
    rows = each(row.replace("@", "<q>New</q>"), TREES[:2]) + each(row.replace("@", ""), OTHERS)
    return list(propose_lists(page_of(f"<ul>{rows}</ul>"))[0].fields)


@needs("points.row_link", gives=[f"http://shop.test/{name}" for name in TREES])
def a_tables_own_link_after_another():
    row = '<tr><td><a href="/by/{n}">Z{n}</a><td><a href="/{name}">The common {name}</a><td>{size}'
    return proposed(f"<table><tr><th>Zone<th>Tree<th>Height{each(row)}</table>", "url")


@needs("points.key", gives="sku")
def a_code_beside_a_title():
    return suggest_key(PageType(), {"title": TREES, "sku": [f"T{n}" for n in range(6)]})


def next_url(markup, then=None):
    selector = find_next(page_of(markup))
    found = selector and read_next(selector, page_of(then or markup))
    return found and found.url.removeprefix("http://shop.test/list")


@needs("points.second_page", gives=["£5"])
def a_former_price_on_the_second_page():
    first = page_of(each(CARD))
    second = page_of(each(CARD.replace("<p>", '<p class="was">£99</p><p>'), OTHERS[:1]))
    page = PageType(rows=".card", fields={"price": "p"})
    mended = for_both_pages(page, first, second, [Choice("selector", "price")])
    return table_of(mended, second)["price"] if ".was" in mended.fields["price"].select else None


@needs("points.framed_list", gives=("iframe", "div.card"))
def a_full_list_in_a_frame_beside_a_short_one():
    own = each(CARD.replace("card", "teaser").replace("tree", "seeds for spring"), OTHERS)
    document = page_of(f"{own}<iframe srcdoc='{each(CARD)}'></iframe>")
    return next(suggest_pages(None, document, single=False)).rows


@needs("points.next_link", gives="?p=2")
def a_next_link():
    return next_url('<a href="/help">Help</a><a href="?p=2">Next</a>')


@needs("points.next_link:counts_further_on", gives="?start=20")
def an_arrow_that_counts_rows():
    return next_url('<p class="pager"><a href="?start=20">›</a></p>')


@needs("points.next_link:named_otherwise", gives=None)
def an_arrow_to_the_last_page():
    return next_url('<p class="pager"><a class="last" href="?p=9">›</a></p>')


@needs("points.next_link:another_site", gives=None)
def a_ring_of_sites():
    return next_url('<a href="http://ring.test/">Next</a>')


@needs("points.next_link:names_an_article", gives=None)
def the_next_article():
    return next_url('<a rel="next" href="/oaks">How to bring a young oak through the winter</a>')


@needs("risk.labels:extra_word", gives=["£9"])
def a_slogan_before_the_value():
    page = '<h1>Shop</h1><div><label>{}</label><span class="due">£{}</span></div>'
    first = page.format("Buy it now or it is all gone", 4)
    return picked(first, "//span", then=page.format("Just in", 9), single=True)


@needs("risk.labels:before_a_block", gives=["Stone"])
def a_heading_about_the_item_before_a_block():
    page = "<h1>Shop</h1><h2>{0} details</h2><div><div><div><span>{1}</span></div></div>{2}</div>"
    first, other = (page.format(*e, "<br>" * 12) for e in (("Pot", "Clay"), ("Urn", "Stone")))
    return picked(first, "//span", then=other, single=True)


@needs("points.title:compound", gives=TITLES)
def a_link_around_the_title_and_more():
    row = '<li><a href="/{n}"><b class="name">{name} tree</b> <i>from bed {n}</i></a></li>'
    return proposed(f"<ul>{each(row.replace('<a ', '<a class=title '))}</ul>")


@needs("similarity.membership:classes_among_classless", gives=TREES)
def a_line_with_a_class_among_rows_without():
    row = "<li><a href=/{n}>{name}</a><i>tall</i><u>£{size}</u></li>"
    note = '<li class="hint"><i>Tip</i><u>Water well</u></li>'
    return picked(f"<ul>{each(row, TREES[:3])}{note}{each(row, TREES[3:])}</ul>", "//a")


@needs("similarity.cells:lacks_label", gives=["Kent", None, "Fife"] * 2)
def a_line_without_the_label():
    lines = (
        "<b>From:</b> <i>Kent</i></p><p><i>Hardy</i>",
        "<i>Rare</i>",
        "<b>From:</b> <i>Fife</i>",
    )
    rows = (
        f"<li><h3>{name}</h3><p>{line}</p></li>"
        for name, line in zip(TREES, lines * 2, strict=True)
    )
    return picked(f"<ul>{''.join(rows)}</ul>", "//i")


@needs("points.total", gives=".sum")
def a_stated_total():
    document = page_of(f'<p class="sum">Showing 1–6 of 40</p>{each(CARD)}')
    return find_total(PageType(rows=".card"), document)


@needs("similarity.redesigned", gives=[f"£{len(name)}" for name in OTHERS])
def new_items_in_a_new_design():
    page = PageType(rows=".card", fields={"name": "h3", "price": "p"})
    new = page_of(each('<li><b>£{size}</b><h2><a href="/{n}">{name} tree</a></h2></li>', OTHERS))
    return table_of(mend_page("list", page, page_of(each(CARD)), new)[0], new).get("price")


@needs("risk.tags", gives=PRICES)
def a_badge_that_only_the_next_page_has():
    row = '<li><b>{name}</b><span class="price">£{size}</span></li>'
    return picked(each(row), "//span", then=each(row.replace("<span", "<span>New</span><span")))


@needs("risk.classes", gives=PRICES)
def a_generated_class_that_changes():
    row = '<li><b>{name}</b><span class="css-1x9k2f amount-due">£{size}</span></li>'
    return picked(each(row), "//span", then=each(row.replace("1x9k2f", "7hq3z0")))


@needs("risk.attributes", gives=["£9"])
def a_tooltip_about_the_item():
    page = '<h1>Pot</h1><p><span class="cost" title="{}">£{}</span></p>'
    first, other = page.format("Cheap today", 4), page.format("Sold fast", 9)
    return picked(first, "//span", then=other, single=True)


@needs("risk.positions", gives=["£9"])
def a_line_that_other_pages_add():
    page = '<h1>Pot</h1><div><p>Clay</p>{0}<p width="80">£{1}</p>{0}</div>'
    first, other = page.format("", 4), page.format("<p>Frost-proof</p>", 9)
    return picked(first, "//p[2]", then=other, single=True)


@needs("risk.vagueness", gives=["Urn"])
def a_vague_class_that_other_pages_use_earlier():
    page = '{}<div id="product"><div><div><span class="value">{}</span></div></div></div>'
    first, other = page.format("", "Pot"), page.format('<span class="value">Sale</span>', "Urn")
    return picked(first, "//span", then=other, single=True)


@needs("risk.paths", gives=["Urn"])
def a_bare_tag_that_other_pages_use_earlier():
    page = '{}<div class="product"><section><b>{}</b></section></div>'
    return picked(
        page.format("", "Pot"), "//b", then=page.format("<b>Sale</b>", "Urn"), single=True
    )


@needs("risk.labels", gives=["£9"])
def another_value_before_the_value():
    page = '<h1>Shop</h1><div><span>{}</span><span class="due">£{}</span></div>'
    first, other = page.format("Clay pot", 4), page.format("Stone urn", 9)
    return picked(first, "//span[2]", then=other, single=True)


@needs("risk.landmarks", gives=PRICES)
def a_currency_that_other_pages_change():
    row = '<li><b>{name}</b><span class="price">£{size}</span></li>'
    return picked(each(row.replace("£", "$")), "//span", then=each(row))


@needs("risk.beside_rows", gives=PRICES)
def a_second_line_that_a_later_page_moves():
    notes = '<p class="note">Hardy</p><p class="soil">Clay</p>'
    row = '<h2 class="tree">{name}</h2>' + notes + '<div class="price">£{size}</div>'
    page = clicked(page_of(each(row)), name="//h2", price="//div")
    return table_of(page, page_of(each(row.replace(notes, ""))))["price"]


@needs("risk.row_contexts", gives=TREES)
def a_menu_that_only_the_next_page_has():
    trees = f'<ul class="trees">{each("<li><b>{name}</b> £{size}</li>")}</ul>'
    return picked(trees, "//b", then=f"<ul><li><b>Back</b></li></ul>{trees}")


@needs("risk.filters", gives=[*PRICES[:3], None, *PRICES[4:]])
def a_cell_left_out_for_its_class():
    def page(guess):
        row = '<li><b>{name}</b><span class="price">£{size}</span></li>'
        odd = f'<li><b>Elm</b><span class="price guess">{guess}</span></li>'
        return page_of(f"<ul>{each(row, TREES[:3])}{odd}{each(row, TREES[4:])}</ul>")

    first = page("£7")
    draft, _ = Draft(first, PageType()).add_column(select("b", first)[0])
    draft, name = draft.add_column(select("span", first)[0])
    draft = draft.exclude(name, select(".guess", first)[0])
    return table_of(draft.page, page("£8"))[name]


@needs("risk.next_selectors", gives="?p=3")
def a_class_that_the_next_page_also_gives_to_its_last_link():
    link = '<a class="to-right" href="?p={}">{}</a>'
    first, second = link.format(2, "Next"), link.format(9, "Last") + link.format(3, "Next")
    return next_url(first, second)


@pytest.fixture
def switch_off(monkeypatch):
    def switch(group, _, name):
        for weight in [name] if name else list(vars(WEIGHTS[group])):
            monkeypatch.setattr(WEIGHTS[group], weight, 0)
        _class_steps.cache_clear()

    yield lambda text: switch(*text.partition(":"))
    _class_steps.cache_clear()


@pytest.mark.parametrize("switch", dict.fromkeys([*WEIGHTS, *CASES]))
def test_a_page_goes_wrong_without_these_weights(switch, switch_off):
    case, right = CASES[switch]
    assert case() == right
    switch_off(switch)
    assert case() != right


SOURCES = [each.read_text("utf-8") for each in Path(rowpick.infer.__file__).parent.rglob("*.py")]


def test_the_code_and_the_table_name_the_same_weights():
    for source in SOURCES:
        groups = {"THRESHOLDS": THRESHOLDS}
        for names, values in re.findall(r"(?m)^([\w, ]+) = (WEIGHTS\[.*)", source):
            found = (WEIGHTS[name] for name in re.findall(r'"(.+?)"', values))
            groups |= zip(names.split(", "), found, strict=True)
        for group, name in re.findall(rf"\b({'|'.join(groups)})\.(\w+)", source):
            assert hasattr(groups[group], name)
    words = set(re.findall(r"\w+", "".join(SOURCES).lower()))
    assert all(words.issuperset(vars(group)) for group in (THRESHOLDS, *WEIGHTS.values()))


def test_no_weight_is_written_in_the_code():
    nodes = (node for source in SOURCES for node in ast.walk(ast.parse(source)))
    numbers = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert {each for each in numbers if isinstance(each, float)} <= {0, 1}


def test_a_ranking_says_why_in_the_log(caplog):
    with caplog.at_level(logging.DEBUG, "rowpick"):
        proposed(f"<nav><ul>{each('<li><a href=/{n}>{name}</a>')}</ul></nav><main>{each(CARD)}")
    winner, loser = (line for line in caplog.messages if line.startswith("Main list"))
    assert re.match(r"Main list, choice 1: about 6 like /html/body/main/div.* scores", winner)
    assert "prominence +0.26" in winner
    assert "prominence -1.90" in loser
