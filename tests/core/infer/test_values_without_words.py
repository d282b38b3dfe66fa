"""Pictures, icons, ratings, tooltips, form fields and scripted links: by a click, and by none."""

import pytest

from rowpick.document.selecting.selectors import select
from rowpick.extract.extractor import extract
from rowpick.infer import Draft, propose_lists, value_options
from rowpick.recipe.model import PageType
from tests.support.pages import TREES, clicked, page_of, table_of
from tests.support.repairs import mend_page

SITE = "http://shop.test"
STYLE = "<style>.aloud { position: absolute; width: 1px; height: 1px; clip: rect(0 0 0 0) }</style>"
PICTURES = [f"{SITE}/p/{name}.jpg" for name in TREES]
LINKS = [f"{SITE}/firm/{name}" for name in TREES]
CODES = ["de", "fr", "md", "se", "it", "es"]
COUNTRIES = ["Germany", "France", "Moldova", "Sweden", "Italy", "Spain"]
ANSWERS = ["Yes", "No", "No", "Yes", "No", "Yes"]
TICKS = [each == "Yes" for each in ANSWERS]
MARKS = ["check" if each else "times" for each in TICKS]
WHOLES = [3, 1, 5, 0, 2, 4]
HALVES = [4.5, 1, 5, 3.5, 2, 4]
SIZES = ["Medium", "Small", "Large", "Large", "Small", "Medium"]


def written(template, values=TREES):
    return [template.replace("@", str(value)) for value in values]


def stars(full, empty, values=WHOLES, half="", around='<p class="r">@</p>'):
    rows = (full * int(n) + half * (n % 1 > 0) + empty * int(5 - n) for n in values)
    return written(around, rows)


def options(chosen):
    sizes = ("Small", "Medium", "Large")
    return "".join(f"<option {'selected' * (each == chosen)}>{each}</option>" for each in sizes)


def radios(name, chosen):
    return "".join(
        f"<label><input type=radio name={name} value={each[0]} {'checked' * (each == chosen)}>"
        f"{each}</label>"
        for each in ("Small", "Medium", "Large")
    )


def pairs(template, firsts, seconds):
    return [template.format(a, b) for a, b in zip(firsts, seconds, strict=True)]


