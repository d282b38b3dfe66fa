"""All the requests of one process keep one delay, and read one robots.txt."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rowpick import api
from rowpick.crawl.fetcher import Fetcher
from rowpick.errors import RowpickError
from rowpick.web.target import Target
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import reply


def fetch(runner, path):
    return Fetcher(api.load(runner.path)).read(Target(runner.site.url + path))


def test_fetchers_and_runs_on_several_threads_keep_the_delay_between_them(site, runner):
    site["*"] = items("Ash")
    runner.write(LIST, start="/a /b", delay=0.3)
    began = time.monotonic()
    with ThreadPoolExecutor(4) as threads:
        fetched = [threads.submit(fetch, runner, f"/{n}") for n in range(3)]
        assert runner.run().complete["name"] == ["Ash", "Ash"]
    assert all(each.result() for each in fetched)
    # A request may reach the server late, but never before its turn.
    times = sorted(each.time - began for each in site.page_requests)
    assert len(times) == 5
    assert all(seconds >= 0.3 * place for place, seconds in enumerate(times))


def test_they_share_the_hosts_slots_too(site, runner):
    lock, overlaps = threading.Lock(), []

    def alone(_):
        overlaps.append(lock.locked())
        with lock:
            time.sleep(0.05)
        return items("Ash")

    site["*"] = alone
    runner.write(LIST, concurrency=1)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(fetch, [runner] * 4, ["/a", "/b", "/c", "/d"]))
    assert overlaps == [False] * 4


def test_a_second_fetcher_obeys_the_robots_txt_that_the_first_one_read(site, runner):
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /private", type="text/plain")
    site["*"] = items("Ash")
    runner.write(LIST)
    fetch(runner, "/a")
    with pytest.raises(RowpickError, match="bars crawlers"):
        fetch(runner, "/private")
    assert [each.path for each in site.requests] == ["/robots.txt", "/a"]


def test_a_new_run_reads_it_again(site, runner):
    site["*"] = items("Ash")
    assert runner.run(LIST).status == 0
    site["/robots.txt"] = reply("User-agent: *\nDisallow: /", type="text/plain")
    assert "bars crawlers" in runner.run().said
    assert site.paths == ["/"]


def test_a_refusal_of_robots_txt_is_not_taken_for_another_recipes(site, runner):
    rules = reply("User-agent: *\nDisallow: /private", type="text/plain")
    site["/robots.txt"] = lambda asked: rules if asked.headers["X-Key"] else reply(status=403)
    site["*"] = items("Ash")
    runner.write(LIST)
    fetch(runner, "/a")
    runner.write(f'[http.headers]\nX-Key = "1"\n{LIST}')
    with pytest.raises(RowpickError, match="bars crawlers"):
        fetch(runner, "/private")
