import json

import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.errors import RowpickError
from rowpick.extract.context import Context
from rowpick.extract.extractor import extract
from rowpick.extract.following.link_rules import read_links
from rowpick.recipe import regexes
from rowpick.recipe.model import PageType
from rowpick.web.target import Target

SITE = "http://a.example"
URL = f"{SITE}/shop/list"


def document(body, url=URL):
    return parse_document((body if isinstance(body, str) else json.dumps(body)).encode(), url)


def table(body, context=None, **page):
    rows = extract(PageType.model_validate(page), document(body), context).rows
    return [[cell.value for cell in row.cells.values()] for row in rows]


@pytest.mark.parametrize(
    ("item", "field", "value"),
    [
        ("<b>a</b><b>b</b>", "b", "a"),
        ("<i>a</i>", "b", None),
        ("<b></b><i>a</i>", {"first_of": ["u", "b", "i"]}, "a"),
        ("5<small>was 9</small>", {"select": ".", "without": "small"}, "5"),
        ("a<i hidden>b</i>", {"select": ".", "hidden": True}, "ab"),
        ("ref 77", {"select": ".", "regex": r"ref (\d+)"}, "77"),
        ("ref 77", {"select": ".", "regex": r"\d"}, "7"),
        ("none", {"select": ".", "regex": r"\d"}, None),
        ("<a href=' ../é'>", {"select": "a", "attr": "HREF"}, f"{SITE}/%C3%A9"),
        ("<img data-src=p.png>", "./img/@data-src", f"{SITE}/shop/p.png"),
        ("<img srcset='/a 1x,/b 2x'>", "./img/@srcset", f"{SITE}/a 1x, {SITE}/b 2x"),
        ("<b data-original=9>", {"select": "b", "attr": "data-original"}, "9"),
        ("", {"select": "h1", "from": "page"}, "Top"),
        ("", {"info": "url", "regex": r"\w+$"}, "list"),
    ],
)
def test_a_fields_keys(item, field, value):
    assert table(f"<h1>Top</h1><li>{item}</li>", rows="li", fields={"v": field}) == [[value]]


def test_rows_are_matches_bare_texts_table_lines_or_the_page():
    page = "<p>a<br>b</p><table><tr><th>X<th>Y<tr><td>1<td><a>2</a>!<tr><td>3</table>"

    assert table(page, rows="//p/text()", fields={"v": "."}) == [["a"], ["b"]]
    assert table(page, table="table", fields={"y": {"column": "Y", "select": "a"}}) == [
        ["2"],
        [None],
    ]
    assert table(page, fields={"v": "p", "w": "h1"}) == [["a b", None]]
    assert table(page, rows="p") == []


def test_json_values_keep_their_types():
    data = [{"n": 10**30, "f": 1.5, "b": False, "l": ["\ud800"], "s": " 007\ud800 "}]
    fields = {name: f"$.{name}" for name in "nfblsx"}

    assert table(data, rows="$[*]", fields=fields) == [[10**30, 1.5, False, ["�"], "007�", None]]


def test_empty_rows_are_left_out_only_on_request_or_from_a_feed_passed_through():
    fields = {"at": {"info": "url"}, "name": "h1"}

    assert table("<p>", fields=fields) == [[URL, None]]
    assert table("<p>", fields=fields, skip_empty=True) == []
    assert table("<rss/>", fields=fields, links=[{"page": "p"}]) == []
    assert table("<rss/>", Context(is_linked=True), fields=fields) == []


def test_a_pattern_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(regexes, "MAX_SECONDS", 0.05)

    with pytest.raises(RowpickError, match="took over"):
        table("<p>" + "a" * 60 + "!", fields={"v": {"select": "p", "regex": "(a|aa)+$"}})


CURSOR, COUNT = {"select": "$.c", "param": "p"}, {"param": "p", "step": 20}


