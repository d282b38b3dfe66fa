import gzip
import random
import signal
import sys
import threading
import time
from functools import partial

import pytest

from tests.support.recipes import DETAILS, LIST
from tests.support.runner import Runner, items
from tests.support.site import reply


def serve_shop(site, pages=10):
    def listing(request):
        number = int(request.path.partition("=")[2] or 0)
        links = (f'<a href="/i/{n}">n{n}</a>' for n in range(10 * number, 10 * number + 10))
        more = f'<a class="next" href="?p={number + 1}">›</a>' * (number + 1 < pages)
        return reply(items(*links, more=more), **({} if number else {"Set_Cookie": "seen=1"}))

    site["/"] = listing
    site["*"] = lambda request: f"<p>{request.path} {request.headers['Cookie']}</p>"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.parametrize(("status", "requests"), [(408, 2), (429, 2), (503, 2), (400, 1), (404, 1)])
def test_only_what_may_pass_is_retried(site, runner, status, requests):
    site["/"] = reply(status=status)
    got = runner.run(LIST, retries=1)
    assert (got.status, len(site.paths)) == (1, requests)
    assert str(status) in got.said


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda _: reply(iter([b"<li>As"]), Content_Length=99), "cut off"),
        (lambda _: reply(iter([b"6\r\n<li>As\r\n"]), Transfer_Encoding="chunked"), "cut off"),
        (reply(gzip.compress(b"<li>Ash" * 999)[:-20], Content_Encoding="gzip"), "cut off"),
        (reply(gzip.compress(b"<li>Ash" * 999)[:-20], type="application/gzip"), "cut off"),
        (reply(gzip.compress(b" " * 3_000_000), Content_Encoding="gzip"), "over 1 MB"),
        (lambda _: reply(time.sleep(0.1) or b" " for _ in range(100)), "within 1 s"),
        ("<div>" * 30_000, "deep"),
        (reply("<title>Just a moment...</title>", 503), "CAPTCHA"),
        ('<title>Are you a robot?</title><div class="g-recaptcha"></div>', "CAPTCHA"),
    ],
    ids=["length", "chunks", "encoding", "gzip-file", "size", "drip", "nesting", "503", "200"],
)
def test_a_bad_page_is_a_failure_with_its_cause_and_costs_only_itself(site, runner, answer, said):
    site["/bad"], site["/fine"] = answer, items("Elm")
    got = runner.run(LIST, start="/bad /fine", retries=0, timeout=1, max_megabytes=1)
    assert (got.status, got["name"]) == (1, ["Elm"])
    assert said in got.said


def test_a_login_page_is_not_stored_as_a_rows_details(site, runner):
    site["/"], site["/a"] = items('<a href="/a">A</a>'), reply(status=302, Location="/login?to=a")
    site["/login"] = '<p>Please sign in</p><input type="password">'
    got = runner.run(DETAILS)
    assert (got.status, got["stock"]) == (1, [None])


def test_a_few_dead_links_are_a_note_and_mostly_dead_ones_an_alarm(site, runner):
    site["/"], site["/a"] = items(*(f'<a href="/{n}">x</a>' for n in "abc")), "<p>1</p>"
    assert runner.run(DETAILS).status == 1
    site["/b"] = "<p>2</p>"
    assert runner.run().status == 0


def test_killed_at_20_random_moments_it_gives_the_rows_of_an_undisturbed_run(
    site, runner, tmp_path
):
    serve_shop(site, pages=40)
    (tmp_path / "calm").mkdir()
    undisturbed = Runner(site, tmp_path / "calm").run(DETAILS).complete.rows
    runner.write(DETAILS, delay=0.002)
    rng = random.Random(4)

    def has_been_asked(times):
        return len(site.requests) > times

    for _ in range(20):
        site.requests.clear()
        with runner.start() as process:
            wait_until(partial(has_been_asked, rng.randint(1, 12)))
            time.sleep(rng.random() * 0.004)
            process.kill()
    site.requests.clear()
    assert runner.run().complete.rows == undisturbed
    assert 0 < len(site.paths) < 400


def test_ctrl_c_stops_while_a_server_hangs_and_a_changed_recipe_starts_afresh(site, runner):
    release = threading.Event()
    site["/"], site["/2"] = (
        items("Ash", more='<a class="next" href="/2">›</a>'),
        lambda _: release.wait(60) and items("Elm"),
    )
    runner.write(LIST)
    with runner.start() as process:
        wait_until(lambda: "/2" in site.paths)
        process.send_signal(signal.SIGINT)
    release.set()
    assert process.returncode == 130
    assert runner.run(LIST.replace("name", "tree")).rows == [{"tree": "Ash"}, {"tree": "Elm"}]


def test_failed_pages_are_retried_alone_and_take_their_place(site, runner):
    site["*"], site["/2"] = lambda request: items(request.path), reply(status=500)
    assert runner.run_command(LIST, start="/{1..3}", retries=0).status == 1
    del site.routes["/2"]
    site.requests.clear()
    assert runner.run_command(None, "--retry-failed").complete["name"] == ["/1", "/2", "/3"]
    assert site.paths == ["/2"]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on a file's size.")
def test_a_full_disk_stops_the_run_cleanly_and_it_resumes(site, runner):
    import resource

    serve_shop(site)
    runner.write(DETAILS)
    full = runner.command(
        "run",
        "r.toml",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000)),
    )
    assert full.status == 1
    assert "goes on with nothing lost" in full.said
    site.requests.clear()
    assert runner.run().complete["name"] == [f"n{n}" for n in range(100)]
    assert "/" not in site.paths
