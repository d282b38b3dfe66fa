import threading

import pytest

from rowpick import api
from rowpick.crawl.policies.throttle import throttle_of
from rowpick.crawl.run.coordinator import Coordinator, Resources
from rowpick.crawl.run.estimate import Estimate, estimate_run
from rowpick.crawl.run.forecast import Forecast
from rowpick.crawl.run.resuming import Mode
from rowpick.document.parsing.formats import parse_document
from rowpick.store import database
from rowpick.web.addresses import host_of
from tests.support.recipes import recipe_text

URL = "http://shop.test/"
LIST = '[pages.list]\nrows = "li"\nnext = ".next"\n%s\nfields.name = "a"\n'
ITEMS = """fields.url = { select = "a", attr = "href", follow = "item" }
[pages.item]
fields.title = "h1"
"""


def listing(page=1, pager=(), last=20, href="/?p={}"):
    rows = "".join(f'<li><a href="/item/{page}-{n}">Cup {page}-{n}</a>' for n in range(5))
    links = "".join(f'<a href="{href.format(number)}">x</a>' for number in pager)
    onward = f'<a class="next" href="{href.format(page + 1)}">Next</a>' * (page < last)
    return f"<!doctype html><b>{5 * last} results</b><ul>{rows}</ul>{links}{onward}"


def estimate(html, keys="", more="", start=URL, **crawl):
    recipe = api.parse(recipe_text(LIST % keys + more, start, **crawl))
    return str(estimate_run(recipe, {"list": parse_document(html.encode(), URL, "text/html")}))


@pytest.mark.parametrize(
    ("html", "said"),
    [
        (listing(pager=[2, 3, 40]), "about 40 pages, 40 seconds"),
        (listing(pager=[2, 40], href="/page/{}/?year=2024"), "about 40 pages, 40 seconds"),
        (listing(19, [20, 40, 780], 99, "/?from={}"), "about 40 pages, 40 seconds"),
        (listing(20, [21, 41, 781], 99, "/?from={}"), "about 40 pages, 40 seconds"),
        (listing(pager=range(2, 13)), "at least 12 pages, 10 seconds"),
        (listing(), "at least 2 pages, time unknown"),
        (listing(last=1), "about 1 page, a few seconds"),
    ],
    ids=lambda _: "",
)
def test_a_pager_gives_a_lists_length_only_if_it_shows_the_last_page(html, said):
    assert estimate(html) == said


def test_levels_limits_conditions_starts_and_delays_all_count():
    page, total = listing(last=40), 'total = "b"\n'
    assert estimate(page, total, ITEMS) == "about 240 pages, 4 minutes"
    assert estimate(page, total, ITEMS, max_pages=60) == "about 60 pages, 1 minute"
    assert estimate(page, total + "max_pages = 3", ITEMS) == "about 18 pages, 20 seconds"
    assert estimate(page, "max_pages = 2", ITEMS) == "about 12 pages, 10 seconds"
    where = 'where = { column = "name", contains = "-3" }'
    assert estimate(page, total + where, ITEMS) == "about 80 pages, 1 minute"
    assert estimate(page, total, ITEMS, URL + "{1..50}") == "about 12,000 pages, 3 hours"
    throttle_of(host_of(URL)).crawl_delays[URL] = 10
    assert estimate(page, total, ITEMS) == "about 240 pages, 40 minutes"


def test_the_least_is_never_rounded_up():
    assert str(Estimate(1290, 175, is_known=False)) == "at least 1,200 pages, 2 minutes"


@pytest.fixture
def shop(site, runner):
    site["/"] = lambda request: listing(int(request.path.partition("=")[2] or 1), [2, 20])
    site["*"] = lambda request: f"<!doctype html><h1>{request.path}</h1>"
    runner.write(LIST % "" + ITEMS)
    return runner


def test_the_time_left_counts_unseen_pages_and_the_last_run_tells_of_the_next(shop):
    recipe, stop = api.load(shop.path), threading.Event()
    stopping = recipe.changed(crawl=recipe.crawl.changed(delay=0.02))
    with database.writing(shop.db) as db:
        coordinator = Coordinator(db, shop.db, stopping, Mode.FRESH, Resources())
        run = coordinator.crawl(stop, lambda progress: progress.read > 7 and stop.set())
        read, forecast = coordinator.progress.read, Forecast(db, run)
        assert forecast.left(0, 0, 0) is None
        assert forecast.left(2 * read, read, 0) == Estimate(120 - read, 2 * (120 - read))
        assert forecast.left(2 * read + 1, read, 0).seconds == 2 * (120 - read) - 1
    assert len(shop.run().complete.rows) == 100
    with database.reading(shop.db) as db:
        assert estimate_run(recipe, {}, db).pages_text == "about 120 pages"


def test_a_trial_reads_a_few_pages_of_each_level_and_is_no_run(shop, site, other_site):
    (shop.folder / "good.csv").write_text("yesterday")
    notify = ("--notify", other_site.url.replace("http", "json"))
    for _ in range(2):
        site.requests.clear()
        said = shop.command("run", "r.toml", "--trial", "-o", "good.csv", *notify).complete.said
        items = [f"/item/{page}-{n}" for page in (1, 2) for n in range(3)]
        assert sorted(site.paths) == ["/", "/?p=2", *items]
        assert "A whole run would take about 120 pages" in said
        assert "Only a trial: 10 rows" in said
        site["/item/1-1"] = "<!doctype html><h1>Changed</h1>"
    assert (shop.folder / "good.csv").read_text() == "yesterday"
    assert (shop.db.exists(), other_site.requests) == (False, [])


def test_a_trial_of_a_range_of_addresses_raises_no_alarm_about_the_total(shop, site):
    shop.write('[pages.list]\nrows = "li"\ntotal = "b"\nfields.name = "a"', start="/?p={1..20}")
    assert "about 20 pages" in shop.command("run", "r.toml", "--trial").complete.said
    assert len(site.paths) == 3