# By kind: each row's markup, where the click lands in the first row, and the right values.
KINDS = {
    "background": (
        written("<div style=\"background-image:url('/p/@.jpg')\"></div>"),
        "div",
        PICTURES,
    ),
    "background under a gradient": (
        written(
            '<div style="background: linear-gradient(red, #000), url(&quot;p/@.jpg&quot;)"></div>'
        ),
        "div",
        PICTURES,
    ),
    "background that is loaded lazily but for the first": (
        [
            '<div style="background:url(/p/Ash.jpg)"></div>',
            *written(
                '<div data-bg="/p/@.jpg" style="background:url(/blank.gif)"></div>', TREES[1:]
            ),
        ],
        "div",
        PICTURES,
    ),
    "background in a variable": (written('<b style="--photo: url(/p/@.jpg)"></b>'), "b", PICTURES),
    "background behind words": (
        written('<div data-background-image="/p/@.jpg"><span>New</span></div>'),
        "div",
        PICTURES,
    ),
    "flag's alt": (pairs('<img src="/f/{}.png" alt="{}">', CODES, COUNTRIES), "img", COUNTRIES),
    "flag's title": (
        pairs('<span class="fi fi-{}" title="{}"></span>', CODES, COUNTRIES),
        "span",
        COUNTRIES,
    ),
    "flag's class": (written('<span class="flag flag-@"></span>', CODES), "span", CODES),
    "flag's only class": (written('<i class="flag-@"></i>', CODES), "i", CODES),
    "emoji's label": (
        written('<span role=img aria-label="@">🏳</span>', COUNTRIES),
        "span",
        COUNTRIES,
    ),
    "icon's class": (written('<i class="fa-solid fa-@ fa-lg"></i>', MARKS), "i", MARKS),
    "icon's alt": (written('<img src="/@.gif" alt="@">', ANSWERS), "img", ANSWERS),
    "svg's title": (
        written("<svg><title>@</title><path d=M0/></svg>", ANSWERS),
        "svg/path",
        ANSWERS,
    ),
    "svg's symbol": (written('<svg><use href="/s.svg#icon-@"/></svg>', MARKS), "svg/use", MARKS),
    "words for screen readers": (
        pairs('<p><i class="fa fa-{}"></i><span class=aloud>{}</span></p>', MARKS, ANSWERS),
        "p/i",
        ANSWERS,
    ),
    "state in a class": (written('<span class="status status--@"></span>', MARKS), "span", MARKS),
    "rating's label": (
        written(
            '<div role=img aria-label="Rated @ out of 5 stars, 3 reviews"><i></i></div>', HALVES
        ),
        "div/i",
        HALVES,
    ),
    "rating's label in German": (
        written(
            '<span title="@ von 5 Sternen">★★★★★</span>', [str(n).replace(".", ",") for n in HALVES]
        ),
        "span",
        HALVES,
    ),
    "rating's word": (
        written(
            f'<p class="star-rating @">{"<i class=icon-star></i>" * 5}</p>',
            ["Three", "One", "Five", "Zero", "Two", "Four"],
        ),
        "p/i[2]",
        WHOLES,
    ),
    "rating's digit": (written('<p class="mt-2 rating rating-@"></p>', WHOLES), "p", WHOLES),
    "rating in tenths": (
        written('<p class="star-@"></p>', [int(10 * n) for n in HALVES]),
        "p",
        HALVES,
    ),
    "rating in percent": (
        written('<p class="rating-@"></p>', [int(20 * n) for n in HALVES]),
        "p",
        HALVES,
    ),
    "rating in data": (written('<p data-rating="@"></p>', HALVES), "p", HALVES),
    "rating's bar": (
        written('<p class=stars><span style="width:@%"></span></p>', [20 * n for n in HALVES]),
        "p/span",
        HALVES,
    ),
    "stars with halves": (
        stars(
            '<i class="fas fa-star"></i>',
            '<i class="far fa-star"></i>',
            HALVES,
            '<i class="fas fa-star-half-alt"></i>',
        ),
        "p/i[2]",
        HALVES,
    ),
    "stars of which the full are marked": (
        stars('<span class="star lit">★</span>', "<span class=star>★</span>"),
        "p/span[5]",
        WHOLES,
    ),
    "stars in two colours": (
        stars(
            '<svg fill=gold><path d="M1"/></svg>',
            '<svg fill=grey><path d="M1"/></svg>',
            around="<p class=rating>@</p>",
        ),
        "p/svg[1]/path",
        WHOLES,
    ),
    "only the full stars": (
        stars('<img src="/star.png">', "", [3, 1, 5, 2, 2, 4]),
        "p/img[1]",
        [3, 1, 5, 2, 2, 4],
    ),
    "stars before a count": (
        stars('<i class="star on"></i>', '<i class="star off"></i>', around="<p>@ (12)</p>"),
        "p/i[4]",
        WHOLES,
    ),
    "stars in a list": (
        stars(
            '<dd><i class="bi-star-fill"></i></dd>',
            '<dd><i class="bi-star"></i></dd>',
            around="<dl>@</dl>",
        ),
        "dl/dd[2]/i",
        WHOLES,
    ),
    "rating's label around a count": (
        written('<p aria-label="@ out of 5">★★★★★ <b>(12)</b></p>', HALVES),
        "p",
        HALVES,
    ),
    "rating in a file's name": (written('<img src="/stars-@.png">', WHOLES), "img", WHOLES),
    "flag that a sprite draws": (
        pairs('<img src="/blank.gif" class="flag flag-{}" alt="{}">', CODES, COUNTRIES),
        "img",
        COUNTRIES,
    ),
    "flag's code as a class": (written('<i class="@ flag"></i>', CODES), "i", CODES),
    "background under a shade": (
        written('<div style="background:url(/p/@.jpg)"><b></b></div>'),
        "div/b",
        PICTURES,
    ),
    "typed value": (written('<input value="@">', COUNTRIES), "input", COUNTRIES),
    "text area": (written("<textarea>@</textarea>", COUNTRIES), "textarea", COUNTRIES),
    "box": ([f"<input type=checkbox {'checked' * each}>" for each in TICKS], "input", TICKS),
    "box that is drawn": (
        [
            f"<label><input type=checkbox hidden {'checked' * t}><span class=knob></span></label>"
            for t in TICKS
        ],
        "label/span",
        TICKS,
    ),
    "switch": ([f"<b role=switch aria-checked={str(t).lower()}></b>" for t in TICKS], "b", TICKS),
    "option": ([f"<select>{options(each)}</select>" for each in SIZES], "select", SIZES),
    "radio buttons": (
        [f"<form>{radios('size', each)}</form>" for each in SIZES],
        "form/label[3]/input",
        SIZES,
    ),
    "one radio button a row": (
        [f"<input type=radio name=plan {'checked' * (n == 2)}>" for n in range(6)],
        "input",
        [n == 2 for n in range(6)],
    ),
    "link on an icon": (written('<a href="/firm/@"><i class="icon-go"></i></a>'), "a/i", LINKS),
    "address in data": (written('<span data-href="/firm/@"></span>'), "span", LINKS),
    "address in a script": (
        written("<button onclick=\"window.open('/firm/@', '_blank')\"><i class=go></i></button>"),
        "button/i",
        LINKS,
    ),
}


