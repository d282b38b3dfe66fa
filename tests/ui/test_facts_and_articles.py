"""Blocks of facts, articles, and what an item's page suggests."""

from tests.support.pages import TREES, each

TEXTS = [f"The {name} stands by the old mill, and has done so for years." for name in TREES[:3]]


def item(name):
    own = "<tr><th>Fruit<td>Nuts" if name == "Hazel" else ""
    return (
        f"<title>{name}</title><p>Free delivery</p><main><h1>{name}</h1>"
        f"<p class=price>£{len(name)}.00</p><table class=facts><tr><th>Height<td>{len(name)} m"
        f"<tr><th>Colour<td>Green<tr><th>Item code<td>T-{name[0]}{own}</table></main>"
    )


def open_an_item(user, site):
    site["/"] = each("<div class=card><h3><a href=/{name}>{name}</a></h3><p>£{size}.00</p></div>")
    site["*"] = lambda request: item(request.path[1:])
    user.open(site.url)
    user.pick(".card h3 a")
    user.pick(".card p")
    user.click("Open each link")
    user.pick(".card h3 a")
    user.wait_for(lambda: len(user.state.analysis.context.siblings) == 3)
    user.settle()


def test_a_click_gives_one_fact_and_another_gives_all(user, site):
    site["/"] = item("Hazel")
    user.open(site.url)
    user.pick("th", 0)
    assert user.preview == {"height": ["5 m"]}
    user.press("Take all 4 facts")
    assert user.preview == {
        "height": ["5 m"],
        "Colour": ["Green"],
        "Item code": ["T-H"],
        "Fruit": ["Nuts"],
    }
    assert user.panel.facts.labels.text() == "3 columns here: Colour, Item code, Fruit"
    user.wait_for(lambda: user.lit_at("td", 1) == ["Colour"])
    user.pick("td", 1)
    user.press("Leave it out")
    user.pick("td", 2)
    user.press("Make it a column of its own")
    assert list(user.preview) == ["height", "item_code", "Fruit"]
    user.click("Labels")
    user.choose_from_menu("Colour")
    user.settle()
    assert "Colour" in user.preview
    user.press(user.panel.facts.remove)
    assert list(user.preview) == ["height", "item_code"]
    assert not user.panel.facts.isVisible()


def test_the_facts_of_each_row(user, site):
    site["/"] = each("<div class=card><h3>{name}</h3><ul><li>Height: {n} m<li>Soil: any</ul></div>")
    user.open(site.url)
    user.pick("h3")
    user.pick("li", 1)
    user.press("Take all 2 facts")
    assert user.preview["Height"] == [f"{n} m" for n in range(6)]


def test_lines_that_were_taken_for_rows_can_be_columns_instead(user, site):
    site["/"] = "<table><tr><th>Farbe<td>Blau<tr><th>Form<td>Rund<tr><th>Stoff<td>Holz</table>"
    user.open(site.url)
    user.pick("td")
    assert list(user.preview.values()) == [["Blau", "Rund", "Holz"]]
    user.press("Take all 3 facts")
    assert user.preview == {"Farbe": ["Blau"], "Form": ["Rund"], "Stoff": ["Holz"]}


def test_a_click_in_a_text_offers_the_whole_article(user, site):
    first, *rest = (f"<p>{text}</p>" for text in TEXTS)
    site["/"] = (
        f"<article><h1>Trees</h1>{first}<div class=share><a href=/f>Share</a></div>{''.join(rest)}"
        "<div id=comments><p>What a fine piece this is, and how very true.</p></div></article>"
    )
    user.open(site.url)
    user.pick("p", 1)
    user.press("Take the whole article")
    user.press("As Markdown")
    assert user.first_page.fields["body"].keep == "markdown"
    user.pick("h1")
    assert list(user.preview) == ["body", "title"]
    assert user.preview["body"][0].split() == " ".join(TEXTS).split()


def test_an_items_page_suggests_what_its_row_lacks(user, site):
    open_an_item(user, site)
    assert user.panel.suggestion.details.text() == "Columns: Height, Colour, Item code"
    user.pick("td")
    assert [each.text() for each in user.offers] == ["Take all 3 facts"]
    user.keys("Ctrl+Z")
    user.press("Use these values")
    user.run()
    rows = user.results(6)
    assert list(rows)[-4:] == ["Height", "Colour", "Item code", "Fruit"]
    assert rows["Item code"] == [f"T-{name[0]}" for name in TREES]
