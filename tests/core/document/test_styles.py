"""What a page hides is no part of a cell, and digits that stand apart stay apart."""

import pytest

from rowpick.document.styles.sheets import css_of, parse_sheet
from rowpick.document.visible_text import visible_text
from rowpick.extract.extractor import extract
from rowpick.infer import propose_lists
from rowpick.recipe.model import PageType
from tests.support.pages import page_of

OFF = "<style>.off { display: none }</style>"


def column(markup, field=".", **page):
    page = PageType.model_validate({"fields": {"x": field}} | page)
    return [row.cells["x"].value for row in extract(page, page_of(OFF + markup)).rows]


def rows_of(*insides):
    return "".join(f"<article>{each}</article>" for each in insides)


def table(markup, **page):
    rows = extract(PageType.model_validate({"table": "table"} | page), page_of(OFF + markup)).rows
    return [{name: cell.value for name, cell in row.cells.items()} for row in rows]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("€68<sup>50</sup>", "€68⁵⁰"),
        ("$19<sup>.99</sup>", "$19.99"),
        ("85 m<sup>2</sup>, 10<sup>−3</sup>", "85 m², 10⁻³"),
        ("1,234<sup><a>1</a></sup><sup>2</sup>", "1,234¹ ²"),
        ("345<sup>1,2</sup> 7<sup>[2]</sup> 1<sup>st</sup>", "345 1,2 7[2] 1st"),
        ("<b>68</b><i>50</i> 9<small><b>99</b></small>", "68 50 9 99"),
        ("<b>68</b>,<i>50</i>", "68,50"),
        ("H<sub>2</sub>O 3<sup>1</sup>/<sub>2</sub>", "H2O 3¹/₂"),
        ("20<!-- -->24 <mark>20</mark>25 1<wbr>000 12<i hidden>x</i>34", "2024 2025 1000 1234"),
    ],
)
def test_digits_in_separate_elements_are_not_glued(markup, text):
    assert visible_text(page_of(f"<p>{markup}</p>").root) == text


@pytest.mark.parametrize(
    ("css", "is_hidden"),
    [
        ("i { position: absolute; width: 1px; height: 1px; overflow: hidden }", True),
        ("i { clip: rect(1px, 1px, 1px, 1px) }", True),
        ("i { clip-path: inset(50%) }", True),
        ("i { position: absolute; left: -999em }", True),
        ("i { position: absolute; z-index: -1; opacity: 0 }", True),
        ("I { FONT-SIZE: 0 }", True),
        ("i:not(:focus):not(:focus-within) { clip: rect(0 0 0 0) }", True),
        ("p { @media (width >= 48rem) { & > i { display: none } } }", True),
        ('a { content: "}" } b { top: 0 } i { display: none } } @bad (', True),
        ("i { clip: rect(0, 0, 0, 0) } @media (min-width: 40em) { i { clip: auto } }", False),
        ("i { position: relative; left: -9999px; opacity: 0; font-size: 0.5em }", False),
        ("i { font-size: 0 } p i { font-size: 1rem }", False),
        ("i:unheard-of, i::after, i:after { display: none }", False),
        ("@container (width > 1px) { i { display: none } }", False),
        ("@supports not (color: red) { i { display: none } }", False),
    ],
)
def test_ways_to_hide(css, is_hidden):
    document = page_of(f"<style>{css}</style><p>Mug <i>Price</i></p>")
    assert visible_text(document.root) == ("Mug" if is_hidden else "Mug Price")


@pytest.mark.parametrize(
    ("media", "applies"),
    [
        ("", True),
        ("only screen and (min-width: 1200px)", True),
        ("not all and (min-width: 640px)", False),
        ("(max-width: 1024px), print", False),
        ("((max-width: 1px) or (hover: hover))", True),
        ("(orientation: portrait)", False),
        ("(max-device-width: 480px)", False),
        ("(min-width: calc(1px + 1px))", False),
        ("(width >)", False),
    ],
)
def test_media_queries_are_answered_for_a_desktop(media, applies):
    assert bool(parse_sheet(f"@media {media} {{ p {{ display: none }} }}").rules) == applies


