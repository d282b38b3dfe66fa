"""Edits at the preview's headers, with real clicks and drags, through to the exported file."""

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from rowpick_ui.panels.tables import PREVIEW

LEFT = Qt.MouseButton.LeftButton
RECIPE = """
version = 1
start = ["{url}/"]
key = ["link"]
crawl = {{ delay = 0 }}
[pages.list]
rows = "li.book"
next = false
[pages.list.fields]
title = "a"
price = ".price"
link = {{ select = "a", attr = "href", follow = "book" }}
[pages.book]
pairs = "dl"
fields = {{ read = {{ info = "url" }}, stock = ".stock" }}
"""


class Headers:
    def __init__(self, user):
        self.user, self.table = user, user.tables.preview
        self.header = self.table.header

    def place(self, column):
        self.table.reveal(column)
        return list(self.user.preview).index(column)

    def send(self, gesture, point, *button):
        self.user._send(gesture, self.header, point, *button)

    def choose(self, column, caption):
        self.user.click_at(self.header, self.header.arrow_of(self.place(column)).center())
        self.user.choose_from_menu(caption)
        self.user.settle()

    def on_name(self, column):
        return self.header.box_of(self.place(column)).topLeft() + QPoint(30, 12)

    def type_name(self, name):
        QTest.keyClick(self.user.window.focusWidget(), Qt.Key.Key_Backspace)
        QTest.keyClicks(self.user.window.focusWidget(), name)
        QTest.keyClick(self.user.window.focusWidget(), Qt.Key.Key_Return)
        self.user.settle()

    def rename(self, column, name):
        self.send(QTest.mouseDClick, self.on_name(column), LEFT)
        self.type_name(name)

    def drag(self, column, onto):
        start, box = self.on_name(column), self.header.box_of(list(self.user.preview).index(onto))
        end = QPoint(box.left() + 8 if box.left() < start.x() else box.right() - 30, start.y())
        self.send(QTest.mousePress, start, LEFT)
        for point in ((start + end) / 2, end):
            self.send(QTest.mouseMove, point)
        self.send(QTest.mouseRelease, end, LEFT)
        self.user.settle()


@pytest.fixture
def headers(user):
    return Headers(user)


@pytest.fixture
def books(user, site, tmp_path):
    """A list that is joined with pages of facts."""

    def book(request):
        size = len(request.path) - len("/book/")
        facts = f"<dt>Weight<dd>{size},5 kg<dt>Binding<dd>Cloth<dt>Title<dd>Whole"
        return f'<!doctype html><h1>Book</h1><p class="stock">{size} left</p><dl>{facts}</dl>'

    site["*"] = book
    (path := tmp_path / "books.toml").write_text(RECIPE.format(url=site.url), "utf-8")
    user.window.open_recipe(path)
    user.settle()
    user.window.bench.show_page_type("book")
    user.wait_for(lambda: len(user.preview.get("Weight", ())) == 4)
    user.settle()
    return user


def exported(user, path):
    user.export(path)
    return json.loads(path.read_text("utf-8"))


def test_each_kind_of_column_is_edited_undone_and_exported(books, headers, tmp_path):
    def filter_weight():
        with books.answering(books.filling({"Test": "is above", "Value": "4"})):
            headers.choose("kg", "&Filter")
        books.settle()

    edits = [
        lambda: headers.choose("read", "Re&move"),
        lambda: headers.choose("Binding", "Re&move"),
        lambda: headers.choose("Title_2", "Re&move"),
        lambda: headers.rename("link", "Address"),
        lambda: headers.rename("Weight", "kg"),
        lambda: headers.choose("kg", "As &Number"),
        lambda: headers.choose("price", "As &Number"),
        filter_weight,
        lambda: headers.rename("kg", "Kilos"),
        lambda: headers.drag("Kilos", "price"),
        lambda: headers.choose("stock", "Move &Left"),
        lambda: headers.drag("title", "Kilos"),
    ]
    recipes = [repr(books.recipe)]
    for edit in edits:
        edit()
        assert repr(books.recipe) != recipes[-1], books.guidance
        recipes.append(repr(books.recipe))
    names = ["Kilos", "title", "price", "stock", "Address"]
    assert list(books.preview) == names
    assert headers.header.marks[0] == ("number", "Kilos is above 4")
    assert books.recipe.key == ("Address",)

    rows = exported(books, tmp_path / "books.json")
    assert [list(row) for row in rows] == [names] * 4
    assert [list(row.values())[:4] for row in rows[:2]] == [
        [4.5, "Emma", 4, "4 left"],
        [7.5, "Ulysses", None, "7 left"],
    ]
    for earlier in reversed(recipes[:-1]):
        books.keys("Ctrl+Z")
        assert repr(books.recipe) == earlier


