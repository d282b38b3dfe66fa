"""A page that is not of its type gives no data, and a healthy one that differs raises no alarm."""

import pytest

from tests.core.store.test_history import changes
from tests.support.shops import (
    CARDS,
    ITEMS,
    NOTICE,
    cards,
    framed,
    in_a_large_frame,
    listing,
    name_of,
    page_number,
    product,
    serve_shop,
)
from tests.support.site import reply

CONSENT = (
    '<!doctype html><title>Before you go on</title><div class="cmp"><h1>Vos données</h1>'
    '<p class="price">Accept, or pay £3</p><form><ul><li>Ads<li>Counting</ul>'
    '<button class="yes">Oui</button></form></div>'
)
IMPOSTORS = {
    "bare": NOTICE,
    "framed": framed("<h1>只今メンテナンス中です</h1><p>しばらくお待ちください</p>"),
    "in the article": framed('<article class="product"><h1>No longer sold</h1></article>'),
    "no heading": framed('<div class="alert">Try again later</div>'),
    "consent": CONSENT,
    "home": reply(status=302, Location="/"),
    "data": {"error": "Slow down"},
}
TITLES = '[pages.item]\nfields = { title = "h1" }\n'
POSTER = (
    '<section class="poster"><div class="hero"><h1>{}</h1><span class="price">£9</span></div>'
    '<ul class="sizes"><li class="size">A2<li class="size">A1</ul><figure class="art"><img>'
    "<figcaption>Print</figcaption></figure></section>"
)


def titles(count, without=()):
    return [None if n in without else name_of(n) for n in range(count)]


@pytest.mark.parametrize("impostor", IMPOSTORS)
@pytest.mark.parametrize("wrong", [{0}, {3, 4}, set(range(1, 7))], ids=["first", "two", "most"])
def test_an_impostor_gives_no_data_on_a_first_run(site, runner, impostor, wrong):
    body = serve_shop(site, 8)
    for number in wrong:
        site[f"/item/{number}"] = IMPOSTORS[impostor]
    got = runner.run(body)
    assert (got.status, got["title"]) == (1, titles(8, wrong))


@pytest.mark.parametrize("impostor", IMPOSTORS)
def test_one_column_is_enough_to_tell(site, runner, impostor):
    serve_shop(site, 6)
    site["/item/0"] = site["/item/4"] = IMPOSTORS[impostor]
    got = runner.run(TITLES, start="/item/{0..5}")
    assert (got.status, got["title"]) == (1, [each for each in titles(6, {0, 4}) if each])


def test_a_tenth_is_a_note_and_the_page_counts_as_failed(site, runner):
    body = serve_shop(site, 10)
    runner.run(body, top='key = ["link"]')
    site["/item/3"] = NOTICE
    got = runner.run_command().complete
    assert f"{site.url}/item/3" in got.said
    assert "Left out: 1 page that did not fit." in got.said
    assert changes(runner) == []
    del site.routes["/item/3"]
    site.requests.clear()
    assert runner.run_command(None, "--retry-failed").complete["title"] == titles(10)
    assert site.paths == ["/item/3"]


def test_the_users_word_restores_a_page_for_good_but_admits_no_notice(site, runner):
    body = serve_shop(site, 5)
    site["/item/1"], site["/item/2"] = framed("<h1>Voucher</h1>"), NOTICE
    runner.run(body)
    assert runner.command("accept", "r.toml", "--page", f"{site.url}/item/0").status == 2
    assert runner.command("accept", "r.toml", "--page", f"{site.url}/item/1").complete
    wanted = ["Alder", "Voucher", None, "Damson", "Elder"]
    assert runner.command("export", "r.toml", "-o", "out.json")["title"] == wanted
    assert runner.run()["title"] == runner.run_command(None, "--offline")["title"] == wanted


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("body", [ITEMS, TITLES])
def test_a_notice_on_every_page_is_told_by_the_last_healthy_run(site, runner, count, body):
    serve_shop(site, count)
    runner.run(body, start=f"/item/{{1..{count}}}")
    site["*"] = IMPOSTORS["framed"]
    got = runner.run()
    assert (got.status, got.rows, changes(runner)) == (1, [], [])


