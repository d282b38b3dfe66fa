"""The key that the window gives a list, and the user's say in it."""

from tests.ui.conftest import BOOKS, book_list


def choose_key(user, caption):
    user.click(user.panel.key)
    user.choose_from_menu(caption)
    user.settle()


def test_an_edited_row_is_changed_with_no_word_about_keys(user, site, tmp_path):
    site["/"] = book_list(BOOKS)
    user.open(f"{site.url}/")
    user.pick("h3 a")
    assert user.recipe.key == ("title",)
    user.press("Add its link too")
    user.pick(".price")
    assert user.recipe.key == ("url",)
    user.window.editor.save(tmp_path / "books.toml")
    user.run()
    site["/"] = site.routes["/"].replace(">Kim<", ">Kim (abridged)<").replace("£6", "£2")
    user.run()
    user.click("Show changes")
    shown = user.wait_for(lambda: user.contents(user.tables.changes))
    assert (shown["Change"], shown["price"]) == (["Changed"], ["6  →  2"])


def test_a_key_that_the_user_cleared_or_chose_stays_so(user, site):
    user.open(f"{site.url}/")
    user.pick("h3 a")
    choose_key(user, "title")
    user.pick(".price")
    assert user.recipe.key == ()
    choose_key(user, "price")
    user.pick("h1")
    assert (user.recipe.key, user.recipe.key_may_repeat) == (("price",), False)
    choose_key(user, "Keep rows that repeat")
    assert (user.recipe.key, user.recipe.key_may_repeat) == (("price",), True)


def test_the_key_follows_its_column(user, site):
    site["/"] = book_list([("Emma", "£4"), ("Kim", "£6"), ("Nana", "£3")])
    user.open(f"{site.url}/")
    user.pick("h3 a")
    user.press("Add its link too")
    user.type_into(user.card("url").name, "address")
    user.settle()
    assert user.recipe.key == ("address",)
    user.press(user.card("address").remove)
    assert user.recipe.key == ("title",)
