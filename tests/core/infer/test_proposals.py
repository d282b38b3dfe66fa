import json

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft, propose_details, propose_lists
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, each, page_of, table_of

LINKS = each('<li><a href="/about/{n}">About our {name} woods</a></li>', TREES * 2)


def test_the_main_list_is_proposed_with_useful_columns_only():
    cards = each(
        '<article><a href="/{name}"><img src="/{name}.jpg"></a><h3><a href="/{name}">{name} '
        "tree</a>"
        '</h3><p><b>Price:</b> <span>£{size}.{n}0</span></p><span class="sr-only">{name} '
        "tree</span>"
        '<a href="/{name}">Read more about {name}</a><button>Buy</button></article>'
    )
    document = page_of(f"<nav><ul>{LINKS}</ul></nav><main>{cards}</main>")
    table = table_of(propose_lists(document)[0], document)
    assert {name: values[0] for name, values in table.items()} == {
        "title": "Ash tree",
        "price": "£3.00",
        "url": "http://shop.test/Ash",
        "image": "http://shop.test/Ash.jpg",
    }


def test_a_table_is_proposed_as_a_table():
    rows = each("<tr><td>{name}<td>{size} m<td>19{n}0")
    document = page_of(f"<table><tr><th>Tree<th>Full height<th>Planted{rows}</table>")
    page = propose_lists(document)[0]
    assert page.table == "table"
    assert list(table_of(page, document)) == ["tree", "full_height", "planted"]


def test_a_page_of_prose_has_no_list():
    assert propose_lists(page_of("<h1>Closed</h1><p>Back on Monday.</p><p>Sorry.</p>")) == []


def test_what_a_page_declares_is_offered():
    data = {"@type": "Product", "name": "Pot", "offers": {"@type": "Offer", "price": "4.50"}}
    document = page_of(
        '<meta property="og:title" content="Pot"><meta property="og:image" content="/pot.jpg">'
        f'<script type="application/ld+json">{json.dumps(data)}</script>'
    )
    values = table_of(PageType(fields=propose_details(document)), document)
    assert values == {"name": ["Pot"], "price": ["4.50"], "image": ["/pot.jpg"]}


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<b>Unit weight:</b> <u>{size} kg</u>", "unit_weight"),
        ('<u itemprop="addressLocality">{name}ford</u>', "address_locality"),
        ("<u>£{size}.99</u>", "price"),
        ("<u>{size} March 2024</u>", "date"),
        ("<u>{size} comments</u>", "comments"),
        ('<i class="icon icon-mileage"></i><u>{size}000</u>', "mileage"),
    ],
)
def test_a_column_is_named_by_the_best_evidence(markup, name):
    document = page_of(each("<div class=item><h3>{name}</h3><p>" + markup + "</p></div>"))
    assert Draft(document, PageType()).add_column(select("//u", document)[0])[1] == name
