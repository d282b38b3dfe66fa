"""What can be done about real runs, and so which commands are enabled."""

from collections import Counter
from dataclasses import replace

import pytest

from rowpick import api
from rowpick.crawl.run.progress import Progress
from rowpick_ui.building.edits import Work
from rowpick_ui.commands import Command
from rowpick_ui.results.stored import read_stored
from rowpick_ui.state.guidance import guidance
from rowpick_ui.state.run_state import RunPhase
from rowpick_ui.state.window_state import Activity, WindowState
from tests.support.site import reply
from tests.support.states import new_recipe, opened
from tests.ui.conftest import book_list

BOOKS = '[pages.list]\nrows = "li.book"\nnext = "a.next"\nfields = { t = "h3", p = ".price" }\n'
ABOUT_RUNS = ("RUN", "PAUSE", "RETRY", "APPLY_TO_SAVED", "REPAIR", "ACCEPT", "EXPORT")


def enabled(state, among=ABOUT_RUNS):
    return {name for name in among if Command[name].value.when(state)}


def after_a_run(runner, chosen=None):
    runner.run(BOOKS)
    state, stored = opened(), read_stored(runner.db, chosen, is_running=False)
    state = state.with_other_recipe(api.load(runner.path))
    state = state.with_run(replace(state.run, stored=stored, just_finished=stored.latest.id))
    offered = [offer.action.name for offer in guidance(state).offers]
    assert enabled(state, offered) == set(offered)
    return state


def test_a_recipe_can_run_once_it_has_columns_and_until_it_does():
    assert enabled(opened()) == set()
    state = opened(BOOKS)
    assert enabled(state) == {"RUN", "EXPORT"}
    running = state.with_run(replace(state.run, progress=Progress()))
    assert (enabled(running), running.run.phase) == ({"PAUSE", "EXPORT"}, RunPhase.RUNNING)


def test_a_complete_run_is_news_only_in_the_window_that_ran_it(runner):
    state = after_a_run(runner)
    assert state.run.phase is RunPhase.COMPLETE
    assert enabled(state) == {"RUN", "EXPORT", "APPLY_TO_SAVED"}
    assert replace(state.run, just_finished=None).phase is RunPhase.NONE
    assert after_a_run(runner).run.phase is RunPhase.REPEATED


def test_failed_pages_can_be_tried_again_only_with_the_same_recipe(runner, site):
    site["/2"] = reply(status=403)
    state = after_a_run(runner)
    assert (state.run.phase, state.run.can_retry) == (RunPhase.FAILED_PAGES, True)
    page = state.work.recipe.pages["list"].changed(rows="li")
    run = state.with_work(Work(state.work.recipe.with_page("list", page))).run
    assert (run.phase, run.can_retry) == (RunPhase.COLUMNS_CHANGED, False)


@pytest.mark.parametrize(("chosen", "remedies"), [(None, {"REPAIR", "ACCEPT"}), (1, set())])
def test_a_changed_site_is_settled_only_from_the_latest_run(runner, site, chosen, remedies):
    runner.run(BOOKS)
    site["/"] = book_list([("Beloved", None), ("Candide", None)])
    state = after_a_run(runner, chosen)
    assert enabled(state, ("REPAIR", "ACCEPT")) == remedies
    assert (state.run.phase is RunPhase.SITE_CHANGED) == bool(remedies)


def test_the_start_screen_has_only_the_commands_that_need_no_page():
    in_menus = [each.name for each in Command if each.value.menu]
    wanted = {"NEW", "OPEN", "IMPORT", "QUIT", "MANUAL", "LOG", "ABOUT"}
    assert enabled(WindowState(new_recipe), in_menus) == wanted


@pytest.mark.parametrize("activity", [None, *Activity])
def test_one_mode_is_on_at_a_time(activity):
    state = opened().with_activity(activity)
    assert sum(each.value.is_on(state) for each in Command if each.value.is_on) == 1


def test_no_two_commands_share_their_keys():
    assert max(Counter(key for each in Command for key in each.value.keys.split()).values()) == 1
