"""Registering with each system's scheduler, through stand-ins for their programs."""

import os
import plistlib
import random
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rowpick.errors import RowpickError, WrongInput
from rowpick.schedule.job import DAYS, ScheduledJob
from rowpick.schedule.records import record_of
from rowpick.schedule.registry import add_job, own_scheduler, remove_job, schedules
from rowpick_app import scheduled_run
from tests.support.recipes import LIST
from tests.support.runner import RECIPE, items

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has only schtasks.")
PROGRAMS = [
    "schtasks",
    *(pytest.param(each, marks=not_on_windows) for each in ("launchctl", "systemctl", "crontab")),
]


@pytest.fixture
def recipe(site, runner, tmp_path):
    site["/"] = items("Ash")
    runner.write(LIST)
    return runner.path.rename(tmp_path / "it's 100%% $$(mine) & [茶].toml")


def definitions(schedulers):
    if schedulers.crontab.exists():
        return [
            each for each in schedulers.crontab.read_text().splitlines() if "--if-m" not in each
        ]
    return [each for each in schedulers.jobs.values() if each]


def command_in(program, definition):
    """As the system reads it."""
    if program == "crontab":
        assert not re.search(r"(?<!\\)%", definition)
        return ["/bin/sh", "-c", definition.split(" ", 5)[5].replace("\\%", "%")]
    if program == "launchctl":
        return plistlib.loads(definition.encode())["ProgramArguments"]
    if program == "systemctl":
        return shlex.split(re.sub(r"([%$])(.)", r"\2", re.search("ExecStart=(.*)", definition)[1]))
    line = " ".join(each.text for each in ElementTree.fromstring(definition).find(".//{*}Exec"))
    return line if sys.platform == "win32" else shlex.split(line)


def miss_a_run(recipe):
    record = record_of(recipe)
    replace(record, served=record.served - record.job.interval).save()


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_job_is_registered_replaced_run_and_removed(runner, schedulers, recipe, program):
    schedulers.install(program)
    at = f"{datetime.now():%H:%M}"
    for every in ("hour", "day"):
        assert runner.command(
            "schedule", recipe, "--every", every, "--at", at, "-o", "{date}.csv"
        ).complete
    (definition,) = definitions(schedulers)
    miss_a_run(recipe)
    subprocess.run(command_in(program, definition), check=True)
    assert "Ash" in (runner.folder / f"{date.today()}.csv").read_text("utf-8")
    listed = runner.command("schedule", env=os.environ | {"PYTHONIOENCODING": "utf-8"})
    assert listed.printed.startswith(f"Every day at {at}: {recipe}")
    assert re.search("Registered with .* Last run .*: Complete", listed.said)
    assert runner.command("schedule", recipe, "--remove").complete
    assert (definitions(schedulers), schedules()) == ([], [])
    assert not [*runner.folder.glob(".config/systemd/*/*"), *runner.folder.rglob("*.plist")]
    assert runner.command("schedule", recipe, "--remove").status == 2


@pytest.mark.parametrize("program", PROGRAMS)
def test_recipes_of_one_name_do_not_collide(schedulers, recipe, program):
    schedulers.install(program)
    (folder := recipe.parent / "other").mkdir()
    (twin := folder / recipe.name).write_bytes(recipe.read_bytes())
    for each in (recipe, twin):
        add_job(ScheduledJob(each, "day"), RECIPE)
    assert len(definitions(schedulers)) == 2
    remove_job(recipe)
    assert [(each.job.recipe, each.is_registered) for each in schedules()] == [(twin, True)]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_refusal_is_told_and_keeps_the_earlier_job(schedulers, recipe, program):
    schedulers.install(program)
    for earlier in ([], [ScheduledJob(recipe, "day")]):
        for job in earlier:
            add_job(job, RECIPE)
        before = definitions(schedulers)
        schedulers.refusal.touch()
        with pytest.raises(RowpickError, match="Access is denied"):
            add_job(ScheduledJob(recipe, "hour"), RECIPE)
        assert definitions(schedulers) == before
        assert [each.job for each in schedules() if each.is_registered] == earlier


@not_on_windows
@pytest.mark.parametrize(
    ("every", "cron", "systemd", "launchd"),
    [
        ("hour", "5 * * * *", "*-*-* *:05:00", {"Minute": 5}),
        ("day", "5 6 * * *", "*-*-* 06:05:00", {"Hour": 6, "Minute": 5}),
        ("week", "5 6 * * 0", "Sun *-*-* 06:05:00", {"Weekday": 0, "Hour": 6, "Minute": 5}),
    ],
)
def test_a_job_moves_to_the_systems_own_scheduler(
    schedulers, recipe, monkeypatch, every, cron, systemd, launchd
):
    def registered():
        add_job(ScheduledJob(recipe, every, time(6, 5), "sunday"), RECIPE)
        (definition,) = filter(None, schedulers.jobs.values())
        return definition

    theirs = "MAILTO=ann\n# keep\n5 4 * * * backup # rowpick\n"
    schedulers.install("crontab", "systemctl").crontab.write_text(theirs)
    add_job(ScheduledJob(recipe, every, time(6, 5), "sunday"), RECIPE)
    assert schedulers.crontab.read_text().startswith(f"{theirs}{cron} ")
    monkeypatch.setenv("DISPLAY", ":0")
    assert {f"OnCalendar={systemd}", "Persistent=true"} < set(registered().splitlines())
    assert schedulers.crontab.read_text() == theirs
    schedulers.install("launchctl")
    agent = plistlib.loads(registered().encode())
    assert (agent["StartCalendarInterval"], agent["RunAtLoad"]) == (launchd, True)


