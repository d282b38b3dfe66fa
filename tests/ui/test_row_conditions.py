"""Choosing which rows are kept, in the window."""

import pytest

from rowpick.errors import RowpickError
from rowpick_ui.building.condition_edits import TypedCondition, condition_of


def test_conditions_are_typed_previewed_run_and_undone(opened):
    section, whole = opened.panel.list, opened.preview
    with opened.answering(
        opened.filling({"Column": "price", "Test": "is below", "Value": "£5.50"})
    ):
        opened.click(section.only_rows)
    opened.settle()
    assert opened.preview["title"] == ["Emma", "Dracula"]
    assert opened.tables.tabs.tabText(0) == "Preview (3 left out)"
    assert section.conditions.text() == "price is below 5.5"

    opened.click(section.keep_all)
    opened.settle()
    assert opened.preview == whole
    opened.use_menu("undo")
    opened.run()
    assert opened.results(3)["title"] == ["Emma", "Dracula", "Nana"]


@pytest.mark.parametrize(
    ("relation", "text", "holding", "language", "meant"),
    [
        ("below", " 1,000 ", "number", "en-GB", 1000),
        ("below", "1.000,5 €", "text", "de", 1000.5),
        ("below", "2024", "text", None, 2024),
        ("above", "1 March 2024", "text", None, "2024-03-01"),
        ("above", "1/3/2024", "date", "en-US", "2024-01-03"),
        ("above", "February 2024", "date", None, "2024-02-29"),
        ("below", "2024", "date", None, "2024-01-01"),
        ("equals", "£5", "number", None, 5),
        ("equals", "007", "text", None, "007"),
        ("equals", "No", "boolean", None, False),
    ],
)
def test_values_are_read_as_people_type_them(relation, text, holding, language, meant):
    condition = condition_of(TypedCondition("c", relation, text), holding, language)
    assert repr(condition.tests) == repr({relation: meant})


@pytest.mark.parametrize(
    ("text", "holding", "words"),
    [
        ("1/3/2024", "text", "could be"),
        ("cheap", "number", "not a number"),
        ("today", "date", "not a date"),
    ],
)
def test_what_cannot_be_read_is_said(text, holding, words):
    with pytest.raises(RowpickError, match=words):
        condition_of(TypedCondition("c", "below", text), holding, None)


def test_the_first_pages_only(opened):
    limit = opened.panel.list.limit
    opened.click(limit.is_on)
    opened.settle()
    assert opened.recipe.pages["list"].max_pages == 3
    opened.type_into(limit.count.lineEdit(), "1")
    opened.settle()
    opened.run()
    assert opened.results(5)["title"][-1] == "Walden"
    opened.use_menu("undo")
    assert limit.count.value() == 3


def test_joined_values_and_markdown_are_set_in_the_options(opened, site):
    opened.type_into(opened.card("price").selectors[0].text, "a, span")
    opened.settle()
    for column, options in (
        ("price", {"Take every match": True, "Several values": "With semicolons"}),
        ("title", {"Text": "As Markdown"}),
    ):
        with opened.answering(opened.filling(options)):
            opened.window.bench.intents.column_options_wanted.emit(column)
        opened.settle()
    assert opened.preview["price"][1:3] == ["Kim; £6", "Ulysses"]
    assert opened.recipe.pages["list"].fields["title"].keep == "markdown"


def test_a_condition_goes_where_its_column_does(user, site, tmp_path):
    site["/"] = (
        "<!doctype html><h1>Oak</h1><dl><dt>Height<dd>30 m<dt>Soil<dd>Clay<dt>Leaf<dd>Lobed</dl>"
    )
    where = '[{ column = "Soil", equals = "clay" }, { column = "Leaf", empty = false }]'
    page = f'[pages.tree]\npairs = "dl"\nwhere = {where}\nfields.name = "h1"'
    (path := tmp_path / "trees.toml").write_text(f'start = "{site.url}/"\n{page}', "utf-8")
    user.window.open_recipe(path)
    user.settle()
    user.pick("dd", 1)
    user.press("Make it a column of its own")
    user.pick("dd", 2)
    user.press("Leave it out")
    assert "no longer kept only where Leaf is not empty" in user.guidance
    (condition,) = user.recipe.conditions
    assert user.preview[condition.column] == ["Clay"]
