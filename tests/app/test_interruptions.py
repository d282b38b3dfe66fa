"""What a stopped run, a killed export or another program can and cannot cost."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from rowpick.store import database
from rowpick.store.runs import all_runs
from tests.core.crawl.test_faults import wait_until
from tests.support.recipes import LIST
from tests.support.runner import RECIPE, items
from tests.support.site import reply

NEXT = '<a class="next" href="/2">›</a>'


def interrupt(site, runner, days_ago=0):
    release = threading.Event()
    site["/"], site["/2"] = items("Ash", more=NEXT), lambda _: release.wait(60) and items("Elm")
    runner.write(LIST)
    with runner.start() as process:
        wait_until(lambda: "/2" in site.paths)
        process.kill()
    release.set()
    then = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', '-{days_ago} days')"
    with closing(sqlite3.connect(runner.db)) as db:
        db.executescript(f"update runs set started = {then}; update pages set fetched = {then}")
    site.requests.clear()


@pytest.mark.parametrize(
    ("days", "flags", "paths", "runs"),
    [(0, (), ["/2"], 1), (2, (), ["/", "/2"], 2), (2, ("--resume",), ["/2"], 1)],
)
def test_a_run_that_stopped_days_ago_goes_on_only_if_asked(site, runner, days, flags, paths, runs):
    interrupt(site, runner, days)
    got = runner.run_command(None, *flags).complete
    assert (got["name"], site.paths) == (["Ash", "Elm"], paths)
    assert ("--resume" in got.said) == (runs == 2)
    with database.reading(runner.db) as db:
        assert len(list(all_runs(db))) == runs


@pytest.mark.parametrize("has_finished", [False, True])
def test_an_export_of_a_doubtful_run_never_replaces_a_file(site, runner, has_finished):
    if has_finished:
        site["/"], site["/2"] = items("Ash", more=NEXT), reply(status=400)
        runner.run(LIST)
    else:
        interrupt(site, runner)
    (runner.folder / "good.csv").write_text("good")
    assert runner.command("export", "r.toml", "-o", "good.csv").status == 1
    assert (runner.folder / "good.csv").read_text() == "good"
    assert "Ash" in (runner.folder / "good.partial.csv").read_text("utf-8")


def test_a_kill_during_the_export_costs_no_crawl_and_leaves_nothing(site, runner, monkeypatch):
    (temporary := runner.folder / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    site["/"] = items(*range(60_000))
    runner.write(LIST)
    with runner.start("-o", "out.xlsx") as process:
        wait_until(lambda: any(temporary.glob("*/*")))
        process.kill()
    assert [each for each in runner.folder.iterdir() if "r." not in each.name[:3]] == [temporary]
    assert runner.command("run", "r.toml", "-o", "out.xlsx").complete
    assert (site.paths, list(temporary.iterdir())) == (["/"], [])
    assert runner.command("run", "r.toml", "-o", "out.json").complete
    assert site.paths == ["/", "/"]


def test_another_programs_writes_do_not_end_a_run(site, runner):
    def write():
        with closing(sqlite3.connect(runner.db, timeout=30, isolation_level=None)) as other:
            other.execute("begin immediate")
            other.execute("create table if not exists mine (n)")
            other.execute("insert into mine values (1)")
            is_writing.set()
            time.sleep(0.05)
            other.execute("commit")

    def page(request):
        is_writing.clear()
        writers.append(threading.Thread(target=write))
        writers[-1].start()
        return is_writing.wait(30) and items(request.path)

    is_writing, writers, site["*"] = threading.Event(), [], page
    got = runner.run(LIST, start="/{1..5}", concurrency=1)
    for each in writers:
        each.join()
    assert len(got.complete.rows) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="It gives up root's rights in Linux's way.")
@pytest.mark.parametrize("state", ["finished", "killed", "format 1"])
def test_a_database_in_a_read_only_folder_is_exported(site, runner, state):
    if state == "killed":
        interrupt(site, runner)
    elif state == "finished":
        site["/"] = items("Ash")
        runner.run(LIST)
    else:
        shutil.copy(Path(__file__).parents[1] / "formats/1/recipe.sqlite", runner.db)
    (locked := runner.folder / "locked").mkdir()
    for name in ("r.db", "r.db-wal"):
        if (runner.folder / name).exists():
            Path(shutil.copy(runner.folder / name, locked)).chmod(0o444)
    locked.chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
    command = [*as_a_user, *RECIPE, "export", locked / "r.toml", "-o", "-"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    locked.chmod(0o755)
    assert ("Harbour Teapot" if state == "format 1" else "Ash") in done.stdout, done.stderr
