"""Several of what was clicked in one row or page."""

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft, infer_page
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, each, page_of, table_of

TAGS = [["Housing"], ["Courts", "Health"], [], ["Schools", "Health", "Money"], ["Law"], ["Money"]]
LINK = '<a href="/topic/{0}">{0}</a>'
# For each way: what stands around the values, one value, and what stands between two.
WAYS = {
    "links with commas": ("<p>{}</p>", LINK, ", "),
    "named links": ('<p class="post-tags">{}</p>', '<a href="/{0}">{0}</a>', " "),
    "rel": ("<p>{}</p>", '<a rel="tag" href="/{0}">{0}</a>', " "),
    "a list of links": ('<ul class="tags">{}</ul>', f"<li>{LINK}</li>", ""),
    "chips": ("<div>{}</div>", '<span class="tag">{0}</span>', ""),
    "after an author": ('<p>By <a href="/user/ann">Ann</a> in {}</p>', LINK, ", "),
    "after a label": (
        "<p><b>Places:</b> <a href=/topic/x>Leeds</a></p><p><b>Tags:</b> {}</p>",
        LINK,
        ", ",
    ),
    "with a word between": ('<p class="authors">{}</p>', "<span>{0}</span>", " and "),
}


def stories(way, tags=TAGS):
    around, one, between = WAYS[way]
    cards = ""
    for name, own in zip(TREES, tags, strict=True):
        values = around.format(between.join(map(one.format, own)))
        cards += f'<div class="card"><h3><a href="/s/{name}">{name} story</a></h3>{values}</div>'
    return page_of(f"<main>{cards}</main>")


@pytest.mark.parametrize("tag", ["Housing", "Courts", "Health"])
@pytest.mark.parametrize("way", WAYS)
def test_a_click_on_any_tag_keeps_all_of_each_row(way, tag):
    document = stories(way)
    click = f"//*[.='{tag}'][not(*)]"
    title = f"{click}/ancestor::div[@class='card']/h3/a"
    found = table_of(clicked(document, title=title, tags=click), document)
    assert found == {"title": [f"{name} story" for name in TREES], "tags": TAGS}


@pytest.mark.parametrize("way", ["named links", "rel"])
def test_tags_are_a_list_though_this_page_has_one_in_each_row(way):
    page = clicked(stories(way, [[name] for name in TREES]), title="//h3/a", tags="//p/a")
    assert table_of(page, stories(way))["tags"] == TAGS


@pytest.mark.parametrize(
    "row",
    [
        '<a href="/team/{name}">{name}</a> v <a href="/team/x{n}">Town {n}</a>',
        '<a href="/s/{n}">{name}</a> <a href="/s/{n}#comments">{n} comments</a>',
        "<span>{name}</span><span>£{size}</span><span>{n} left</span>",
        "<ul><li>{name}<li>Size: {size}<li>Place: {n}</ul>",
    ],
)
def test_columns_that_only_look_alike_stay_apart(row):
    document = page_of(each(f'<div class="card"><h3>About {{name}}</h3><div>{row}</div></div>'))
    page = clicked(document, title="//h3", name="//*[.='Ash'][not(*)]")
    assert table_of(page, document)["name"] == TREES


def test_the_user_may_ask_for_all_of_them():
    row = '<li><h3>{name}</h3><a href="/t/{n}">A{n}</a> v <a href="/t/x{n}">B{n}</a></li>'
    draft = Draft(document := page_of(each(row)), PageType())
    draft, _ = draft.add_column(select("h3", document)[0])
    draft, name = draft.add_column(select("a", document)[0])
    found = table_of(draft.with_every_value(name).page, document)[name]
    assert found == [[f"A{n}", f"B{n}"] for n in range(6)]


def test_the_link_that_is_followed_is_one():
    document = stories("rel")
    draft, _ = Draft(document, PageType()).add_column(select("h3 a", document)[0])
    draft, name = draft.with_link_column(select("p a", document)[0])
    assert table_of(draft.page, document)[name][1] == "http://shop.test/Courts"


@pytest.mark.parametrize("clicks", [slice(1), slice(1, 2), slice(2)])
def test_all_pictures_of_an_article_whether_they_load_lazily_or_not(clicks):
    lazy = '<p>Then {name}.</p><figure><img src="/blank.gif" data-src="/{name}.jpg"></figure>'
    document = page_of(
        '<img src="/logo.png"><article><h1>A walk</h1><figure><img src="/Oak.jpg"></figure>'
        f'{each(lazy)}</article><aside><figure><img src="/advert.jpg"></figure></aside>'
    )
    page = infer_page(document, {"photos": select("article img", document)[clicks]}, single=True)
    wanted = [f"http://shop.test/{name}.jpg" for name in ["Oak", *TREES]]
    assert table_of(page, document) == {"photos": [wanted]}


def test_two_clicks_on_unlike_things_in_one_page_take_both():
    document = page_of("<h1>Pot</h1><p class=a>Red</p><div><b class=b>Round</b></div><p>Other</p>")
    page = infer_page(document, {"traits": select(".a, .b", document)}, single=True)
    assert table_of(page, document) == {"traits": [["Red", "Round"]]}


def test_a_list_in_parts_is_taken_whole():
    part = '<div><h2>{}</h2><ul class="needs">{}</ul></div>'
    lines = [each("<li>{name}", names) for names in (TREES[:4], TREES[4:])]
    document = page_of(f"<h1>Stew</h1>{''.join(map(part.format, 'AB', lines))}<ul><li>Home</ul>")
    assert table_of(clicked(document, single=True, needs="//li"), document) == {"needs": [TREES]}


def test_a_category_before_the_tags_is_not_their_label():
    def post(category, *tags):
        terms = (
            " ".join(f'<a rel="tag" href="/{e}">{e}</a>' for e in own) for own in ([category], tags)
        )
        return page_of(
            "<h1>Post</h1><div>" + "".join(map('<div class="term">{}</div>'.format, terms))
        )

    page = clicked(post("Planning", "Roads", "Homes"), single=True, tags="//a[.='Roads']")
    assert table_of(page, post("Sport", "Golf")) == {"tags": [["Golf"]]}
