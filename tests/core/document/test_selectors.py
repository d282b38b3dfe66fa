import random

import pytest

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.selectors import Notation, check_selector, notation_of, select
from rowpick.errors import WrongInput
from rowpick.extract.cells.values import value_of
from rowpick.recipe.fields import Field
from tests.support import jumbles
from tests.support.pages import page_of

PAGE = b"""<div id=top><p class=a>one</p><p>two<b>!</b></p><div><p>three</p></div>bare<br>text</div>
<script id=state>window.state = {"items": [{"n": 1, "by": "<i>Ann</i>"}]}; start();</script>
<script type=ld>{broken</script><script type=ld>{"n": NaN, "m": 1e999, "ok": true}</script>
<div data-props='{"n": 2}'></div><noscript><u>fallback</u></noscript>"""
FEED = b"""\n<?xml version="1.0"?><feed xmlns="urn:a" xmlns:m="urn:m"><entry>
<title>Fish & chips&nbsp;&amp; peas</title><pubDate>May</pubDate><m:group m:ID="7"><m:title>a
</m:title><m:desc>b</m:desc></m:group><summary kind="html">&lt;b&gt;Tom &amp;amp; Jo&lt;/b&gt;
</summary><content><![CDATA[<i>x & y</i>]]></content></entry></feed>"""


def values(selector, body=PAGE, within=None):
    document = parse_document(body, "http://a.example/")
    start = document if within is None else select(within, document)[0]
    return [value_of(node, Field(select="."), document) for node in select(selector, start)]


@pytest.mark.parametrize(
    ("notation", "steps"),
    [
        (Notation.CSS, [".a", "a:not(b)", "text", "self", "#a > b", "*"]),
        (Notation.XPATH, [".", "./a", "..", "//a", "(a)[1]", "@id", "parent::a", "string(a)"]),
        (Notation.JSONPATH, ["$", " $.a"]),
    ],
)
def test_a_selectors_first_characters_tell_its_notation(notation, steps):
    assert {notation_of(step) for step in steps} == {notation}


@pytest.mark.parametrize(
    ("selector", "within", "found"),
    [
        ("div", "#top", ["three"]),
        (":scope > p", "#top", ["one", "two!"]),
        ("p:not(.a, :has(b))", None, ["three"]),
        ("b, .a", None, ["one", "!"]),
        ("./text()", "#top", ["bare", "text"]),
        ("following-sibling::text()[1]", "//div/text()", ["text"]),
        ("count(.//p)", "#top", [3]),
        ("string(.//table)", "#top", []),
        ("@class", "p", ["a"]),
        (("#state", "$.items[*].n"), None, [1]),
        (("#state", "$..by", "i"), None, ["Ann"]),
        (("#state", "@id"), None, ["state"]),
        (("$.by", "i"), ("#state", "$.items[0]"), ["Ann"]),
        ("i", ("#state", "$..by"), ["Ann"]),
        (("[type=ld]", "$.*"), None, [None, None, True]),
        (("//@data-props", "$.n"), None, [2]),
        (("noscript", "u"), None, ["fallback"]),
        ("$.n", None, []),
    ],
)
def test_what_selectors_match_in_html(selector, within, found):
    assert values(selector, within=within) == found


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ("entry > title", ["Fish & chips & peas"]),
        ("pubDate", ["May"]),
        ("pubdate", []),
        ("//group/@ID", ["7"]),
        ("group", ["a b"]),
        (("summary", "b"), ["Tom & Jo"]),
        (("summary", "."), ["Tom & Jo"]),
        (("summary", "@kind"), ["html"]),
        (("//content/text()", "i"), ["x & y"]),
        (("entry", "./pubDate"), ["May"]),
    ],
)
def test_what_selectors_match_in_xml(selector, found):
    assert values(selector, FEED) == found


@pytest.mark.parametrize(
    ("selector", "said"),
    [
        ("", "empty"),
        ((), "empty"),
        ("a >", "ends too early"),
        ("> a", ":scope"),
        ("a::attr(href)", '"attr"'),
        ("//a[", "not valid XPath"),
        ("//a[ends-with(., 'x')]", r"ends-with\(\)"),
        (("a", "$["), "not valid JSONPath"),
    ],
)
def test_a_wrong_selector_is_explained(selector, said):
    with pytest.raises(WrongInput, match=said):
        check_selector(selector)


def test_css_matches_the_same_on_a_page_that_counts_as_huge(monkeypatch):
    rng = random.Random(3)
    trials = [
        (f"{jumbles.css(rng)}{rng.choice([' ', ' > ', ', '])}*", jumbles.jumble(rng))
        for _ in range(400)
    ]
    pages = [(css, page_of(body.decode())) for css, body in trials]
    usual = [select(css, page) for css, page in pages]
    monkeypatch.setattr("rowpick.document.selecting.selectors.HUGE_PAGE_ELEMENTS", 0)

    assert [select(css, page) for css, page in pages] == usual
    assert sum(map(bool, usual)) > 100


def test_a_pasted_no_break_space_is_a_space_outside_quotes():
    document = page_of('<p><b title="a\xa0b">Ash</b></p>')
    assert [each.text for each in select('p\xa0[title="a\xa0b"]', document)] == ["Ash"]