@not_on_windows
def test_a_line_without_a_record_is_listed_and_removed(schedulers, runner):
    line = "30 6 * * 5 recipe run --fresh --scheduled /a/b.toml >/dev/null 2>&1 # rowpick\n"
    schedulers.install("crontab", "launchctl").crontab.write_text(line)
    assert runner.command("schedule").printed == "Every Friday at 06:30: /a/b.toml\n"
    assert remove_job(Path("/a/b.toml"))
    assert schedulers.crontab.read_text() == ""


def test_a_task_starts_on_battery_catches_up_and_has_no_console(schedulers, recipe, tmp_path):
    schedulers.install("schtasks")
    (tmp_path / "pythonw.exe").touch()
    output = tmp_path / f"{'long' * 25}.csv"
    add_job(
        ScheduledJob(recipe, "week", day="friday", output=output), [str(tmp_path / "python.exe")]
    )
    (definition,) = definitions(schedulers)
    task = {e.tag.partition("}")[2]: e.text for e in ElementTree.fromstring(definition).iter()}
    assert task["DisallowStartIfOnBatteries"] == task["StopIfGoingOnBatteries"] == "false"
    assert (task["StartWhenAvailable"], "Friday" in task) == ("true", True)
    assert task["Command"].strip('"') == str(tmp_path / "pythonw.exe")
    assert len(task["Command"] + task["Arguments"]) > 261
    first = datetime.fromisoformat(task["StartBoundary"])
    assert (first > datetime.now(), f"{first:%w %H:%M}") == (True, "5 07:00")


@pytest.mark.parametrize(
    ("name", "said"), [("a%PATH%.csv", "a variable"), ("a\n.csv", "Cannot|line")]
)
def test_a_path_that_the_system_would_misread_is_refused(schedulers, recipe, name, said):
    schedulers.install("schtasks")
    with pytest.raises(WrongInput, match=said):
        add_job(ScheduledJob(recipe, "day", output=recipe.with_name(name)), RECIPE)
    assert schedules() == []


def test_a_computer_without_a_scheduler_says_so(schedulers):
    with pytest.raises(WrongInput, match="no Task Scheduler, launchd, systemd or cron"):
        own_scheduler()


@pytest.mark.parametrize("program", [PROGRAMS[1], PROGRAMS[3]])
def test_a_missed_run_is_made_up_for_once(schedulers, recipe, program, monkeypatch):
    monkeypatch.setattr(scheduled_run, "SECONDS_FOR_NETWORK", 0)
    schedulers.install(program)
    add_job(
        job := ScheduledJob(recipe, "day", (datetime.now() - timedelta(hours=3)).time()), RECIPE
    )
    registered = schedulers.crontab.read_text() if program == "crontab" else str(schedulers.jobs)
    assert "--if-missed" in registered
    runs = []

    def look():
        scheduled_run.run_unattended(job.arguments("--if-missed"), lambda: runs.append(1))
        return len(runs)

    assert look() == 0
    miss_a_run(recipe)
    assert (look(), look()) == (1, 1)


def test_the_latest_time_is_one_of_the_jobs_and_less_than_an_interval_ago():
    chance = random.Random(1)
    for _ in range(500):
        at = time(chance.randrange(24), chance.randrange(60))
        job = ScheduledJob(Path(), chance.choice(["hour", "day", "week"]), at, chance.choice(DAYS))
        now = datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(10**8))
        latest = job.latest_time(now)
        assert timedelta() <= now - latest < job.interval
        assert (latest.minute, latest.second) == (at.minute, 0)
        assert job.every == "hour" or latest.hour == at.hour
        assert job.every != "week" or DAYS[latest.weekday()] == job.day
        assert job.latest_time(latest) == latest


@not_on_windows
def test_under_cron_a_secret_comes_from_a_private_file(site, runner, schedulers, monkeypatch):
    schedulers.install("crontab")
    monkeypatch.setenv("XDG_DATA_HOME", str(data := runner.folder / "my data"))
    site["/"] = items("Ash")
    runner.write(f'[http]\nheaders = {{ X-Key = "{{secret:shop}}" }}\n{LIST}')
    schedule = ("schedule", "r.toml", "--every", "hour")
    assert "recipe secret set shop --in-file" in runner.command(*schedule).said
    assert runner.command("secret", "set", "shop", "--in-file", input="old-k3y").complete
    assert runner.command("secret", "set", "shop", input="new-k3y").complete
    assert "secret" not in runner.command(*schedule).said.partition("\n")[2]
    (line,) = definitions(schedulers)
    bare = {"HOME": os.environ["HOME"]}
    subprocess.run(command_in("crontab", line), check=True, env=bare)
    assert (site.requests[-1].headers["X-Key"], "k3y" in line) == ("new-k3y", False)
    (stored,) = data.rglob("secrets.json")
    assert stored.stat().st_mode & 0o077 == 0
    assert runner.command("secret", "forget", "shop").complete
    assert "k3y" not in stored.read_text()