def test_written_rules_read_back_the_same():
    css = ".md\\:a, [x='a, b'] > i { display: none !important } @layer top { .b { font-size: 0 } }"
    rules = parse_sheet(css).rules
    assert parse_sheet(css_of(rules)).rules == rules


IN, OUT = "<b class='in {}'>In stock</b>", "<b class='out {}'>Sold out</b>"
STOCKED, SOLD = IN.format("") + OUT.format("off"), IN.format("off") + OUT.format("")


@pytest.mark.parametrize(
    ("rows", "field", "values"),
    [
        ([STOCKED, SOLD], "b", ["In stock", "Sold out"]),
        ([STOCKED, SOLD], ".in", ["In stock", None]),
        ([SOLD, SOLD], ".in", [None, None]),
        ([OUT.format("off")] * 2, ".out", [None, None]),
        ([STOCKED, SOLD], {"select": ".in", "hidden": True}, ["In stock"] * 2),
        ([STOCKED, SOLD], {"first_of": [".in", ".out"]}, ["In stock", "Sold out"]),
        ([STOCKED], {"select": "b", "many": True}, [["In stock"]]),
        (["<s>£9</s>£5", "<s class=off>£0</s>£7"], "s", ["£9", None]),
        (["<b class=off>Ash</b><b>A</b>", "<b class=off>Elm</b><b>E</b>"], ".off", ["Ash", "Elm"]),
        (["<b hidden>Trees</b>a", "<b hidden>Trees</b>b"], "b", ["Trees"] * 2),
        (["a<div>Yes.</div>", "b<div class=off>Never.</div>"], "div", ["Yes.", "Never."]),
        (["<div><div class=off><p>Wash</p></div></div>"], "div", ["Wash"]),
        (["<div><b class=off>New</b></div>"], "div", [""]),
        (["<div class=off><p>Wash</p></div>"], "p", ["Wash"]),
        (["<a class=off id=s></a><a id=l></a>"], {"select": "a", "attr": "id"}, ["l"]),
    ],
)
def test_which_match_counts(rows, field, values):
    assert column(rows_of(*rows), field, rows="article") == values


def test_one_pages_hidden_label_is_off_and_its_closed_tabs_are_read():
    assert column(SOLD, ".in") == [None]
    tabs = "<div id=a class=tab>Oak</div><div id=b class='tab off'>Wash by hand</div>"
    assert column(tabs, "#b") == ["Wash by hand"]
    assert column("<b class='sku off'>A-17</b><b>Mug</b>", ".sku") == ["A-17"]


def test_the_pictures_of_a_slider_are_all_kept_once():
    slides = "<img src=/a alt=a><img class=off src=/b alt=b><img class=off src=/a alt=a>"
    assert column(slides, {"select": "img", "attr": "alt", "many": True}) == [["a", "b"]]


def test_hidden_copies_are_not_rows_and_those_of_a_closed_tab_are():
    def tree(name, more=""):
        return f"<h3><a href=/{name}>{name}</a></h3><p>£5</p>{more}"

    shown = rows_of(tree("Ash", "<p>Tall</p>"), tree("Elm", "<p>Wide</p>"))
    phones, tab = rows_of(tree("Ash"), tree("Elm"), ""), rows_of(tree("Oak"))
    markup = f"<div class=off>{phones}</div><div>{shown}</div><div hidden>{tab}</div>"
    assert column(markup, "h3", rows="article") == ["Ash", "Elm", "Oak"]
    assert (
        column(f"<div class=off>{shown}{shown}</div>", "h3", rows="article") == ["Ash", "Elm"] * 2
    )


