from tests.support.site import reply

OFFERS = [f"£{n} – ½ price" for n in range(3, 9)]


def cards(texts):
    rows = "".join(
        f"<div class=card><h3>Teapot {text[1]}</h3><p>{text}</p></div>" for text in texts
    )
    return reply(f"<!doctype html><title>Shop</title>{rows}".encode("cp1252"), type="text/html")


def test_a_page_that_names_no_encoding_is_read_as_the_browser_shows_it(user, site):
    site["/"] = cards(OFFERS)
    user.open(site.url)
    user.pick(".card p")
    assert user.first_page.encoding == "windows-1252"
    assert list(user.preview.values()) == [OFFERS]
    assert len(site.paths) <= 3


def test_a_new_recipe_of_the_command_line_too(site, runner):
    site["/"] = cards(OFFERS)
    assert runner.command("new", site.url, "-o", "r.toml").status == 0
    got = runner.run_command().complete
    assert OFFERS[0] in got.rows[0].values()
    assert "encoding" not in got.said


def test_the_encoding_of_a_file_is_set_in_the_settings(user, site):
    rows = "".join(f"Teapot {n},£{n}.99\n" for n in range(200))
    site["/a.csv"] = reply(f"name,price\n{rows}".encode("cp1252"), type="text/csv")
    user.open(f"{site.url}/a.csv")
    user.press("Use this list")
    user.use_menu("settings", user.filling({"Encoding": "windows-1252"}))
    user.wait_for(lambda: user.preview.get("price", [""])[0] == "£0.99")


def test_data_that_is_paged_by_its_link_header_is_suggested_with_that(user, site):
    site["/"] = reply([{"n": 1}, {"n": 2}], Link="</2>; rel=next")
    site["/2"] = [{"n": 3}]
    user.open(site.url)
    user.press("Use this list")
    user.run()
    assert user.results(3) == {"n": ["1", "2", "3"]}