def cards(insides):
    rows = pairs(
        "<li class=card><h3>{} tree</h3><address>Plot {}, Mill Lane</address><em>Hardy</em>@</li>",
        TREES,
        range(90, 96),
    )
    return page_of(STYLE + f"<ul>{''.join(map(str.replace, rows, '@' * 6, insides))}</ul>")


def table(insides):
    rows = pairs("<tr><td>{} tree, from the old wood<td>{}<td>Hardy", TREES, insides)
    return page_of(STYLE + f"<table><tr><th>Tree<th>Thing<th>Kind{''.join(rows)}</table>")


def proposed(document):
    return table_of(propose_lists(document)[0], document)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("layout", "row"), [(cards, "//li"), (table, "//tr/td[2]")])
def test_a_click_gives_what_a_person_would_say(kind, layout, row):
    insides, place, right = KINDS[kind]
    document = layout(insides)
    page = clicked(document, name="//h3 | //td", value=f"{row}/{place}")
    assert table_of(page, document)["value"] == right


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("layout", [cards, table])
def test_so_does_the_proposed_table(kind, layout):
    insides, _, right = KINDS[kind]
    columns = proposed(layout(insides))
    assert right in columns.values()
    assert len(columns) <= len(proposed(layout([""] * 6))) + 2


TOLD_BY_OTHER_ROWS = (
    "one radio button a row",
    "rating in percent",
    "rating in tenths",
    "icon's alt",
    "stars in a list",
    "stars of which the full are marked",
    "stars in two colours",
)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in TOLD_BY_OTHER_ROWS])
def test_a_click_on_a_page_of_its_own_holds_for_the_other_pages(kind):
    insides, place, right = KINDS[kind]
    pages = [page_of(f"{STYLE}<h1>Tree</h1><main>{each}</main>") for each in insides]
    page = clicked(pages[0], single=True, value=f"//main/{place}")
    assert [table_of(page, each)["value"][0] for each in pages] == right


def test_a_table_of_nothing_but_names_and_ticks_is_a_list():
    rows = "".join(pairs("<tr><td>{}<td>{}", TREES, KINDS["icon's class"][0]))
    assert proposed(page_of(f"<table><tr><th>Tree<th>Hardy{rows}</table>"))["hardy"] == MARKS


def test_stars_that_could_be_all_full_or_all_empty_are_refused():
    insides, place, _ = KINDS["stars in two colours"]
    page = clicked(page_of(insides[0]), single=True, value=f"//{place}")
    (row,) = extract(page, page_of(insides[3])).rows
    assert row.cells["value"].value is None
    assert row.cells["value"].flaws


