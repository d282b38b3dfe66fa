"""The copies that a looping carousel makes are no rows, and equal rows of a plain list are."""

import random

import pytest

from rowpick.document.nodes import Document
from rowpick.document.parsing.html import parse_html
from rowpick.extract.extractor import extract
from rowpick.recipe.model import PageType

PAGE = PageType(rows="b", fields={"name": "."})


def names_in(slides):
    markup = "".join(f"<li {mark}><b>{name}</b></li>" for name, mark in slides)
    document = Document("http://127.0.0.1/", parse_html(f"<ul>{markup}</ul>"))
    return [row.cells["name"].value for row in extract(PAGE, document).rows]


@pytest.mark.parametrize(
    "mark", ['class="is-cloned"', 'class="a slide--clone"', "data-clone", 'aria-hidden="true"']
)
def test_marked_copies_at_either_end_are_left_out(mark):
    dice = random.Random(mark)
    for _ in range(30):
        names = [f"n{n}" for n in range(dice.randint(3, 9))]
        before, after = (names * 2)[-dice.randint(1, 5) :], (names * 2)[: dice.randint(1, 6)]
        marked = [[(name, mark) for name in each] for each in (before, after)]
        assert names_in([*marked[0], *((name, "") for name in names), *marked[1]]) == names


@pytest.mark.parametrize("names", ["aaaa", "abab", "abca", "cabca"])
def test_equal_rows_of_a_plain_list_stay(names):
    assert names_in((name, "") for name in names) == list(names)


def test_entries_that_a_list_calls_duplicates_stay():
    slides = [("a", ""), ("a", 'class="duplicate"'), ("b", ""), ("b", 'class="duplicate"')]
    assert names_in(slides) == list("aabb")