def test_one_notice_at_every_address_of_a_first_run(site, runner):
    body = serve_shop(site, 4)
    site["*"] = IMPOSTORS["framed"]
    got = runner.run(body)
    assert (got.status, got["title"]) == (1, [None] * 4)


def test_a_redesign_is_named_by_its_columns_and_repaired(site, runner):
    body = serve_shop(site, 5)
    runner.run(body)
    site["*"] = lambda r: framed(POSTER.format(name_of(r.path[6:])).replace("price", "cost"))
    got = runner.run()
    assert (got["title"], got.said.count(".")) == (titles(5), 2)
    assert '"price" has gone empty' in got.said
    runner.command("repair", "r.toml", "--yes")
    assert runner.run().complete["price"] == ["£9"] * 5


@pytest.mark.parametrize(
    "page",
    [
        product("Damson", price=""),
        product("Damson").replace("<dl", "<div hidden").replace("<img", "<video"),
        framed(POSTER.format("Damson")),
        reply(status=301, Location="/item/3/damson"),
    ],
    ids=["no price", "no facts", "another layout", "moved"],
)
def test_a_real_item_that_differs_is_healthy(site, runner, page):
    body = serve_shop(site, 5)
    site["/item/3"], site["/item/3/damson"] = page, product("Damson")
    got = runner.run(body).complete
    assert (got["title"], got.said) == (titles(5), "")


def test_an_item_without_the_one_value_that_is_asked_for_is_healthy(site, runner):
    serve_shop(site, 5)
    site["/item/3"] = product("Damson", price="")
    got = runner.run('[pages.item]\nfields = { price = ".price" }', start="/item/{2..4}")
    assert got.complete["price"] == ["£5", None, "£5"]


def test_pages_with_no_common_make_are_not_refused(site, other_site, runner):
    shapes = [
        "<h1>{}</h1>",
        POSTER,
        product("{}"),
        "<table><tr><td><h1>{}</h1><td><b>x</b></table>",
    ]
    shapes += [
        f'<div class="{c}"><p class="{c}{c}"><i class="{c}x"></i><h1>{{}}</h1>' for c in "abc"
    ]
    site["*"] = lambda request: shapes[int(n := request.path[1:])].replace("{}", name_of(n))
    assert runner.run(ITEMS, start="/{0..6}").complete["title"] == titles(7)

    site["*"], other_site["/"] = lambda r: product(name_of(r.path[1:])), "<h1>Elsewhere</h1>"
    starts = f'["{site.url}/{{10..19}}", "{other_site.url}/"]'
    assert runner.run(ITEMS, start=starts).complete["title"][-1] == "Elsewhere"


def test_a_whole_sites_page_is_compared_only_with_its_own_past(site, runner):
    serve_shop(site, 6)
    site["/about"] = framed("<h1>About us</h1>")
    body = '[pages.any]\nlinks = [{ page = "any" }]\nfields = { title = "h1", price = ".price" }'
    assert len(runner.run(body).complete.rows) == 8
    site["/item/2"] = IMPOSTORS["framed"]
    got = runner.run()
    assert (len(got.rows), changes(runner)) == (7, [])
    assert "may be a notice" in got.said


@pytest.mark.parametrize(
    "nothing",
    [framed("<p>Keine Treffer</p>"), framed("<h1>No results</h1>"), listing(1, 1, [])],
    ids=["a line", "a heading", "an empty list"],
)
def test_an_empty_search_is_healthy_and_a_notice_in_its_place_is_not(site, runner, nothing):
    site["/"], site["/?q=b"] = lambda r: listing(1, 1, [r.path[-1], "more"]), nothing
    search = {"start": "/?q={q}", "top": 'inputs = { q = ["a", "b", "c"] }'}
    assert len(runner.run(CARDS, **search).complete.rows) == 4
    site["/?q=b"] = NOTICE
    assert runner.run().status == 1


