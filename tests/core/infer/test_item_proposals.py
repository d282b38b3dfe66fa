import json

import pytest

from rowpick.building import for_served_html, suggest_pages
from rowpick.infer import Relatives, propose_item
from rowpick.infer.details.sameness import gist
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, each, page_of, table_of

ITEM = """<title>{name} tree | Nursery</title><meta property="og:title" content="{name} tree">
<meta property="og:description" content="The best trees in the county">
<script type="application/ld+json">{data}</script>
<header><h1><a href="/">Nursery</a></h1><p class="price">Free delivery over £50</p></header>
<main><h2>{name} tree</h2><p><del>£99.00</del> <b class="price">£{size}.50</b></p>
<p class="stock">{size} in stock</p><p class="status">Grown without peat</p>
<div class="text"><p>The {name} is a hardy tree, which does well in most gardens.</p>
<p>Plant it in autumn, and water it through its first summer.</p>
<div class="share"><a href="/s">Share</a></div></div>
<table class="facts"><tr><th>Height<td>{n} m<tr><th>Soil<td>Any<tr><th>Price<td>£{size}.50</table>
<dl class="terms"><dt>Returns:<dd>30 days<dt>Delivery:<dd>2 days</dl>
<ul class="more">{others}</ul></main><footer><p>Phone: 0123<br>Fax: 0124</p></footer>"""


def item(name):
    data = {"@type": "Product", "name": f"{name} tree", "sku": f"T-{name[0]}"}
    data |= {"offers": {"price": len(name) + 0.5, "priceCurrency": "GBP"}}
    others = each('<li><a href="/{name}">{name}</a> <b class="price">£1{n}</b>', sorted(TREES)[:4])
    values = {"name": name, "size": len(name), "n": TREES.index(name) + 2, "others": others}
    return page_of(ITEM.format(**values, data=json.dumps(data)))


def proposed(taken=(), row_of=None):
    names = ("Ash", "Birch", "Elm")
    document, *siblings = map(item, names)
    rows = tuple(map(row_of, names)) if row_of else ()
    page = propose_item(document, frozenset(taken), Relatives(tuple(siblings), rows))
    return {name: values[0] for name, values in table_of(page, item("Hazel")).items()}


def test_what_differs_between_siblings_is_proposed_and_nothing_else():
    assert proposed() == {
        "title": "Hazel tree",
        "price": "£5.50",
        "stock": "5 in stock",
        "body": "The Hazel is a hardy tree, which does well in most gardens.\n\n"
        "Plant it in autumn, and water it through its first summer.",
        "sku": "T-H",
        "Height": "6 m",
        "Soil": "Any",
    }


@pytest.mark.parametrize("taken", [("title", "price"), ("tree", "cost")])
def test_the_lists_columns_are_not_repeated_whatever_they_are_called(taken):
    found = proposed(taken, lambda name: (f"{name} Tree", f"{len(name)}.5"))
    assert list(found) == ["stock", "body", "sku", "Height", "Soil"]


def test_a_value_that_only_shares_its_name_with_the_lists_is_kept():
    found = proposed(["title"], lambda name: (f"{name[:2]}…",))
    assert found["item_title"] == "Hazel tree"


def test_the_title_is_found_in_a_siblings_other_layout():
    document = page_of("<h1 class=title>Ash</h1>")
    sibling = page_of("<title>Birch</title><h2 class=name>Birch</h2>")
    page = propose_item(document, relatives=Relatives((sibling,)))
    assert table_of(page, sibling) == {"title": ["Birch"]}


def test_one_page_alone_proposes_what_it_can_show():
    document = item("Ash")
    found = table_of(next(suggest_pages(None, document, single=True)), document)
    assert (found["title"], found["price"], found["Height"]) == (["Ash tree"], ["£3.50"], ["2 m"])
    assert "Fax" not in found


def test_only_what_a_script_writes_needs_the_browser():
    markup = "<h1>Ash</h1><p class=price>{}</p><dl><dt>Age:<dd>4<dt>Soil:<dd>Wet</dl>{}"
    served = page_of(markup.format("£4", ""))
    with_banner = page_of(markup.format("£4", "<div>We use cookies</div>"))
    assert not next(suggest_pages(with_banner, served, single=True)).browser
    assert next(suggest_pages(served, page_of(markup.format("", "")), single=True)).browser


def test_facts_are_found_again_in_another_source():
    markup = "<h1>Ash</h1><dl class={}><dt>Age:<dd>4<dt>Soil:<dd>Wet</dl>"
    live, served = page_of(markup.format("ready")), page_of(markup.format("facts"))
    page = for_served_html(PageType(pairs=".ready", browser=True), live, served)
    assert table_of(page, served) == {"Age": ["4"], "Soil": ["Wet"]}
    assert for_served_html(PageType(pairs=".ready"), live, page_of("<h1>Ash</h1>")) is None


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("£1,200.50", "1200.5", True),
        ("1.200,00 €", "1200", True),
        ("In stock", "https://schema.org/InStock", True),
        ("/a.jpg", "http://shop.test/a.jpg", True),
        ("12 kg", "12", False),
        ("£12.50", "£1250", False),
    ],
)
def test_values_are_compared_by_what_they_say(one, other, is_same):
    assert (gist(one) == gist(other)) == is_same
