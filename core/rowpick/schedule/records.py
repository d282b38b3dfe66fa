"""Rowpick's own note of each schedule, which tells when a run is owed."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from rowpick.schedule.job import ScheduledJob, name_of
from rowpick.system.files import private_path, read_note, read_notes, remove, write_private

# A timer may go off a moment before the clock shows its time.
_LEEWAY = timedelta(seconds=5)


@dataclass(frozen=True)
class Record:
    job: ScheduledJob
    scheduler: str
    command: tuple[str, ...]
    served: datetime
    """The latest of the job's times for which no run is owed."""
    seen_owed: datetime | None = None
    """When the user's own Rowpick first found a run owed."""

    def owed(self, now: datetime) -> datetime | None:
        """The time of a run that is yet to start, even if the clock has been put back since."""
        latest = self.job.latest_time(now + _LEEWAY)
        return None if latest == self.served else latest

    def save(self) -> None:
        stored = asdict(self)
        write_private(_path(self.job.recipe), stored.pop("job") | stored)


def record_of(recipe: Path) -> Record | None:
    """A damaged record counts as none, so that scheduling the recipe again mends it."""
    return read_note(_path(recipe), _record)


def all_records() -> list[Record]:
    return read_notes("schedules", _record)


def forget_record(recipe: Path) -> None:
    remove(_path(recipe))


def take_owed_run(recipe: Path, now: datetime) -> datetime | None:
    """Returns the time of the run that was owed, if one was. It is owed no longer."""
    if (record := record_of(recipe)) is None or (owed := record.owed(now)) is None:
        return None
    replace(record, served=owed, seen_owed=None).save()
    return owed


def _record(stored: dict[str, Any]) -> Record:
    at, output = time.fromisoformat(stored["at"]), stored["output"] and Path(stored["output"])
    return Record(
        ScheduledJob(Path(stored["recipe"]), stored["every"], at, stored["day"], output),
        stored["scheduler"],
        tuple(stored["command"]),
        datetime.fromisoformat(stored["served"]),
        stored["seen_owed"] and datetime.fromisoformat(stored["seen_owed"]),
    )


def _path(recipe: Path) -> Path:
    return private_path("schedules", f"{name_of(recipe)}.json")