def test_an_empty_category_keeps_its_name_and_a_notice_does_not(site, runner):
    kinds = ("Pines", "Oaks", "Limes")
    site["/"] = "".join(f'<p><a href="/{kind}">{kind}</a>' for kind in kinds)
    site["*"] = lambda r: framed(f"<h1>{r.path[1:]}</h1>{cards(r.path[1:3], r.path[2:4])}")
    site["/Oaks"] = framed("<h1>Oaks</h1><p>None today</p>")
    top = (
        '[pages.top]\nrows = "p"\nfields.kind = { select = "a", attr = "href", follow = "list" }\n'
    )
    assert runner.run(top + CARDS).complete["name"] == ["Pi", "in", None, "Li", "im"]
    site["/Oaks"] = IMPOSTORS["framed"]
    runner.db.unlink()
    assert runner.run().status == 1


def test_a_notice_among_start_addresses_that_count_a_lists_pages(site, runner):
    site["/"], site["/?p=1"] = lambda r: listing(page_number(r), 4), IMPOSTORS["framed"]
    got = runner.run(CARDS.replace('next = "a.next"', ""), start="/?p={1..4}")
    assert (got.status, len(got.rows)) == (1, 15)


def test_page_one_may_redirect_to_the_list_itself(site, runner):
    site["/"], site["/page/1"] = listing(1, 1), reply(status=301, Location="/")
    site["/page/2"] = listing(2, 2)
    assert len(runner.run(CARDS, start="/page/{1..2}").complete.rows) == 10


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ({"error": "Slow down"}, 1),
        ({"message": "Demasiadas solicitudes"}, 1),
        ({"items": [], "errors": [{"message": "Timeout"}]}, 1),
        (NOTICE, 1),
        ({"items": [], "total": 4}, 0),
        ({"items": None, "total": 4}, 0),
        ({"total": 4}, 0),
    ],
)
def test_json_in_the_place_of_a_list(site, runner, answer, status):
    site["/"] = lambda r: {"items": [{"n": page_number(r)}] * (page_number(r) < 3), "total": 4}
    site["/?p=3"] = answer
    body = (
        '[pages.l]\nrows = "$.items[*]"\nnext = { param = "p", step = 1 }\nfields = { n = "$.n" }'
    )
    got = runner.run(body, start="/?p=1")
    assert (got.status, got["n"]) == (status, [1, 2])


def test_json_in_the_place_of_one_record(site, runner):
    site["*"] = lambda r: {"id": r.path, "name": "Ash", "size": {"high": 3, "wide": 2}}
    site["/2"] = {"name": "RateLimitError", "message": "Slow down"}
    site["/3"] = {"id": "/3", "name": "Elm", "size": None}
    got = runner.run('[pages.one.fields]\nid = "$.id"\nname = "$.name"', start="/{1..5}")
    assert (got.status, got["id"]) == (1, ["/1", "/3", "/4", "/5"])


def test_a_table_of_nulls_is_an_alarm_though_it_has_the_address(site, runner):
    site["*"] = "<div>Please enable JavaScript</div>"
    got = runner.run('[pages.i.fields]\nname = "h1"\nurl = { info = "url" }', start="/a /b")
    assert (got.status, "Every cell" in got.said) == (1, True)


def small_item(name, price='<p class="price">£5</p>', more=""):
    inside = f'<h1>{name}</h1>{price}<img class="photo"><button class="buy">Buy</button>{more}'
    return in_a_large_frame(f'<div class="item">{inside}</div>')


TILE = '<div class="tile"><a href="/item/1">Birch</a><b class="price">£1</b></div>'


