import json
import re

import pytest

from rowpick import api
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import text_of
from rowpick.errors import WrongInput
from rowpick.importing.files import import_file
from rowpick.importing.jquery import from_jquery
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


MANY = {"multiple": True}
GROUPS = """<h1>Shop</h1><main><h2>Kitchen</h2>
<section><h3>Jugs</h3><div><p><a href="/a">a</a><p><a href="/b">b</a></div></section>
<section><h3>Lids</h3></section><section><div><p><a href="/c">c</a></div></section></main>
<main><h2>Garden</h2><section><h3>Pots</h3><div><p><a href="/d">d</a></div></section></main>"""
KINDS = [("Jugs", "a"), ("Jugs", "b"), (None, "c"), ("Pots", "d")]


def table_of(site, tmp_path, page, columns, *selectors):
    site["/"], site["*"] = page, lambda request: f"<b>at {request.path}</b>"
    imported = sitemap(tmp_path, site.url, *selectors)
    assert "Not converted" not in imported.comments
    return [tuple(row[name] for name in columns.split()) for row in rows_of(imported, tmp_path)]


@pytest.mark.parametrize(
    ("group", "item"),
    [
        ("section", "p"),
        ("main > section:has(p)", "> div > p"),
        ("section, aside", "div p, li"),
        ("section:lt(9)", "div:first p:lt(5)"),
    ],
)
def test_items_inside_groups_are_rows_with_their_groups_columns(site, tmp_path, group, item):
    assert table_of(
        site, tmp_path, GROUPS, "kind name",
        ("group", "Element", "_root", group, MANY),
        ("item", "Element", "group", item, MANY),
        ("name", "Text", "item", "a"),
        ("kind", "Text", "group", "h3"),
    ) == KINDS  # fmt: skip


def test_groups_of_any_depth_with_links_followed_from_the_items(site, tmp_path):
    rows = table_of(
        site, tmp_path, GROUPS, "shop room kind link note",
        ("shop", "Text", "_root", "h1"),
        ("rooms", "Element", "_root", "main", MANY),
        ("room", "Text", "rooms", "h2"),
        ("group", "Element", "rooms", "section", MANY),
        ("kind", "Text", "group", "h3"),
        ("box", "Element", "group", "div"),
        ("item", "Element", "box", "p", MANY),
        ("link", "Link", "item", "a"),
        ("note", "Text", "link", "b"),
    )  # fmt: skip
    rooms = ["Kitchen"] * 3 + ["Garden"]
    assert rows == [
        ("Shop", room, kind, name, f"at /{name}")
        for room, (kind, name) in zip(rooms, KINDS, strict=True)
    ]


def test_a_group_of_mere_links_stays_a_row_where_it_has_none(site, tmp_path):
    assert table_of(
        site, tmp_path, GROUPS, "kind link note",
        ("group", "Element", "_root", "section:lt(2)", MANY),
        ("kind", "Text", "group", "h3"),
        ("link", "Link", "group", "a", MANY),
        ("note", "Text", "link", "b"),
    ) == [("Jugs", "a", "at /a"), ("Jugs", "b", "at /b"), ("Lids", None, None)]  # fmt: skip


def test_a_heading_may_stand_before_its_items(site, tmp_path):
    page = "<h2>A</h2><ul><li>1<li>2</ul><h2>B</h2><ul><li>3</ul>"
    assert table_of(
        site, tmp_path, page, "kind name",
        ("group", "Element", "_root", "h2", MANY),
        ("kind", "Text", "group", "_parent_"),
        ("item", "Element", "group", "+ ul li", MANY),
        ("name", "Text", "item", "_parent_"),
    ) == [("A", "1"), ("A", "2"), ("B", "3")]  # fmt: skip


def test_two_lists_in_a_group_give_separate_rows(site, tmp_path):
    page = "<div><h2>A</h2><p>1<p>2</p><table><thead><tr><th>N<tbody><tr><td>3</table></div>"
    assert table_of(
        site, tmp_path, page, "kind name N",
        ("group", "Element", "_root", "div", MANY),
        ("kind", "Text", "group", "h2"),
        ("item", "Element", "group", "p", MANY),
        ("name", "Text", "item", "_parent_"),
        ("table", "Table", "group", "table", {"columns": [{"header": "N"}]}),
    ) == [("A", "1", None), ("A", "2", None), ("A", None, "3")]  # fmt: skip


def test_several_lists_of_values_in_a_row_are_cells(site, tmp_path):
    assert table_of(
        site, tmp_path, "<p><i>1</i><i>2</i><u>3</u>", "i u",
        ("card", "Element", "_root", "p", MANY),
        *((tag, "Text", "card", tag, MANY) for tag in "iu"),
    ) == [(["1", "2"], ["3"])]  # fmt: skip


def test_wrappers_that_all_hold_each_other_are_refused(tmp_path):
    names = "abcdefghijkl"
    wrappers = [(name, "Element", f"_root {' '.join(names)}", "div") for name in names]
    with pytest.raises(WrongInput, match="too many ways"):
        sitemap(tmp_path, "http://a.test/", *wrappers)
