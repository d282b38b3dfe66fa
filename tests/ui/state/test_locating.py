"""Which page type the page on screen is taken for."""

from dataclasses import replace

import pytest

from rowpick_ui.building.locating import address_to_show
from rowpick_ui.state.window_state import Location
from tests.support.states import (
    LIST_PAGE,
    LIST_URL,
    TREE_LIST,
    TREE_PAGES,
    analysed,
    clicking,
    having_read,
    opened,
    tree_page,
    visiting,
)

SITE = "http://shop.test"
WITH_NEXT = f'{LIST_PAGE}<a class="next" href="/more">Next</a>'


def place_of(state):
    place = state.analysis.context.place
    return place.page_name, place.is_on_screen


@pytest.mark.parametrize(
    ("path", "markup", "place"),
    [
        ("/tree/Elm", "<p>Sold out", ("tree", True)),
        ("/more", "<p>No more", ("list", True)),
        ("/unlinked", tree_page("Yew"), ("tree", True)),
        ("/unlinked", LIST_PAGE, ("list", True)),
        ("/about", "<h1>About us</h1>", ("list", False)),
    ],
)
def test_a_page_is_known_by_the_way_to_it_or_else_by_its_columns(path, markup, place):
    state = visiting(opened(TREE_PAGES), WITH_NEXT)
    assert place_of(visiting(state, markup, SITE + path)) == place


def test_a_redirected_page_is_known_by_the_address_that_was_asked_for():
    state = visiting(opened(TREE_PAGES)).at(Location(f"{SITE}/x", frozenset([f"{SITE}/tree/Elm"])))
    assert place_of(analysed(having_read(state, f"{SITE}/x", "<p>Moved"))) == ("tree", True)


def test_the_page_type_stays_while_the_next_page_is_being_read():
    state = visiting(visiting(opened(TREE_PAGES)), tree_page("Elm"), f"{SITE}/tree/Elm")
    assert place_of(analysed(state.at(Location(f"{SITE}/unread")))) == ("tree", False)


def test_a_pick_on_a_rows_own_page_opens_that_link_in_every_row():
    state = visiting(visiting(opened(TREE_LIST)), tree_page("Elm"), f"{SITE}/tree/Elm")
    assert state.analysis.context.place.link.text == "Elm"
    state = clicking(state, "p.stock")
    assert place_of(state) == (*state.work.recipe.pages["list"].follows.values(), True)


def test_a_chosen_page_type_is_edited_whatever_is_on_screen():
    state = analysed(replace(visiting(opened(TREE_PAGES)), chosen_page="tree"))
    assert place_of(state) == ("tree", False)


def test_a_page_type_is_shown_by_the_page_last_seen_or_else_by_the_first_known():
    def address(state, page_name):
        return address_to_show(state.work.recipe, page_name, state.analysis.context.place.examples)

    state = visiting(opened(TREE_PAGES))
    assert address(state, "tree") == f"{SITE}/tree/Ash"
    state = visiting(state, tree_page("Elm"), f"{SITE}/tree/Elm")
    assert (address(state, "tree"), address(state, "list")) == (f"{SITE}/tree/Elm", LIST_URL)
