"""Lists in groups: headings above rows, section rows, and several tables."""

from itertools import permutations

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.infer import Draft, propose_lists
from rowpick.infer.lists.headings import group_headings, headed_groups
from rowpick.recipe.model import PageType
from tests.support.pages import clicked, page_of, table_of

DAYS = {
    "Monday": ["Chess club", "Quiz night"],
    "Tuesday": ["Open table"],
    "Friday": ["Card draft", "Painting", "Late games"],
}
EVENTS = [event for events in DAYS.values() for event in events]
WANTED = {
    "event": EVENTS,
    "room": [f"Room {len(event)}" for event in EVENTS],
    "day": [day for day, events in DAYS.items() for _ in events],
}
CLICKS = {"event": "Quiz night", "room": "Room 10", "day": "Monday"}
ITEM = '<li><a href="/e/{event}">{event}</a> <i>{room}</i></li>'
CARD = '<div class="event"><h3>{event}</h3><p class="where">{room}</p></div>'
LINE = "<tr><td>{event}<td>{room}"
HEAD = "<tr><th>Event<th>Room"
FRAME = "<aside><h2>Menu</h2><ul><li><a href=/>Home</a><li><a href=/a>About</a></ul></aside>"

# For each layout: what stands around all groups, one group, and one row.
LAYOUTS = {
    "bare": ("{}", "<h2>{day}</h2><ul>{rows}</ul>", ITEM),
    "wrapped": ("{}", "<section><h2>{day}</h2><ul>{rows}</ul></section>", ITEM),
    "with a remark": ("{}", "<h2>{day}</h2><p>All welcome.</p><ol>{rows}</ol>", ITEM),
    "as a wiki has it": (
        "{}",
        '<div class="head"><h3 id="{day}">{day}</h3><span class="edit">[<a href="?e">edit</a>]'
        "</span></div><ul>{rows}</ul>",
        ITEM,
    ),
    "beside an edit link": (
        "{}",
        '<h2><span class="headline">{day}</span><span class="edit">[edit]</span></h2>'
        "<ul>{rows}</ul>",
        ITEM,
    ),
    "between cards": ("<div>{}</div>", "<h2>{day}</h2>{rows}", CARD),
    "of the cards' own rank": ("<div>{}</div>", '<h3 class="day">{day}</h3>{rows}', CARD),
    "a plain line between cards": ("<div>{}</div>", '<div class="day">{day}</div>{rows}', CARD),
    "over a grid": ("{}", "<div><header><b>{day}</b></header><div>{rows}</div></div>", CARD),
    "an item of the list": ("<ul>{}</ul>", '<li class="day">{day}</li>{rows}', ITEM),
    "a nested list": ("<ul>{}</ul>", "<li><b>{day}</b><ul>{rows}</ul></li>", ITEM),
    "bare text in a nested list": ("<ul>{}</ul>", "<li>{day}<ul>{rows}</ul></li>", ITEM),
    "a term": ("<dl>{}</dl>", "<dt>{day}</dt>{rows}", "<dd><a href=/>{event}</a> <i>{room}</i>"),
    "a summary": ("{}", "<details open><summary>{day}</summary><ul>{rows}</ul></details>", ITEM),
    "a section row": (f"<table>{HEAD}{{}}</table>", "<tr><th colspan=2>{day}{rows}", LINE),
    "a plain section row": (f"<table>{HEAD}{{}}</table>", "<tr><td colspan=2>{day}{rows}", LINE),
    "section rows and no header": ("<table>{}</table>", "<tr><th colspan=2>{day}{rows}", LINE),
    "a body for each": (
        f"<table><thead>{HEAD}</thead>{{}}</table>",
        "<tbody><tr><td colspan=2><b>{day}</b>{rows}</tbody>",
        LINE,
    ),
    "tables": ("{}", f"<h2>{{day}}</h2><table>{HEAD}{{rows}}</table>", LINE),
    "captions": ("{}", f"<table><caption>{{day}}</caption>{HEAD}{{rows}}</table>", LINE),
    "titles in tables": ("{}", f"<table><tr><th colspan=2>{{day}}{HEAD}{{rows}}</table>", LINE),
}


