import random

import pytest

from rowpick.document.parsing.deep_pages import MAX_DEPTH
from rowpick.document.parsing.formats import parse_document
from rowpick.document.parsing.html import parse_html
from rowpick.document.selecting.selectors import select
from rowpick.document.tables import read_table
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError


def texts(markup, selector):
    return [visible_text(node) for node in select(selector, parse_html(markup))]


@pytest.mark.parametrize(
    ("markup", "selector", "seen"),
    [
        ("<table><tr><td>a<tr><td>b</table>", "table > tbody > tr", ["a", "b"]),
        ("<table><p>stray</p><tr><td>a</table>", "body > p", ["stray"]),
        ("<ol><li><span>a<li>b</ol>", "ol > li", ["a", "b"]),
        ("<p>a<div>b</div>", "p", ["a"]),
        ("<b>a<p>b</b>c</p>", "p > b", ["b"]),
        ("</html><p>late", "body > p", ["late"]),
        ("<svg><linearGradient>a</linearGradient></svg>", "lineargradient", ["a"]),
        ('<o:p {{x}} @click="y">a\x01b</o:p>', "body > *", ["ab"]),
        ("<i>" * 3000 + "<p>deep", "p", ["deep"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_tree_is_a_browsers(markup, selector, seen):
    assert texts(markup, selector) == seen


def test_what_xml_cannot_hold_is_kept_as_it_was_written():
    root = parse_html(
        '<html xmlns="urn:x" xml:lang="de"><fb:like xmlns:fb="urn:y" fb:id="1" @click="go()" '
        'title="a\n\tb"><ann@example.org>mail</ann@example.org></fb:like>'
        '<svg viewBox="0 0 1 1"><use xlink:href="#i"/><foreignObject><p>in</p></foreignObject>'
        '</svg><template :if="x"><p>unused</p></template>'
        '<p id="end">one&#11;two\fthree<!-- a--b -->'
    )

    assert [(each.tag, dict(each.attrib)) for each in root.iter("*")] == [
        ("html", {"xmlns": "urn:x", "xml:lang": "de"}),
        ("head", {}),
        ("body", {}),
        ("fb:like", {"xmlns:fb": "urn:y", "fb:id": "1", "@click": "go()", "title": "a\n\tb"}),
        ("ann@example.org", {}),
        ("svg", {"viewbox": "0 0 1 1"}),
        ("use", {"xlink:href": "#i"}),
        ("foreignobject", {}),
        ("p", {}),
        ("template", {":if": "x"}),
        ("p", {"id": "end"}),
    ]
    assert [visible_text(each) for each in select('id("end none")', root)] == ["one two three"]
    assert root.xpath("string(//comment())") == " a--b "


@pytest.mark.parametrize(
    "row",
    [
        "<div class=row><b>{}</b>\r\n",
        "<font class=row><b>{}</b><br>",
        "<table><tr><td class=row><b>{}</b>",
        "<ul><li class=row><b>{}</b>",
    ],
)
def test_rows_that_are_never_closed_keep_their_cells_however_deep(row):
    rows = "".join(map(row.format, range(1200)))
    root = parse_html(f"<!doctype html><h1>All</h1>{rows}<h2>End</h2>")

    assert [visible_text(each.find("b")) for each in select(".row", root)] == [
        str(n) for n in range(1200)
    ]
    assert len(select("//h2/ancestor::*[@class]", root)) == 1200


def test_any_jumble_of_markup_gives_a_tree():
    pieces = [*"<>/=\"' &\0\x0b\ufffe:{é", "<a ", "<table>", "<td", "<!--", "-->", "<svg>", "<?x"]
    pieces += ["<?xml ", " xmlns=", " xml:id=", "<math>", "<template>", "]]>", "&#1;", "<a:b>"]
    rng = random.Random(1)
    for _ in range(500):
        root = parse_html("<p>first</p>" + "".join(rng.choices(pieces, k=30)))

        assert visible_text(root).startswith("first")


@pytest.mark.parametrize("level", ["<div>", "<ul><li>", "<b>", "<div></x>"])
def test_nesting_past_the_limit_is_refused_before_it_is_parsed(level):
    with pytest.raises(RowpickError, match="nests"):
        parse_html(level * 500_000)


def test_many_unclosed_tags_are_not_taken_for_deep_nesting():
    rows = MAX_DEPTH + 10

    assert len(select("font", parse_html("<table>" + "<tr><td><font>a" * rows))) == rows


def test_an_element_with_endless_attributes_is_refused():
    with pytest.raises(RowpickError, match="attributes"):
        parse_html("<p " + " ".join(f"a{n}" for n in range(3000)) + ">")


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ("<p>żółw".encode("iso-8859-2"), "text/html; charset=iso-8859-2", "żółw"),
        ('<meta charset="koi8-r"><p>чай'.encode("koi8-r"), "text/html", "чай"),
        ("<p>thé".encode("utf-8-sig"), "text/html; charset=latin-1", "thé"),
        ("<p>thé".encode(), None, "thé"),
    ],
)
def test_bytes_are_decoded_as_the_page_declares(body, content_type, text):
    assert visible_text(parse_document(body, "http://a.example/", content_type).root) == text


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("a<br>b<hr>c", "a b c"),
        ("<b>tea</b>pot", "teapot"),
        ("<ul><li>a<li>b</ul>c", "a b c"),
        ("a<script>x</script><style>y</style><!-- z -->b", "ab"),
        ('a<i hidden>x</i><i style="color:red; DISPLAY : none">y</i>b', "ab"),
        ("\n a&nbsp;\u2009b tea&shy;pot ", "a b teapot"),
    ],
)
def test_text_is_what_a_reader_sees(markup, seen):
    assert texts(f"<main>{markup}</main>", "main") == [seen]


def grid(markup):
    table = read_table(select("table", parse_html(f"<table>{markup}</table>"))[0])
    cells = ([row.get(header) for header in table.headers] for row in table.rows.values())
    return [list(table.headers), *([c if c is None else visible_text(c) for c in r] for r in cells)]


@pytest.mark.parametrize(
    ("markup", "read"),
    [
        ("<tr><td>1<td>2", [["Column 1", "Column 2"], ["1", "2"]]),
        ("<tr><th>A<th>a<th><tr><td>1<td>2", [["A", "a 2", "Column 3"], ["1", "2", None]]),
        ("<tr><th>A<tr><td>1<tr><th>A<tr><td>2", [["A"], ["1"], ["2"]]),
        ("<tr><th>A<th>B<tr><th>x<td>1", [["A", "B"], ["x", "1"]]),
        (
            "<tr><th rowspan=2>Town<th colspan=2>Rain<tr><th>May<th>June"
            "<tr><td>Ely<td rowspan=0>1<td>2<tr><td>Rye<td>3",
            [["Town", "Rain May", "Rain June"], ["Ely", "1", "2"], ["Rye", "1", "3"]],
        ),
        ("<tr><th>A<tr><td><table><tr><td>in<td>ner</table>", [["A"], ["in ner"]]),
    ],
)
def test_a_table_is_a_grid_with_named_columns(markup, read):
    assert grid(markup) == read


def test_spans_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("rowpick.document.tables.MAX_CELLS", 5000)

    with pytest.raises(RowpickError, match="cells"):
        grid("<tr>" + "<td colspan=1000 rowspan=0>" + "<tr>" * 100)
