"""Real clicks on pictures, icons, stars and form fields."""

import pytest
from PySide6.QtCore import Qt

from tests.support.site import reply

TREES = ["Ash", "Birch", "Cedar", "Elm"]
COUNTRIES = ["Germany", "France", "Italy", "Spain"]
STYLE = """<style>
.card { position: relative; display: inline-block; width: 150px; margin: 4px; border: 1px solid }
.photo { height: 60px } .cover { position: absolute; inset: 0 } .flag { display: inline-block;
width: 24px; height: 16px; background: grey } .star::before { content: "★"; color: #ccc }
.on::before { color: orange } .fa-check::before { content: "✓" } .fa-times::before { content: "✗" }
</style>"""


def card(n, name):
    stars = '<i class="star on"></i>' * (n + 2) + '<i class="star"></i>' * (3 - n)
    sizes = "".join(f"<option {'selected' * (n % 2 == k)}>{size}" for k, size in enumerate("SM"))
    title = f"{name} of the northern woods" if n else name
    return (
        f'<div class="card" onclick="location.href = \'/tree/{name}\'">'
        f'<div class="photo" style="background-image: url(/{name}.svg)"></div>'
        f'<h3 title="{title}">{title[:9] + "…" if n else title}</h3><p class="stars">{stars}</p>'
        f'<p><span class="flag" title="{COUNTRIES[n]}"></span> '
        f'<i class="fa fa-{"times" if n == 1 else "check"}"></i></p>'
        f"<input type=checkbox {'checked' * (n > 1)}><select>{sizes}</select>"
        f'<input class="note" size=5 value="lot {name}"><span class="cover"></span></div>'
    )


@pytest.fixture
def site(site):
    cards = "".join(card(n, name) for n, name in enumerate(TREES))
    site["/"] = f"<!doctype html><meta charset=utf-8>{STYLE}<h1>Trees</h1><div>{cards}</div>"
    for name in TREES:
        svg = '<svg xmlns="http://www.w3.org/2000/svg"><circle cx="30" cy="30" r="25"/></svg>'
        site[f"/{name}.svg"] = reply(svg, type="image/svg+xml")
        site[f"/tree/{name}"] = f'<!doctype html><h1>{name}</h1><p class="soil">{name} clay</p>'
    return site


def test_each_click_gives_what_is_there_through_a_layer_over_the_card(user, site):
    user.open(site.url)
    for css in ("h3", ".photo", ".star:nth-child(4)", ".flag", ".fa", "[type=checkbox]", "select"):
        user.pick(css)
    user.pick(".note")
    assert user.preview == {
        "title": ["Ash", *(f"{name} of the northern woods" for name in TREES[1:])],
        "image": [f"{site.url}/{name}.svg" for name in TREES],
        "rating": ["2", "3", "4", "5"],
        "flag": COUNTRIES,
        "icon": ["check", "times", "check", "check"],
        "ticked": ["false", "false", "true", "true"],
        "value": ["S", "M", "S", "M"],
        "value_2": [f"lot {name}" for name in TREES],
    }
    assert user.card("rating").take.currentText() == "Rating: 2"
    assert not user.first_page.uses_browser


def test_the_drop_down_changes_what_a_column_takes(user, site):
    user.open(site.url)
    user.pick("h3", 1)
    for caption, second in (
        ("Text", "Birch of …"),
        ("Link", f"{site.url}/tree/Birch"),
        ("Text", "Birch of …"),
    ):
        take = user.card("title").take
        take.setCurrentIndex(take.findText(caption, Qt.MatchFlag.MatchStartsWith))
        take.activated.emit(take.currentIndex())
        user.settle()
        assert user.preview["title"][1] == second


def test_rows_that_a_script_opens_are_followed_and_their_backgrounds_saved(user, site):
    user.open(site.url)
    user.pick("h3")
    user.pick(".photo")
    with user.answering(user.filling({"It is a file’s address": True})):
        user.click(user.card("image").options)
    user.settle()
    user.click("Open each link")
    user.pick("h3", 1)
    user.wait_to_see(".soil")
    user.pick(".soil")
    user.run()
    table = user.results(4)
    assert table["soil"] == [f"{name} clay" for name in TREES]
    assert [path.rpartition("/")[2] for path in table["image"]] == [f"{n}.svg" for n in TREES]


def test_a_value_that_a_script_fills_in_is_read_in_the_browser(user, site):
    site["/"] = (
        '<!doctype html><h1>Order</h1><label>Total <input id="total"></label>'
        '<script>total.value = "41 crates"</script>'
    )
    user.open(site.url)
    user.pick("#total")
    assert user.preview == {"total": ["41 crates"]}
