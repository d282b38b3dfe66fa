"""More cores and more machines give the same rows, with the same manners."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from itertools import pairwise

import distributed
import psutil
import pytest

from tests.support.recipes import DETAILS, LIST
from tests.support.runner import Runner, items
from tests.support.site import reply


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not (outcome := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return outcome


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="One core gets no pool.")
def test_a_large_job_uses_processes_that_do_not_outlive_a_kill(site, runner):
    site["*"] = lambda request: items(request.path) + "<div><b>filler</b></div>" * 3000
    runner.write(LIST, start="/{1..400}", concurrency=8)
    with runner.start() as process:
        wait_until(lambda: len(psutil.Process(process.pid).children()) >= 2)
        workers = psutil.Process(process.pid).children()
        process.kill()

    def has_ended(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(lambda: all(map(has_ended, workers)))
    assert runner.run_command().complete["name"] == [f"/{n}" for n in range(1, 401)]


def test_a_cluster_that_loses_a_worker_gives_the_local_rows_and_keeps_the_delay(
    site, runner, tmp_path
):
    site["/"] = items(*(f'<a href="/{n}">n{n}</a>' for n in range(24)))
    site["*"] = lambda request: time.sleep(0.03) or f"<p>{request.path}</p>"
    (tmp_path / "local").mkdir()
    local = Runner(site, tmp_path / "local").run(DETAILS).complete.rows
    site.requests.clear()
    about = tmp_path / "scheduler.json"
    with ExitStack() as processes:

        def start(program, *arguments):
            quiet = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *quiet, *arguments]
            process = processes.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            processes.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", about)
        address = wait_until(
            lambda: about.exists() and re.search("tcp://[0-9.:]+", about.read_text())
        )[0]
        workers = [start("worker", address, "--no-nanny", "--nthreads", str(n)) for n in (4, 2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=90)

        # The larger worker gets the tasks, and dies with this one's request open.
        site["/9"] = lambda _: workers[0].kill() or "<p>/9</p>"
        got = runner.run_command(DETAILS, "--cluster", address, delay=0.1)
    assert got.complete.rows == local
    assert site.paths.count("/9") == 2
    assert min(b.time - a.time for a, b in pairwise(site.page_requests)) >= 0.1


def test_a_scheduler_on_another_machine_needs_tls(runner):
    refused = runner.run_command(LIST, "--cluster", "tcp://scheduler.invalid:8786")
    assert (refused.status, "tls://" in refused.said) == (2, True)


SCRIPT_WITHOUT_A_GUARD = """
import psutil, threading, time
from rowpick import api

print("started")
most = []
def watch():
    while True:
        most.append(len(psutil.Process().children()))
        time.sleep(0.02)
threading.Thread(target=watch, daemon=True).start()
result = api.run(api.load("r.toml"), "r.db")
print(result.is_complete, len(list(result)), max(most) > 1, len(psutil.Process().children()))
"""


@pytest.mark.skipif(psutil.cpu_count() < 2, reason="One core gets no pool.")
def test_a_script_gets_every_core_and_is_not_run_again(site, runner):
    """In the second run no page has changed, so the saved ones are parsed."""

    def page(request):
        if request.headers["If-None-Match"]:
            return reply(status=304)
        return reply(items(request.path) + "<div><b>filler</b></div>" * 3000, ETag='"1"')

    site["*"] = page
    runner.write(LIST, start="/{1..400}", concurrency=8)
    (script := runner.folder / "script.py").write_text(SCRIPT_WITHOUT_A_GUARD)
    for _ in range(2):
        said = subprocess.check_output([sys.executable, script], cwd=runner.folder, text=True)
        assert said.split() == ["started", "True", "400", "True", "0"]
