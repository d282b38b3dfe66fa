"""Records that are made only of like lines are rows, and their lines are not."""

from itertools import permutations

import pytest

from tests.support.pages import TREES, clicked, each, page_of, table_of

GOODS = [
    {"Brand": "Ash", "Maker": "Mill", "Price": "12"},
    {"Brand": "Box", "Price": "15", "Offer": "9"},
    {"Brand": "Elm", "Plant": "Dock", "Colour": "Red", "Price": "31"},
    {"Brand": "Yew", "Maker": "Forge", "Price": "8"},
]
RECORDS = {
    "spans": ("<div>{}</div>", "<div><span>{}:</span><span>{}</span></div>"),
    "no colons": ("<div>{}</div>", "<div><span>{}</span><span>{}</span></div>"),
    "bold labels": ("<ul>{}</ul>", "<li><b>{}:</b> {}</li>"),
    "paragraphs": ('<div class="item">{}</div>', '<p class="line"><b>{}</b> <i>{}</i></p>'),
    "definitions": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "tables": ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
    "tables without th": ("<table>{}</table>", "<tr><td>{}:</td><td>{}</td></tr>"),
    "a grid": ("<div>{}</div>", "<div>{}:</div><div>{}</div>"),
}


def records(kind, goods=GOODS):
    record, line = RECORDS[kind]
    lines = ("".join(line.format(*pair) for pair in each.items()) for each in goods)
    return page_of(f"<main>{''.join(map(record.format, lines))}</main>")


def showing(text):
    return f"//*[.='{text}'] | //li/text()[.=' {text}']"


@pytest.mark.parametrize("goods", [GOODS, GOODS + [{**e, "Brand": "Fir"} for e in GOODS] * 4])
@pytest.mark.parametrize("kind", RECORDS)
def test_a_value_goes_by_its_label(kind, goods):
    document = records(kind, goods)
    makers, prices = ([each.get(label) for each in goods] for label in ("Maker", "Price"))
    assert table_of(clicked(document, maker=showing("Mill")), document) == {"maker": makers}
    both = clicked(document, price=showing("12"), maker=showing("Mill"))
    assert table_of(both, document) == {"price": prices, "maker": makers}


CELLS = each(
    "<ul><li class=x><a href=/{n}>{name}</a></li><li class=x>{n} May 2020</li>"
    "<li class=x>£{size}</li><li class=x>Bed by the {name}</li></ul>"
)


@pytest.mark.parametrize("xpath", ["//li[1]/a", "//li[2]", "//li[3]", "//li[4]"])
def test_cells_that_all_share_one_class_are_no_rows(xpath):
    document = page_of(CELLS)
    assert len(table_of(clicked(document, value=xpath), document)["value"]) == len(TREES)


def test_two_columns_among_cells_that_look_all_alike():
    document = page_of(
        each("<ul>" + "<li class=x>{name} wood</li><li class=x>{name} bark</li>" * 2 + "</ul>")
    )
    table = table_of(clicked(document, wood="//li[1]", bark="//li[2]"), document)
    assert table == {part: [f"{name} {part}" for name in TREES] for part in ("wood", "bark")}


def test_items_on_shelves_that_open_with_a_category_are_rows():
    card = "<div><span>{}</span><h3>{}</h3></div>"
    kinds = ["Hardy", "Tall", "Rare", "Tall", "Hardy", "Rare"]
    cards = list(map(card.format, kinds, TREES))
    document = page_of("".join(f"<section>{''.join(cards[n : n + 3])}</section>" for n in (0, 3)))
    assert table_of(clicked(document, name="//h3"), document)["name"] == TREES


@pytest.mark.parametrize(
    "line",
    [
        '<li><i class="icon icon-{}"></i> {}</li>',
        '<li><i class="fa fa-{}"></i><span>{}</span></li>',
        '<li><svg><use href="#{}"></use></svg><span>{}</span></li>',
        '<li><img src="/icons/{}.png" width="16"><span>{}</span></li>',
        '<li><span class="icon"><i class="fa fa-{}"></i></span><span>{}</span></li>',
    ],
    ids=["before text", "before an element", "a drawing", "a picture", "in a wrapper"],
)
def test_a_value_goes_by_its_icon_where_lines_swap_places(line):
    def row(name, order):
        lines = "".join(line.format(icon, f"{name} {icon}") for icon in order)
        return f"<div class=card><h3>{name}</h3><ul>{lines}</ul></div>"

    usual = ("map", "user", "tag")
    swapped = page_of("".join(map(row, TREES, permutations(usual))))
    for document in (swapped, page_of("".join(row(name, usual) for name in TREES))):
        page = clicked(document, name="//h3", user="//*[normalize-space()='Ash user'][not(span)]")
        assert table_of(page, swapped)["user"] == [f"{name} user" for name in TREES]