def test_what_nobody_has_rated_has_no_rating():
    insides = written(
        '<p class="stars @"></p>', ["stars-4", "", "stars-1", "stars-5", "", "stars-2"]
    )
    assert proposed(table(insides))["thing"] == [4, None, 1, 5, None, 2]
    document = cards(insides)
    assert table_of(clicked(document, value="//li/p"), document)["value"] == [
        4,
        None,
        1,
        5,
        None,
        2,
    ]


def test_a_page_of_ticks_finds_the_crosses_of_the_next():
    insides, _, right = KINDS["icon's class"]
    page = clicked(cards([insides[0]] * 6), name="//h3", value="//li/i")
    assert table_of(page, cards(insides))["value"] == right


def test_a_colour_is_told_by_its_class():
    colours = ["green", "red", "red", "amber", "green", "red"]
    insides = written('<span class="dot @"></span>', colours)
    assert table_of(clicked(cards(insides), dot="//li/span"), cards(insides))["dot"] == colours
    assert proposed(table(insides))["thing"] == colours


def test_a_column_of_icons_may_have_words_and_gaps():
    insides = ["Partly", '<img src="/y.svg" alt="Yes">', "", '<i title="No"></i>', "Soon", ""]
    assert proposed(table(insides))["thing"] == ["Partly", "Yes", None, "No", "Soon", None]


def test_boxes_for_choosing_rows_are_no_column_and_a_dash_is_no_icon():
    lack = "<span>—</span><span class=aloud>No tags</span>"
    line = "<tr><td><input type=checkbox><td>{} tree, from the old wood<td>{}<td>Hardy"
    rows = "".join(pairs(line, TREES, ["tall", lack] * 3))
    columns = proposed(page_of(f"{STYLE}<table><tr><th>All<th>Tree<th>Tags<th>Kind{rows}</table>"))
    assert list(columns) == ["tree", "tags", "kind"]
    assert columns["tags"] == ["tall", "—"] * 3


def test_a_table_keeps_the_links_that_all_say_the_same_and_the_flags_beside_words():
    assert LINKS in proposed(table(written('<a href="/firm/@">PDF</a>'))).values()
    flags = pairs('<img src="/flags/{}.png" alt="{}"> Club', CODES, COUNTRIES)
    assert COUNTRIES in proposed(table(flags)).values()


@pytest.mark.parametrize(
    "inside",
    [
        '<i class="fa fa-map-marker"></i>',
        '<button aria-label="Add @ to your list"><i class="fa fa-heart"></i></button>',
        '<input type=hidden value="@"><input type=number value=1><input type=checkbox>',
        '<input type=password value="@">',
        '<span class=avatar title="Photo of @"></span>',
        "<span onclick=\"track('/seen/@')\"></span>",
    ],
)
def test_decoration_and_buttons_are_not_proposed(inside):
    assert proposed(cards(written(inside))).keys() == proposed(cards([""] * 6)).keys()


def test_a_photo_stays_a_picture_though_it_has_a_description():
    document = cards(pairs('<img src="/p/{}.jpg" alt="A view of {}">', TREES, COUNTRIES))
    assert table_of(clicked(document, photo="//img"), document)["photo"] == PICTURES


JOBS = [
    "Cook",
    "Night baker for a busy kiosk",
    "Driver",
    "Keeper of the walled garden",
    "Wait...",
    "Vet",
]


def jobs(shorten, template='<p><a href="/j" title="{}">{}</a></p>'):
    return cards(pairs(template, JOBS, [shorten(job) if len(job) > 12 else job for job in JOBS]))


@pytest.mark.parametrize("place", ["//li/p", "//li/p/a"])
@pytest.mark.parametrize(
    "shorten", [lambda t: t[:9] + "...", lambda t: t[:11] + " […]", lambda t: f"{t[:5]}…{t[-4:]}"]
)
def test_a_title_is_whole_though_only_a_later_page_shortens_it(place, shorten):
    page = clicked(jobs(str), job=place)
    assert table_of(page, jobs(shorten))["job"] == JOBS
    assert JOBS in proposed(jobs(shorten)).values()