@pytest.mark.parametrize("body", [ITEMS, TITLES])
@pytest.mark.parametrize(
    "notice",
    [
        "<h1>Back soon</h1><p>Sorry</p>",
        '<div class="item"><h1>Back soon</h1></div>',
        '<div class="gate"><h1>Are you 18?</h1><form><button>Yes</button></form></div>',
        f'<div class="lost"><h1>Not found</h1><div class="tips">{TILE * 3}</div></div>',
        '<div class="alert">Try later</div>',
    ],
    ids=["plain", "in place", "gate", "with tips", "no heading"],
)
def test_a_notice_is_told_where_the_frame_is_most_of_the_page(site, runner, body, notice):
    site["*"] = lambda request: small_item(name_of(request.path[1:]))
    site["/1"], site["/3"] = small_item("Birch", price=""), in_a_large_frame(notice)
    got = runner.run(body, start="/{0..5}")
    assert (got.status, got["title"]) == (1, [each for each in titles(6, {3}) if each])


def test_a_long_text_under_the_usual_heading_needs_none_of_the_usual_parts(site, runner):
    site["*"] = lambda request: small_item(name_of(request.path[1:]))
    site["/3"] = in_a_large_frame(f'<div class="item"><h1>Damson</h1><p>{"A plum. " * 90}</div>')
    assert runner.run(ITEMS, start="/{0..4}").complete["title"] == titles(5)


def test_a_page_that_breaks_off_is_refused_unless_all_leave_out_their_end(site, runner):
    site["*"] = lambda request: small_item(name_of(request.path[1:]))
    site["/3"] = small_item("Damson", more="<p>Fatal error").partition("error")[0]
    got = runner.run(ITEMS, start="/{0..4}")
    assert (len(got.rows), "breaks off" in got.said) == (4, True)
    runner.db.unlink()
    site["*"] = lambda request: small_item(name_of(request.path[1:])).removesuffix("</html>")
    del site.routes["/3"]
    assert runner.run().complete["title"] == titles(5)


def test_an_item_that_leads_to_some_category_is_refused(site, runner):
    site["*"] = lambda request: small_item(name_of(request.path[1:]))
    site["/plums"] = in_a_large_frame(f'<h1>Plums</h1><div class="grid">{TILE * 3}</div>')
    site["/3"] = reply(status=302, Location="/plums")
    got = runner.run(ITEMS, start="/{0..4}")
    assert (len(got.rows), "redirects to" in got.said) == (4, True)


def test_a_record_with_few_of_the_usual_keys_is_healthy(site, runner):
    full = {"name": "Ash", "high": 3, "wide": 2, "soil": "wet", "leaf": "long", "bark": "grey"}
    site["*"], site["/3"] = lambda request: full | {"id": request.path}, {"id": "/3"}
    got = runner.run('[pages.one.fields]\nid = "$.id"\nname = "$.name"', start="/{1..5}")
    assert got.complete["name"] == ["Ash", "Ash", None, "Ash", "Ash"]


def test_a_category_that_has_lost_its_heading_with_its_list_is_refused(site, runner):
    site["*"] = lambda r: framed(f"<h1>{r.path[1:]}</h1>{cards(r.path[1:3], r.path[2:4])}")
    site["/Oaks"] = IMPOSTORS["no heading"]
    assert runner.run(CARDS, start="/Pines /Oaks /Limes").status == 1


def test_pages_that_are_nothing_but_a_value_may_lack_it(site, runner):
    site["*"], site["/3"] = lambda request: f"<p>{request.path}</p>", "<h1>Birch</h1>"
    got = runner.run('[pages.i.fields]\nstock = "p"', start="/{1..3}")
    assert got.complete["stock"] == ["/1", "/2", None]


def test_a_list_in_its_usual_place_may_have_plainer_rows(site, runner):
    rich = "<li><b class=new>A</b><i class=tall>B</i><span class=wet><u class=red>{}</u></span>"
    site["*"] = lambda r: framed(f"<h1>Trees</h1><ul>{rich.format(r.path) * 2}</ul>")
    site["/3"] = framed("<h1>Trees</h1><ul><li>Oak<li>Yew</ul>")
    got = runner.run('[pages.l]\nrows = "li"\nfields.name = "."', start="/{1..4}")
    assert (len(got.complete.rows), got.said) == (8, "")
