"""Logging in by hand where the site keeps its token in the browser's storage."""

import stat

import pytest

from rowpick.system.files import private_path
from rowpick_ui.window.list_trials import ListTrials
from tests.support.token_site import TREES, TokenSite


def log_in(user):
    user.wait_to_read("asks for a login")
    user.press("Log in")
    user.type_on_page("[name=pw]", "marzipan", enter=True)
    user.wait_to_see("li")
    user.press("I am logged in")


@pytest.mark.parametrize("area", ["local", "session"])
def test_the_window_and_its_runs_share_a_token_until_it_is_forgotten(user, site, area):
    members = TokenSite(site, area, rotates=True)
    user.open(site.url)
    log_in(user)
    # This renews the token that has just been saved.
    user.use_menu("reload")
    user.wait_for(lambda: members.issued[2:] and members.issued[2] in str(user.state.storage))
    user.pick("li a")
    user.wait_to_read("keeps its login there")
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    trials = user.window.findChild(ListTrials)
    user.wait_for(lambda: members.issued[3:] and not trials.is_running)
    user.run()
    assert list(user.results(4).values()) == [TREES]
    modes = {stat.S_IMODE(each.stat().st_mode) for each in private_path("logins").iterdir()}
    assert modes == {0o600}

    after_the_run = len(members.issued)
    user.use_menu("reload")
    user.wait_for(lambda: len(members.issued) > after_the_run)
    user.wait_to_see("li")

    user.use_menu("forget_login")
    assert not list(private_path("logins").iterdir())
    user.use_menu("reload")
    user.wait_to_see("[name=pw]")


def test_a_login_that_has_left_nothing_to_keep_is_not_confirmed(user, site):
    TokenSite(site, "local")
    user.open(site.url)
    user.press("Log in")
    user.press("I am logged in")
    user.wait_to_read("no login in its cookies or its storage")
    assert user.recipe is None


def test_taking_a_suggested_list_behind_a_login_offers_to_keep_it(user, site):
    TokenSite(site, "local")
    user.open(site.url)
    user.click("Browse")
    user.type_on_page("[name=pw]", "marzipan", enter=True)
    user.point_of("li")
    user.press("Pick")
    user.press("Use this list")
    user.press("Keep my login")
    user.wait_to_read("now use your login")
    assert user.recipe.uses_browser


def test_a_login_in_storage_offers_the_browser_for_a_page_that_was_picked_without(user, site):
    user.open(site.url)
    user.pick("h3 a")
    user.use_menu("log_in")
    user.script("localStorage.token = 'marzipan'")
    user.press("I am logged in")
    user.press("Use the browser")
    assert user.recipe.uses_browser
