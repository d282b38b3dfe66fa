"""How the window's state changes, and what follows from it."""

import gc
import subprocess
import sys
import weakref
from dataclasses import replace

import pytest

from rowpick.crawl.run.progress import Progress
from rowpick.document.parsing.formats import parse_document
from rowpick.web.failures import Failure
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.highlights import highlights_of
from rowpick_ui.building.picks import Purpose
from rowpick_ui.state.jobs import edit_context
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.wanted_pages import wanted_encodings, wanted_pages
from rowpick_ui.state.window_state import Activity, Location
from tests.support.states import (
    LIST_PAGE,
    LIST_URL,
    TREE_LIST,
    TREE_PAGES,
    analysed,
    clicking,
    opened,
    snapshot_of,
    tree_page,
    visiting,
)

ELM = "http://shop.test/tree/Elm"
ELSEWHERE = "http://other.test/"


def test_the_state_and_the_commands_load_without_qt():
    modules = "rowpick_ui.commands, rowpick_ui.state.guidance, rowpick_ui.state.job_queue"
    program = f"import sys, {modules}; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_two_clicks_give_a_preview_and_highlights():
    state = clicking(clicking(visiting(opened()), "li a"), ".price")
    assert state.analysis.preview.lines[:2] == [["Ash", "£3"], ["Birch", "£5"]]
    assert state.selected == "price"
    groups = highlights_of(state.analysis, state.snapshot).groups
    assert [len(group.spots) for group in groups] == [6, 6, 6]


def test_a_recipe_starts_where_the_user_is_until_something_is_picked():
    state = visiting(opened())
    assert state.recipe_at(ELSEWHERE).start == (ELSEWHERE,)
    assert clicking(state, "li a").recipe_at(ELSEWHERE).start == (LIST_URL,)


def test_the_screen_has_only_what_is_of_its_own_page():
    state = visiting(opened())
    assert (state.screen.is_read, state.screen.live) == (True, state.snapshot)
    moved = state.at(Location(ELM)).screen
    assert (moved.is_read, moved.served, moved.live) == (False, None, None)
    assert state.at(None).screen is None


def test_a_page_that_failed_counts_as_read():
    screen = opened().at(Location(LIST_URL)).with_documents({}, Failure("Gone.", 404)).screen
    assert (screen.is_read, screen.served) == (True, None)


def test_choices_and_notices_last_until_the_user_goes_elsewhere():
    facts = {
        "chosen_page": "list",
        "suggestion_number": 2,
        "notice": Notice("Hi"),
        "load_error": "No",
    }
    state = replace(visiting(opened()), **facts)
    same, other = state.at(Location(LIST_URL)), state.at(Location(ELM))
    assert {name: getattr(same, name) for name in facts} == facts
    assert not any(getattr(other, name) for name in facts)


def test_a_password_box_is_remembered_for_its_own_site():
    login = "http://shop.test/login"
    state = opened().with_snapshot(snapshot_of('<input type="password">', login))
    assert visiting(state).screen.password_page == login
    assert visiting(state, url=ELSEWHERE).screen.password_page is None


def test_an_edit_starts_from_what_was_learnt_after_the_analysis():
    state = replace(visiting(opened()), cookies=["token"], typed={"search": "elm"})
    screen = edit_context(state).place.screen
    assert (screen.cookies, screen.typed) == (["token"], {"search": "elm"})


@pytest.mark.parametrize(
    ("activity", "purpose", "left"),
    [
        (Activity.RECORDING, None, None),
        (Activity.RECORDING, Purpose.COLUMN, None),
        (Activity.LOGGING_IN, None, Activity.LOGGING_IN),
        (Activity.LOGGING_IN, Purpose.COLUMN, None),
        (Activity.REPLAYING, Purpose.COLUMN, Activity.REPLAYING),
    ],
)
def test_which_activities_a_change_of_mode_ends(activity, purpose, left):
    state = opened().with_activity(activity)
    assert state.purpose is None
    assert state.with_activity(None).purpose is Purpose.COLUMN
    assert state.with_purpose(purpose).activity is left


def test_a_notice_outlasts_a_runs_progress_but_not_its_start():
    notice, state = Notice("Added."), opened(TREE_LIST)
    started = replace(state, notice=notice).with_run(replace(state.run, progress=Progress()))
    assert started.notice is None
    further = replace(started.run, progress=Progress(read=1))
    assert replace(started, notice=notice).with_run(further).notice is notice


def test_a_page_that_the_user_only_passes_through_is_not_fetched():
    picking = opened(TREE_LIST)
    browsing = picking.with_purpose(None)
    assert wanted_pages(picking, ELSEWHERE) == [ELSEWHERE]
    assert wanted_pages(browsing, ELSEWHERE) == []
    assert wanted_pages(browsing, ELM) == [ELM]
    assert wanted_pages(browsing.with_activity(Activity.LOGGING_IN), ELM) == []


def test_a_rows_page_comes_before_its_siblings_from_all_along_the_list():
    state = visiting(visiting(opened(TREE_PAGES)), tree_page("Elm"), ELM)
    names = [url.rpartition("/")[2] for url in wanted_pages(state, ELM)]
    assert names == ["Elm", "Ash", "Cedar", "Larch"]


def test_a_page_that_names_no_encoding_is_read_as_the_browser_read_it():
    served = parse_document(f"{LIST_PAGE}".encode("cp1252"), LIST_URL, "text/html", "html")
    state = opened().at(Location(LIST_URL)).with_documents({LIST_URL: served})
    state = state.with_snapshot(snapshot_of(LIST_PAGE, encoding="windows-1250"))
    assert wanted_encodings(state) == {}
    assert wanted_encodings(analysed(state)) == {LIST_URL: "windows-1250"}


def test_data_is_shown_as_a_table_only_at_its_own_address():
    served = parse_document(b'[{"a": 1}, {"a": 2}]', LIST_URL, "application/json", "json")
    state = analysed(opened().at(Location(LIST_URL)).with_documents({LIST_URL: served}))
    assert state.shows_data
    assert not state.at(Location(ELM)).shows_data


def test_listeners_are_told_what_the_state_was_until_the_owner_closes():
    owner, told = StateOwner(opened()), []
    owner.listen(lambda before: told.append((before.notice, owner.state.notice)))
    owner.warn("Oh")
    owner.close()
    owner.notify(None)
    assert told == [(None, Notice("Oh", is_warning=True))]


def test_nothing_keeps_a_page_once_the_state_has_let_go_of_it():
    state = visiting(opened())
    pages = [weakref.ref(each) for each in (state.screen.served, state.snapshot.document)]
    state = clicking(state, "li a")
    highlights_of(state.analysis, state.snapshot)
    del state
    gc.collect()
    assert [each() for each in pages] == [None, None]
