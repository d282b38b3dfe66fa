"""What the standards of XML, HTML and CSS say, beyond the plain cases."""

import random

import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.document.parsing.html import parse_html
from rowpick.document.parsing.xml import parse_xml, stream_xml
from rowpick.document.selecting.selectors import select
from rowpick.document.sitemaps import entries_in
from rowpick.document.tables import read_table
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import read_cell
from rowpick.extract.extractor import extract
from rowpick.extract.following.link_rules import read_links, sitemap_links
from rowpick.infer import propose_details
from rowpick.recipe.fields import Field
from rowpick.recipe.model import LinkRule, PageType
from rowpick.sources.data_files import propose_records
from tests.support.pages import page_of

URL = "http://a.test/feeds/all.xml"
LINKS = PageType(links=(LinkRule(page="item"),))
PODCAST = """<rss xmlns:itunes="urn:i" xmlns:media="urn:m"><channel><item>
<itunes:title>Short</itunes:title><title>Full</title><itunes:author>Ann</itunes:author>
<link xmlns="http://www.w3.org/2005/Atom" href="/self"/><link>/here</link>
<media:content><media:description>Caption</media:description></media:content>
<description>&lt;b>Text&lt;/b></description><dc:creator>Bo</dc:creator></item></channel></rss>"""


def xml(text):
    return parse_document(text.encode(), URL, "text/xml")


def in_pieces(text, size=50):
    return (text[start : start + size] for start in range(0, len(text), size))


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        ("title", "Full"),
        ("./title/text()", "Full"),
        ("link", "/here"),
        (("description", "b"), "Text"),
        ("author", "Ann"),
        ("creator", "Bo"),
        ("content > description", "Caption"),
        ("./title[1]", "Short"),
        ("./link/@href", "http://a.test/self"),
        ("itunes|title", "Short"),
        (".//media:description", "Caption"),
        ("./child::dc:creator[. != 'a:b']", "Bo"),
        ("./atom:link/@href", "http://a.test/self"),
        ("./author[not(prefix())]", None),
    ],
)
def test_a_feeds_own_element_wins_and_an_extensions_stays_in_reach(selector, value):
    feed = xml(PODCAST)
    assert read_cell(Field(select=selector), select("item", feed)[0], feed).value == value


def test_a_feed_may_give_its_own_elements_a_prefix():
    feed = xml("<a:feed xmlns:a='urn:a' xmlns:m='urn:m'><m:title/><a:title>Own</a:title></a:feed>")
    assert select("title", feed)[0].text == "Own"


def test_a_feed_links_by_its_own_link_and_title():
    found = read_links(LINKS, xml(PODCAST))
    assert [(each.url, each.text) for each in found] == [("http://a.test/here", "Full")]


def test_links_follow_each_xml_base_above_them():
    feed = xml(
        "<feed xml:base='/blog/'><entry xml:base='2026/'><link xml:base='05/' href='a'/></entry>"
        "<entry base='USD/'><link href='b'/></entry>"
        "<entry xml:base='//b.test/x/'><link>../c</link></entry></feed>"
    )
    assert [each.url for each in read_links(LINKS, feed)] == [
        "http://a.test/blog/2026/05/a",
        "http://a.test/blog/b",
        "http://b.test/c",
    ]


def test_an_own_element_without_the_attribute_gives_way():
    feed = xml(PODCAST)
    assert read_cell(Field(select="link", attr="href"), feed, feed).value == "http://a.test/self"


def test_each_namesake_in_a_feed_is_proposed_as_a_column_of_its_own():
    feed = xml(PODCAST)
    (row,) = extract(propose_records(feed)[0], feed).rows
    values = {name: cell.value for name, cell in row.cells.items()}
    assert values.items() >= {"title": "Full", "itunes_title": "Short", "link": "/here"}.items()


def test_cells_and_the_next_page_follow_xml_base():
    feed = xml(
        "<feed xml:base='/blog/'><link rel='next' xml:base='pages/' href='2'/>"
        "<entry xml:base='2026/'><link href='a'/><id>b</id></entry></feed>"
    )
    fields = {"link": Field(select="link", attr="href"), "id": Field(select="id", follow="post")}
    got = extract(PageType(rows="entry", fields=fields, next="link[rel=next]"), feed)
    assert [*(cell.value for cell in got.rows[0].cells.values()), got.next.url] == [
        f"http://a.test/blog/{path}" for path in ("2026/a", "2026/b", "pages/2")
    ]


def sitemap_addresses(text, is_streamed):
    entries = entries_in(stream_xml(in_pieces(text)) if is_streamed else parse_xml(text))
    return [each.url for each in sitemap_links(LINKS, entries, xml("<a/>")).values()]


