"""A launchd agent, on macOS."""

import os
import plistlib
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from rowpick.schedule.job import IF_MISSED, ScheduledJob, name_of
from rowpick.schedule.system import call, succeeds, variables_for_runs, write_definition
from rowpick.system.files import remove

# launchd gives a job that it stops this long to end.
_SECONDS_TO_END = 20


class Launchd:
    """A `Scheduler`.

    launchd makes up for a run that fell in sleep, but not for one while the computer was off. So
    the agent also starts at each login, and the run itself looks whether it is owed.
    """

    name = "launchd"
    is_in_session = True

    def is_available(self) -> bool:
        return succeeds("launchctl", "print", _domain())

    def has(self, recipe: Path) -> bool:
        return _agent(recipe).exists() and succeeds("launchctl", "print", _service(recipe))

    def add(self, job: ScheduledJob, recipe_command: Sequence[str]) -> None:
        when = {"Minute": job.at.minute}
        if job.every != "hour":
            when["Hour"] = job.at.hour
        if job.every == "week":
            when["Weekday"] = job.day_from_sunday
        agent = {
            "Label": name_of(job.recipe),
            "ProgramArguments": [*recipe_command, *job.arguments(IF_MISSED)],
            "EnvironmentVariables": variables_for_runs(),
            "StartCalendarInterval": when,
            "RunAtLoad": True,
        }
        self.remove(job.recipe)
        write_definition(path := _agent(job.recipe), plistlib.dumps(agent))
        # launchd refuses a file that others may write to.
        path.chmod(0o644)
        succeeds("launchctl", "enable", _service(job.recipe))
        call("launchctl", "bootstrap", _domain(), str(path))

    def remove(self, recipe: Path) -> None:
        if _agent(recipe).exists():
            succeeds("launchctl", "bootout", _service(recipe))
            deadline = time.monotonic() + _SECONDS_TO_END
            while self.has(recipe) and time.monotonic() < deadline:
                time.sleep(0.2)
            remove(_agent(recipe))


def _agent(recipe: Path) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{name_of(recipe)}.plist"


def _domain() -> str:
    if sys.platform == "win32":
        return "gui"
    return f"gui/{os.getuid()}"


def _service(recipe: Path) -> str:
    return f"{_domain()}/{name_of(recipe)}"
