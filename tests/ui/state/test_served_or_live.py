"""When a pick leaves the served HTML for the browser, and when it must not."""

import gc
import weakref
from functools import partial, reduce

import pytest

from rowpick.building import SourceKind
from rowpick_ui.building.edits import Edit
from rowpick_ui.building.source_edits import choose_source
from rowpick_ui.state.window_state import Location
from tests.support.pages import TREES, each
from tests.support.states import (
    LIST_PAGE,
    LIST_URL,
    analysed,
    clicking,
    edited,
    having_read,
    opened,
    snapshot_of,
    visiting,
)

OAK = '<li class="tree"><a href="/tree/Oak">Oak</a> <b class="price">£3</b></li>'
WITH_OAK = LIST_PAGE.replace("</ul>", f"{OAK}</ul>")


def showing(live, served=LIST_PAGE, recipe=None):
    state = opened(recipe).at(Location(LIST_URL)).with_snapshot(snapshot_of(live))
    return analysed(having_read(state, LIST_URL, served))


def page_in(state):
    return state.analysis.context.page


def repriced(markup):
    before, _, after = markup.rpartition("£")
    return f"{before}£1{after}"


def test_the_users_choice_of_the_served_html_outlasts_further_picks():
    state = clicking(showing(WITH_OAK), "a")
    assert page_in(state).uses_browser
    state = edited(state, Edit(partial(choose_source, SourceKind.HTML)))
    state = clicking(state, ".price")
    assert not page_in(state).uses_browser
    assert len(state.analysis.preview.lines) == len(TREES)


def test_a_served_row_among_added_ones_is_a_list():
    state = clicking(showing(WITH_OAK, f"<h1>Trees</h1><ul>{OAK}</ul>"), "li:last-child a")
    assert state.analysis.preview.lines == [[name] for name in (*TREES, "Oak")]


def test_typed_rows_are_not_inferred_again():
    recipe = '[pages.list]\nrows = "li:nth-child(-n+3)"\n'
    page = page_in(clicking(showing(LIST_PAGE, recipe=recipe), ".price"))
    assert (page.rows, page.uses_browser, len(page.fields)) == ("li:nth-child(-n+3)", False, 1)


def test_a_row_that_was_left_out_does_not_call_for_the_browser():
    served = LIST_PAGE.replace("</ul>", f"{OAK.replace('tree', 'tree advert', 1)}</ul>")
    state = clicking(clicking(clicking(showing(served, served), "a"), ".advert a"), ".price")
    assert not page_in(state).uses_browser
    assert len(state.analysis.preview.lines) == len(TREES)


@pytest.mark.parametrize("clicks", [("h3", "img"), ("img", "h3")])
def test_pictures_that_a_script_loads_late_are_read_from_either_source(clicks):
    rows = each('<li class="tree"><h3>{name}</h3><img src="/0.gif" data-src="/{name}.jpg"></li>')
    live = rows.replace('src="/0.gif" data-src', 'class="loaded" src', 3)
    state = reduce(clicking, clicks, showing(f"<ul>{live}</ul>", f"<ul>{rows}</ul>"))
    wanted = [{name, f"http://shop.test/{name}.jpg"} for name in TREES]
    assert not page_in(state).uses_browser
    assert [*map(set, state.analysis.preview.lines)] == wanted
    state = edited(state, Edit(partial(choose_source, SourceKind.BROWSER)))
    assert [*map(set, state.analysis.preview.lines)] == wanted


def test_a_changed_value_calls_for_the_browser_unless_a_login_may_explain_it():
    state = clicking(showing(repriced(LIST_PAGE)), "a")
    assert not page_in(state).uses_browser
    assert page_in(clicking(state, ".price")).uses_browser
    logged_in = state.with_password_typed()
    assert not page_in(clicking(logged_in, ".price")).uses_browser


def test_a_page_that_was_left_is_freed():
    state = clicking(clicking(visiting(opened()), "a"), ".price")
    documents = [weakref.ref(each) for each in (state.screen.served, state.snapshot.document)]
    del state
    gc.collect()
    assert [each() for each in documents] == [None, None]
