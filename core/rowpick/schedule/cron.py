"""Lines in the user's crontab, for a computer that nobody stays logged in to."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from datetime import time
from pathlib import Path

from rowpick.errors import WrongInput
from rowpick.schedule.job import DAYS, IF_MISSED, ScheduledJob
from rowpick.schedule.system import RefusedError, call, variables_for_runs

_ENDING = ">/dev/null 2>&1 # rowpick"
_LINE = re.compile(rf"(\d+) (\d+|\*) \* \* (\d|\*) (.*) {_ENDING}")


class Cron:
    """A `Scheduler`. cron forgets what it has missed, so a second line looks for that hourly."""

    name = "cron"
    is_in_session = False

    def is_available(self) -> bool:
        return shutil.which("crontab") is not None

    def jobs(self) -> list[ScheduledJob]:
        lines = (line for line in self._read() if f" {IF_MISSED} " not in line)
        return [job for line in lines if (job := _job_in(line))]

    def has(self, recipe: Path) -> bool:
        return any(job.recipe == recipe for job in self.jobs())

    def add(self, job: ScheduledJob, recipe_command: Sequence[str]) -> None:
        hour = "*" if job.every == "hour" else job.at.hour
        day = job.day_from_sunday if job.every == "week" else "*"
        lines = [_line(f"{job.at.minute} {hour} * * {day}", [*recipe_command, *job.arguments()])]
        if job.every != "hour":
            catching_up = [*recipe_command, *job.arguments(IF_MISSED)]
            lines.append(_line(f"{(job.at.minute + 30) % 60} * * * *", catching_up))
        self._write([*_without(job.recipe, self._read()), *lines])

    def remove(self, recipe: Path) -> None:
        lines = self._read()
        if (kept := _without(recipe, lines)) != lines:
            self._write(kept)

    def _read(self) -> list[str]:
        try:
            table = call("crontab", "-l") if self.is_available() else ""
        except RefusedError as error:
            # No other failure may pass for an empty table, which would then replace the user's.
            if not re.search("no crontab|No such file", str(error)):
                raise
            return []
        return table.removesuffix("\n").split("\n") if table else []

    def _write(self, lines: list[str]) -> None:
        call("crontab", "-", given=os.fsencode("".join(f"{line}\n" for line in lines)))


def _line(when: str, command: list[str]) -> str:
    words = [f"{name}={_quoted(value)}" for name, value in variables_for_runs().items()]
    return " ".join([when, *words, *map(_quoted, command), _ENDING])


def _quoted(word: str) -> str:
    if re.search(r"[\\\n]", word):
        raise WrongInput("cron cannot name a file with a line break or a backslash in its path.")
    # To cron, a bare % is a line break.
    return "\\%".join(map(shlex.quote, word.split("%")))


def _without(recipe: Path, lines: list[str]) -> list[str]:
    return [line for line in lines if (job := _job_in(line)) is None or job.recipe != recipe]


def _job_in(line: str) -> ScheduledJob | None:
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
        return ScheduledJob(Path(arguments[-1]), "week", at, DAYS[(int(day) - 1) % 7], output)
    return ScheduledJob(Path(arguments[-1]), "hour" if hour == "*" else "day", at, output=output)
