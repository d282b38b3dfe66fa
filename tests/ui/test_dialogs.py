"""Which pages, the settings, a column's options, importing and scheduling."""

import json
from base64 import b64encode

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from rowpick.credentials.secrets import secret_for
from rowpick.recipe.placeholders import SECRET
from tests.support.site import Site, reply
from tests.ui.conftest import book_list


def test_a_range_of_numbers(opened, site):
    site["/shelf"] = lambda request: book_list([(request.path, "£1")])

    def make_range(dialog):
        opened.filling({"Start addresses": f"{site.url}/shelf?n=2", "A range": True})(dialog)

    opened.use_menu("which_pages", make_range, opened.filling({"To": 3}))
    opened.run()
    assert opened.results(3)["title"] == ["/shelf?n=1", "/shelf?n=2", "/shelf?n=3"]


def test_search_words(opened, site):
    site["/find"] = lambda request: book_list([(request.path, "£1")])
    pages = opened.filling({"Start addresses": f"{site.url}/find?q=tea", "Search words": True})
    opened.use_menu("which_pages", pages, opened.filling({"Values": "a&b\nc"}))
    opened.run()
    assert opened.results(2)["title"] == ["/find?q=a%26b", "/find?q=c"]
    assert opened.results(2)["search"] == ["a&b", "c"]


def test_addresses_from_a_files_column(opened, site, tmp_path):
    (tmp_path / "list.csv").write_text(f"Shelves\n\nname;link\nsecond;{site.url}/2\n")
    opened.use_menu("which_pages", opened.filling({"From a file": True}), tmp_path / "list.csv")
    assert opened.recipe.start == (f"{site.url}/2",)


def test_the_whole_site_from_one_of_its_pages(user, site):
    site["*"] = lambda r: f'<h1>{r.path[6:]}</h1><a href="/">Home</a>'
    user.open(f"{site.url}/book/Emma")
    user.pick("h1")
    user.use_menu(
        "which_pages",
        user.filling({"Every page of the site": True, "Only addresses with": "/book/"}),
    )
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()
    assert user.results(7)["title"] == [
        "Emma",
        "Kim",
        "Ulysses",
        "Dracula",
        "Walden",
        "Ivanhoe",
        "Nana",
    ]


def test_the_sitemap(user, site):
    urls = "".join(
        f"<url><loc>{site.url}/book/{name}</loc></url>" for name in ("Kim", "Emma", "Nana")
    )
    site["/sitemap.xml"] = reply(f"<urlset>{urls}</urlset>", type="text/xml")
    user.open(f"{site.url}/book/Emma")
    user.pick("h1")
    user.use_menu("which_pages", user.filling({"Every page in the site’s sitemap": True}))
    user.use_menu("settings", user.filling({"Pause between requests": 0}))
    user.run()
    assert user.results(3)["title"] == ["Emma", "Kim", "Nana"]
    assert user.results(3)["page"][1] == f"{site.url}/book/Kim"


def test_a_password_from_the_settings_is_sent_and_not_saved(opened, site, recipe_file):
    settings = {
        "Password box of the browser": "Basic",
        "User": "ann",
        "Password": "marzipan",
        "Headers": "X-Api-Key: nougat99",
    }
    opened.use_menu("settings", opened.filling(settings))
    opened.run()
    headers = site.page_requests[-1].headers
    assert headers["Authorization"] == f"Basic {b64encode(b'ann:marzipan').decode()}"
    assert headers["X-Api-Key"] == "nougat99"
    assert not any(word in recipe_file.read_text("utf-8") for word in ("marzipan", "nougat"))


def test_a_recipe_whose_secret_is_missing_opens_and_says_so(user, recipe_file):
    headers = '[http.headers]\nX-Key = "{secret:books}"\n'
    recipe_file.write_text(recipe_file.read_text("utf-8") + headers, "utf-8")
    user.window.open_recipe(recipe_file)
    user.wait_to_read('The secret "books" is not set')


