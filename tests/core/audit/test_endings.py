"""Each chain of pages ends for a reason, and the run can tell it from a break."""

import pytest

from rowpick import api
from tests.core.store.test_history import changes
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.shops import CARDS, NOTICE, cards, framed, listing, name_of, page_number
from tests.support.site import reply

TOTAL = CARDS + 'total = ".count"\n'
UNPAGED = CARDS.replace('next = "a.next"\n', "")
COUNTED = CARDS.replace('"a.next"', '{ param = "p", step = 1 }')
BREAKS = {
    "bare": NOTICE,
    "framed": framed("<h1>Volvemos enseguida</h1>"),
    "quiet": framed("<p>Back soon</p>"),
    "to the first": reply(status=302, Location="/"),
    "to the one before": reply(status=302, Location="/?p=2"),
    "the one before": listing(2, 6),
}


def serve(site, last, **options):
    site["/"] = lambda request: listing(page_number(request), last, **options)


def names(count):
    return [name_of(n) for n in range(count)]


def day(number, values, last=20):
    onward = f'<a class="next" href="/?p={number + 1}">›</a>' * (number < last)
    return f"<h1>Day {number}</h1>{items(*values, more=onward)}"


@pytest.mark.parametrize("kind", BREAKS)
@pytest.mark.parametrize("body", [CARDS, COUNTED], ids=["linked", "counted"])
def test_a_break_in_the_middle_is_an_alarm_and_a_retry_mends_it(site, runner, kind, body):
    serve(site, 6)
    site["/?p=3"] = BREAKS[kind]
    got = runner.run_command(body, start="/" if body == CARDS else "/?p=1")
    assert (got.status, "p=3" in got.said) == (1, True)
    assert len(set(got["name"])) == len(got.rows)
    del site.routes["/?p=3"]
    assert runner.run_command(None, "--retry-failed").complete["name"] == names(30)


def test_a_retry_drops_the_pages_that_a_wrong_page_led_to(site, runner):
    site["/trees"] = lambda request: listing(page_number(request), 3, path="/trees")
    site["/"] = lambda r: listing(page_number(r), 2, [f"Home {page_number(r)}"])
    site["/trees?p=2"] = reply(status=302, Location="/")
    got = runner.run(CARDS, start="/trees")
    assert (got.status, got["name"]) == (1, names(5))
    del site.routes["/trees?p=2"]
    assert runner.run_command(None, "--retry-failed").complete["name"] == names(15)


@pytest.mark.parametrize(
    "beyond",
    [
        lambda n: listing(n, 3),
        lambda n: framed("<p>No more results</p>"),
        lambda n: framed("<h1>All trees</h1><p>That was all</p>"),
        lambda n: listing(n, n + 1, []),
        lambda n: listing(n, n + 1, names(15)[10:]),
        lambda n: listing(n, n + 1, names(15)[(n - 1) % 3 * 5 :][:5]),
        lambda n: listing(3, 4),
        lambda n: reply(status=302, Location="/"),
    ],
    ids=["empty", "a line", "named", "endless", "clamped", "wrapped", "stuck", "to the first"],
)
@pytest.mark.parametrize("body", [CARDS, COUNTED], ids=["linked", "counted"])
def test_a_pager_that_offers_a_page_too_many_still_ends(site, runner, beyond, body):
    site["/"] = lambda r: listing(n, 9) if (n := page_number(r)) <= 3 else beyond(n)
    got = runner.run(body, start="/" if body == CARDS else "/?p=1")
    assert got.complete["name"] == names(15)
    assert len(site.paths) <= 11


def test_weeks_of_empty_or_equal_days_do_not_end_an_archive(site, runner):
    site["/"] = lambda r: day(n := page_number(r), [n] * (n in (1, 2, 17, 20)))
    assert runner.run(LIST).complete["name"] == ["1", "2", "17", "20"]
    site["/rate"] = lambda r: day(n := page_number(r), [min(n, 3) + (n == 18)]).replace("/?", "?")
    rates = runner.run('[pages.l]\nnext = "a.next"\nfields = { rate = "li" }', start="/rate")
    assert rates.complete["rate"] == ["1", "2", *"3" * 15, "4", "3", "3"]


