"""The order of a table's columns across page types, and the names and types of labels."""

import random

import pytest

from rowpick.errors import WrongInput
from rowpick.recipe import edits
from rowpick.recipe.file import parse_recipe
from rowpick.recipe.toml_writing import recipe_text
from rowpick.store.table.joining import TableLayout
from tests.support.recipes import DETAILS, recipe_of

FACTS = """
[pages.list]
rows = "li"
fields = { name = "a", link = { select = "a", attr = "href", follow = "tree" } }
[pages.tree]
pairs = "dl"
"""
RENAMED = FACTS + 'labels = { height = { name = "Soil", type = "number" } }'


@pytest.mark.parametrize("seed", range(20))
def test_any_order_can_be_written_and_read_again(seed):
    recipe, labels = recipe_of(FACTS + 'fields = { a = "a", b = "b" }'), ["Height", "Soil"]
    wanted = edits.every_column(recipe, {"tree": labels})
    random.Random(seed).shuffle(wanted)
    recipe = parse_recipe(recipe_text(edits.arrange_columns(recipe, wanted, {"tree": labels})))
    assert TableLayout(recipe, ["list"], [("tree", labels)]).columns == wanted


def test_the_order_is_written_only_where_needed_and_follows_its_columns():
    recipe = recipe_of(DETAILS)
    assert edits.arrange_columns(recipe, ["link", "name", "stock"]).order == ()
    recipe = edits.arrange_columns(recipe, ["stock", "name", "link"])
    assert edits.rename_column(recipe, list(recipe.pages)[1], "stock", "left").order == ("left",)
    assert edits.move_column(recipe, "list", "link", 0).columns == ["stock", "link", "name"]
    assert edits.remove_column(recipe, "list", "link").order == ()
    with pytest.raises(WrongInput, match='order: There is no column "stok"'):
        recipe_of(DETAILS, top='order = ["stok"]')


def test_a_run_has_the_order_and_a_label_its_name_and_type_with_no_alarm(site, runner):
    site["/"] = "".join(f'<li><a href="/{n}">Tree {n}</a></li>' for n in range(4))
    site["*"] = lambda r: f"<dl><dt>Soil<dd>clay<dt>Height<dd>1{r.path[1]} m<dt>Age<dd>old</dl>"
    assert runner.run(FACTS).complete["Height"][0] == "10 m"
    row = runner.run(RENAMED, top='order = ["age", "name"]').complete.rows[1]
    assert list(row) == ["Age", "name", "link", "Soil_2", "Soil"]
    assert (row["Soil"], row["Soil_2"]) == (11, "clay")


def test_a_plain_list_is_stored_in_the_order_too(site, runner):
    site["/"] = "<li><b>Ash</b><i>3</i></li>"
    body = '[pages.list]\nrows = "li"\nfields = { name = "b", size = "i" }'
    (row,) = runner.run(body, top='order = "size"').complete.rows
    assert list(row.items()) == [("size", "3"), ("name", "Ash")]
