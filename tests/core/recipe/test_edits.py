import pytest

from rowpick.errors import WrongInput
from rowpick.recipe import edits
from rowpick.recipe.checks import check_recipe
from rowpick.recipe.model import LinkRule
from rowpick.recipe.whole_site import Reach, reach_of, reach_rule, with_reach
from tests.support.recipes import DETAILS, recipe_of

SHOP = recipe_of(DETAILS + '[pages.spare]\nfields = { note = "i" }', top='key = "link"')


def test_a_renamed_column_keeps_its_place_and_stays_the_key():
    renamed = edits.rename_column(SHOP, "list", "link", "address")

    assert (renamed.columns, renamed.key) == (["name", "address", "stock"], ("address",))


def test_a_name_cannot_be_taken_twice_in_any_case():
    with pytest.raises(WrongInput, match="already a column"):
        edits.rename_column(SHOP, "list", "name", "Stock")
    assert edits.rename_column(SHOP, "list", "name", "Name").columns[0] == "Name"
    assert edits.free_name("item", ["Item", "item_2"]) == "item_3"


def test_file_names_follow_a_renamed_column_and_keep_it_from_being_removed():
    recipe = recipe_of(
        '[pages.list.fields]\nname = "h1"\n'
        'file = { select = "a", attr = "href", download = "{name} (name)" }'
    )
    renamed = edits.rename_column(recipe, "list", "name", "title")

    check_recipe(renamed)
    assert renamed.pages["list"].fields["file"].download == "{title} (name)"
    with pytest.raises(WrongInput, match="cannot hold braces"):
        edits.rename_column(recipe, "list", "name", "{title}")
    with pytest.raises(WrongInput, match='"file" are named after "title"'):
        edits.remove_column(renamed, "list", "title")
    assert edits.remove_column(renamed, "list", "file").columns == ["title"]


def test_moving_a_column():
    assert edits.move_column(SHOP, "list", "link", 0).columns == ["link", "name", "stock"]


def test_removing_a_column_takes_its_page_type_and_key_but_no_spare():
    removed = edits.remove_column(SHOP, "list", "link")

    assert (list(removed.pages), removed.key) == (["list", "spare"], ())


def test_removing_the_last_column_frees_the_rows_and_keeps_the_rest():
    recipe = with_reach(recipe_of(), Reach.SITE)
    page = edits.remove_column(recipe, "list", "name").pages["list"]

    assert (page.rows, page.next, page.links) == (None, "a.next", recipe.pages["list"].links)


def test_following_a_column_and_ceasing_to():
    plain = edits.remove_page_type(SHOP, "item")
    followed, name = edits.follow_column(plain, "list", "link")

    assert plain.columns == ["name", "link"]
    assert followed.pages["list"].follows == {"link": name}
    assert edits.follow_column(followed, "list", "link") == (followed, name)


@pytest.mark.parametrize("reader", ["list", "item"])
@pytest.mark.parametrize("reach", [Reach.SITE, Reach.SITEMAP])
@pytest.mark.parametrize("before", list(Reach))
def test_each_reach_can_be_chosen_after_any_other_and_undone(before, reach, reader):
    plain, rule = recipe_of(DETAILS), LinkRule(page=reader, allow="/shop/")
    wide = with_reach(with_reach(plain, before), reach, rule)

    check_recipe(wide)
    assert (reach_of(wide), reach_rule(wide), wide.start[0]) == (reach, rule, plain.start[0])
    assert wide.columns == (plain.columns if reader == "list" else ["stock"])
    assert repr(with_reach(wide, Reach.STARTS)) == repr(plain)
