"""Runs that nobody watches: without standard streams, and failing in every way."""

import os
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from rowpick.schedule.job import ScheduledJob
from rowpick.schedule.lapses import report_lapses
from rowpick.schedule.news import waiting_news
from rowpick.schedule.records import record_of
from rowpick.schedule.registry import add_job
from tests.support.recipes import LIST
from tests.support.runner import RECIPE, items


def without_streams(*arguments, **options):
    """The exit status of Python with these arguments."""
    if sys.platform == "win32":
        command = [sys.executable.replace("python.exe", "pythonw.exe")]
        options["creationflags"] = subprocess.DETACHED_PROCESS
    else:
        command = ["/bin/sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", sys.executable]
    return subprocess.run([*command, *map(str, arguments)], timeout=120, **options).returncode


def alarm():
    (news,) = waiting_news()
    assert news.is_alarm
    return news.text


def test_a_run_needs_no_standard_streams(site, runner):
    site["/"] = items("Ash")
    runner.write(LIST)
    run = ("-m", "rowpick_app", "-v", "run", runner.path, "-o")
    assert without_streams(*run, out := runner.folder / "out.csv") == 0
    assert "Ash" in out.read_text("utf-8")
    assert without_streams(*run, "-") == 2


def test_child_processes_get_streams_too():
    child = "import sys; print(1); print(2, file=sys.stderr); sys.exit(len(sys.stdin.read()) + 7)"
    parent = (
        "import subprocess, sys; from rowpick_app.streams import provide_streams; "
        f"provide_streams(); sys.exit(subprocess.call([sys.executable, '-c', {child!r}]))"
    )
    assert without_streams("-c", parent) == 7


def test_waiting_for_the_window_leaves_standard_input_free_for_children():
    parent = (
        "import subprocess, sys; from rowpick_app.stopping import stop_requests\n"
        "with stop_requests(attached=True) as stop:\n"
        "    subprocess.run([sys.executable, '-c', 'import sys; sys.stdin.read()'], timeout=60)\n"
        "    print(stop.is_set(), flush=True)\n"
        "    sys.exit(not stop.wait(60))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", parent], **pipes) as process:
        assert process.stdout.readline() == "False\n"
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("text", "flags", "said"),
    [
        (None, (), "Cannot read"),
        ("start = [", (), "r.toml"),
        (LIST, ("-o", "gone/out.csv"), "there is no folder"),
        (LIST, ("--unheard-of",), "No such option"),
        (LIST, ("--if-missed",), "schedule it again"),
        (LIST, (), "404"),
    ],
)
def test_a_scheduled_run_that_fails_leaves_word(runner, text, flags, said):
    if text:
        runner.write(text)
    assert without_streams("-m", "rowpick_app", "run", "--scheduled", *flags, runner.path) in (1, 2)
    assert said in alarm()


@pytest.mark.parametrize("library", ["click", "sqlite_utils"])
def test_a_broken_installation_leaves_word_and_a_traceback(runner, tmp_path, library):
    runner.write(LIST)
    (tmp_path / f"{library}.py").write_text("raise ImportError('half installed')")
    run = ("-m", "rowpick_app", "run", "--scheduled", runner.path)
    assert without_streams(*run, cwd=tmp_path) == 1
    assert "half installed" in alarm()
    (log,) = tmp_path.rglob("errors.log")
    assert f"{library}.py" in log.read_text("utf-8")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_run_that_is_ended_leaves_word_and_one_that_is_going_none(site, runner, ending):
    asked, ended = threading.Event(), threading.Event()
    site["/"] = lambda _: (asked.set(), ended.wait(60), items("Ash"))[-1]
    runner.write(LIST)
    with runner.start("--scheduled") as process:
        assert asked.wait(60)
        report_lapses(datetime.now())
        assert waiting_news() == []
        getattr(process, ending)()
    ended.set()
    assert "Alarm: " in runner.command("schedule", env=os.environ | {"PATH": ""}).said
    is_gentle = ending == "terminate" and sys.platform != "win32"
    assert ("stopped before its end" if is_gentle else "crashed") in alarm()


def test_a_run_that_never_starts_is_told_once_it_has_had_time(runner, schedulers):
    schedulers.install("schtasks")
    runner.write(LIST)
    add_job(ScheduledJob(runner.path, "week"), RECIPE)
    served = record_of(runner.path).served
    for days in (-3, -2, 0, 6, 7, 7.01):
        report_lapses(served + timedelta(days))
    assert waiting_news() == []
    report_lapses(served + timedelta(8))
    assert "Task Scheduler has not started it" in alarm()
    replace(record_of(runner.path), command=("moved-away",), seen_owed=None).save()
    report_lapses(served + timedelta(8))
    assert "moved-away is gone" in alarm()
