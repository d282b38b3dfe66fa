from rowpick_ui.panels.tables import PREVIEW

SPACE = '<div style="height: 2000px"></div>'


def test_results_get_the_room_and_each_side_keeps_the_users_size(opened):
    splitter = opened.bench.splitters[0]
    splitter.moveSplitter(400, 1)
    opened.run()
    assert splitter.sizes()[1] > 2 * splitter.sizes()[0]
    splitter.moveSplitter(300, 1)
    opened.click("Browse")
    assert splitter.sizes()[0] == 400
    opened.run()
    assert splitter.sizes()[0] == 300
    opened.click_tab(opened.tables.tabs, PREVIEW)
    assert splitter.sizes()[0] == 400


def test_the_page_scrolls_to_the_list_and_the_next_link_only_when_asked(user, site):
    page = site.routes["/"]
    site["/"] = page.replace("<ul>", f"{SPACE}<ul>").replace("</ul>", f"</ul>{SPACE}")
    show = user.bench.guidance.show_subject

    def is_in_view(css):
        top = user.script(f"document.querySelector('{css}').getBoundingClientRect().top")
        return 0 <= top < user.script("innerHeight")

    user.open(site.url)
    user.wait_for(show.isVisible)
    assert user.script("scrollY") == 0
    user.click("Show what it found")
    user.wait_for(show.isHidden)
    assert is_in_view("li")
    user.pick("h3 a")
    user.pick(".price")
    user.wait_for(lambda: show.isVisible() and show.text() == "Show where")
    assert not is_in_view("a.next")
    user.click("Next page")
    user.wait_for(lambda: is_in_view("a.next"))


def test_the_panel_scrolls_to_a_column_that_finds_nothing(user, recipe_file):
    more = "".join(f'title_{n} = "h3"\n' for n in range(25))
    recipe_file.write_text(f'{recipe_file.read_text("utf-8")}{more}lost = ".gone"', "utf-8")
    user.window.open_recipe(recipe_file)
    user.wait_to_read("“lost” finds nothing")
    user.wait_for(lambda: not user.card("lost").visibleRegion().isEmpty())
