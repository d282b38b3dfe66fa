"""Edits of the columns that only the page names, and of those that other things rest on."""

from functools import partial

import pytest

from rowpick.errors import WrongInput
from rowpick_ui.building import header_edits
from rowpick_ui.building.edits import Edit
from tests.support.states import TREE_PAGES, edited, opened, visiting

TABLE = (
    "<table><tr><th>Name<th>Age<th>Plot<tr><td>Ash<td>1,5<td>North<tr><td>Elm<td>4<td>South</table>"
)


def after(state, edit, *arguments):
    return edited(state, Edit(partial(edit, *arguments)))


@pytest.mark.parametrize(
    ("edit", "arguments", "row"),
    [
        (header_edits.rename, ("Age", "Years"), {"Name": "Ash", "Years": "1,5", "Plot": "North"}),
        (header_edits.remove, ("Age",), {"Name": "Ash", "Plot": "North"}),
        (header_edits.move, ("Name", "Age", True), {"Age": "1,5", "Name": "Ash", "Plot": "North"}),
        (
            header_edits.set_type,
            ("Age", "number"),
            {"Name": "Ash", "Age": "1,5  →  1.5", "Plot": "North"},
        ),
    ],
)
def test_one_column_of_a_whole_table_changes_and_the_others_stay(edit, arguments, row):
    state = visiting(opened('[pages.list]\ntable = "table"'), TABLE)
    preview = after(state, edit, *arguments).analysis.preview
    assert list(zip(preview.columns, preview.lines[0], strict=True)) == list(row.items())


def test_a_label_that_comes_twice_is_told_from_its_namesake():
    facts = "<dl><dt>Name<dd>Ash<dt>Grower<dd>Ann<dt>Soil<dd>clay<dt>Grower<dd>Bo</dl>"
    state = visiting(opened('[pages.tree]\npairs = "dl"'), facts)
    assert after(state, header_edits.remove, "Grower 2").analysis.preview.lines == [
        ["Ash", "Ann", "clay"]
    ]
    both = after(state, header_edits.remove, "Grower")
    assert both.analysis.preview.columns == ["Name", "Soil"]
    assert both.notice.text == "Removed “Grower”, with “Grower 2”."
    renamed = after(state, header_edits.rename, "Grower 2", "Helper")
    assert renamed.analysis.preview.columns == ["Name", "Grower", "Soil", "Helper"]
    with pytest.raises(WrongInput, match="already a column called “Soil”"):
        after(renamed, header_edits.rename, "Helper", "soil")


def test_removing_a_followed_link_says_what_goes_with_it():
    state = after(visiting(opened(TREE_PAGES)), header_edits.move, "stock", "name", False)
    state = after(state, header_edits.remove, "link")
    assert state.notice.text == "Removed “link”, with the pages that it led to."
    assert (state.work.recipe.columns, state.work.recipe.order) == (["name"], ())
