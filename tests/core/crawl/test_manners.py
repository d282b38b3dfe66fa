"""Only lower bounds on time are asserted, which a slow machine cannot break."""

import threading
import time
from email.utils import formatdate

import pytest

from rowpick.crawl.policies.robots import Robots
from rowpick.crawl.policies.throttle import Throttle
from rowpick.crawl.run.coordinator import Coordinator, Resources
from rowpick.crawl.run.resuming import Mode
from rowpick.credentials.saved_logins import save_login
from rowpick.recipe.file import load_recipe
from rowpick.store import database
from tests.support.recipes import LIST, WHOLE_SITE
from tests.support.runner import items
from tests.support.site import reply


def robots(text):
    return reply(text, type="text/plain")


def span(site):
    return site.page_requests[-1].time - site.requests[0].time


@pytest.mark.parametrize(
    ("rules", "path", "is_allowed"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", True),
        ("User-agent: *\nDisallow: /*.csv$", "/x/y.csv", False),
        ("User-agent: *\nDisallow: /*.csv$", "/x/y.csv?v=1", True),
        ("User-agent: *\nDisallow: /\n\nUser-agent: ROWPICK\nAllow: /", "/a", True),
        ("User-agent: rowpick\nDisallow: /a\n\nUser-agent: rowpick\nDisallow: /b", "/b", False),
        ("User-agent: *\nDisallow: /caf%C3%A9", "/caf%c3%a9/menu", False),
    ],
)
def test_robots_rules(rules, path, is_allowed):
    assert (Robots(rules).refusal(f"http://a.test{path}") is None) == is_allowed


def test_each_origin_on_a_redirects_way_has_its_own_robots(site, other_site, runner):
    site["/"] = reply(status=302, Location=f"{other_site.url}/private")
    other_site["/robots.txt"] = robots("\ufeffUser-agent: *\nDisallow: /private")
    got = runner.run(LIST)
    assert (got.status, other_site.paths) == (1, [])
    assert "robots.txt" in got.said


@pytest.mark.parametrize(("status", "asked"), [(404, ["/"]), (401, ["/"]), (429, []), (500, [])])
def test_a_robots_file_that_cannot_be_read(site, runner, status, asked):
    site["/robots.txt"], site["/"] = reply(status=status), items("Ash")
    runner.run(LIST, retries=0)
    assert site.paths == asked


def test_the_longer_of_the_two_delays_holds(site, runner):
    site["/robots.txt"], site["*"] = robots("User-agent: *\nCrawl-delay: 0.2"), items("Ash")
    runner.run(LIST, start="/{1..4}", delay=0.05, concurrency=4)
    assert span(site) >= 0.6


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_every_page_of_the_host(site, runner, as_date):
    def refuse(_):
        site["/a"] = items("Ash")
        return reply(
            status=429, Retry_After=formatdate(time.time() + 2.9, usegmt=True) if as_date else 1
        )

    site["/a"], site["/b"] = refuse, items("Elm")
    assert runner.run(LIST, start="/a /b", concurrency=1).complete["name"] == ["Ash", "Elm"]
    assert site.page_requests[1].time - site.page_requests[0].time >= 1


def test_a_long_wait_is_reported_with_its_cause(site, runner):
    site["/"] = reply(status=503, Retry_After=600)
    runner.write(LIST)
    stop, waits = threading.Event(), []

    def report(progress):
        if progress.long_wait:
            waits.append(progress.long_wait)
            stop.set()

    with database.writing(runner.db) as db:
        Coordinator(db, runner.db, load_recipe(runner.path), Mode.FRESH, Resources()).crawl(
            stop, report
        )
    assert waits[0].endswith("127.0.0.1: the server asked for a pause.")


def test_the_throttle_slows_with_errors_and_slow_answers_and_recovers_to_the_recipes():
    throttle = Throttle(last_start=0)
    for _ in range(5):
        throttle.note_answer(0.1)
    assert throttle.next_start(1) == 1
    for trouble in (lambda: throttle.note_error(1), lambda: throttle.note_answer(3)):
        trouble()
        trouble()
        assert throttle.next_start(1) >= 2
        for _ in range(30):
            throttle.note_answer(0.1)
        assert throttle.next_start(1) == 1


def test_a_host_that_hangs_does_not_hold_up_another(site, other_site, runner):
    others_done = threading.Event()
    site["*"] = lambda _: others_done.wait(30) and items("slow")
    other_site["*"] = lambda request: (
        (request.path == "/30" and others_done.set()) or items("quick")
    )
    got = runner.run(LIST, start=f'["{site.url}/{{1..3}}", "{other_site.url}/{{1..30}}"]')
    assert got.complete["name"] == ["slow"] * 3 + ["quick"] * 30


def test_a_site_crawl_with_a_login_does_not_follow_the_link_that_logs_out(site, runner):
    site["*"] = '<h1>In</h1><a href="/logout">Bye</a>'
    runner.write(WHOLE_SITE, top=f'login = {{ url = "{site.url}/login" }}')
    save_login(load_recipe(runner.path), [])
    runner.run()
    assert site.paths == ["/"]