@pytest.mark.parametrize(
    ("body", "paging", "query", "leads_to"),
    [
        ("<li><a href=2><i></i></a>", "li", "", f"{SITE}/shop/2"),
        ("<li><a href=2><i></i></a>", "i", "", f"{SITE}/shop/2"),
        ("<a href=#></a><a href=list></a><a href=?p=2#top></a>", "a", "", f"{URL}?p=2"),
        ("<a href=javascript:go()></a>", "a", "", None),
        ("<feed><link rel='next' href='/2'/></feed>", "link[rel=next]", "", f"{SITE}/2"),
        ("<rss><more> /2 </more></rss>", "more", "", f"{SITE}/2"),
        ({"c": "/2"}, "$.c", "", f"{SITE}/2"),
        ({"c": None}, "$.c", "", None),
        ({"c": "a b&"}, CURSOR, "?p=x&n=1", f"{URL}?p=a%20b%26&n=1"),
        ({"c": 0}, CURSOR, "", f"{URL}?p=0"),
        ({"c": ""}, CURSOR, "", None),
        ({"c": False}, CURSOR, "", None),
        ({"c": 1}, COUNT, "", f"{URL}?p=20"),
        ({"c": 1}, COUNT, "?p=001", f"{URL}?p=021"),
    ],
)
def test_where_next_leads(body, paging, query, leads_to):
    found = extract(PageType(next=paging), document(body), Context(Target(URL + query))).next

    assert found.url == leads_to


def links(body, *rules, url=URL):
    found = read_links(PageType(links=rules), document(body, url))
    return [(link.url.removeprefix(SITE), link.page_type, link.text, link.count) for link in found]


def test_the_first_rule_that_matches_takes_an_address_and_the_pages_order_is_kept():
    body = """<nav><a href=/n1>N</a><a href=/p/0 title=Zero></a></nav><a href=/p/1><img></a>
    <a href="/p/1?utm_medium=x#y">One</a><a href=/p/old>Old</a><a href=mailto:a>M</a><a>none</a>"""
    rules = {"page": "p", "allow": "/p/", "deny": "old"}, {"page": "nav", "select": "nav"}

    assert links(body, *rules) == [
        ("/n1", "nav", "N", 1),
        ("/p/0", "p", "Zero", 1),
        ("/p/1", "p", "One", 2),
    ]


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><link>/</link><item><title>A</title><link> /a </link></item></rss>",
        f"<rss><channel><item><title>A</title><guid>{SITE}/a</guid></item></channel></rss>",
        "<feed xmlns='urn:a'><link href='/'/><entry><title>A</title><link rel='edit' href='/e'/>"
        "<link href='/a'/></entry></feed>",
    ],
)
def test_a_feeds_links_are_its_entries(feed):
    assert links(feed, {"page": "p"}) == [("/a", "p", "A", 1)]


SITEMAP = """<urlset xmlns="urn:s" xmlns:x="urn:x">
<url><loc>/old</loc><lastmod>2024-05-31T23:00:00Z</lastmod></url>
<url><loc>/new</loc><lastmod>2024-06-15</lastmod><x:link rel="alternate" href="/neu"/></url>
<url><loc>/month</loc><lastmod>2024-06</lastmod><x:image><x:loc>/a.png</x:loc></x:image></url>
<url><loc>/undated</loc><lastmod>soon</lastmod></url></urlset>"""


@pytest.mark.parametrize(
    ("rule", "taken"),
    [
        ({}, "/old /new /month /undated"),
        ({"changed_since": "2024-06-15"}, "/new /month /undated"),
        ({"alternates": True, "allow": "/ne"}, "/new /neu"),
        ({"select": "image loc"}, "/a.png"),
    ],
)
def test_a_sitemaps_filters(rule, taken):
    assert [link[0] for link in links(SITEMAP, {"page": "p", **rule})] == taken.split()


def test_robots_txt_and_a_plain_list_are_sitemaps():
    rule, robots = {"page": "p", "allow": "/a$"}, f"{SITE}/robots.txt"

    assert links("Disallow: /x\rSITEMAP : /m?a&b # c", rule, url=robots) == [
        ("/m?a&b", None, None, 1)
    ]
    assert links("", rule, url=robots) == [("/sitemap.xml", None, None, 1)]
    assert links(f"{SITE}/a\r\n{SITE}/b\r\n", rule) == [("/a", "p", None, 1)]
