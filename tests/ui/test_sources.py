"""Pages that scripts fill: the window finds the cheapest source, and the user can overrule it."""

import json

from rowpick_app.demo.catalogue import PRODUCTS
from tests.support.pages import TREES, each
from tests.support.prices import as_numbers
from tests.support.site import reply

NAMES = [product.name for product in PRODUCTS]
CARDS = each("<li><b>{name}</b> <i>£{size}</i></li>")


def open_demo(user, path):
    user.click("Try the demo shop")
    user.wait_to_see(".shelf")
    user.type_into(user.window.toolbar.address, user.window.toolbar.address.text() + path)


def test_a_table_that_shows_a_part_of_its_json_becomes_one_request(user):
    open_demo(user, "price-list")
    user.wait_to_see(".banner ~ main td")
    user.pick("td", 1)
    user.wait_to_read("36 rows in one request")
    user.wait_for(lambda: user.preview.get("product") == NAMES)
    user.pick("th", 2)
    user.wait_for(lambda: user.lit_at("td", 5) == ["price"])
    user.click(user.panel.more)
    user.choose_from_menu("Add another value", "stock")
    user.run()
    assert user.results(36)["stock"] == [str(product.stock) for product in PRODUCTS]
    assert user.recipe.start[0].endswith("/api/prices.json")
    assert not user.recipe.uses_browser


def test_the_user_can_overrule_the_source(user):
    open_demo(user, "price-list")
    user.wait_to_see(".banner ~ main td")
    user.pick("td", 1)
    user.wait_for(lambda: user.preview.get("product") == NAMES)
    user.click(user.panel.source)
    user.choose_from_menu("The browser")
    user.wait_for(lambda: user.preview.get("product") == NAMES[:10])
    user.run()
    assert user.results(36)["product"] == NAMES


def test_an_endless_list_is_scrolled_in_the_browser(user):
    open_demo(user, "gallery")
    user.wait_to_see(".banner ~ main .endless article h3")
    user.pick("article h3 a")
    user.wait_to_read("in a browser")
    user.pick("article .price")
    user.run()
    assert user.results(36) == {
        "title": NAMES,
        "price": as_numbers([p.price_text for p in PRODUCTS]),
    }


def test_json_in_a_scripts_variable_needs_no_browser(user, site):
    data = json.dumps([{"n": name, "size": len(name)} for name in TREES])
    site["/"] = f"""<ul></ul><script>const shown = 4; const trees = {data}
      document.querySelector("ul").innerHTML = trees.slice(0, shown)
        .map(t => `<li><b>${{t.n}}</b>`).join("")
    </script>"""
    user.open(site.url)
    user.pick("b")
    user.wait_to_read("data inside the page")
    assert list(user.preview.values()) == [TREES]


def test_a_token_in_a_pages_request_never_reaches_the_recipe(user, site):
    data = [{"name": name} for name in TREES]
    site["/data"] = lambda r: data if "s3cr3t" in r.path else reply(status=403)
    site["/"] = """<ul></ul><script>fetch("/data?token=s3cr3t").then(r => r.json()).then(all =>
      document.querySelector("ul").innerHTML = all.map(t => `<li><b>${t.name}</b>`).join(""))
    </script>"""
    user.open(site.url)
    user.pick("b")
    user.wait_to_read("in a browser")
    assert "s3cr3t" not in repr(user.recipe)


def test_picking_and_running_inside_a_frame(user, site):
    site["/"] = (
        '<h1>Trees</h1><ul><li><b>Menu</b></ul><iframe src="/in" width=500 height=300></iframe>'
    )
    site["/in"] = f"<ul>{CARDS}</ul>"
    user.open(site.url)
    user.point_of("iframe >> b")
    user.wait_for(lambda: len(user.window.browser.picker.snapshot.parts) == 2)
    user.pick("iframe >> b", 1)
    user.pick("iframe >> i", 1)
    user.pick("h1")
    user.wait_for(lambda: user.lit_at("iframe >> i", 3) == ["price"])
    user.run()
    assert list(user.results(6).values()) == [TREES, [f"{len(n)}" for n in TREES], ["Trees"] * 6]


def test_picking_and_running_inside_a_shadow_root(user, site):
    site["/"] = f"""<tree-list></tree-list><script>
      document.querySelector("tree-list").attachShadow({{mode: "open"}})
        .innerHTML = "<ul>{CARDS}</ul>"
    </script>"""
    user.open(site.url)
    user.pick("tree-list >> b", 1)
    user.wait_for(lambda: user.lit_at("tree-list >> b", 3))
    user.run()
    assert list(user.results(6).values()) == [TREES]


def test_clicking_load_more_makes_it_a_step(user, site):
    site["/"] = f"""<ul>{CARDS}</ul><button onclick="this.remove();
      document.querySelector('ul').insertAdjacentHTML('beforeend', '<li><b>Oak</b>')"
    >Load more</button>"""
    user.open(site.url)
    user.pick("b")
    user.pick("button")
    user.run()
    assert list(user.results(7).values()) == [[*TREES, "Oak"]]


def test_a_csv_address_is_shown_as_a_table_to_pick_from(user, site):
    site["/trees.csv"] = reply("Trees\n\ntree;height\nAsh;3,5\nElm;4\n", type="text/csv")
    user.open(f"{site.url}/trees.csv")
    table = user.window.page.data.table
    user.wait_for(table.isVisible)
    assert user.contents(table) == {"tree": ["Ash", "Elm"], "height": ["3,5", "4"]}
    user.click_at(table.viewport(), table.visualRect(table.model().index(0, 1)).center())
    user.settle()
    user.run()
    assert user.results(2) == {"height": ["3.5", "4"]}


def test_a_feed_is_taken_whole_in_one_click(user):
    open_demo(user, "feed.xml")
    user.wait_for(user.window.page.data.isVisible)
    user.press("Use this list")
    user.run()
    assert user.results(6)["title"] == NAMES[:6]


def test_a_page_cannot_see_the_picker_or_read_a_local_file(user, site, tmp_path):
    (tmp_path / "diary.html").write_text("private")
    site["/"] = f'<iframe src="{(tmp_path / "diary.html").as_uri()}"></iframe>'
    user.open(site.url)
    assert user.script("typeof rowpick + typeof qt") == "undefinedundefined"
    looks = []
    user.window.browser.picker.look(looks.append)
    assert not any("private" in part for part in user.wait_for(lambda: looks)[0].parts)


def test_a_served_list_that_grows_after_the_pick_is_not_left_short(user, site):
    more = each('<li style="height: 200px"><b>{name} 2</b>')
    site["/"] = (
        f"<!doctype html><ul>{more.replace(' 2<', '<')}</ul><script>onscroll = () => {{ onscroll = "
        f"null; document.querySelector('ul').insertAdjacentHTML('beforeend', `{more}`) }}</script>"
    )
    user.open(site.url)
    user.pick("li b")
    user.script("scrollTo(0, 500)")
    user.wait_to_read(f"{len(TREES)} more rows")
    user.press("Read every row")
    user.run()
    assert next(iter(user.results(2 * len(TREES)).values()))[-1] == f"{TREES[-1]} 2"
