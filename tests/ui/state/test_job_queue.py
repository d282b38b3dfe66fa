"""The order of the window's background work."""

import random
from dataclasses import replace

import pytest

from rowpick_ui.building import column_edits, page_edits
from rowpick_ui.building.edits import Edit, Notice
from rowpick_ui.state.job_queue import JobKind, JobQueue, Lag
from rowpick_ui.state.window_state import Location
from tests.support.states import (
    LIST_PAGE,
    LIST_URL,
    TREE_LIST,
    TREE_PAGES,
    analysed,
    clicking,
    having_read,
    is_settled,
    opened,
    snapshot_of,
    tree_page,
    visiting,
)

ANALYSE, EDIT, HIGHLIGHT = JobKind
CLICK = Edit(column_edits.add_typed, infers=True)
ELM = "http://shop.test/tree/Elm"


class Driven:
    """A queue that follows a state, and whose analyses are really made."""

    def __init__(self, state):
        self.queue, self.state = JobQueue(), state

    def set(self, state):
        before, self.state = self.state, state
        return self.queue.follow(before, state)

    def change_live_page(self):
        self.set(self.state.with_snapshot(snapshot_of(LIST_PAGE, self.state.url)))

    def step(self):
        job = self.queue.start_next(self.state)
        if job is ANALYSE:
            self.set(analysed(self.state))
        elif job is EDIT:
            self.queue.edits.popleft()
        self.queue.finish()
        return job

    def drain(self):
        return list(iter(self.step, None))


@pytest.fixture
def driven():
    return Driven(visiting(opened(TREE_LIST)))


def test_nothing_is_done_without_a_page():
    driven = Driven(opened(TREE_LIST))
    driven.queue.edits.append(CLICK)
    assert driven.drain() == []


def test_many_changes_cost_one_analysis_and_then_the_highlights(driven):
    for number in (1, 2, 3):
        assert driven.set(replace(driven.state, suggestion_number=number))
    assert not is_settled(driven.queue)
    assert driven.drain() == [ANALYSE, HIGHLIGHT]
    assert is_settled(driven.queue)


def test_what_no_analysis_looks_at_starts_none(driven):
    assert not driven.set(replace(driven.state, cookies=["a"], notice=Notice(""), selected="name"))
    assert driven.drain() == []


def test_one_job_runs_at_a_time_and_a_change_meanwhile_is_not_lost(driven):
    driven.set(driven.state.at(Location(LIST_URL)))
    assert driven.queue.start_next(driven.state) is ANALYSE
    driven.set(replace(driven.state, suggestion_number=1))
    assert driven.queue.start_next(driven.state) is None
    driven.queue.finish()
    assert driven.drain() == [ANALYSE, HIGHLIGHT]


def test_a_click_goes_before_a_page_that_keeps_changing(driven):
    driven.change_live_page()
    driven.queue.edits.append(CLICK)
    assert driven.drain() == [EDIT, ANALYSE, HIGHLIGHT]


def test_a_click_waits_for_the_analysis_of_a_changed_recipe(driven):
    driven.set(driven.state.with_work(replace(driven.state.work)))
    driven.queue.edits.append(CLICK)
    assert driven.drain() == [ANALYSE, EDIT, HIGHLIGHT]


def test_a_click_waits_until_the_page_has_been_read(driven):
    driven.set(driven.state.at(Location(ELM)))
    driven.queue.edits.append(CLICK)
    assert driven.drain() == [ANALYSE]
    driven.set(having_read(driven.state, ELM, tree_page("Elm")))
    assert driven.drain() == [ANALYSE, EDIT]


def test_a_change_in_a_paged_list_only_moves_the_highlights():
    driven = Driven(visiting(opened(TREE_PAGES)))
    driven.change_live_page()
    assert driven.drain() == [HIGHLIGHT]


def test_going_elsewhere_drops_the_clicks_and_keeps_a_recording(driven):
    recording = replace(CLICK, outlasts_page=True)
    driven.queue.edits.extend([CLICK, recording])
    driven.set(driven.state.at(Location(ELM)))
    assert list(driven.queue.edits) == [recording]


def test_picks_are_checked_again_when_a_sibling_page_arrives():
    state = visiting(visiting(opened(TREE_PAGES)), tree_page("Elm"), ELM)
    driven = Driven(clicking(state, "h1"))
    driven.set(having_read(driven.state, "http://shop.test/tree/Ash", tree_page("Ash")))
    assert driven.step() is ANALYSE
    assert [each.make for each in driven.queue.edits] == [page_edits.recheck]


@pytest.mark.parametrize("seed", range(10))
def test_in_any_order_every_click_is_made_on_a_fresh_analysis_and_all_settles(driven, seed):
    chance, asked, done = random.Random(seed), 0, []
    for _ in range(40):
        match chance.randrange(4):
            case 0:
                driven.change_live_page()
            case 1:
                driven.set(replace(driven.state, suggestion_number=chance.randrange(99)))
                driven.set(driven.state.with_work(replace(driven.state.work, clicks={})))
            case 2:
                driven.queue.edits.append(CLICK)
                asked += 1
            case _:
                done.append(driven.step())
                is_fresh = driven.state.analysis.context.clicks is driven.state.work.clicks
                assert done[-1] is not EDIT or is_fresh
    done += driven.drain()
    assert (done.count(EDIT), driven.queue.lag) == (asked, Lag.NONE)
