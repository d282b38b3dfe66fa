"""The latest scheduled run of each recipe, noted as it starts so that even a crash shows."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rowpick.schedule.job import name_of
from rowpick.system.files import (
    SECONDS_FOR_HELD_FILES,
    private_path,
    read_note,
    read_notes,
    write_private,
)


@dataclass(frozen=True)
class Attempt:
    recipe: Path
    started: str
    outcome: str | None = None
    """None until the run says how it ended."""

    def __str__(self) -> str:
        return f"Last run {self.started}: {self.outcome or 'Still going.'}"


def begin_attempt(recipe: Path) -> None:
    write_private(_path(recipe), [recipe, f"{datetime.now():%Y-%m-%d %H:%M}", None])


def end_attempt(recipe: Path, outcome: str) -> None:
    if attempt := last_attempt(recipe):
        write_private(_path(recipe), [recipe, attempt.started, outcome])


def last_attempt(recipe: Path) -> Attempt | None:
    return read_note(_path(recipe), _attempt)


def unended_attempts() -> list[Attempt]:
    return [each for each in read_notes("attempts", _attempt) if each.outcome is None]


@contextmanager
def turn_to_run(recipe: Path, *, waits: bool) -> Iterator[bool]:
    """Gives False while a scheduled run has the turn. The system takes it back from a dead one."""
    private_path().mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(_path(recipe).with_suffix(".lock"))
    with suppress(Timeout):
        lock.acquire(timeout=SECONDS_FOR_HELD_FILES if waits else 0)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _attempt(stored: list[Any]) -> Attempt:
    return Attempt(Path(stored[0]), *stored[1:])


def _path(recipe: Path) -> Path:
    return private_path("attempts", f"{name_of(recipe)}.json")
