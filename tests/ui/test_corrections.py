"""Putting a pick right, by clicks."""

from PySide6.QtWidgets import QApplication

from tests.support.prices import previewed
from tests.ui.test_picking import TITLES, only_column


def test_a_click_on_a_wrong_match_leaves_it_out(user, site):
    advert = '<li class="book paid"><h3><a href="/buy">Buy now</a></h3></li>'
    site["/"] = site.routes["/"].replace("</li>", f"</li>{advert}", 1)
    user.open(site.url)
    user.pick("li a")
    assert only_column(user) == ["Emma", "Buy now", *TITLES[1:]]
    user.pick(".paid a")
    assert only_column(user) == TITLES
    assert "Left out 1 row" in user.guidance
    user.wait_for(lambda: user.lit_at(".paid a") == [])
    user.press(user.offers[0])
    assert "Buy now" in only_column(user)


def test_a_second_click_on_ones_own_pick_changes_nothing(user, site):
    user.open(site.url)
    user.pick("li a", 1)
    user.pick("li a", 1)
    assert only_column(user) == TITLES


def test_a_click_on_a_missed_element_widens_the_column(user, site):
    sale = 'Ulysses</a></h3><span class="sale-price">£2</span>'
    site["/"] = site.routes["/"].replace("Ulysses</a></h3>", sale)
    user.open(site.url)
    user.pick("li a")
    user.pick(".price")
    user.type_into(user.card("price").selectors[0].text, ".price")
    user.settle()
    assert user.preview["price"][2] == ""
    user.pick(".sale-price")
    assert user.preview["price"] == previewed(["£4", "£6", "£2", "£5", "£9"])

    user.press("Make it a new column")
    assert [values[2] for values in user.preview.values()] == ["Ulysses", "", "£2  →  2"]


def test_a_missed_element_that_looks_quite_different_can_be_put_in_the_column(user, site):
    site["/"] = site.routes["/"].replace("Ulysses</a></h3>", "Ulysses</a></h3><em>Ask us</em>")
    user.open(site.url)
    user.pick("li a")
    user.pick(".price")
    user.pick("em")
    assert len(user.preview) == 3
    user.press("Put it in “price” instead")
    assert list(user.preview.values()) == [TITLES, ["£4", "£6", "Ask us", "£5", "£9"]]


def test_parent_and_child(user, site):
    rows = (f'<li><h3>T{n}</h3><p class="cost"><b>{n}</b> pounds</p></li>' for n in range(3))
    site["/"] = f"<ul>{''.join(rows)}</ul>"
    user.open(site.url)
    user.pick("b", 1)
    user.press("Parent")
    assert only_column(user) == ["0 pounds", "1 pounds", "2 pounds"]
    user.press("Child")
    assert only_column(user) == ["0", "1", "2"]


def test_every_row_or_just_this_one(user, site):
    user.open(site.url)
    user.pick("li a", 3)
    user.press("Every row")
    assert only_column(user) == ["Dracula"]
    user.press("Every row")
    assert only_column(user) == TITLES


def test_a_click_outside_the_rows_is_the_same_in_each(opened):
    opened.pick("h1")
    assert list(opened.preview.values())[2] == ["Classics"] * 5


def test_a_runner_up_selector_can_be_chosen(user, site):
    user.open(site.url)
    user.pick("li a")
    user.pick(".price")
    before = user.preview
    user.click("Other selectors")
    offered = user.wait_for(QApplication.activePopupWidget).actions()[0].text()
    assert offered != user.card("price").selectors[0].text.text()
    user.choose_from_menu(offered)
    user.settle()
    assert user.card("price").selectors[0].text.text() == offered
    assert user.preview["price"][0] == before["price"][0]


def test_the_other_candidates_can_be_stepped_through(user, site):
    def summary(title):
        return f"<p>{title} is a novel that every reader should have on the shelf.</p><i>New</i>"

    books = "".join(f'<li><h3><a href="/{t}">{t}</a></h3>{summary(t)}</li>' for t in TITLES)
    cells = "".join(f"<tr><td>Shop {n}</td><td>Town {n}</td><td>{n} km</td></tr>" for n in range(4))
    site["/"] = f"<ul>{books}</ul><table><tr><th>Shop<th>Town<th>Distance</tr>{cells}</table>"
    user.open(site.url)
    assert TITLES in user.preview.values()
    user.press("Show another")
    assert user.recipe is None
    user.press("Use this table")
    assert user.first_page.table is not None
    assert user.preview["town"] == [f"Town {n}" for n in range(4)]


def test_a_page_with_no_list_says_so(user, site):
    site["/"] = "<h1>Closed</h1><p>Come back tomorrow.</p>"
    user.open(site.url)
    assert "no list here" in user.guidance


def test_a_detail_pick_is_checked_against_other_pages(opened, site):
    def page(request):
        colour = "" if "Emma" in request.path else "<tr><th>Colour</th><td>Red</td></tr>"
        weight = f"<tr><th>Weight</th><td>{len(request.path)} g</td></tr>"
        weight = "" if "Walden" in request.path else weight
        return f"<h1>Book</h1><table>{colour}{weight}<tr><th>Code</th><td>X1</td></tr></table>"

    site["*"] = page
    opened.click("Open each link")
    opened.pick("li a", 1)
    opened.pick("td", 1)
    card = opened.panel.cards[0]
    opened.wait_for(lambda: card.filled.text() == "3 of 4")
    weights = dict(zip(opened.preview["title"], opened.preview[card.column], strict=True))
    assert weights == {"Kim": "9 g", "Emma": "10 g", "Dracula": "13 g", "Walden": ""}


def test_values_that_a_page_states_about_itself_are_offered(opened, site):
    data = '{"@type": "Book", "name": "Any", "isbn": "978-1"}'
    script = f'<script type="application/ld+json">{data}</script>'
    site["*"] = lambda request: f"{script}<h1>Book at {request.path}</h1>"
    opened.click("Open each link")
    opened.pick("li a")
    opened.wait_for(lambda: opened.panel.suggestion.use.text() == "Use these values")
    opened.click("More")
    opened.choose_from_menu("Add a value", "isbn")
    opened.settle()
    assert opened.preview["isbn"][0] == "978-1"
