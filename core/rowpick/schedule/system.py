"""What each system's scheduler offers, and how its programs are called."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Protocol

from rowpick.errors import RowpickError, trying_to
from rowpick.schedule.job import ScheduledJob
from rowpick.system.files import replacing

_SECONDS_TO_ANSWER = 60


class Scheduler(Protocol):
    """A system's own way of starting programs at set times."""

    name: str
    is_in_session: bool
    """Whether its jobs run only while the user is logged in, and so can open the keyring."""

    def is_available(self) -> bool: ...

    def has(self, recipe: Path) -> bool: ...

    def add(self, job: ScheduledJob, recipe_command: Sequence[str]) -> None:
        """Registers the job in the place of the recipe's earlier one."""

    def remove(self, recipe: Path) -> None:
        """Removes the recipe's job, if it has one."""


class RefusedError(RowpickError):
    """A system's program failed. The message ends with its own words."""


def call(program: str, *arguments: str, given: bytes = b"") -> str:
    """Runs a program of the system, and returns what it printed."""
    if (path := shutil.which(program)) is None:
        raise RefusedError(f"This computer has no {program}.")
    try:
        # Not pipes: one stays open, past any timeout, in whatever the program has started.
        with trying_to(f"start {program}"), TemporaryFile() as output, TemporaryFile() as errors:
            status = subprocess.run(
                [path, *arguments],
                input=given,
                stdout=output,
                stderr=errors,
                timeout=_SECONDS_TO_ANSWER,
                env=os.environ | {"LC_ALL": "C"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).returncode
            printed, complaint = _text_in(output), _text_in(errors)
    except subprocess.TimeoutExpired:
        raise RowpickError(f"The system's {program} does not answer.") from None
    if status:
        said = " ".join((complaint or printed).split())
        raise RefusedError(f"The system's {program} refused: {said or status}")
    return printed


def succeeds(program: str, *arguments: str) -> bool:
    try:
        call(program, *arguments)
    except RefusedError:
        return False
    return True


def write_definition(path: Path, content: bytes) -> None:
    with trying_to(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content)


def variables_for_runs() -> dict[str, str]:
    """Without these, a run would look for logins and leave its news in another folder."""
    return {name: os.environ[name] for name in ("XDG_DATA_HOME",) if os.environ.get(name)}


def _text_in(file: IO[bytes]) -> str:
    file.seek(0)
    printed = file.read()
    return printed.decode("oem", "replace") if sys.platform == "win32" else os.fsdecode(printed)
