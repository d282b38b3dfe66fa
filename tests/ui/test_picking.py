from functools import partial

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import Edit
from tests.support.prices import previewed
from tests.support.site import reply
from tests.support.user import pause

TITLES = ["Emma", "Kim", "Ulysses", "Dracula", "Walden"]


def only_column(user):
    (values,) = user.preview.values()
    return values


def test_a_click_makes_a_column_and_lights_up_every_match(user, site):
    user.open(site.url)
    user.pick("li a", 1)
    user.pick(".price", 0)

    title, price = user.preview
    assert user.preview == {title: TITLES, price: previewed(["£4", "£6", "", "£5", "£9"])}
    assert user.card(price).filled.text() == "4 of 5"
    user.wait_for(lambda: user.lit_at(".price", 3) == [price])
    assert [user.lit_at("li a", n) for n in range(5)] == [[title]] * 5
    assert user.lit_at("h1") == []


def test_hovering_outlines_the_element(user, site):
    user.open(site.url)
    user.hover(".price", 1)
    box = user.wait_for(lambda: user.window.browser.overlay.outlines.hovered)
    top = user.script("document.querySelectorAll('.price')[1].getBoundingClientRect().top")
    assert box.top() == pytest.approx(top * user.window.browser.page.zoomFactor())


def test_a_pick_never_reaches_the_page(user, site):
    site["/"] = """<h1>Shop</h1><a href="/away">Leave</a> <button disabled>Sold out</button>
        <script>window.seen = [];
        for (const kind of ["pointerdown", "mousedown", "mouseup", "click"])
          addEventListener(kind, () => seen.push(kind), true);</script>"""
    user.open(site.url)
    user.pick("a")
    user.pick("button")
    assert list(user.preview.values()) == [["Leave"], ["Sold out"]]
    assert user.script("seen.length") == 0
    assert "/away" not in site.paths
    assert user.script("typeof rowpick") == "undefined"

    user.click("Browse")
    user.click_page("a")
    user.wait_for(lambda: user.window.toolbar.address.text().endswith("/away"))


def test_the_page_still_scrolls_in_pick(user, site):
    site["/"] = '<!doctype html><h1>Long</h1><div style="height: 5000px"></div>'
    user.open(site.url)
    browser, window = user.window.browser, user.window.windowHandle()
    over_page = QPointF(browser.mapTo(user.window, QPoint(99, 99)))

    def turn_the_wheel():
        """A turn before the first paint is lost, and so is each that follows it without a rest."""
        QTest.wheelEvent(window, over_page, QPoint(0, -120))
        pause(700)
        return user.script("scrollY")

    user.wait_for(turn_the_wheel)
    scrolled = user.script("scrollY")

    on_the_track = browser.mapTo(user.window, QPoint(browser.width() - 5, browser.height() - 60))
    QTest.mouseMove(window, on_the_track)
    user.wait_for(lambda: browser.overlay.outlines.scrollbar)
    QTest.mouseClick(window, Qt.MouseButton.LeftButton, pos=on_the_track)
    user.wait_for(lambda: user.script("scrollY") > scrolled + 300)
    assert user.recipe is None


def test_picks_are_right_on_a_zoomed_page(user, site):
    user.open(site.url)
    for _ in range(4):
        user.keys("Ctrl+-")
    user.wait_for(lambda: user.script("devicePixelRatio") < 0.65)
    user.pick(".price", 3)
    assert "£9  →  9" in only_column(user)
    user.wait_for(lambda: user.lit_at(".price", 1))


def test_picks_stay_right_when_scripts_insert_wrap_and_reorder(user, site):
    user.open(site.url)
    user.script("""const list = document.querySelector("ul");
        list.prepend(list.lastChild);
        list.insertAdjacentHTML("afterbegin", '<li class="book"><h3><a>Offer!</a></h3></li>');
        const wrapper = document.createElement("div");
        list.replaceWith(wrapper); wrapper.append(list); 0""")
    user.pick("li a", 0)
    assert user.recipe.uses_browser
    assert only_column(user) == ["Offer!", TITLES[-1], *TITLES[:-1]]

    user.click(user.panel.source)
    user.choose_from_menu("The page as the site sends it")
    user.wait_for(lambda: only_column(user) == TITLES)
    user.wait_for(lambda: user.lit_at("li a", 5) and not user.lit_at("li a", 0))


def test_bare_text_after_a_label_is_a_value_of_its_own(user, site):
    rows = (f"<li><b>Town:</b> T{n}<br><b>Size:</b> {n} ha</li>" for n in range(4))
    site["/"] = f"<ul>{''.join(rows)}</ul>"
    user.open(site.url)
    user.pick("li", 1, "ha")
    assert only_column(user) == ["0 ha", "1 ha", "2 ha", "3 ha"]


