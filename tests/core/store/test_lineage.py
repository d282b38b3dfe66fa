"""History survives added and removed addresses, renamed columns and a slow decline."""

import pytest

from rowpick.recipe.starts import spread_of_starts, start_requests
from tests.core.store.test_history import DOZEN, PRICES, changes, prices, query
from tests.support.recipes import LIST, recipe_of
from tests.support.runner import items

SEARCH = {"start": "/?q={word}"}


def words(*each):
    return f"inputs = {{ word = {list(each)} }}"


@pytest.fixture
def searchable(site):
    site["/"] = lambda r: prices({f"{r.path[4:]}{n}": f"£{n}" for n in range(10)})
    return site


def test_an_added_search_word_adds_its_rows_and_a_redesign_is_still_seen(searchable, runner):
    runner.run(PRICES, top=words("a"), **SEARCH)
    assert runner.run(PRICES, top=words("b", "a"), **SEARCH).complete
    assert changes(runner) == [("added", f"b{n}", {}) for n in range(10)]
    searchable["/"] = items(*(f"<b>{n}</b><em>£1</em>" for n in range(10)))
    assert '"price" has gone empty' in runner.run(PRICES, top=words("c", "b", "a"), **SEARCH).said


def test_removed_search_words_raise_no_alarm_and_remove_no_rows(searchable, runner):
    runner.run(PRICES, top=words(*"abcde"), **SEARCH)
    searchable["/?q=e"] = prices({f"e{n}": f"£{n}" for n in range(9)})
    assert runner.run(PRICES, top=words("e"), **SEARCH).complete
    assert changes(runner) == [("removed", "e9", {})]


def test_rows_that_vanish_are_noticed_though_added_words_make_up_for_them(searchable, runner):
    runner.run(PRICES, top=words("a"), **SEARCH)
    searchable["/?q=a"] = prices({"a1": "£1"})
    assert "from 10 to 1 " in runner.run(PRICES, top=words(*"abc"), **SEARCH).said


def test_a_trial_on_one_address_does_not_come_between_two_whole_runs(searchable, runner):
    for each in ("abcde", "a", "abcde"):
        runner.run(PRICES, top=words(*each), **SEARCH)
    assert changes(runner) == []


def test_old_pages_go_while_the_addresses_change(searchable, runner):
    for count in range(1, 6):
        runner.run(PRICES, top=words(*"abcde"[:count]), keep_pages=2, **SEARCH)
    assert query(runner, "select distinct run from pages where saved") == [(4,), (5,)]


@pytest.mark.parametrize("names", [("title", "cost"), ("price", "name")])
def test_renamed_columns_keep_their_changes_and_their_alarms(site, runner, names):
    site["/"] = prices(DOZEN)
    runner.run(PRICES, top='key = ["name"]')
    body = '[pages.list]\nrows = "li"\nfields = {{ {} = "b", {} = "i" }}'.format(*names)
    site["/"] = prices(dict.fromkeys(DOZEN, ""))
    assert f'"{names[1]}" has gone empty' in runner.run(body, top=f'key = ["{names[0]}"]').said
    assert changes(runner)[0] == ("changed", "n0", {names[1]: "£0"})


def test_rows_that_dwindle_raise_the_alarm_until_that_is_accepted(site, runner):
    def status(count):
        site["/"] = items(*range(count))
        return runner.run(LIST).status

    assert [status(count) for count in (100, 80, 60, 45, 44)] == [0, 0, 0, 1, 1]
    assert runner.command("accept", "r.toml").complete
    assert [status(count) for count in (40, 30, 21)] == [0, 0, 1]


@pytest.mark.parametrize("most", [1, 4, 7, 100])
def test_a_spread_of_starts_is_every_nth(most):
    recipe = recipe_of(
        start=[f"http://127.0.0.1:9/{each}" for each in ("a{1..9}", "b", "c{1..11}")]
    )
    every = list(start_requests(recipe))
    assert list(spread_of_starts(recipe, most)) == every[:: -(-len(every) // most)]
