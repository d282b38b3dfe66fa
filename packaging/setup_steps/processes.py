"""Running other programs, and telling the user how it goes."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path


class SetupError(Exception):
    """A step failed. The message is one sentence for the user."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_step(command: Sequence[str | Path], failure: str) -> None:
    if subprocess.call(command) != 0:
        raise SetupError(failure)


def hand_over(
    command: Sequence[str | Path], variables: Mapping[str, str], folder: Path | None = None
) -> int:
    """Run a program to its end and return its exit status, as a shell would."""
    with subprocess.Popen(command, env=variables, cwd=folder) as process:
        while process.returncode is None:
            # Ctrl+C reaches the program too, and it may need a moment to save its work.
            with suppress(KeyboardInterrupt):
                process.wait()
    killed_by_signal = process.returncode < 0
    return 128 - process.returncode if killed_by_signal else process.returncode
