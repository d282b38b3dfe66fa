"""A timer of the user's systemd, on a Linux desktop."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from rowpick.schedule.job import ScheduledJob, name_of
from rowpick.schedule.system import call, succeeds, variables_for_runs, write_definition
from rowpick.system.files import remove

_SERVICE = """\
[Unit]
Description=A scheduled run of Rowpick

[Service]
Type=oneshot
ExecStart={command}
"""
_TIMER = """\
[Unit]
Description=A schedule of Rowpick

[Timer]
OnCalendar={calendar}
AccuracySec=1s
Persistent=true

[Install]
WantedBy=timers.target
"""


class Systemd:
    """A `Scheduler`. `Persistent` makes up for a run that fell while the timer was not going."""

    name = "systemd"
    is_in_session = True

    def is_available(self) -> bool:
        return succeeds("systemctl", "--user", "show-environment")

    def has(self, recipe: Path) -> bool:
        return succeeds("systemctl", "--user", "is-enabled", _unit(recipe, "timer").name)

    def add(self, job: ScheduledJob, recipe_command: Sequence[str]) -> None:
        variables = [f"{name}={value}" for name, value in variables_for_runs().items()]
        # Through env, since systemd refuses a program with a quotation mark in its path.
        words = ["/usr/bin/env", *variables, *recipe_command, *job.arguments()]
        service = _SERVICE.format(command=" ".join(map(_quoted, words)))
        day = f"{job.day[:3].title()} " if job.every == "week" else ""
        hour = "*" if job.every == "hour" else f"{job.at:%H}"
        timer = _TIMER.format(calendar=f"{day}*-*-* {hour}:{job.at:%M}:00")
        self.remove(job.recipe)
        write_definition(_unit(job.recipe, "service"), os.fsencode(service))
        write_definition(_unit(job.recipe, "timer"), timer.encode())
        call("systemctl", "--user", "daemon-reload")
        call("systemctl", "--user", "enable", "--now", _unit(job.recipe, "timer").name)

    def remove(self, recipe: Path) -> None:
        timer = _unit(recipe, "timer")
        if timer.exists():
            succeeds("systemctl", "--user", "disable", "--now", timer.name)
            # Its note of the last run would make a later schedule seem to have missed one.
            succeeds("systemctl", "--user", "clean", "--what=state", timer.name)
            remove(timer)
            remove(_unit(recipe, "service"))
            succeeds("systemctl", "--user", "daemon-reload")


def _unit(recipe: Path, kind: str) -> Path:
    return platformdirs.user_config_path("systemd") / "user" / f"{name_of(recipe)}.{kind}"


def _quoted(word: str) -> str:
    """systemd expands % and $ even between quotation marks."""
    escaped = re.sub(r'[\\"]', r"\\\g<0>", word)
    return f'"{escaped}"'.replace("%", "%%").replace("$", "$$")
