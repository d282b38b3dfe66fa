"""Headings above rows, and lines across a table."""

import random

import pytest

from rowpick.recipe.model import PageType
from tests.support.pages import page_of, table_of


def headings(markup, select="h2", rows="li"):
    fields = {"head": {"select": select, "from": "heading"}, "row": "."}
    table = table_of(PageType(rows=rows, fields=fields), page_of(markup))
    return " ".join(f"{h or '-'}{r}" for h, r in zip(table["head"], table["row"], strict=True))


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        ("<h2>A</h2><ul><li>1<li>2</ul><h2>B</h2><ul><li>3</ul>", "A1 A2 B3"),
        ("<ul><li>1</ul><h2>A</h2><h2>B</h2><ul><li>2</ul><h2>C</h2>", "-1 B2"),
        ("<div><h2>A</h2></div><div><ul><li>1</ul></div><div><ul><li>2</ul></div>", "A1 A2"),
        ("<section><h2>A</h2><ul><li>1</ul></section><section><ul><li>2</ul></section>", "A1 -2"),
        (
            "<div><h2>A</h2><ul><li>1</ul></div><div><h2>B</h2></div><div><ul><li>2</ul></div>",
            "A1 -2",
        ),
        ("<h2>A</h2><ul><li>1</ul><h3>a</h3><ul><li>2</ul><h1>X</h1><ul><li>3</ul>", "A1 A2 -3"),
        ("<h2>A</h2><h1>X</h1><ul><li>1</ul>", "-1"),
        ("<h2>A</h2><ul><li>1</ul><aside><h1>Advert</h1></aside><ul><li>2</ul>", "A1 A2"),
        ("<h2>A</h2><ul><li><h2>x</h2>1<li>2</ul>", "Ax 1 A2"),
        ("<h2>A</h2><div><h2>B</h2><ul><li>1</ul></div><ul><li>2</ul>", "B1 A2"),
    ],
)
def test_a_row_gets_the_heading_that_a_reader_would_give_it(markup, wanted):
    assert headings(markup) == wanted


def test_bare_text_may_be_a_heading():
    nested = "<ul><li>A<ul><li>1<li>2</ul><li>B<ul><li>3</ul></ul>"
    assert headings(nested, "/html/body/ul/li/text()", "li li") == "A1 A2 B3"
    loose = "A<ul><li>1<li>2</ul>B<ul><li>3</ul>C"
    assert headings(loose, "/html/body/text()") == "A1 A2 B3"


@pytest.mark.parametrize("seed", range(30))
def test_two_levels_of_headings_with_any_wrappers(seed):
    chance = random.Random(seed)
    outer, inner, head = (chance.choice(["{}", f"<{t}>{{}}</{t}>"]) for t in ("main", "div", "a"))
    markup, years, months, number = "", [], [], 0
    for year in "ABC":
        groups = ""
        for month in [None, *"xyz"][chance.randint(0, 1) : chance.randint(2, 4)]:
            numbers = range(number, number := number + chance.randint(1, 3))
            title = head.format(f"<h3>{month}</h3>") if month else ""
            groups += inner.format(f"{title}<ul>{''.join(f'<li>{n}' for n in numbers)}</ul>")
            years += (f"{year}{n}" for n in numbers)
            months += (f"{month or '-'}{n}" for n in numbers)
        markup += outer.format(head.format(f"<h2>{year}</h2>") + groups)
    assert (headings(markup), headings(markup, "h3")) == (" ".join(years), " ".join(months))


@pytest.mark.parametrize("cell", ["th", "td"])
def test_a_title_across_a_table_is_no_part_of_its_headers(cell):
    table = f"<table><tr><{cell} colspan=2>{{}}<tr><th>Name<th>Votes<tr><td>{{}}<td>{{}}</table>"
    document = page_of(table.format("Abbey", "Ann", 5) + table.format("Brook", "Di", 7))
    found = table_of(PageType(table="table"), document)
    assert found == {"Name": ["Ann", "Di"], "Votes": ["5", "7"]}


@pytest.mark.parametrize("cell", ["th", "td"])
def test_a_section_row_heads_the_rows_of_a_table(cell):
    line = f"<tr><{cell} colspan=2>"
    document = page_of(
        f"<table><tr><th>Name<th>Votes{line}Abbey<tr><td>Ann<td>5{line}Brook<tr><td>Di<td>7</table>"
    )
    fields = {"ward": {"select": "[colspan]", "from": "heading"}, "name": {"column": "Name"}}
    found = table_of(PageType(table="table", fields=fields), document)
    assert found == {"ward": ["Abbey", "Brook"], "name": ["Ann", "Di"]}


def test_chosen_rows_of_tables_are_read_by_their_headers():
    document = page_of(
        "<table><tr><th>Name<th>Votes<tr class=x><td>Ann<td>5<tr><td>All<td>5</table>"
        "<table><tr><th>Votes<th>Name<tr class=x><td>7<td>Di</table>"
    )
    page = PageType(rows="tr.x", fields={"name": {"column": "Name"}})
    assert table_of(page, document) == {"name": ["Ann", "Di"]}
