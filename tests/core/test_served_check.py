"""A first click, checked against the page on screen."""

from rowpick.building import browser_page_if_needed
from rowpick.document.selecting.selectors import select
from rowpick.recipe.model import PageType
from tests.support.pages import clicked, each, page_of

LIST = f"<ul>{each('<li><b>{name}</b> <i>£{size}</i></li>')}</ul>"


def after_first_click(on_screen):
    served = page_of(LIST)
    page, clicks = clicked(served, price="//i"), {"price": select("//i", served)[:1]}
    return browser_page_if_needed(page, PageType(), page_of(on_screen), served, clicks)


def test_a_page_that_scripts_leave_alone_needs_no_browser():
    assert after_first_click(LIST) is None


def test_a_value_that_a_script_changes_in_another_row_needs_the_browser():
    assert after_first_click(LIST.replace("<b>Larch</b> <i>£5", "<b>Larch</b> <i>£2")).browser


def test_an_emoji_that_a_script_draws_as_a_picture_needs_no_browser():
    emoji = "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{EAR OF RICE}"
    served = page_of(LIST.replace("Larch", f"Larch {emoji} tree"))
    live = page_of(LIST.replace("Larch", f'Larch <img alt="{emoji}" src="/1.svg"> tree'))
    page, clicks = clicked(served, name="//b"), {"name": select("//b", served)[:1]}

    assert browser_page_if_needed(page, PageType(), live, served, clicks) is None
