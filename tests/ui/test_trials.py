"""The window tries a picked list in the background, and says what it found."""

from tests.support.deceptive_lists import ENDLESS, STALE, TEAS, page, serve
from tests.support.site import reply


def open_teas(user, site, route):
    serve(site, route)
    user.open(f"{site.url}/")
    user.wait_to_see(".tea h3")
    user.pick(".tea h3")


def test_a_list_that_grows_is_found_out_and_that_can_be_undone(user, site):
    open_teas(user, site, ENDLESS)
    user.wait_to_read("scrolling brings more rows")
    assert [step.scroll for step in user.first_page.steps] == [True]
    assert user.script("scrollY + ' ' + document.querySelectorAll('.tea').length") == "0 6"

    user.press("Undo")
    user.pick(".tea .price")
    user.wait_for(lambda: not user.window.trials.is_running)
    assert not user.recipe.uses_browser


def test_a_column_that_is_picked_later_is_held_against_the_same_trial(user, site):
    open_teas(user, site, STALE)
    user.wait_for(lambda: f"/price?of={TEAS[6][0].replace(' ', '%20')}" in site.paths)
    user.wait_for(lambda: not user.window.trials.is_running)
    assert not user.recipe.uses_browser
    asked = len(site.paths)

    user.pick(".tea .price")
    user.wait_to_read("scripts change values on page 2")
    assert len(site.paths) == asked
    assert user.recipe.uses_browser
    assert user.first_page.next


def test_a_button_whose_request_is_barred_leaves_a_warning(user, site):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /part", type="text/plain")
    open_teas(user, site, page("", '<button onclick="grow()">Zaidi ya chai</button>'))
    user.wait_to_read("The list may go on, since “Zaidi ya chai” asks for")
    assert not any(path.startswith("/part") for path in site.paths)