def test_each_proxy_keeps_its_own_password(opened):
    proxies = []
    with Site() as first, Site() as second:
        for proxy, password in ((first, "marzipan"), (second, "nougat99")):
            typed = proxy.url.replace("//", f"//ann:{password}@")
            opened.use_menu("settings", opened.filling({"Proxy": typed}))
            proxies.append(opened.recipe.http.proxy)
    kept = [secret_for(SECRET.search(each)[1], ["127.0.0.1"]) for each in proxies]
    assert kept == ["marzipan", "nougat99"]


def test_a_barred_page_is_said_to_be_even_while_browsing(user, site):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /book/", type="text/plain")
    user.open(site.url)
    user.click("Browse")
    user.click_page("h3 a")
    user.wait_to_read("robots.txt")


def test_a_chosen_type_shows_text_and_value_and_marks_what_does_not_convert(opened, site):
    site["/"] = book_list(
        [("Emma", "1.299,00 €"), ("Kim", "6,50 €"), ("Nana", "7 €"), ("Walden", "On request")]
    )
    opened.keys("F5")
    opened.wait_for(lambda: len(opened.preview["title"]) == 4)
    assert opened.state.analysis.columns["price"].suggested is None
    box = opened.card("price").type
    QTest.keyClick(box, Qt.Key.Key_Down)
    opened.settle()
    assert opened.recipe.pages["list"].fields["price"].locale == "de"
    assert opened.preview["price"][::3] == ["1.299,00 €  →  1299", "⚠ “On request” holds no number"]
    opened.press("Use “title”")
    assert opened.recipe.key == ("title",)


def test_a_type_that_loses_nothing_is_suggested(opened):
    opened.press(opened.card("price").convert)
    assert opened.preview["price"][0] == "£4  →  4"


def test_a_clean_up_needs_no_pattern(opened):
    with opened.answering(opened.filling({"Add a clean-up": True, "Its text": "£"})):
        opened.click(opened.card("price").options)
    opened.settle()
    assert opened.preview["price"] == ["4", "6", "", "5", "9"]


def test_importing_a_sitemap_lists_what_was_left_out(user, site, tmp_path):
    selectors = [
        {"id": "title", "type": "SelectorText", "selector": "h3", "multiple": True},
        {"id": "state", "type": "SelectorScriptData", "script": "window.x"},
    ]
    (tmp_path / "old.json").write_text(json.dumps({"startUrl": site.url, "selectors": selectors}))
    (said,) = user.use_menu("import", tmp_path / "old.json", "OK")
    assert 'Not converted: "state"' in said
    assert user.preview["title"][:2] == ["Emma", "Kim"]
    assert user.window.isWindowModified()


def test_the_dialog_registers_shows_and_removes_a_schedule(opened, schedulers, recipe_file):
    def schedule(state, **values):
        def answer(dialog):
            assert state in " ".join(each.text() for each in dialog.findChildren(QLabel))
            opened.filling(values, "Save")(dialog)

        opened.use_menu("schedule", answer)

    schedulers.install("schtasks")
    schedule("is not scheduled", Run="Every week", On="Friday")
    (task,) = schedulers.jobs.values()
    assert "<Friday/>" in task
    assert f"{recipe_file.stem}-{{date}}.xlsx" in task
    schedulers.jobs = {}
    schedule("No longer registered")
    schedule("Every Friday at 07:00. Registered with Task Scheduler.", Run="Never")
    assert schedulers.jobs == {}


def test_the_dialog_keeps_an_export_that_the_command_named(opened, runner, schedulers, recipe_file):
    schedulers.install("schtasks")
    assert runner.command("schedule", recipe_file, "--every", "day", "-o", "mine.jsonl").complete
    opened.use_menu("schedule", opened.filling({"Run": "Every hour"}, "Save"))
    (task,) = schedulers.jobs.values()
    assert ("PT1H" in task, "mine.jsonl" in task) == (True, True)