def test_an_edit_of_a_suggested_table_takes_it_first(user, site, headers, tmp_path):
    rows = "".join(f"<tr><td>Tree {'abcd'[n]}<td>{n}<td>00{n}" for n in range(4))
    site["/"] = f"<table><tr><th>Name<th>Age<th>Plot{rows}</table>"
    user.open(site.url)
    name, age, plot = user.preview
    with user.answering(user.filling({"Test": "is above", "Value": "1"})):
        headers.choose(age, "&Filter")
    user.settle()
    assert user.preview[plot] == ["002", "003"]
    headers.choose(age, "Clear the Filt")
    assert len(user.preview[plot]) == 4
    for _ in range(3):
        user.keys("Ctrl+Z")
    user.settle()
    assert user.state.analysis.suggestion is not None
    headers.rename(name, "Tree & kind")
    headers.drag(plot, "Tree & kind")
    row = exported(user, tmp_path / "trees.json")[1]
    assert list(row.items()) == [(plot, "001"), ("Tree & kind", "Tree b"), (age, 1)]

    header = user.tables.results.horizontalHeader()
    header.customContextMenuRequested.emit(QPoint(5, 5))
    user.choose_from_menu("Change It in the Preview")
    user.choose_from_menu("Re&move")
    user.settle()
    assert user.tables.tabs.currentIndex() == PREVIEW
    assert list(user.preview) == ["Tree & kind", age]


def test_the_keyboard_does_it_all_and_a_bad_name_is_refused_in_place(opened, headers):
    opened.keys("Ctrl+J")
    opened.choose_from_menu("Move Ri&ght")
    opened.settle()
    assert list(opened.preview) == ["price", "title"]
    opened.keys("Ctrl+Shift+Left")
    opened.settle()
    opened.keys("F2")
    for name, words in (("PRICE", "already a column called “price”"), (" ", "needs a name")):
        headers.table.name_box.selectAll()
        headers.type_name(name)
        assert headers.table.mistake.isVisible()
        assert words in headers.table.mistake.text()
    opened.keys("Esc")
    assert list(opened.preview) == ["title", "price"]
    opened.keys("Right")
    opened.keys("F2")
    headers.type_name("cost")
    opened.keys("Alt+Down")
    opened.choose_from_menu("As &Number")
    opened.settle()
    assert opened.preview["cost"][0] == "£4  →  4"


def test_a_header_is_dragged_to_a_place_that_is_out_of_view(user, site, headers):
    heads = "".join(f"<th>Column {letter}" for letter in "ABCDEFGHIJKL")
    site["/"] = f"<table><tr>{heads}" + "".join(
        "<tr>" + f"<td>{n}" * 12 for n in ("Ash", "Elm", "Oak")
    )
    user.open(site.url)
    user.press("Use this table")
    first, *others = user.preview
    edge = QPoint(headers.header.width() - 8, 12)
    headers.send(QTest.mousePress, headers.on_name(first), LEFT)
    for wobble in range(80):
        headers.send(QTest.mouseMove, edge + QPoint(wobble % 2, 0))
    headers.send(QTest.mouseRelease, edge, LEFT)
    user.settle()
    assert list(user.preview) == [*others, first]
