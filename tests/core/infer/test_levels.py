"""The levels of a recipe: their names, their columns' names, and which list a pager turns."""

import pytest

from rowpick.building import (
    name_for_page_type,
    paging_for,
    paging_of,
    suggest_pages,
    with_list_first,
)
from rowpick.errors import WrongInput
from rowpick.infer import plural, singular
from rowpick.infer.words.nouns import USUAL_NOUNS
from rowpick.recipe.checks import check_recipe
from rowpick.recipe.model import PageType
from rowpick.recipe.page_names import rename_page_type, renamed_page_types
from tests.support.pages import each, page_of
from tests.support.recipes import recipe_of

LIST = '[pages.list]\nrows = "li"\nfields.name = "a"\n'
LINKS = each('<li class="tree"><h3><a href="/tree/{name}">{name}</a></h3><b>£{size}</b></li>')


@pytest.mark.parametrize(
    ("row", "above", "name"),
    [
        ('<li itemtype="https://schema.org/JobPosting"><a>{name}</a>', "", "jobs"),
        ('<li class="cat-item"><a href="/category/{name}/">{name}</a>', "", "categories"),
        ('<li><a href="/show?product_id={size}">{name}</a>', "", "products"),
        ('<li class="post type-post hentry"><a>{name}</a>', "<h2>Latest</h2>", "posts"),
        ("<li><a>{name}</a>", "<h2>Our churches</h2>", "churches"),
        ('<li class="tree"><a>{name}</a>', "<title>Trees of the parish</title>", "trees"),
        ('<li class="plp-frag"><a href="/fhfilter/{name}">{name}</a>', "", "list"),
        ("<li><a>{name}</a>", '<html lang="nl"><h2>Recensies</h2>', "list"),
    ],
)
def test_a_list_is_named_after_its_rows_or_not_at_all(row, above, name):
    document = page_of(f"{above}<ul>{each(row)}</ul>")
    assert name_for_page_type(recipe_of(LIST), "list", document) == name


def test_every_usual_noun_comes_back_from_its_plural():
    assert {singular(plural(noun)) for noun in USUAL_NOUNS} == USUAL_NOUNS


@pytest.mark.parametrize(
    ("above", "column", "name"),
    [("posts", "url", "post"), ("posts", "author_url", "author"), ("list", "url", "item")],
)
def test_a_rows_own_page_is_named_after_what_leads_to_it(above, column, name):
    link = f'fields.{column} = {{ select = "a", attr = "href", follow = "new" }}'
    recipe = recipe_of(f'[pages.{above}]\nrows = "li"\n{link}\n[pages.new]')
    assert name_for_page_type(recipe, "new", None) == name


def test_a_suggested_column_whose_name_is_taken_says_whose_it_is():
    document, taken = page_of(f"<h1>Trees</h1><ul>{LINKS}</ul>"), frozenset({"Title", "url"})
    page = next(suggest_pages(None, document, single=False, taken=taken))
    assert set(page.fields) == {"tree_title", "price", "tree_url"}


@pytest.mark.parametrize(("own", "is_list"), [("", True), ('<p class="price">£99</p>', False)])
def test_a_followed_page_is_a_list_unless_it_has_values_of_its_own(own, is_list):
    document = page_of(f"<main><h1>Trees</h1>{own}<ul>{LINKS}</ul></main>")
    found = list(suggest_pages(None, document, single=True))
    assert with_list_first(found, None, document)[0].is_list is is_list


def test_a_list_of_long_excerpts_is_not_the_body_of_its_page():
    excerpt = "<p>{name} grows in damp woods and by rivers, and its timber lasts for years.</p>" * 3
    posts = each('<li class="post"><h2><a href="/{name}">{name}</a></h2>' + excerpt + "</li>")
    document = page_of(f"<main><h1>Category: Trees</h1><div><ul>{posts}</ul></div></main>")
    body = PageType(fields={"body": "main > div"})
    listed = next(suggest_pages(None, document, single=False))
    assert with_list_first([body, listed], None, document)[0] == listed


def test_all_that_led_to_a_renamed_page_type_still_does():
    body = """[pages.map]
    links = [{ page = "list" }]
    [pages.list]
    links = [{ page = "list" }]
    fields.url = { select = "a", attr = "href", follow = "item" }
    [pages.item]
    fields.name = "h1"
    """
    before = recipe_of(body)
    for old in before.pages:
        after = rename_page_type(before, old, "my pages")
        check_recipe(after)
        assert renamed_page_types(before, after) == {old: "my pages"}
        assert rename_page_type(after, "my pages", old) == before
    for wrong in ("", "Item", "a\nb"):
        with pytest.raises(WrongInput):
            rename_page_type(before, "list", wrong)


def test_a_small_category_takes_the_next_link_of_a_large_one():
    small, large = (
        page_of(f"<main><h1>Trees</h1><ul>{LINKS}</ul>{pager}</main>")
        for pager in ("", '<a rel="next" href="?page=2">Next</a>')
    )
    found = list(suggest_pages(None, small, single=True))
    assert with_list_first(found, None, small, [small, large])[0].next == paging_of(large)


@pytest.mark.parametrize(
    ("frame", "goes_on"),
    [
        ("<main>{pager}</main><aside>{rows}</aside>", False),
        ('<link rel="next" href="/?page=2"><main>{pager}</main><aside>{rows}</aside>', False),
        ("<nav>{rows}</nav><div role=main>{pager}</div>", False),
        ("<main><aside>{rows}</aside>{pager}</main>", True),
        ("<main></main><aside>{rows}{pager}</aside>", True),
        ("<main>{rows}</main>{pager}", True),
    ],
)
def test_the_pager_of_the_main_part_is_not_a_sidebars(site, runner, frame, goes_on):
    site["/"] = frame.format(rows=f"<ul>{LINKS}</ul>", pager='<a href="/?page=2">Next</a>')
    assert ("a next link to" in runner.run(LIST).said) is goes_on
    page = recipe_of(LIST).pages["list"]
    assert bool(paging_for(page, page_of(site.routes["/"], site.url))) is goes_on


def test_runs_are_compared_across_a_rename(site, runner):
    site["/"] = f"<ul>{LINKS}</ul>"
    names = runner.run(LIST).complete["name"]
    renamed = LIST.replace("pages.list", "pages.trees")
    assert runner.run(renamed).complete["name"] == names
    assert runner.run_command(LIST, "--offline").complete["name"] == names
    site["/"] = "<div><ol>" + each("<li><b>{name}</b></li>") + "</ol></div>"
    assert runner.run(renamed.replace("trees", "woods")).status == 1
