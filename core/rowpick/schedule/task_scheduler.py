"""A task of Windows' Task Scheduler."""

import getpass
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from xml.sax.saxutils import escape

from rowpick.errors import WrongInput
from rowpick.schedule.job import ScheduledJob, name_of
from rowpick.schedule.system import call, succeeds, write_definition
from rowpick.system.files import scratch_folder

_WITHOUT_A_CONSOLE = {"python.exe": "pythonw.exe", "recipe.exe": "rowpick.exe"}

# Left to itself, a task needs mains power, is never made up for, and is ended after three days.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{description}</Description></RegistrationInfo>
  <Triggers>{trigger}</Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""
_TRIGGERS = {
    "hour": "<TimeTrigger>{start}<Repetition><Interval>PT1H</Interval></Repetition></TimeTrigger>",
    "day": "<CalendarTrigger>{start}<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>"
    "</CalendarTrigger>",
    "week": "<CalendarTrigger>{start}<ScheduleByWeek><WeeksInterval>1</WeeksInterval>"
    "<DaysOfWeek><{day}/></DaysOfWeek></ScheduleByWeek></CalendarTrigger>",
}


class TaskScheduler:
    """A `Scheduler`. Only a task from XML can have these settings, and a command of any length."""

    name = "Task Scheduler"
    is_in_session = True

    def is_available(self) -> bool:
        return shutil.which("schtasks") is not None

    def has(self, recipe: Path) -> bool:
        return succeeds("schtasks", "/Query", "/TN", _task_name(recipe))

    def add(self, job: ScheduledJob, recipe_command: Sequence[str]) -> None:
        with scratch_folder() as folder:
            path = folder / "task.xml"
            write_definition(path, _task(job, recipe_command).encode("utf-16"))
            call("schtasks", "/Create", "/F", "/TN", _task_name(job.recipe), "/XML", str(path))

    def remove(self, recipe: Path) -> None:
        if self.has(recipe):
            call("schtasks", "/Delete", "/F", "/TN", _task_name(recipe))


def _task_name(recipe: Path) -> str:
    """All the users of a computer share one list of tasks."""
    return f"{name_of(recipe)}-" + re.sub(r"\W", "-", getpass.getuser())


def _task(job: ScheduledJob, recipe_command: Sequence[str]) -> str:
    program, *arguments = *recipe_command, *job.arguments()
    for name in re.findall("%([^%]+)(?=%)", " ".join([program, *arguments])):
        if name in os.environ:
            raise WrongInput(f"Task Scheduler would take %{name}% in a path for a variable.")
    # From the next time on, or the latest would count as missed.
    first = job.latest_time(datetime.now()) + job.interval
    start = f"<StartBoundary>{first.isoformat()}</StartBoundary>"
    return _TASK.format(
        description=escape(f"Rowpick. {job}"),
        trigger=_TRIGGERS[job.every].format(start=start, day=job.day.title()),
        program=escape(subprocess.list2cmdline([_without_a_console(Path(program))])),
        arguments=escape(subprocess.list2cmdline(arguments)),
    )


def _without_a_console(program: Path) -> Path:
    windowed = program.with_name(_WITHOUT_A_CONSOLE.get(program.name.lower(), program.name))
    return windowed if windowed.exists() else program