def test_a_value_that_stays_for_longer_than_the_run_waits_is_an_alarm(site, runner):
    site["/"] = lambda request: day(page_number(request), [5], last=99)
    got = runner.run('[pages.l]\nnext = "a.next"\nfields = { rate = "li" }')
    assert (got.status, "given up" in got.said) == (1, True)


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ('<a rel="next" href="/?p=4">Weiter</a>', "a next link"),
        (
            '<a href="/?p=2">2</a> <b>3</b> <a href="/?p=4">4</a> <a href="/?p=5">5</a>',
            "later page",
        ),
        ("<button>Load more</button>", '"Load more"'),
        ('<a href="/?p=1">1</a> <a href="/?p=2">2</a> <b>3</b>', None),
        ('<a class="disabled" rel="next" href="/?p=4">Next</a>', None),
        ('<a class="next" href="#">Next</a>', None),
        ('<a rel="next" href="/?p=1">Next</a>', None),
        ("<button hidden>Load more</button>", None),
        ('<a href="/?p=3&size=50">50</a> <a href="/2025">2025</a>', None),
    ],
)
def test_a_last_page_that_still_shows_a_way_on(site, runner, shown, said):
    serve(site, 6)
    runner.run(CARDS)
    site["/?p=3"] = listing(3, 3).replace('"pager">', f'"pager">{shown}')
    got = runner.run()
    assert (got.status, len(changes(runner))) == ((1, 0) if said else (0, 15))
    assert (said or "") in got.said


def test_the_users_word_on_an_ending_holds_for_later_runs(site, runner):
    site["/"] = listing(1, 1).replace('"pager">', '"pager"><button>Show more</button>')
    assert runner.run(CARDS).status == 1
    assert "Complete" in runner.command("accept", "r.toml", "--page", site.url).said
    assert runner.run().complete


def test_further_pages_are_a_note_unless_they_are_read_or_unwanted(site, runner):
    serve(site, 3)
    assert "The list goes on" in runner.run(UNPAGED).complete.said
    assert runner.run(UNPAGED + "next = false").said == ""
    assert runner.run(UNPAGED, start="/?p={1..3}").said == ""
    site["/data"] = {"items": [1], "has_more": True}
    assert (
        "has_more"
        in runner.run('[pages.l]\nrows = "$.items[*]"\nfields.n = "$"', start="/data").said
    )


@pytest.mark.parametrize(
    ("body", "start", "crawl", "first_line"),
    [
        (TOTAL, "/", {}, "Complete: 20 rows, as the site says."),
        (TOTAL, "/?p={1..4}", {}, "Complete: 20 rows, as the site says."),
        (UNPAGED + 'total = ".count"', "/?p={1..4}", {}, "Complete: 20 rows, as the site says."),
        (TOTAL, "/?p=3", {}, "Complete: 10 rows, and the site says 20."),
        (TOTAL, "/", {"max_pages": 2}, "Complete: 10 rows, and the site says 20."),
        (TOTAL.replace('"a.next"', "false"), "/", {}, "Complete: 5 rows, and the site says 20."),
        (UNPAGED + 'total = ".count"', "/", {}, "Not complete (1 alarm): 5 rows, and the site"),
    ],
    ids=["whole", "joined", "pooled", "from the middle", "limit", "first only", "no next"],
)
def test_the_rows_are_held_to_the_stated_total(site, runner, body, start, crawl, first_line):
    serve(site, 4, total=20)
    runner.write(body, start, **crawl)
    assert api.run(api.load(runner.path), runner.db).receipt[0].startswith(first_line)


def test_a_list_that_ends_short_gives_both_numbers_and_removes_nothing(site, runner):
    serve(site, 4, total=20)
    runner.run(TOTAL)
    serve(site, 3, total=20)
    got = runner.run()
    assert (got.status, changes(runner)) == (1, [])
    assert "15 rows, but the site says it has 20" in got.said


def test_a_search_that_states_no_results_is_complete(site, runner):
    site["/"] = framed(f'<p class="count">0 results</p>{cards()}')
    assert runner.run(TOTAL).complete.rows == []


@pytest.mark.parametrize("shift", [1, 3])
@pytest.mark.parametrize("pinned", [[], ["Advert"]])
def test_a_list_that_shifts_doubles_no_row(site, runner, shift, pinned):
    def page(request):
        first = 5 * (number := page_number(request)) - 5 - shift * (number > 2)
        return listing(number, 4, pinned + names(30)[first : first + 5])

    site["/"] = page
    got = runner.run(CARDS).complete
    assert (got["name"], "came again" in got.said) == (pinned + names(20 - shift), True)