SITEMAP = "<urlset xmlns='urn:s' xml:base='/p/'>" + "".join(
    f"<url><image:loc x:y='1'>i</image:loc><loc>{n}</loc><a:b:c/><d:/></url>" for n in range(150)
)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_sitemap_with_undeclared_prefixes_is_read(is_streamed):
    addresses = sitemap_addresses(SITEMAP + "</urlset>", is_streamed)
    assert addresses == [f"http://a.test/p/{n}" for n in range(150)]


@pytest.mark.parametrize("is_streamed", [False, True])
@pytest.mark.parametrize("ending", ["", "<url></loc></urlset>", "</urlset><urlset></urlset>"])
def test_an_undeclared_prefix_excuses_no_other_damage(ending, is_streamed):
    with pytest.raises(RowpickError, match=r"well-formed XML: (?!Namespace)"):
        sitemap_addresses(SITEMAP + ending, is_streamed)


def test_a_tables_head_comes_first_and_its_foot_last():
    page = page_of("<table><tfoot><tr><td>Sum<tbody><tr><td>a<thead><tr><th>N<tbody><tr><td>b")
    rows = read_table(select("table", page)[0]).rows
    assert [visible_text(row["N"]) for row in rows.values()] == ["a", "b", "Sum"]


@pytest.mark.parametrize(
    "wrapping",
    [
        "/*<![CDATA[*/%s/*]]>*/",
        "\n/* <![CDATA[ */\n%s\n/* ]]> */\n",
        "//<![CDATA[\n%s\n//]]>",
        "// <![CDATA[ %s // ]]>",
        "<![CDATA[%s]]>",
        "<!-- %s -->",
        "<!--\n%s\n//-->",
        "<!--//--><![CDATA[//><!--\n%s\n//--><!]]>",
        "<!--/*--><![CDATA[/*><!--*/%s/*]]>*/-->",
    ],
)
def test_json_ld_is_read_inside_comments_and_cdata(wrapping):
    block = wrapping % '{"@type": "Product", "name": "Jug /* ]]> // 1"}'
    page = page_of(f'<script type="Application/LD+JSON">{block}</script>')
    assert read_cell(propose_details(page)["name"], page, page).value == "Jug /* ]]> // 1"


@pytest.mark.parametrize(
    ("selector", "in_html", "in_xml"),
    [
        ("[type=text]", 1, 0),
        ("[rel~=next]", 1, 0),
        ("a:not([type^=te])", 0, 1),
        ("[type=text s]", 0, 0),
        ("[title=jug]", 0, 0),
        ("[title=jug i]", 1, 1),
        ("a[lang|=en]", 1, 0),
        ("a[dir]", 0, 0),
    ],
)
def test_which_attributes_css_compares_without_case(selector, in_html, in_xml):
    markup = '<a type="TEXT" rel="Next up" title="Jug" lang="EN-gb"></a>'
    found = select(selector, page_of(markup)), select(selector, xml(markup))
    assert tuple(map(len, found)) == (in_html, in_xml)


def attributes(form, count=200_000):
    return "".join(form.format(n) for n in range(count))


@pytest.mark.parametrize(
    ("around", "form"),
    [
        ("<p%s>", " a{}"),
        ("<p%s>", "/a{}"),
        ("<p %s>", 'a{}=">\'"'),
        ("<p%s>", "\na{} = '<p> \"'"),
        ("<template%s>", " a{}=1"),
        ("<svg><style><p%s>", " a{}"),
        ("<p title='<script>'%s>", " a{}"),
        ("%s", "<body a{}>"),
        ("%s", "<p><HTML a{}='>'>"),
    ],
)
def test_endless_attributes_are_refused(around, form):
    before = "<p title='a'>It's so.</p>" * random.Random(form).randrange(5000)
    with pytest.raises(RowpickError, match="2,000 attributes"):
        parse_html(before + around % attributes(form))


@pytest.mark.parametrize(
    ("around", "form"),
    [
        ("<pre>%s</pre>", " a{}"),
        ("<script><p%s></script>", " a{}"),
        ("<!--%s-->", "<body a{}>"),
        ("<p title='<p%s'>", " a{}"),
        ("<p%s>", " a"),
    ],
)
def test_what_only_looks_like_many_attributes_is_read(around, form):
    page = parse_html(around % attributes(form, 30_000) + f"<h1{attributes(' b{}', 2000)}>End")
    assert visible_text(select("h1", page)[0]) == "End"


@pytest.mark.parametrize("is_streamed", [False, True])
def test_endless_attributes_are_refused_in_xml(is_streamed):
    text = "<a xmlns:x='urn:x'><b" + attributes(" x:a{}=''") + "/></a>"
    with pytest.raises(RowpickError, match="2,000 attributes"):
        list(stream_xml(in_pieces(text, 2**16))) if is_streamed else parse_xml(text)
