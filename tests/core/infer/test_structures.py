"""One small page for each way in which sites lay out a list."""

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, each, page_of, table_of

SIZES = [f"£{len(name)}" for name in TREES]
CARD = (
    '<div class="card"><h3><a href="/{name}">{name}</a></h3><span class="price">£{size}</span>'
    "</div>"
)
MENU = '<nav><ul><li><a href="/">Home</a></li><li><a href="/help">Help</a></li></ul></nav>'
PAIR = "<dt>{name}</dt><dd>£{size}</dd>"
HEAD = "<tr><th>Tree<th>Price"

LISTS = {
    "cards": each(CARD),
    "an advert between rows": each(CARD, TREES[:3])
    + '<div class="card sponsored"><h3><a href="//ads.test">Buy</a></h3></div>'
    + each(CARD, TREES[3:]),
    "headings between rows": f"<h2>A</h2>{each(CARD, TREES[:2])}<h2>C</h2>{each(CARD, TREES[2:])}",
    "zebra and state classes": "".join(
        each(CARD, [name]).replace('"card"', f'"card {state}"')
        for name, state in zip(
            TREES, ["odd first", "even is-active", "odd", "even"] * 2, strict=False
        )
    ),
    "split over like containers": "".join(
        f'<section class="shelf">{each(CARD, TREES[n : n + 2])}</section>' for n in (0, 2, 4)
    ),
    "split over unlike containers": '<div class="top"><div class="up">'
    f"{each(CARD, TREES[:3])}</div>"
    f'</div><div class="overflow">{each(CARD, TREES[3:])}</div>',
    "split over two tables": "".join(
        f'<div class="{part}"><table>{HEAD}{each("<tr><td>{name}<td>£{size}", names)}</table></div>'
        for part, names in (("latest", TREES[:3]), ("earlier", TREES[3:]))
    ),
    "dt and dd": f"<dl>{each(PAIR)}</dl>",
    "two tr for each row": "<table>"
    + each('<tr class="item"><td><a href="/{n}">{name}</a><tr class="more"><td><i>£{size}</i>')
    + "</table>",
    "a heading and what follows it": each(
        '<h2 class="tree">{name}</h2><p class="cost">£{size}</p>'
    ),
    "bare text after a label": each("<li><a href=/{n}>{name}</a><br><b>Price:</b> £{size}</li>"),
    "utility classes": each(
        '<div class="flex p-4 mt-2"><p class="text-lg font-bold">{name}</p>'
        '<p class="text-sm">£{size}</p></div>'
    ),
    "generated classes": each(
        '<div class="css-1x9k2f"><span class="css-9ak3">{name}</span>'
        '<span class="sc-bdVaJa">£{size}</span></div>'
    ),
    "a class of its own for each row": each(CARD.replace('"card"', '"card post-10{n}"')),
    "a header repeated": f"<table>{HEAD}{each('<tr><td>{name}<td>£{size}', TREES[:3])}"
    f"{HEAD}{each('<tr><td>{name}<td>£{size}', TREES[3:])}</table>",
    "a link to more, dressed as a row": each(CARD)
    + '<div class="card"><h3><a href="/all">See all trees</a></h3></div>',
    "related items below": f"<div>{each(CARD)}</div><div class='extra'><h2>You may also like</h2>"
    f"<div>{each(CARD, ['Oak', 'Yew'])}</div></div>",
}


@pytest.mark.parametrize("markup", LISTS.values(), ids=LISTS)
def test_one_click_for_each_column_takes_the_whole_list(markup):
    document = page_of(f"{MENU}<main><h1>Trees</h1>{markup}</main>")
    price = "//*[.='£5'][not(*)] | //text()[.=' £5']"
    page = clicked(document, name="//*[.='Birch'][not(*)]", price=price)
    assert table_of(page, document) == {"name": TREES, "price": SIZES}


def test_a_missing_value_leaves_a_gap_and_does_not_take_its_neighbour():
    rows = [("Ash", "3 beds", "1 bath"), ("Elm", "2 baths"), ("Oak", "4 beds", "2 baths")] * 2
    markup = "".join(
        f"<li><h3>{name}</h3>{''.join(f'<span>{fact}</span>' for fact in facts)}</li>"
        for name, *facts in rows
    )
    document = page_of(f"<ul>{markup}</ul>")
    page = clicked(document, name="//h3", beds="//span")
    assert table_of(page, document)["beds"] == ["3 beds", None, "4 beds"] * 2


def test_a_row_that_lacks_its_second_line_does_not_take_the_next_rows():
    document = page_of(f"<dl>{each(PAIR, TREES[:2])}<dt>Oak</dt>{each(PAIR, TREES[2:])}</dl>")
    page = clicked(document, name="//dt", price="//dd")
    assert table_of(page, document)["price"] == [*SIZES[:2], None, *SIZES[2:]]


def test_lasting_names_come_before_generated_ones_and_positions():
    document = page_of(
        each(
            '<article class="css-1x9k2f"><h3 class="sc-bdVaJa" itemprop="name">{name}</h3>'
            '<span class="css-77ak3 price">£{size}</span></article>'
        )
    )
    page = clicked(document, name="//h3", price="//span")
    written = [page.rows, *(field.select for field in page.fields.values())]
    assert written == ["article", "[itemprop='name']", ".price"]


def test_a_detail_is_found_by_its_label_so_a_missing_line_shifts_nothing():
    def details(*lines):
        rows = "".join(f"<tr><td>{label}<td>{value}" for label, value in lines)
        return page_of(f"<h1>Pot</h1><table>{rows}</table>")

    first = details(("Colour", "red"), ("Weight", "2 kg"), ("Height", "9 cm"))
    page = clicked(first, single=True, weight="//td[.='2 kg']")
    assert table_of(page, details(("Weight", "3 kg"), ("Height", "5 cm"))) == {"weight": ["3 kg"]}
    assert table_of(page, details(("Colour", "tan"), ("Height", "5 cm"))) == {"weight": [None]}


def test_a_picture_is_the_real_one_and_not_its_placeholder():
    lazy = '<li><img src="/blank.gif" data-src="/{name}.jpg"><b>{name}</b></li>'
    document = page_of(f'<ul><li><img src="/Oak.jpg"><b>Oak</b></li>{each(lazy)}</ul>')
    pictures = table_of(clicked(document, picture="//img"), document)["picture"]
    assert pictures == [f"http://shop.test/{name}.jpg" for name in ["Oak", *TREES]]


def test_a_headings_link_to_itself_is_no_part_of_its_text():
    document = page_of('<h1>Oaks<a class="anchor" href="#oaks">¶</a></h1><p>Tall.</p>')
    draft, name = Draft(document, PageType()).add_column(select("h1", document)[0])

    assert table_of(draft.page, document) == {name: ["Oaks"]}
