"""A column in the panel is one line until it is opened."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

TREES = (("Ash", 3), ("Birch", 5), ("Elm", ""), ("Oak", 9))


def is_in_view(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_a_dozen_columns_fit_a_small_screen_and_one_opens_at_a_time(user, site):
    heads = "".join(f"<th>Column {letter}" for letter in "ABCDEFGHIJKL")
    cells = "".join(f"<td>{{0}} {letter}" for letter in "abcdefghijk")
    rows = "".join(f"<tr>{cells.format(name)}<td>{size}" for name, size in TREES)
    site["/"] = f'<table><tr>{heads}{rows}</table><a class="next" href="/2">Next</a>'
    user.window.resize(1280, 720)
    user.open(site.url)
    user.press("Use this table")
    first, *_, last = cards = user.panel.cards
    user.wait_for(lambda: len(cards) == 12 and all(map(is_in_view, cards)))
    assert (first.kind.text(), first.filled.isVisible()) == ("Text", False)
    assert (last.kind.text(), last.filled.isVisible()) == ("Number", True)

    user.click(first.kind)
    assert (first.header.text(), first.selectors[0].text.text()) == ("Column A", "")
    user.type_into(first.header, "Column B")
    user.settle()
    assert user.preview[first.column][0] == "Ash b"
    user.click(first.opener)
    assert not any(card.is_selected for card in cards)
    user.press(last.keep_as_text)
    assert user.preview[last.column][0] == "3"
    assert last.kind.text() == "Text"


def test_a_long_selector_is_shown_whole_and_kept_as_it_is(opened):
    typed = ".//span[" + " and ".join(f"not(.='no\N{NO-BREAK SPACE}{n}')" for n in range(9)) + "]"
    box = opened.card("price").selectors[0].text
    opened.type_into(box, typed, enter=False)
    QTest.keyClick(box, Qt.Key.Key_Tab)
    opened.settle()
    assert opened.recipe.pages["list"].fields["price"].select == typed
    opened.wait_for(lambda: box.viewport().height() >= box.document().size().height() > 40)
