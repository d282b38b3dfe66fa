from tests.support.pages import TREES, each

CARD = (
    '<li class="card"><h3><a href="/trees/{name}">{name} tree</a></h3>@'
    '<time datetime="2024-03-0{size}">{size} March</time> <a href="/{name}.pdf">Download</a></li>'
)
PLAIN = CARD.replace("@", '<p><span class="price">£1{n}.00</span></p>')
SALE = CARD.replace("@", '<p><s>£2{n}.00</s> <b class="sale-price">£{n}.50</b></p><i>Last one</i>')
NURSERY = (
    f"<h1>Nursery</h1><h2>Hardy</h2><ul>{each(PLAIN, TREES[:4])}</ul>"
    f"<h2>Tender</h2><ul>{each(SALE, TREES[4:])}</ul>"
)


def test_one_press_takes_all_that_the_rows_say(user, site):
    site["/"] = NURSERY
    user.open(site.url)
    user.wait_to_see("li.card")
    user.press("Use this list")
    user.run()

    table = user.results(6)
    assert list(table)[:2] == ["title", "price"]
    assert table["title"] == [f"{name} tree" for name in TREES]
    assert [bool(each) for each in table["price"]] == [True] * 6
    assert [bool(each) for each in table["old_price"]] == [False] * 4 + [True] * 2
    assert table["badge"] == [""] * 4 + ["Last one"] * 2
    assert table["download_url"] == [f"{site.url}/{name}.pdf" for name in TREES]
    assert table["heading"] == ["Hardy"] * 4 + ["Tender"] * 2
