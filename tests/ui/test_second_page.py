"""The window checks what it has inferred on the list's second page, in the background."""

import threading

from rowpick_ui.state.wanted_pages import second_pages
from tests.core.infer.test_pagers import WIDGETS, Pager
from tests.support.pages import TREES, each
from tests.support.prices import as_numbers, previewed
from tests.support.site import reply

LATER = ["Maple", "Oak", "Rowan"]
CARD = '<li class="tree"><h3>{name}</h3><p><span class="amount">£{size}</span></p></li>'
ON_SALE = CARD.replace("<p>", '<p><span class="amount was">£99</span> ')
PRICES = [f"£{len(name)}" for name in TREES + LATER]


def shop(user, site, second=ON_SALE):
    site["/"] = f'<!doctype html><ul>{each(CARD)}</ul><a rel="next" href="/2">Next</a>'
    site["/2"] = f"<!doctype html><ul>{each(second, LATER)}</ul>"
    user.open(f"{site.url}/")


def hold_back(site):
    """Page 2 comes only once the event is set."""
    may_answer, markup = threading.Event(), site.routes["/2"]
    site["/2"] = lambda _: may_answer.wait(30) and markup
    return may_answer


def wait_for_the_check(user):
    user.wait_for(lambda: not second_pages(user.state))
    user.settle()


def price(user):
    return user.first_page.fields["price"]


def test_clicks_do_not_wait_for_page_2_and_its_former_price_is_kept_out(user, site):
    shop(user, site)
    may_answer = hold_back(site)
    user.pick("h3")
    user.wait_for(lambda: "/2" in site.paths)
    user.pick(".amount")
    assert user.preview["price"] == previewed(PRICES[:6])
    may_answer.set()
    user.wait_to_read("To suit page 2 as well, Rowpick changed the selector of “price”.")
    user.settle()
    assert user.preview["price"] == previewed(PRICES[:6])
    user.press("Read every page")
    wait_for_the_check(user)
    assert site.paths.count("/2") == 1
    user.run()
    assert user.results(9)["price"] == as_numbers(PRICES)


def test_the_change_can_be_undone_and_does_not_come_back(user, site):
    shop(user, site)
    user.press("Use this list")
    user.wait_to_read("To suit page 2")
    user.click(user.wait_for(lambda: [e for e in user.offers if e.text() == "Undo"])[0])
    user.settle()
    assert price(user).select == ".amount"
    user.pick("a[rel=next]")
    wait_for_the_check(user)
    assert price(user).select == ".amount"


def test_a_typed_selector_is_never_replaced(user, site):
    shop(user, site)
    may_answer = hold_back(site)
    user.pick(".amount")
    user.type_into(user.card("price").selectors[0].text, "p > span")
    user.settle()
    may_answer.set()
    user.pick("h3")
    wait_for_the_check(user)
    assert price(user).select == "p > span"


def test_a_suggested_type_gives_way_where_page_2_would_lose_by_it(user, site):
    shop(user, site, CARD.replace("£{size}", "£{size} to £20"))
    user.pick(".amount")
    user.wait_to_read("the type of “price” (now text)")


def test_a_page_2_that_fails_is_asked_for_once_and_not_remarked_on(user, site):
    shop(user, site)
    site["/2"] = reply(status=500)
    user.pick("h3")
    user.wait_for(lambda: user.bench.page._reader.outcome(f"{site.url}/2"))
    user.pick(".amount")
    assert site.paths.count("/2") == 1
    assert user.guidance.startswith("Added “price”.")


def test_a_click_on_the_next_block_reads_every_page(user, site):
    Pager(pages=5, size=2, blocks="ranges").serve(site)
    user.open(f"{site.url}/")
    user.pick("article a")
    user.pick(".pager a", 1)
    assert "from page to page" in user.guidance
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()
    assert list(user.results(15).values()) == [[f"Notice {n}{c}" for n in "12345" for c in "abc"]]


def test_a_widgets_arrow_is_neither_suggested_nor_taken_for_the_next_page(user, site):
    widgets = WIDGETS["named carousel"] + WIDGETS["grid of days"]
    rows = each(CARD.replace("{name}", '<a href="/{name}">{name} tree for the garden</a>'))
    site["/"] = f"<!doctype html><h1>Trees</h1><ul>{rows}</ul><aside>{widgets}</aside>"
    user.open(f"{site.url}/")
    assert user.state.analysis.suggestion.is_list
    assert user.state.analysis.suggestion.next is None
    user.pick("h3 a")
    for arrow in (0, 1):
        user.pick("a.next", arrow)
        assert user.first_page.next is None