def grouped(layout, days=DAYS):
    around, group, row = LAYOUTS[layout]
    groups = ""
    for day, events in days.items():
        rows = "".join(row.format(event=each, room=f"Room {len(each)}") for each in events)
        groups += group.format(day=day, rows=rows)
    return page_of(f"{FRAME}<main><h1>What is on</h1>{around.format(groups)}</main>")


def showing(text):
    return f"(//*[.='{text}'][not(*)] | //*[*]/text()[.='{text}'])[1]"


def click_by_click(document, **xpaths):
    draft = Draft(document, PageType())
    for name, xpath in xpaths.items():
        draft, _ = draft.add_column(select(xpath, document)[0], name)
    return draft


@pytest.mark.parametrize("order", [*permutations(CLICKS), ("day", "event")], ids="-".join)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_row_gets_its_heading_in_any_order_of_clicks(layout, order):
    document, clicks = grouped(layout), {name: showing(CLICKS[name]) for name in order}
    wanted = {name: WANTED[name] for name in order}
    assert table_of(clicked(document, **clicks), document) == wanted
    assert table_of(click_by_click(document, **clicks).page, document) == wanted


@pytest.mark.parametrize("layout", ["bare", "wrapped", "between cards", "a section row", "tables"])
def test_a_page_with_one_heading_prepares_for_a_page_with_several(layout):
    first = grouped(layout, {"Monday": ["Quiz night", "Darts", "Bingo", "Film club"]})
    page = clicked(first, event=showing("Quiz night"), day=showing("Monday"))
    assert table_of(page, grouped(layout)) == {"event": EVENTS, "day": WANTED["day"]}


@pytest.mark.parametrize("layout", ["bare", "beside an edit link", "a section row", "captions"])
def test_the_headings_of_a_list_are_found_with_no_click(layout):
    document = grouped(layout)
    rows = select("//*[self::li or self::tr][contains(., 'Room ')]", document)
    assert group_headings(rows) == select(showing("Monday"), document)


def test_two_levels_of_headings():
    months = "<h3>{0} May</h3><ul><li>{0} a<li>{0} b</ul><h3>{0} June</h3><ul><li>{0} c</ul>"
    document = page_of("".join(f"<h2>{year}</h2>{months.format(year)}" for year in ("Old", "New")))
    for order in permutations({"year": "//h2", "month": "//h3", "item": "//li"}.items()):
        for page in (
            clicked(document, **dict(order)),
            click_by_click(document, **dict(order)).page,
        ):
            assert table_of(page, document) == {
                "year": ["Old"] * 3 + ["New"] * 3,
                "month": ["Old May", "Old May", "Old June", "New May", "New May", "New June"],
                "item": [f"{year} {each}" for year in ("Old", "New") for each in "abc"],
            }, order


def test_a_heading_may_be_made_just_like_the_rows_under_it():
    link = '<li class="{}"><a class="to" href="/{}">{}</a>'.format
    inner = ("".join(link("page", e, e) for e in events) for events in DAYS.values())
    outer = "".join(
        f"{link('part', d, d)}<ul>{own}</ul>" for d, own in zip(DAYS, inner, strict=True)
    )
    document = page_of(f'<ul>{outer}</ul><p><a class="to" href="/">Up</a>')
    page = clicked(document, event=showing("Quiz night"), day=showing("Monday"))
    assert table_of(page, document) == {"event": EVENTS, "day": WANTED["day"]}


def test_the_title_of_the_page_is_the_same_in_every_row():
    page = clicked(grouped("bare"), event=showing("Quiz night"), title="//h1")
    assert page.fields["title"].from_ == "page"


def table(head, *rows, cell="th"):
    lines = "".join("<tr>" + "".join(f"<td>{each}" for each in row.split()) for row in rows)
    return f"<table><tr>{''.join(f'<{cell}>{each}' for each in head.split())}{lines}</table>"


