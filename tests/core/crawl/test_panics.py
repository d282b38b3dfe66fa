"""A failure that is no `Exception`, as a library's panic is, costs its own page and no more."""

import os

import distributed
import pytest

from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.crawl.tasks import pages
from rowpick.errors import RowpickError
from rowpick.web.target import Target
from tests.support.recipes import LIST
from tests.support.runner import items
from tests.support.site import reply

# Python runs this in each process that it starts. The class cannot be pickled, like pyo3's.
PANICKING = """
import os, sys, time
from rowpick.extract import block_detection

def check_not_blocked(document, *_, **__):
    if document.url.endswith("/bad"):
        raise type("Panic", (BaseException,), {})()
    if document.url.endswith("/fatal"):
        os._exit(9)
    if "/busy" in document.url:
        until = time.thread_time() + 0.02
        while time.thread_time() < until:
            pass
        if sys.argv == ["-c"] and document.url.endswith("0"):
            os.mkdir("failed-" + document.url.rpartition("/")[2])
            raise TwoPartError(1, 2)

class TwoPartError(Exception):
    def __init__(self, _first, _second):
        super().__init__()

block_detection.check_not_blocked = check_not_blocked
"""


@pytest.fixture
def panicking(site, tmp_path, monkeypatch):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks/sitecustomize.py").write_text(PANICKING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hooks"), prepend=os.pathsep)
    site["*"] = lambda request: items(request.path)


@pytest.mark.parametrize("source", ["", "browser = true"])
def test_on_a_thread_and_in_the_browser(runner, panicking, source):
    got = runner.run_command(LIST + source, start="/a /bad /b")
    assert (got["name"], "failed on this page, with Panic" in got.said) == (["/a", "/b"], True)


@pytest.mark.skipif(os.cpu_count() < 2, reason="One core gets no other processes.")
def test_an_error_that_cannot_leave_its_process_spares_the_other_pages(runner, panicking):
    got = runner.run_command(LIST, start="/busy{1..300}", retries=0, concurrency=8)
    if not (failed := len(list(runner.folder.glob("failed-*")))):
        pytest.skip("The machine is too busy for the run to start other processes.")
    assert (len(got.rows), "with TwoPartError" in got.said) == (300 - failed, True)


@pytest.mark.skipif(os.cpu_count() < 2, reason="One core gets no other processes.")
def test_a_page_that_ends_its_process_is_not_tried_again_in_the_runs_own(site, runner, panicking):
    def once_there_is_a_pool(_):
        has_pool = any(runner.folder.glob("failed-*"))
        return reply(status=302, Location="/fatal") if has_pool else items("last")

    site["/last"] = once_there_is_a_pool
    got = runner.run_command(LIST, start="/busy{1..300} /last", retries=2, concurrency=8)
    if "/fatal" not in site.paths:
        pytest.skip("The machine is too busy for the run to start other processes.")
    assert (site.paths.count("/fatal"), "A worker process died" in got.said) == (3, True)


def test_on_a_cluster(runner, panicking):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        got = runner.run_command(LIST, "--cluster", cluster.scheduler_address, start="/a /bad /b")
    assert (got["name"], "failed on this page, with Panic" in got.said) == (["/a", "/b"], True)


@pytest.mark.parametrize("kind", [BaseException, SystemExit, KeyboardInterrupt])
def test_in_a_single_fetch(site, monkeypatch, kind):
    def panic(*_):
        raise kind

    monkeypatch.setattr(pages, "whole", panic)
    site["/"] = items("Ash")
    with pytest.raises(RowpickError, match=f"failed on this page, with {kind.__name__}"):
        Fetcher(blank_recipe(site.url)).read(Target(f"{site.url}/"))