@pytest.mark.parametrize(
    "markup",
    [
        "<tr><th>Tree<th>High<tr><td class=off>1<td>Ash<td>9<tr><td>Elm<td hidden>x<td>7",
        "<tr><th class=off>Id<th>Tree<th>High<tr><td class=off>1<td>Ash<td>9"
        "<tr><td class=off>2<td>Elm<td>7",
        "<tr><th>Tree<th class=off>T<th>High<tr><td>Ash<td>9<tr><td>Elm<td>7",
        "<thead class=off><tr><th>Tree<th>High<tbody><tr><td>Ash<td>9<tr><td>Elm<td>7",
        "<tr><th>Tree <i>▲</i><th>↕ <i class=off>High</i><tr><td>Ash<td>9<tr><td>Elm<td>7",
        "<tr><th>Tree<i class=icons>arrow_up</i><th>High<tr><td>Ash<td>9<tr><td>Elm<td>7",
        "<tr><th>Tree<th>High<tr><td>Ash<td>9<tr class=off><td>Ash<td>9<tr><td>Elm<td>7",
    ],
    ids=["cells", "a column", "a header", "the head", "arrows", "an icon", "a row"],
)
def test_hidden_cells_shift_no_column(markup):
    assert table(f"<table>{markup}") == [{"Tree": "Ash", "High": "9"}, {"Tree": "Elm", "High": "7"}]


def test_a_hidden_column_and_a_header_with_its_arrow_can_still_be_named():
    markup = "<table><tr><th hidden>Id<th>Tree ▲<tr><td hidden>1<td>Ash"
    fields = {"id": {"column": "Id"}, "tree": {"column": "Tree ▲"}}
    assert table(markup, fields=fields, every_column=True) == [{"id": "1", "tree": "Ash"}]


def test_an_accordions_closed_answers_are_proposed_and_a_list_for_phones_is_not():
    names = ["Ash", "Elm", "Fir", "Oak", "Yew"]
    asked = (f"<h2>What is {n}?</h2><div class=off><p>{n} is a tree.</p></div>" for n in names)
    phones = "".join(f"<li><b>{n}</b><p>A tree</p><p>Tall</p><a href=/{n}>More</a>" for n in names)
    document = page_of(f"{OFF}<ul class=off>{phones}</ul><main>{rows_of(*asked)}</main>")
    rows = extract(propose_lists(document)[0], document).rows
    assert [cell.value for cell in rows[1].cells.values()] == ["What is Elm?", "Elm is a tree."]


def test_a_part_that_waits_to_be_faded_in_is_read():
    css = "<style>.later { visibility: hidden }</style>"
    card = "<h3>Ash</h3><div class=later><p>Tall</p></div><div class=later>Sold</div>"
    assert column(css + rows_of(card), rows="article") == ["Ash Tall"]


@pytest.mark.parametrize(
    ("markup", "number"),
    [
        ("<del>899</del><ins>699</ins> kr", None),
        ("<b>4</b> <b>120</b>", None),
        ("<div>5</div><div>250</div>", None),
        ("<s>20</s> <b>15</b> €", None),
        ("<b>£10</b><b>£25</b>", None),
        ("$20<br>15", None),
        ("<b>4 120</b> kr", 4120),
        ("<b>€1 299</b><i>50</i>", 1299.5),
    ],
)
def test_two_numbers_never_become_one(markup, number):
    field = {"select": "article", "type": "number", "locale": "sv"}
    assert column(rows_of(markup), field) == [number]


def test_what_is_shown_again_inside_a_hidden_part_is_read():
    css = (
        "<style>.no { visibility: hidden } .yes { visibility: visible } s { font-size: 0 }</style>"
    )
    inside = "<i class=no>a <b>b</b> <b>c <u class=yes>Oak</u></b> d</i><s>e<b>mug</b></s>"
    assert column(css + rows_of(inside), rows="article") == ["Oak mug"]
