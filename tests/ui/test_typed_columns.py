"""Columns that come with a type, and the way back."""

from tests.support.prices import previewed
from tests.ui.conftest import book_list


def test_a_suggested_list_comes_typed_and_goes_back_to_text_in_one_step(user, site):
    user.open(site.url)
    user.press("Use this list")
    assert "“price” is read as a number" in user.guidance
    assert user.preview["price"][:2] == previewed(["£4", "£6"])
    user.press("Keep as text")
    user.pick("h1")
    assert user.preview["price"][:2] == ["£4", "£6"]


def test_what_a_later_page_would_lose_stays_text_with_a_note_and_no_alarm(user, site):
    site["/2"] = book_list(
        [("Ivanhoe", "£7"), ("Nana", "£3")], '<a class="next" href="/3">Next</a>'
    )
    site["/3"] = book_list([("Rob Roy", "$8"), ("Waverley", "£2–£4"), ("Germinal", "£1")])
    user.open(site.url)
    user.press("Use this list")
    user.run()
    assert user.results(10)["price"][-5:] == ["7", "3", "$8", "£2–£4", "1"]
    (problem,) = user.state.run.stored.problems
    assert not problem.is_alarm
    assert problem.message.startswith('The column "price" is left as text in 2 rows: "$8"')


def test_a_chosen_type_gives_way_when_the_column_reads_other_texts(user, site):
    user.open(site.url)
    user.pick(".price")
    user.type_into(user.card("price").selectors[0].text, "a")
    user.settle()
    assert "“price” is now text" in user.guidance
    assert user.first_page.fields["price"].type == "text"
