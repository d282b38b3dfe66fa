"""The first job, with real clicks, on a shop whose scripts rearrange each page after it loads."""

import csv
import os
import subprocess
import sys

from rowpick_app.demo.catalogue import PRODUCTS


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def open_the_shop(user):
    user.click("Try the demo shop")
    user.wait_for(lambda: user.script("!!document.querySelector('.banner ~ main .shelf')"))
    user.settle()


def test_clicks_give_a_spreadsheet_and_the_terminal_gives_the_same(user, tmp_path):
    open_the_shop(user)
    user.pick("article h3 a", 1)
    user.pick("article .price", 1)
    user.pick("a.next")
    user.click("Open each link")
    user.pick("article h3 a", 1)
    user.wait_to_see(".banner ~ main p.stock")
    user.pick("p.stock")
    user.run()
    user.export(tmp_path / "shop.csv")

    shop = user.recipe.start[0].rstrip("/")
    rows = read_csv(tmp_path / "shop.csv")
    assert [list(row.values()) for row in rows] == [
        [product.name, f"{product.price.normalize():f}", shop + product.path, product.stock_text]
        for product in PRODUCTS
    ]

    without_display = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    again = tmp_path / "again.csv"
    command = [sys.executable, "-m", "rowpick_app", "run", user.window.editor.path, "-o", again]
    subprocess.run(command, env=without_display, check=True, capture_output=True)
    assert again.read_bytes() == (tmp_path / "shop.csv").read_bytes()


def test_browsing_to_an_item_and_picking_there_opens_each_link(user):
    open_the_shop(user)
    user.pick("article h3 a")
    user.click("Browse")
    user.click_page("article h3 a", 2)
    user.wait_for(lambda: user.script("!!document.querySelector('.banner ~ main p.stock')"))
    user.press("Pick")
    user.wait_to_read("One of your rows leads here")
    user.pick("p.stock")

    assert list(user.first_page.follows.values()) == ["product"]
    user.wait_for(lambda: user.card("stock").filled.text() == "4 of 4")
    names, _links, stocks = user.preview.values()
    assert names[0] == PRODUCTS[2].name
    assert set(zip(names, stocks, strict=True)) <= {(p.name, p.stock_text) for p in PRODUCTS}


def test_the_suggested_list_is_a_whole_job_in_one_click(user):
    open_the_shop(user)
    assert user.recipe is None
    user.press("Use this list")
    user.run()
    user.wait_for(lambda: [p.name for p in PRODUCTS] in user.contents(user.tables.results).values())