def test_rows_without_links_may_be_equal_by_right(site, runner):
    pages = [["Ash", "Ash", "Elm", "Fir", "Oak"], ["Oak", "Oak", "Yew", "Ash", "Box"]]
    site["/"] = lambda request: day(n := page_number(request), pages[n - 1], last=2)
    assert len(runner.run(LIST).complete.rows) == 10
    pages[:] = ["abcde", "defgh"]
    assert runner.run().complete["name"] == list("abcdefgh")
    pages[:] = ["abcde", "efghi"]
    assert "may have shifted" in runner.run().said


def test_the_receipt_is_the_same_in_the_terminal_and_from_python(site, runner):
    serve(site, 2, total=10)
    site["*"], site["/item/Fir"] = lambda r: f"<p>{r.path}</p>", reply(status=404)
    link = 'fields.link = { select = "a", attr = "href", follow = "item" }'
    body = TOTAL.replace('fields = { name = "h3" }', link) + '[pages.item]\nfields.path = "p"'
    said = runner.run_command(body).complete.said
    receipt = api.run(api.load(runner.path), runner.db).receipt
    assert "\n".join(receipt) in said
    assert receipt == [
        "Complete: 10 rows, as the site says.",
        "Read: 2 list pages, 9 item pages.",
        "Paging ended: the last page has no next link.",
        "Left out: 1 page that the site does not have.",
    ]


def test_a_list_that_is_read_only_for_its_links_is_checked_too(site, runner):
    body = '[pages.l]\nnext = "a.next"\nlinks = [{ select = "h3", page = "i" }]\n'
    body += '[pages.i.fields]\np = "p"'
    serve(site, 4)
    site["*"] = lambda request: f"<p>{request.path}</p>"
    assert len(runner.run(body).complete.rows) == 20
    for broken in (NOTICE, BREAKS["quiet"], listing(3, 4).replace('"next"', '"on"')):
        site["/?p=3"] = broken
        runner.db.unlink()
        assert runner.run().status == 1


def test_pages_of_equal_cells_are_told_apart_by_their_rows(site, runner):
    def page(request):
        number = min(page_number(request), 4)
        return items(*(f"Bill {number}.{n} <b>paid</b>" for n in range(5)))

    site["/"] = page
    body = '[pages.l]\nrows = "li"\nnext = { param = "p", step = 1 }\nfields.state = "b"'
    assert runner.run(body, start="/?p=1").complete["state"] == ["paid"] * 20


def test_rows_without_links_that_come_again_elsewhere_are_remarked_on(site, runner):
    pages = ["abcde", "fgbhi"]
    site["/"] = lambda request: day(n := page_number(request), pages[n - 1], last=2)
    assert "had 1 row already" in runner.run(LIST).complete.said


@pytest.mark.parametrize(("count", "status"), [(7, 0), (2, 0), (9, 1)])
def test_a_rejected_number_ends_a_list_whose_last_page_shows_its_end(site, runner, count, status):
    def page(request):
        numbers = range(count)[3 * page_number(request) - 3 :][:3]
        return {"items": [*numbers]} if numbers else reply(status=400)

    site["/"] = page
    body = '[pages.l]\nrows = "$.items[*]"\nnext = { param = "p", step = 1 }\nfields.n = "$"'
    got = runner.run(body, start="/?p=1")
    assert (got.status, got["n"]) == (status, [*range(count)])


def test_a_total_that_falls_is_remarked_on(site, runner):
    site["/"] = lambda r: listing(n := page_number(r), 3, total=16 if n == 1 else 15)
    assert "fell from 16 to 15" in runner.run(TOTAL).complete.said


@pytest.mark.parametrize(("broken", "status"), [(2, 1), (3, 1), (4, 0)])
def test_a_page_without_its_pager_is_held_to_the_one_before(site, runner, broken, status):
    serve(site, 4, numbered=True)
    site[f"/?p={broken}"] = listing(broken, broken)
    assert runner.run(CARDS).status == status


def test_a_limit_that_ends_a_range_of_addresses_is_no_short_list(site, runner):
    serve(site, 4, total=20)
    got = runner.run(UNPAGED + 'total = ".count"', start="/?p={1..4}", max_pages=2)
    assert got.complete["name"] == names(10)