def test_a_click_goes_through_a_link_stretched_over_the_card(user, site):
    cover = '<a href="/x" style="position: absolute; inset: 0"></a>'
    cards = (f'<li style="position: relative"><i>£{n}</i>{cover}</li>' for n in range(3))
    site["/"] = f"<ul>{''.join(cards)}</ul>"
    user.open(site.url)
    user.pick("i", 1)
    assert only_column(user) == previewed(["£0", "£1", "£2"])


def test_a_link_offers_its_address_too(user, site):
    user.open(site.url)
    user.pick("li a")
    user.press("Add its link too")
    assert list(user.preview.values()) == [TITLES, [f"{site.url}/book/{t}" for t in TITLES]]


def test_next_page_is_a_button_and_a_click(user, site):
    site["/"] = site.routes["/"].replace('class="next"', "").replace("Next", "Dive deeper")
    user.open(site.url)
    user.pick("li a")
    user.click(user.panel.pick_next)
    user.wait_to_read("Click the link that leads to the next page")
    user.pick("body > a")
    assert user.panel.list.next_target.text() == f"{site.url}/2"
    assert len(user.preview) == 1


def test_escape_cancels_a_waiting_button(user, site):
    user.open(site.url)
    user.click(user.panel.follow)
    user.keys("Esc")
    assert not user.panel.follow.isChecked()
    user.pick("li a")
    assert only_column(user) == TITLES


def test_a_page_that_the_recipe_does_not_read_says_so(opened, site):
    site["/about"] = "<h1>About us</h1>"
    before = opened.recipe
    opened.type_into(opened.window.toolbar.address, f"{site.url}/about")
    opened.wait_to_read("not the page that the recipe reads")
    opened.pick("h1")
    assert opened.recipe == before
    opened.click("Go back to it")
    opened.wait_for(lambda: opened.lit_at("li a") == ["title"])


def test_the_second_page_of_the_list_is_previewed_too(opened, site):
    opened.click("Browse")
    opened.click_page("a.next")
    opened.wait_for(lambda: opened.preview["title"] == ["Ivanhoe", "Nana"])
    assert opened.panel.list.next_target.text() == "none after this one"


def test_an_item_reached_through_a_redirect_is_still_an_item(opened, site):
    site["/book/Kim"] = reply(status=302, Location="/moved/Kim")
    opened.click("Open each link")
    opened.pick("li a", 1)
    opened.wait_for(lambda: opened.window.toolbar.address.text().endswith("/moved/Kim"))
    opened.pick(".stock")
    assert list(opened.recipe.pages["item"].fields) == ["stock"]


def test_a_barred_page_is_not_read(user, site):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /", type="text/plain")
    user.type_into(user.window.start.address, site.url)
    user.wait_to_read("robots.txt bars")
    user.click_page("li a")
    user.script("0")
    assert user.recipe is None
    assert not any("rowpick" in each.headers["User-Agent"] for each in site.page_requests)


@pytest.mark.parametrize("typed", ["", "two words", "file:///etc/hosts", "javascript:alert(1)"])
def test_a_bad_address_gets_a_sentence(user, typed):
    user.type_into(user.window.start.address, typed)
    assert user.window.start.isVisible()
    assert "address" in user.window.start.mistake.text()


def test_an_unreachable_host_gets_a_sentence_and_a_second_try(user, site):
    with type(site)() as closed:
        pass
    user.type_into(user.window.start.address, closed.url)
    user.wait_for(user.window.page.no_page.isVisible)
    user.wait_to_read("Could not reach 127.0.0.1")
    user.type_into(user.window.toolbar.address, site.url)
    user.pick("li a")
    assert only_column(user) == TITLES


def test_a_click_on_a_link_to_a_file_offers_to_download_them_all(user, site):
    rows = (f'<li><b>Report {n}</b> <a href="/{n}.pdf">PDF</a>' for n in range(3))
    site["/"], site["*"] = f"<ul>{''.join(rows)}</ul>", lambda request: f"%PDF {request.path}"
    user.open(site.url)
    user.pick("li b")
    user.pick("li a")
    user.press("Download the files")
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()

    _, files = user.results(3).values()
    assert (user.window.editor.path.parent / files[2]).read_text() == "%PDF /2.pdf"


def test_a_suggestion_is_not_used_on_the_page_after_its_own(user, site):
    user.open(site.url)
    user.wait_to_see("h3 a")
    earlier = user.state.analysis
    user.type_into(user.window.toolbar.address, f"{site.url}/book/Emma")
    user.wait_for(lambda: user.state.analysis.context.place.screen.url.endswith("Emma"))
    accept = partial(page_edits.accept, earlier.suggestion, earlier.context.place.screen.url)
    user.bench.builder.request(Edit(accept, infers=True))
    user.wait_to_read("for the page before")
    assert user.recipe is None
