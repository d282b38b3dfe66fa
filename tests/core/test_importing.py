import json
import re

import pytest

from rowpick import api
from rowpick.document.selectors import select
from rowpick.errors import WrongInput
from rowpick.importing.files import import_file
from rowpick.importing.jquery import from_jquery
from rowpick.infer.tree import text_of
from tests.support.pages import page_of
from tests.support.runner import items

TABLES = "<table><tr><td>a<td>b<tr><td>c<td>d</table><table><tr><td>e it<td>f</table>"


def sitemap(tmp_path, url, *selectors, **more):
    """Each selector is its id, type, parents, CSS and other keys."""
    listed = [
        {"id": name, "type": f"Selector{kind}", "parentSelectors": parents.split(), "selector": css}
        | dict(*keys)
        for name, kind, parents, css, *keys in selectors
    ]
    (tmp_path / "old.json").write_text(
        json.dumps({"startUrl": url, "selectors": listed} | more), "utf-8-sig"
    )
    return import_file(tmp_path / "old.json")


def rows_of(imported, tmp_path):
    recipe = imported.recipe
    return list(api.run(recipe.changed(crawl=recipe.crawl.changed(delay=0)), tmp_path / "r.db"))


@pytest.mark.parametrize(
    ("selector", "texts"),
    [
        ("td:eq(2)", "c"),
        ("td:eq(-1)", "f"),
        ("tr:gt(0) td:lt(3)", "c d e it"),
        ("table:last td:first, td:eq(0)", "a e it"),
        ("tr:odd > td", "c d"),
        ("td:contains(e it) + td", "f"),
        ("td:contains('A')", ""),
        ("tr:has(td:contains('c')) :last-child", "d"),
    ],
)
def test_jquery_selectors(selector, texts):
    assert " ".join(map(text_of, select(from_jquery(selector), page_of(TABLES)))) == texts


def test_numbered_pages_categories_and_a_table(site, tmp_path):
    site["/"] = items('<a href="/a">A</a>', more='<nav><a href="/2">2</a><a href="/3">3</a></nav>')
    site["/2"], site["/3"] = items('<a href="/b">B</a>'), items()
    site["*"] = lambda r: (
        f"<table><tr><td>Size<td>Code<tr><td>S<td>{r.path}1<tr><td>L<td>{r.path}2</table>"
    )
    table = {
        "tableHeaderRowSelector": "tr:nth-of-type(1)",
        "tableDataRowSelector": "tr:nth-of-type(n+2)",
        "columns": [
            {"header": "Code", "name": "code"},
            {"header": "Size", "extract": False},
            {"header": "Gone"},
        ],
    }
    imported = sitemap(
        tmp_path,
        site.url,
        ("pages", "Link", "_root pages", "nav a", {"multiple": True}),
        ("the item", "Link", "_root pages", "li a", {"multiple": True}),
    )
    assert [row["the item"] for row in rows_of(imported, tmp_path)] == ["A", "B"]
    imported = sitemap(
        tmp_path,
        site.url,
        ("item", "Link", "_root", "li a", {"multiple": True}),
        ("t", "Table", "item", "table", table),
    )
    assert [(row["code"], row["Gone"]) for row in rows_of(imported, tmp_path)] == [
        ("/a1", None),
        ("/a2", None),
    ]


def test_two_lists_on_a_page_give_separate_rows(site, tmp_path):
    site["/p01"] = "<h1>T</h1><b>1</b><b>2</b><i>x</i>"
    lists = [(tag, "Text", "_root", tag, {"multiple": True}) for tag in "bi"]
    rows = rows_of(
        sitemap(tmp_path, [f"{site.url}/p[01-01]"], ("h", "Text", "_root", "h1"), *lists), tmp_path
    )
    assert [tuple(row.values()) for row in rows] == [
        ("T", "1", None),
        ("T", "2", None),
        ("T", None, "x"),
    ]


def test_what_is_left_out_is_named_and_a_password_is_not_kept(tmp_path):
    actions = [
        {"type": "openUrl", "url": "https://a.test/in"},
        {"type": "input", "selector": "#x", "value": "hunter2"},
    ]
    imported = sitemap(
        tmp_path,
        "https://a.test/",
        ("name", "Text", "_root", "h1"),
        ("odd", "Text", "_root", "a:visible"),
        ("script", "ScriptData", "_root", ""),
        ("orphan", "Text", "script", "p"),
        websiteStateSetup={"actions": actions},
    )
    assert re.findall('Not converted: "(.*?)"', imported.comments) == ["odd", "script", "orphan"]
    assert "hunter2" not in repr(imported)


def template(tmp_path, text, url="http://a.test/"):
    (tmp_path / "old.html").write_text(text)
    return import_file(tmp_path / "old.html", url)


def test_a_loop_in_a_table_with_a_jump_gives_a_row_for_each_item(site, tmp_path):
    site["/"] = "<table>" + "".join(f'<tr><td><a href="/{n}">x</a>' for n in range(5))
    site["*"] = lambda request: f"<p>{request.path}</p>"
    text = """<table><for items="all" condition="i % 2 == 0 and 0 < i <= 4">
      <tr><a record="href as link">
      <jump on="link"><ibody><p record="text as note"></ibody></jump></a></tr></for></table>"""
    assert [row["note"] for row in rows_of(template(tmp_path, text, site.url), tmp_path)] == [
        "/2",
        "/4",
    ]


def test_a_condition_is_never_evaluated_and_an_unknown_function_is_named(tmp_path):
    text = """<for items="all" condition="__import__('os').abort()">
      <p record="text as a, shout as b"></for>"""
    remarks = " ".join(template(tmp_path, text).remarks)
    assert ("abort" in remarks, "shout as b" in remarks) == (True, True)


def test_an_installed_packages_function_serves_clean_and_record(tmp_path, monkeypatch):
    (tmp_path / "loud-1.dist-info").mkdir()
    (tmp_path / "loud-1.dist-info" / "METADATA").write_text("Name: loud\nVersion: 1")
    (tmp_path / "loud-1.dist-info" / "entry_points.txt").write_text(
        "[rowpick.functions]\ncapitals = string:capwords"
    )
    monkeypatch.syspath_prepend(tmp_path)
    recipe = template(tmp_path, '<p record="capitals as name">').recipe
    assert api.extract(recipe, "<p>ash tree</p>") == [{"name": "Ash Tree"}]


@pytest.mark.parametrize(
    "text", ["", "{", "[1]", '{"selectors": [{"id": 1}]}', '{"selectors": []}', "<p>"]
)
def test_a_file_of_another_kind_gets_a_sentence(tmp_path, text):
    with pytest.raises(WrongInput, match=r"old\.html"):
        template(tmp_path, text)


def test_a_selector_without_a_name_is_refused_in_words(tmp_path):
    with pytest.raises(WrongInput, match=r"selectors\.0\.id"):
        sitemap(tmp_path, "http://a.test/", ("", "Text", "_root", "h1", {}))
