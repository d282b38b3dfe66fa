"""`join` makes one text of a list, and `keep = "markdown"` one of an article."""

import json
import random
from html import escape

import pytest
from markdown_it import MarkdownIt

from rowpick import api
from rowpick.document.visible_text import visible_text
from rowpick.errors import RowpickError
from tests.support.pages import page_of

MARKDOWN = 'select = "main", keep = "markdown"'


def value(field, page, more=""):
    recipe = api.parse(
        f'start = "http://shop.test/a/"\n[pages.p]\n{more}\nfields.v = {{ {field} }}'
    )
    return next((row["v"] for row in api.extract(recipe, page)), "no row")


@pytest.mark.parametrize(
    ("field", "page", "joined"),
    [
        ('select = "i", many = true', "<i>a</i><i></i><i>b</i>", "a; b"),
        ('select = "i", many = true', "<b>none</b>", None),
        ('select = "i", many = true, regex = "x(.)"', "<i>xa</i><i>b</i>", "a"),
        (
            'select = "i", many = true, type = "number"',
            "<i>£1,000</i><i>Ask</i><i>2.5</i>",
            "1000; 2.5",
        ),
        ('first_of = ["u", "i"], many = true', "<u></u><i>a</i>", "a"),
        ('select = "i", clean = { split = "/" }', "<i>a / b</i>", "a; b"),
        ('select = "$.tags[*]", many = true', '{"tags": ["a", null, 0, false]}', "a; 0; false"),
        ('select = "$.tags", many = true', '{"tags": ["a", "b"]}', "a; b"),
        ('select = "$.tags", many = true', '{"tags": []}', None),
    ],
)
def test_joined_values(field, page, joined):
    assert value(f'{field}, join = "; "', page) == joined


def test_join_needs_a_list():
    with pytest.raises(RowpickError, match="many = true"):
        value('select = "i", join = ""', "")


@pytest.mark.parametrize(
    ("test", "is_kept"),
    [("below = 2", True), ("above = 1000", False), ("equals = 7", True), ("equals = 1", False)],
)
def test_conditions_see_the_values_that_were_joined(test, is_kept):
    field = 'select = "i", many = true, join = "; ", type = "number", locale = "de"'
    got = value(field, "<i>1,125</i><i>7</i>", f'where = {{ column = "v", {test} }}')
    assert got == ("1.125; 7" if is_kept else "no row")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Soil<a href=#s></a></h2><p>Likes <strong>clay</strong>", "## Soil\n\nLikes **clay**"),
        (
            "<a href='b?x=1&copy=2'>B</a> <a href=javascript:go()>C</a>",
            "[B](http://shop.test/a/b?x=1&copy=2) C",
        ),
        (
            '<img src="data:," data-src=/p.png alt="A &quot;pot&quot;">',
            '![A "pot"](http://shop.test/p.png)',
        ),
        (
            "a<script>b</script><p hidden>c<img src=c.png></p>"
            "<style>.d{display:none}</style><i class=d>d</i>",
            "a",
        ),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n   - b\n4. c"),
        ("<pre class=lang-py>if a:\n  <b>b</b> &lt; *c*</pre>", "```py\nif a:\n  b < *c*\n```"),
        ("<pre><code>a<br>b</code></pre>", "```\na\nb\n```"),
        ("10<sup>2</sup> <span>12</span><span>34</span>", "10² 12 34"),
        (
            "<table><caption>T</caption><tr><th>A<th>B<th>C|<tr><td rowspan=2>a<td colspan=2>b"
            "<tr><td><p>c<p>d<td>e</table>",
            "T\n\n| A | B | C\\| |\n| --- | --- | --- |\n| a | b |  |\n|  | c d | e |",
        ),
        ("<table><tr><td>a<tr><td>b<td>c</table>", "| a |  |\n| --- | --- |\n| b | c |"),
        ("<table><tr><td><h1>A</h1><p>b<td>c</table>", "# A\n\nb\n\nc"),
    ],
)
def test_markdown(html, markdown):
    assert value(MARKDOWN, f"<!doctype html><main>{html}</main>") == markdown


def test_markdown_of_data_and_of_a_list_less_its_parts():
    body = "<p>See <a href='/b'>it</a></p>"
    feed = f"<?xml version='1.0'?><rss><body>{escape(body)}</body></rss>"
    for select, page in (("$.body", json.dumps({"body": body})), ("body", feed)):
        assert (
            value(f'select = "{select}", keep = "markdown"', page) == "See [it](http://shop.test/b)"
        )
    field = 'select = "ul", keep = "markdown", without = ".ad"'
    assert value(field, "<ul><li>a<li class=ad>Buy<li>b</ul>") == "- a\n- b"


@pytest.mark.parametrize("tags", ["<blockquote>", "<ul><li>", "<div><b>", "<table><td>"])
def test_deep_nesting_keeps_its_text(tags):
    markdown = value(MARKDOWN, f"<main>{tags * 200}deep")
    assert "deep" in markdown
    assert len(markdown) < 200


@pytest.mark.parametrize("seed", range(30))
def test_text_that_looks_like_markup_reads_back_as_it_was(seed):
    chance = random.Random(seed)
    words = "# 1. - *a* _b_ [c](d) <script> &amp; ` | \\ ~~e~~ ! \x0eb\x0f".split(" ")  # noqa: SIM905
    blocks = [
        "<p>{}</p>",
        "<h3>{}</h3>",
        "<ul><li>{}</ul>",
        "<table><td>{}</table>",
        "<p><b>{}</b>",
    ]
    texts = (escape(" ".join(chance.choices(words, k=3))) for _ in range(6))
    html = "<main>" + "".join(chance.choice(blocks).format(each) for each in texts)
    shown = MarkdownIt().enable(["table", "strikethrough"]).render(value(MARKDOWN, html))
    assert visible_text(page_of(shown).root) == visible_text(page_of(html).root)