def election(cell="th", *last):
    return page_of(
        "<h2>Overall</h2>"
        + table("Party Won Votes", "Red 2 1607", "Blue 1 1249", "Green 0 197", cell=cell)
        + "<h3>Abbey</h3>"
        + table("Name Votes Share", "Ann 512 25", "Bo 498 24", *last, cell=cell)
        + "<h3>Turnout</h3>"
        + table("Year Voters Share", "2020 900 40", "2024 950 45", cell=cell)
        + "<h3>Brook</h3>"
        + table("Name Votes Share", "Di 640 32", "Ed 301 15", *last, cell=cell)
    )


@pytest.mark.parametrize("cell", ["th", "td"])
def test_tables_are_stacked_only_with_their_like(cell):
    document = election(cell)
    overall = clicked(document, votes=showing("1607"))
    assert table_of(overall, document) == {"votes": ["1607", "1249", "197"]}
    wards = clicked(document, name=showing("Ann"), votes=showing("512"), ward=showing("Abbey"))
    assert table_of(wards, document) == {
        "name": ["Ann", "Bo", "Di", "Ed"],
        "votes": ["512", "498", "640", "301"],
        "ward": ["Abbey", "Abbey", "Brook", "Brook"],
    }


def test_like_tables_are_matched_by_header_and_never_by_position():
    document = page_of(
        table("Name Votes Share", "Ann 512 25", "Bo 498 24")
        + table("Name Share Votes", "Di 32 640", "Ed 15 301")
        + table("Name Party Votes Share", "Flo Red 455 22", "Gus Blue 450 21")
    )
    votes = table_of(clicked(document, votes=showing("512")), document)["votes"]
    assert votes == ["512", "498", "640", "301", "455", "450"]


def test_a_row_that_is_left_out_of_stacked_tables_brings_in_no_other_table():
    document = election("th", "Total 1000 50")
    draft = click_by_click(document, name=showing("Ann"), votes=showing("512"))
    for total in select("//td[.='Total']", document):
        if total in draft.matches("name"):
            draft = draft.exclude("name", total)
    assert table_of(draft.page, document) == {
        "name": ["Ann", "Bo", "Di", "Ed"],
        "votes": ["512", "498", "640", "301"],
    }


@pytest.mark.parametrize("layout", ["tables", "bare", "wrapped"])
def test_only_this_table_or_list(layout):
    document = grouped(layout)
    draft = click_by_click(document, event=showing("Quiz night"), day=showing("Monday"))
    draft = draft.only_group_of(select(showing("Painting"), document)[0])
    assert table_of(draft.page, document) == {"event": DAYS["Friday"], "day": ["Friday"] * 3}


@pytest.mark.parametrize("wrapper", ["<div>{}</div>", "{}"])
def test_what_closes_a_group_is_no_heading_of_the_next(wrapper):
    lists = ("".join(f"<li>{each}" for each in events) for events in DAYS.values())
    groups = map("<ul>{}</ul><p>Until {}</p>".format, lists, DAYS)
    document = page_of("".join(map(wrapper.format, groups)))
    for day in DAYS:
        assert not headed_groups(
            select("li", document), select(showing(f"Until {day}"), document)[0]
        )


def test_under_headers_every_line_is_a_row_however_it_is_marked_up():
    rich = "<tr><td><a href=/{0}><b>{0}</b></a><td><em class=n><i>{1}</i></em>"
    lines = [rich.format("Ann", 1), rich.format("Bo", 2), "<tr><td>Cy<td>3"] * 2
    document = page_of(f"<table><tr><th>Name<th>Votes{''.join(lines)}</table>")
    found = table_of(clicked(document, name="//b", votes="//i"), document)
    assert found == {"name": ["Ann", "Bo", "Cy"] * 2, "votes": ["1", "2", "3"] * 2}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_with_no_click_the_rows_are_the_items_each_with_its_heading(layout):
    document = grouped(layout)
    columns = table_of(propose_lists(document)[0], document).values()
    assert all(wanted in columns for wanted in WANTED.values())


def test_with_no_click_each_kind_of_table_is_a_list_of_its_own():
    document = election()
    firsts = [next(iter(table_of(page, document).values())) for page in propose_lists(document)]
    assert firsts == [["Ann", "Bo", "Di", "Ed"], ["Red", "Blue", "Green"], ["2020", "2024"]]