def test_a_tooltip_that_says_something_else_is_not_the_title():
    document = jobs(lambda text: text[:9] + "…", '<p><a title="Apply: {:.3}">{}</a></p>')
    assert clicked(document, job="//li/p/a").fields["job"].take is None


@pytest.mark.parametrize(
    "opening",
    [
        "<tr onclick=\"location.href='/firm/@'\">",
        "<tr onclick=\"document.location = '\\/firm\\/' + '@'; return false\">",
        "<tr onclick=\"ga('send', '/seen'); showFirm(7, '/firm/@')\">",
        '<tr data-url="firm/@" data-image-url="/p/@">',
    ],
)
def test_a_row_that_a_script_opens_can_be_followed(opening):
    rows = "".join(written(f"{opening}<td>@ Ltd<td>@ton"))
    document = page_of(f"<table><tr><th>Firm<th>Town{rows}</table>")
    assert proposed(document)["url"] == LINKS
    cell = select("//td", document)[0]
    draft, name = Draft(document, PageType()).add_column(cell)[0].with_link_column(cell)
    assert table_of(draft.page, document)[name] == LINKS
    assert draft.with_link_column(cell) == (draft, name)


def test_an_address_that_a_script_computes_is_not_guessed():
    document = cards(written("<b onclick=\"location.href = '/firm/@' + suffix\"></b>"))
    assert "url" not in proposed(document)


def test_a_form_names_its_columns_and_gives_no_password():
    document = page_of(
        '<form><label for=a>Supplier:</label><input id=a value="Ash">'
        f"<fieldset><legend>Size</legend>{radios('s', 'Medium')}</fieldset>"
        '<select name=town><option value="">-- Choose --<option>Ely</select>'
        '<input type=password name=word value="sesame"></form>'
    )
    draft = Draft(document, PageType(), single=True)
    for node in select("#a, [value=S], select, [name=word]", document):
        draft, _ = draft.add_column(node)
    right = {"supplier": ["Ash"], "size": ["Medium"], "town": [None], "word": [None]}
    assert table_of(draft.page, document) == right


def test_the_lines_of_a_form_are_no_list():
    line = "<div class=line><label for={0}>Your {0}</label><input id={0} name={0} value={1}></div>"
    document = page_of("".join(pairs(line, ("name", "town", "trade"), ("Ada", "Ely", "Baker"))))
    page = clicked(document, name="//input[@id='name']", town="//input[@id='town']")
    assert table_of(page, document) == {"name": ["Ada"], "town": ["Ely"]}
    draft, name = Draft(document, PageType()).add_column(select("#town", document)[0])
    assert table_of(draft.page, document) == {name: ["Ely"]}


@pytest.mark.parametrize("kind", ["background", "flag's title", "rating's label", "box"])
@pytest.mark.parametrize("items", [" tree", " shrub"])
def test_repair_finds_it_again_among_the_same_items_or_new_ones(kind, items):
    insides, place, right = KINDS[kind]
    rows = "".join(
        pairs("<li><h3><b>{}@</b></h3><u>{}</u><p>From the north</p></li>", TREES, insides)
    )
    old = page_of(f"<ul>{rows}</ul>".replace("@", " tree"))
    page = clicked(old, name="//b", value=f"//u/{place}")
    page = page.with_field("value", page.fields["value"].changed(select="u > *"))
    new = page_of(f"<ul>{rows}</ul>".replace("@", items).replace("u>", "s>"))
    assert table_of(mend_page("list", page, old, new)[0], new)["value"] == right


def test_a_column_changes_between_a_flags_name_and_its_picture():
    document = cards(KINDS["flag's alt"][0])
    flag = select("//img", document)[0]
    draft, name = Draft(document, PageType()).add_column(flag)
    offered = {each.label: each for each in value_options(flag, document)}
    for label, first in (("Image", f"{SITE}/f/de.png"), ("Icon’s name", "Germany")):
        draft = draft.set_take(name, offered[label].attr, offered[label].take)
        assert table_of(draft.page, document)[name][0] == offered[label].sample == first
