"""Real clicks on headings, several tables and tags."""

import pytest

DAYS = {"May": ["Chess", "Quiz"], "June": ["Darts"], "July": ["Cards", "Paint", "Games"]}
EVENTS = [each for events in DAYS.values() for each in events]
MONTHS = [month for month, events in DAYS.items() for _ in events]


def table(head, *rows):
    lines = "".join("<tr><td>" + "<td>".join(row.split()) for row in rows)
    return f"<table><tr><th>{'<th>'.join(head.split())}{lines}</table>"


ELECTION = (
    "<h2>Overall</h2>"
    + table("Party Won Votes", "Red 2 1607", "Blue 1 1249", "Green 0 197")
    + "<h2>Wards</h2><h3>Abbey</h3>"
    + table("Name Votes Share", "Ann 512 25", "Bo 498 24", "Cy 77 4")
    + "<h3>Brook</h3>"
    + table("Name Votes Share", "Di 640 32", "Ed 301 15")
)


def serve(user, site, markup):
    site["/"] = f"<!doctype html><meta charset=utf-8><main>{markup}</main>"
    user.open(site.url)


def diary(group="<h2>{}</h2><ul>{}</ul>"):
    item = "<li><b>{}</b> <i>Upstairs</i>"
    return "".join(group.format(m, "".join(map(item.format, own))) for m, own in DAYS.items())


@pytest.mark.parametrize("order", [("b", "h2"), ("h2", "b")])
@pytest.mark.parametrize("wrapper", ["{}", "<section>{}</section>"])
def test_a_heading_goes_into_each_row_under_it(user, site, order, wrapper):
    serve(user, site, diary(wrapper.format("<h2>{}</h2><ul>{}</ul>")))
    for css in order:
        user.pick(css)
    assert sorted(user.preview.values()) == [EVENTS, MONTHS]
    user.pick("h2", 2)
    assert "already in" in user.guidance
    user.run()
    assert sorted(user.results(6).values()) == [EVENTS, MONTHS]


def test_the_headings_are_offered_and_so_is_one_list(user, site):
    serve(user, site, diary())
    user.pick("b", 3)
    user.press("Add the headings")
    assert user.preview["heading"] == MONTHS
    user.pick("b", 3)
    user.press("Only this list")
    assert list(user.preview.values()) == [DAYS["July"], ["July"] * 3]


def test_a_section_row_goes_into_each_row_under_it(user, site):
    lines = ("".join(f"<tr><td>{each}<td>Hall" for each in own) for own in DAYS.values())
    body = "".join(map("<tr><th colspan=2>{}{}".format, DAYS, lines))
    serve(user, site, f"<table><tr><th>Event<th>Room{body}</table>")
    user.pick("td")
    user.pick("[colspan]", 1)
    assert user.preview == {"event": EVENTS, "heading": MONTHS}


def test_like_tables_are_stacked_with_their_headings(user, site):
    serve(user, site, ELECTION)
    user.pick("table:nth-of-type(2) td")
    user.pick("h3")
    user.pick("table:nth-of-type(2) td", 1)
    assert user.preview == {
        "name": ["Ann", "Bo", "Cy", "Di", "Ed"],
        "heading": ["Abbey"] * 3 + ["Brook"] * 2,
        "votes": ["512", "498", "77", "640", "301"],
    }


def test_only_this_table_is_one_click_and_so_is_an_unlike_one(user, site):
    serve(user, site, ELECTION)
    user.pick("table:nth-of-type(3) td")
    user.press("Only this table")
    assert user.preview == {"name": ["Di", "Ed"]}
    user.pick("td")
    user.press("Use that table instead")
    assert user.preview == {"party": ["Red", "Blue", "Green"]}


SHELVES = "".join(
    f"<div class=box><ul>{''.join(f'<li><b>{each}</b> <i>on loan for a week</i>' for each in own)}"
    f"</ul></div><div class=count><u>{len(own)} so far</u></div>".join(("<div>", "</div>"))
    for own in DAYS.values()
)


@pytest.mark.parametrize(("answer", "rows"), [("Keep my 6 rows", 6), ("Use the 3 rows", 3)])
def test_a_click_that_would_replace_the_rows_asks_first(user, site, answer, rows):
    serve(user, site, SHELVES)
    user.pick("b")
    user.pick("u")
    assert "would take the place of your 6" in user.guidance
    assert list(user.preview.values()) == [EVENTS]
    user.press(answer)
    assert [len(each) for each in user.preview.values()] == [rows, rows]


def test_a_click_on_one_tag_keeps_and_lights_all(user, site):
    tags = {"Ash": ["Law"], "Elm": ["Tax", "Art"], "Oak": [], "Yew": ["Art", "Law", "War"]}
    links = (", ".join(f"<a href=/t/{t}>{t}</a>" for t in own) for own in tags.values())
    serve(user, site, "".join(map("<article><h3>{} story</h3><p>{}</article>".format, tags, links)))
    user.pick("h3")
    user.pick("p a")
    column = list(user.preview)[1]
    user.wait_for(lambda: user.lit_at("p a", 5) == [column])
    user.run()
    user.results(4)
    assert [each.count("Art") for each in user.preview[column]] == [0, 1, 0, 1]
    assert "War" in user.preview[column][3]


def test_a_full_column_does_not_hide_that_it_takes_only_the_first(user, site):
    match = "<article><h3>Cup {0}</h3><p><a href=/t/a{0}>Home {0}</a> v <a href=/t/b>Away {0}</a>"
    serve(user, site, "</article>".join(map(match.format, range(4))))
    user.pick("h3")
    user.pick("p a")
    card = user.panel.cards[1]
    assert card.filled.text() == "4 of 4, first only"
    user.press("Some have more than one")
    assert "Away 3" in user.preview[card.column][3]
    assert card.filled.text() == "4 of 4"


def test_unlike_tables_are_suggested_apart(user, site):
    serve(user, site, ELECTION)
    assert user.preview["name"] == ["Ann", "Bo", "Cy", "Di", "Ed"]
    user.press("Show another")
    assert user.preview["party"] == ["Red", "Blue", "Green"]
    while "name" not in user.preview:
        user.press("Show another")
    user.press("Only the first table")
    assert user.preview["name"] == ["Ann", "Bo", "Cy"]
