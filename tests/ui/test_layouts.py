"""Clicks on lists that mix layouts, and on records made of labelled lines."""

from tests.core.infer.test_layouts import APART, FRAME, LISTS, TABLE
from tests.core.infer.test_record_lines import GOODS
from tests.support.prices import previewed

PRICES = previewed(TABLE["price"])


def test_a_click_in_a_large_first_item_takes_the_whole_list(user, site):
    site["/"] = FRAME.format(LISTS["a large first item"])
    user.open(site.url)
    user.pick(".lead h2 a")
    user.pick(".lead b")
    assert list(user.preview.values()) == [TABLE["title"], PRICES]


def test_a_second_click_brings_an_item_of_another_layout_with_all_its_columns(user, site):
    site["/"] = FRAME.format(APART)
    user.open(site.url)
    user.pick(".card h3 a")
    user.pick(".price")
    user.pick(".grower")
    assert user.preview["title"] == TABLE["title"][1:]
    user.pick(".lead h2 a")
    assert list(user.preview.values()) == [TABLE["title"], PRICES, TABLE["grower"]]
    assert "now takes that too" in user.guidance


def test_records_of_labelled_lines_are_rows(user, site):
    line = "<div><span>{}:</span> <span>{}</span></div>"
    records = ("".join(line.format(*pair) for pair in each.items()) for each in GOODS)
    site["/"] = "".join(f"<section>{each}</section><hr>" for each in records)
    user.open(site.url)
    user.pick("span + span", 1)
    user.pick("span + span", 2)
    assert user.preview == {"maker": ["Mill", "", "", "Forge"], "price": ["12", "15", "31", "8"]}
