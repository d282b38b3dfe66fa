"""What the guidance says and offers in each state."""

from dataclasses import replace

import pytest

from rowpick.recipe.file import database_beside
from rowpick.web.failures import Failure
from rowpick_ui.building.edits import Notice
from rowpick_ui.building.picks import Purpose
from rowpick_ui.commands import Command
from rowpick_ui.results.stored import read_stored
from rowpick_ui.state.guidance import guidance, page_trouble
from rowpick_ui.state.run_state import RunState
from rowpick_ui.state.window_state import Activity, Location
from tests.support.states import (
    LIST_PAGE,
    LIST_URL,
    TREE_LIST,
    analysed,
    clicking,
    edited,
    opened,
    visiting,
)


def actions(state):
    return [offer.action for offer in guidance(state).offers]


def failed(failure, body=TREE_LIST):
    return analysed(opened(body).at(Location(LIST_URL)).with_documents({}, failure))


def test_it_leads_from_an_opened_page_to_a_run():
    assert guidance(opened().at(Location(LIST_URL))).text == "Reading the page…"
    state = visiting(opened(), f'{LIST_PAGE}<a rel="next" href="/2">Next</a>')
    assert "export the list that Rowpick found" in guidance(state).text
    state = clicking(state, "li a")
    assert "Now click something else in a row" in guidance(state).text
    state = clicking(state, ".price")
    assert guidance(state).text.startswith("Added “price”. The list goes on")
    state = edited(state, actions(state)[-1])
    assert state.analysis.next_page.url == "http://shop.test/2"
    assert "Press Run" in guidance(state).text


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<h1>Closed</h1>", "finds no rows"),
        (LIST_PAGE.replace("price", "cost"), "“price” finds nothing"),
    ],
)
def test_a_recipe_that_does_not_fit_its_page_is_a_warning(markup, words):
    notice = guidance(visiting(opened(TREE_LIST), markup))
    assert (words in notice.text, notice.is_warning) == (True, True)


def test_another_page_offers_the_way_back():
    state = visiting(visiting(opened(TREE_LIST)), "<h1>About</h1>", "http://shop.test/about")
    assert actions(state) == [Command.SHOW_OWN_PAGE, Command.NEW_RECIPE_HERE]


def test_each_mode_has_its_way_out():
    state = visiting(opened(TREE_LIST))
    assert actions(state.with_purpose(None)) == [Command.PICK]
    assert actions(state.with_purpose(Purpose.NEXT)) == [Command.PICK]
    assert actions(state.with_activity(Activity.RECORDING)) == [Command.RECORD]
    assert actions(state.with_activity(Activity.LOGGING_IN)) == [Command.KEEP_LOGIN, Command.PICK]


def test_only_a_warning_interrupts_an_activity():
    state, warning = opened().with_activity(Activity.RECORDING), Notice("Oh", is_warning=True)
    assert guidance(replace(state, notice=Notice("Done", is_final=True))) == guidance(state)
    assert guidance(replace(state, notice=warning)) == warning


@pytest.mark.parametrize(
    ("failure", "offered"),
    [
        (Failure("Barred.", cause="barred"), []),
        (Failure("Gone.", 404), [Command.RELOAD]),
        (Failure("No proxy."), [Command.RELOAD, Command.SETTINGS]),
    ],
)
def test_a_page_that_a_run_cannot_get_says_why(failure, offered):
    state = failed(failure)
    assert guidance(state).text.startswith(failure.message)
    assert actions(state) == offered


def test_what_a_browser_may_still_get_is_no_trouble():
    in_browser = f"{TREE_LIST}browser = true\n"
    assert page_trouble(failed(Failure("Forbidden.", 403))) is None
    assert page_trouble(failed(Failure("Gone.", 404), in_browser)) is None
    assert page_trouble(failed(Failure("Barred.", cause="barred"), in_browser)) is not None


def test_a_page_that_the_browser_cannot_load_can_be_tried_again():
    state = replace(visiting(opened()), load_error="The page has crashed.")
    assert (guidance(state).text, actions(state)) == (state.load_error, [Command.RELOAD])


def test_a_scheduled_runs_alarm_keeps_the_offers_about_the_run(runner, recipe_file):
    assert runner.command("run", recipe_file).status == 0
    stored = read_stored(database_beside(recipe_file), None, is_running=False)
    run = RunState(stored.latest.recipe, stored, just_finished=stored.latest.id)
    state = replace(opened(), run=run, notice=Notice("Full.", is_warning=True, is_alarm=True))
    assert (guidance(state).text, actions(state)) == ("Full.", [Command.EXPORT])
