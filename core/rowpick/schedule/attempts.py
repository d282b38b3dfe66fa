"""The latest scheduled run of each recipe, noted as it starts so that even a crash shows."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from rowpick.errors import RowpickError
from rowpick.files import SECONDS_FOR_HELD_FILES, private_path, read_private, write_private
from rowpick.schedule.job import name_of


@dataclass(frozen=True)
class Attempt:
    recipe: Path
    started: str
    outcome: str | None = None
    """None until the run says how it ended."""

    def __str__(self) -> str:
        return f"Last run {self.started}: {self.outcome or 'Still going.'}"

    def save(self) -> None:
        write_private(_path(self.recipe), [str(self.recipe), self.started, self.outcome])


def begin_attempt(recipe: Path) -> None:
    Attempt(recipe, f"{datetime.now():%Y-%m-%d %H:%M}").save()


def end_attempt(recipe: Path, outcome: str) -> None:
    if attempt := last_attempt(recipe):
        replace(attempt, outcome=outcome).save()


def last_attempt(recipe: Path) -> Attempt | None:
    return _read(_path(recipe))


def unended_attempts() -> list[Attempt]:
    attempts = map(_read, private_path("attempts").glob("*.json"))
    return [each for each in attempts if each and each.outcome is None]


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


def _read(path: Path) -> Attempt | None:
    with suppress(RowpickError, TypeError, ValueError):
        recipe, started, outcome = read_private(path)
        return Attempt(Path(recipe), started, outcome)
    return None


def _path(recipe: Path) -> Path:
    return private_path("attempts", f"{name_of(recipe)}.json")
