from rowpick.recipe.file import load_recipe


def test_saving_keeps_comments_and_takes_what_is_being_typed(opened, recipe_file):
    before = recipe_file.read_text("utf-8")
    opened.type_into(opened.card("title").name, "book", enter=False)
    opened.keys("Ctrl+S")
    assert recipe_file.read_text("utf-8") == before.replace("title =", "book =")
    assert not opened.window.isWindowModified()


def test_a_new_recipe_is_saved_where_the_user_says_and_is_then_recent(user, site, tmp_path):
    user.open(site.url)
    user.pick("li a")
    assert user.window.isWindowModified()
    with user.answering(tmp_path / "my books"):
        user.keys("Ctrl+S")
    saved = load_recipe(tmp_path / "my books.toml")
    assert saved.start == (f"{site.url}/",)

    user.keys("Ctrl+N")
    recents = user.window.start.recents
    assert user.recipe is None
    user.click_at(recents.viewport(), recents.visualItemRect(recents.item(0)).center())
    user.wait_for(lambda: user.lit_at("li a"))
    assert user.recipe == saved


def test_save_as_leaves_the_first_file_alone(opened, recipe_file, tmp_path):
    before = recipe_file.read_text("utf-8")
    opened.press(opened.card("price").remove)
    with opened.answering(tmp_path / "copy.toml"):
        opened.keys("Ctrl+Shift+S")
    assert recipe_file.read_text("utf-8") == before
    assert "# As printed on the cover." in (tmp_path / "copy.toml").read_text("utf-8")


def test_unsaved_work_is_never_dropped_without_asking(opened, recipe_file):
    opened.press(opened.card("price").up)
    with opened.answering("Cancel"):
        opened.keys("Ctrl+N")
    with opened.answering(recipe_file, "Cancel"):
        opened.keys("Ctrl+O")
    with opened.answering("Cancel"):
        assert not opened.window.close()
    assert opened.recipe.columns == ["price", "title"]
    with opened.answering("Save") as asked:
        assert opened.window.close()
    assert asked == ["Save the changes to books.toml?"]
    assert load_recipe(recipe_file).columns == ["price", "title"]


def test_a_failed_save_keeps_the_window_open(opened, recipe_file, tmp_path):
    opened.press(opened.card("price").remove)
    recipe_file.unlink()
    recipe_file.mkdir()
    with opened.answering("Save", "Replace It", "OK") as asked:
        assert not opened.window.close()
    assert "it is a folder" in asked[-1]
    assert opened.recipe.columns == ["title"]


def test_another_programs_changes_are_not_overwritten_unasked(opened, recipe_file):
    edited = recipe_file.read_text("utf-8") + "# Added in an editor.\n"
    recipe_file.write_text(edited, "utf-8")
    opened.press(opened.card("price").remove)
    with opened.answering("Cancel") as asked:
        opened.keys("Ctrl+S")
    assert "Another program has changed" in asked[0]
    assert recipe_file.read_text("utf-8") == edited


def test_a_bad_recipe_gets_a_sentence_and_the_open_one_stays(opened, tmp_path):
    bad = tmp_path / "bad.toml"
    bad.write_text('start = ["http://127.0.0.1/"]\n[pages.list]\nrow = "li"\n')
    with opened.answering(bad, "OK") as asked:
        opened.keys("Ctrl+O")
    assert '"row" is unknown' in asked[0]
    assert opened.recipe.columns == ["title", "price"]
