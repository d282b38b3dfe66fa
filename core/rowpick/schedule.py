"""Runs that the system starts by itself: through cron, or else Windows' Task Scheduler."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Literal

from rowpick.errors import RowpickError, WrongInput

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MARK = "# rowpick"
_LINE = re.compile(rf"(\d+) (\d+|\*) \* \* (\d|\*) (.*) >/dev/null 2>&1 {_MARK}")


@dataclass(frozen=True)
class Job:
    recipe: Path
    every: Literal["hour", "day", "week"]
    at: time = time(7)
    """Of an hourly job, only the minute counts."""
    day: str = "monday"
    output: Path | None = None

    def __str__(self) -> str:
        when = {
            "hour": f"Every hour at {self.at.minute} minutes past",
            "day": f"Every day at {self.at:%H:%M}",
            "week": f"Every {self.day.title()} at {self.at:%H:%M}",
        }[self.every]
        return f"{when}: {self.recipe}" + (f", exported to {self.output}" if self.output else "")

    def arguments(self, recipe_command: Sequence[str]) -> list[str]:
        output = ["-o", str(self.output)] if self.output else []
        return [*recipe_command, "run", "--fresh", "--scheduled", *output, str(self.recipe)]


def has_cron() -> bool:
    return shutil.which("crontab") is not None


def scheduled_jobs() -> list[Job]:
    return [job for line in _read_crontab() if (job := _job_in(line))] if has_cron() else []


def add_job(job: Job, recipe_command: Sequence[str]) -> None:
    """In the place of the recipe's earlier job."""
    arguments = job.arguments(recipe_command)
    if any(re.search(r"[\r\n\\]", each) for each in arguments):
        raise WrongInput("cron cannot name a file with a line break or a backslash in its path.")
    hour = "*" if job.every == "hour" else job.at.hour
    day = (DAYS.index(job.day) + 1) % 7 if job.every == "week" else "*"
    # To cron, a bare % is a line break.
    command = " ".join("\\%".join(map(shlex.quote, each.split("%"))) for each in arguments)
    line = f"{job.at.minute} {hour} * * {day} {command} >/dev/null 2>&1 {_MARK}"
    _write_crontab([*_without(job.recipe, _read_crontab()), line])


def remove_job(recipe: Path) -> bool:
    """Returns whether there was one."""
    lines = _read_crontab() if has_cron() else []
    if (kept := _without(recipe, lines)) != lines:
        _write_crontab(kept)
    return kept != lines


def task_scheduler_command(job: Job, recipe_command: Sequence[str]) -> str:
    """To type into a Command Prompt."""
    when = {"hour": ["HOURLY"], "day": ["DAILY"], "week": ["WEEKLY", "/D", job.day[:3].upper()]}
    task = " ".join(
        f'"{each}"' if re.search(r"[^\w.:\\/{}-]", each) else each
        for each in job.arguments(recipe_command)
    )
    name = f"Rowpick {job.recipe.stem}"
    return subprocess.list2cmdline(
        [
            "schtasks",
            "/Create",
            "/F",
            "/TN",
            name,
            "/SC",
            *when[job.every],
            "/ST",
            f"{job.at:%H:%M}",
            "/TR",
            task,
        ]
    )


def _without(recipe: Path, lines: list[str]) -> list[str]:
    return [line for line in lines if (job := _job_in(line)) is None or job.recipe != recipe]


def _job_in(line: str) -> Job | None:
    if (found := _LINE.fullmatch(line)) is None:
        return None
    minute, hour, day, command = found.groups()
    try:
        arguments = shlex.split(command)
        at = time(0 if hour == "*" else int(hour), int(minute))
    except ValueError:
        return None
    output = Path(arguments[-2]) if arguments[-3:-2] == ["-o"] else None
    if day != "*":
        return Job(Path(arguments[-1]), "week", at, DAYS[(int(day) - 1) % 7], output)
    return Job(Path(arguments[-1]), "hour" if hour == "*" else "day", at, output=output)


def _read_crontab() -> list[str]:
    done = subprocess.run(["crontab", "-l"], capture_output=True, env=os.environ | {"LC_ALL": "C"})
    # Any other failure must not be taken for an empty table, which would then replace the user's.
    if done.returncode and not re.search(b"no crontab|No such file", done.stderr):
        raise RowpickError(f"Cannot read your crontab: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).removesuffix("\n").split("\n") if done.stdout else []


def _write_crontab(lines: list[str]) -> None:
    table = os.fsencode("".join(f"{line}\n" for line in lines))
    done = subprocess.run(["crontab", "-"], input=table, capture_output=True)
    if done.returncode:
        raise RowpickError(f"Cannot write your crontab: {os.fsdecode(done.stderr).strip()}")
