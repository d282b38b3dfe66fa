"""The window leaves out what the page hides, and sees to it that runs do."""

from tests.app.test_linked_styles import LINK, NAMES, WRITTEN, serve
from tests.support.runner import items


def stock(name, is_in, hiding):
    first, second = ("", hiding) if is_in else (hiding, "")
    return f'<h3>{name}</h3><p><b class="{first}">In stock</b><b class="{second}">Sold out</b></p>'


def test_a_click_on_one_of_two_labels_takes_the_shown_one_on_every_page(user, site):
    serve(site)
    rows = (stock(name, name != "Elm", "off") for name in ("Ash", "Elm", "Fir"))
    site["/"] = LINK + items(*rows, more='<a rel="next" href="/2">Next</a>')
    site["/2"] = LINK + items(stock("Oak", False, "quiet"), stock("Yew", True, "quiet"))
    user.open(site.url)
    user.pick("h3")
    user.pick("b")
    user.pick("a")
    user.run()
    wanted = ["In stock", "Sold out", "In stock", "Sold out", "In stock"]
    assert list(user.results(5).values())[1] == wanted


def test_an_earlier_recipe_is_offered_the_mend(user, site, runner):
    serve(site)
    runner.write(WRITTEN)
    user.window.open_recipe(runner.path)
    user.wait_to_read("This page hides some text")
    user.press("Leave it out")
    user.wait_to_read("Runs now leave out")
    user.run()
    assert user.results(5)["name"] == NAMES


def test_the_window_shows_a_page_in_its_desktop_layout(user, site):
    site["/"] = items("Ash", "Elm")
    user.open(site.url)
    assert user.window.browser.width() < 1024
    assert user.wait_for(lambda: user.script("matchMedia('(min-width: 1025px)').matches"))
