import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget


def test_reopening_restores_the_highlights(opened):
    opened.wait_for(lambda: opened.lit_at("li a", 2) == ["title"])
    assert opened.lit_at(".price", 1) == ["price"]
    assert opened.panel.list.rows.text.text() == "li.book"
    assert [card.filled.text() for card in opened.panel.cards] == ["5 of 5", "4 of 5"]


def test_every_edit_shows_in_the_preview_and_can_be_undone(opened):
    edits = [
        lambda: opened.type_into(opened.card("title").name, "Book & title"),
        lambda: opened.click(opened.card("price").up),
        lambda: opened.type_into(opened.card("price").selectors[0].text, "h3"),
        lambda: opened.type_into(opened.panel.list.rows.text, "li:nth-child(odd)"),
        lambda: opened.click(opened.card("price").remove),
    ]
    previews = [opened.preview]
    for edit in edits:
        edit()
        opened.settle()
        assert list(opened.preview.items()) != list(previews[-1].items())
        previews.append(opened.preview)
    assert previews[-1] == {"Book & title": ["Emma", "Ulysses", "Walden"]}

    opened.window.browser.view.setFocus()
    for earlier in reversed(previews[:-1]):
        opened.keys("Ctrl+Z")
        opened.settle()
        assert list(opened.preview.items()) == list(earlier.items())
    assert not opened.window.isWindowModified()
    opened.keys("Ctrl+Shift+Z")
    opened.settle()
    assert opened.preview == previews[1]


def test_a_selector_switches_notation_and_is_copied(opened):
    selector, before = opened.card("price").selectors[0], opened.preview
    opened.press(selector.notation)
    assert selector.notation.text() == "XPath"
    assert selector.text.text().startswith(".//")
    assert opened.preview == before
    opened.click(selector.copy)
    assert QGuiApplication.clipboard().text() == selector.text.text()
    opened.press(selector.notation)
    assert selector.text.text() == ".price"


@pytest.mark.parametrize(
    ("typed", "advice"), [("h3 >", "ends too early"), ("//h3", ".//"), ("", "empty")]
)
def test_a_mistaken_selector_is_shown_in_place_and_changes_nothing(opened, typed, advice):
    selector, before = opened.card("title").selectors[0], opened.recipe
    opened.type_into(selector.text, typed)
    assert selector.mistake.isVisible()
    assert advice in selector.mistake.text()
    assert selector.text.text() == typed
    assert opened.recipe == before
    QTest.keyClick(selector.text, Qt.Key.Key_Escape)
    assert selector.text.text() == "h3 a"
    assert not selector.mistake.isVisible()


@pytest.mark.parametrize("name", ["PRICE", "", "_hidden"])
def test_a_name_that_cannot_be_is_refused_in_place(opened, name):
    card = opened.card("title")
    opened.type_into(card.name, name)
    assert card.mistake.isVisible()
    assert opened.recipe.columns == ["title", "price"]


def test_a_selector_that_matches_nothing_is_explained(opened):
    opened.type_into(opened.card("price").selectors[0].text, ".cost")
    opened.wait_to_read("“price” finds nothing")
    assert opened.card("price").filled.text() == "0 of 5"


def test_a_column_can_take_the_link_instead(opened, site):
    take = opened.card("title").take
    assert take.currentText() == "Text: Emma"
    take.setFocus()
    QTest.keyClick(take, Qt.Key.Key_Down)
    opened.settle()
    assert opened.preview["title"][0] == f"{site.url}/book/Emma"


def test_the_outline_goes_to_a_page_of_each_type(opened, site):
    opened.click("Open each link")
    opened.pick("li a", 1)
    opened.pick(".stock")
    opened.click_level(0)
    opened.wait_for(lambda: opened.lit_at(".price") == ["price"])
    assert opened.preview["stock"][1] == "3 left"
    opened.click_level(1)
    opened.wait_for(lambda: opened.lit_at(".stock") == ["stock"])

    opened.press("Remove")
    assert list(opened.recipe.pages) == ["list"]


def test_scraped_and_typed_text_is_never_markup(user, site):
    site["/"] = "<ul>" + "<li><b>&lt;img src=/seen&gt;&lt;h1&gt;</b></li>" * 3 + "</ul>"
    user.open(site.url)
    user.pick("b")
    user.type_into(user.panel.cards[0].name, "<i>x</i>")
    user.settle()
    assert user.preview == {"<i>x</i>": ["<img src=/seen><h1>"] * 3}
    labels = [label for label in user.window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    tips = [widget.toolTip() for widget in user.window.findChildren(QWidget)]
    tips.append(user.tables.preview.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole))
    assert not any("<img" in tip or "<i>" in tip for tip in tips)
