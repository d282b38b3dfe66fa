"""A price is one value, however many elements it is written in."""

import pytest

from rowpick.extract.extractor import extract
from rowpick.infer import infer_page, propose_lists, with_suggested_types
from tests.support.pages import page_of

PRICES = {
    "Alder": ("68", "50"),
    "Birch": ("9", "99"),
    "Cedar": ("124", "05"),
    "Elder": ("15", "95"),
}
SHAPES = [
    "€<i class=w>{}</i><sup class=f>{}</sup>",
    "<span><b>$</b><i class=w>{}</i><i class=f>{}</i></span>",
    "<i class=w>{}<i>.</i></i><i class=f>{}</i>",
    "<i class=w>{}</i><sup class=f>€{}</sup>",
]


def shop(shape):
    cards = (
        f"<article><h3><a href=/{name}>{name} tree</a></h3>"
        f"<p class=cost>{shape.format(*price)}</p></article>"
        for name, price in PRICES.items()
    )
    return page_of(f"<html lang=en><main>{''.join(cards)}</main>")


def numbers(page, document):
    rows = extract(with_suggested_types(page, document), document).rows
    columns = zip(*([cell.value for cell in row.cells.values()] for row in rows), strict=True)
    return [list(each) for each in columns if not str(each[0]).startswith(("Alder", "http"))]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("click", [None, "w", "f"])
def test_a_click_on_a_part_and_the_proposal_give_the_whole(shape, click):
    document = shop(shape)
    part = document.root.find(f".//*[@class='{click}']")
    page = (
        infer_page(document, {"price": [part]}, single=False)
        if click
        else propose_lists(document)[0]
    )
    assert numbers(page, document) == [[68.5, 9.99, 124.05, 15.95]]


def test_two_numbers_side_by_side_stay_two():
    document = shop("<i class=w>{}</i> <i class=f>{}</i>")
    page = infer_page(document, {"wins": [document.root.find(".//i")]}, single=False)
    assert numbers(page, document) == [[68, 9, 124, 15]]


@pytest.mark.parametrize("shape", ["<i>${}</i><b>${}</b>", "<s><i>{}</i></s><b>{}</b> €"])
def test_two_prices_side_by_side_stay_two(shape):
    document = shop(shape)
    page = infer_page(document, {"was": [document.root.find(".//i")]}, single=False)
    assert numbers(page, document) == [[68, 9, 124, 15]]
