"""What is to run, and when."""

import hashlib
import os
import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Literal

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

SCHEDULED = "--scheduled"
IF_MISSED = "--if-missed"
"""Has a run go ahead only where no other has started for the job's latest time."""


@dataclass(frozen=True)
class ScheduledJob:
    """A recipe's schedule. Its times are those on the computer's clock."""

    recipe: Path
    every: Literal["hour", "day", "week"]
    at: time = time(7)
    """Of an hourly job, only the minute counts."""
    day: str = "monday"
    output: Path | None = None

    def __str__(self) -> str:
        export = f", exported to {self.output}" if self.output else ""
        return f"{self.when}: {self.recipe}{export}"

    @property
    def when(self) -> str:
        return {
            "hour": f"Every hour at {self.at.minute} minutes past",
            "day": f"Every day at {self.at:%H:%M}",
            "week": f"Every {self.day.title()} at {self.at:%H:%M}",
        }[self.every]

    @property
    def interval(self) -> timedelta:
        return timedelta(**{f"{self.every}s": 1})

    @property
    def day_from_sunday(self) -> int:
        return (DAYS.index(self.day) + 1) % 7

    def latest_time(self, now: datetime) -> datetime:
        """The last time at which it was to run, which may be `now`."""
        due = datetime.combine(now, self.at)
        if self.every == "week":
            due += timedelta(days=DAYS.index(self.day) - now.weekday())
        return now - (now - due) % self.interval

    def arguments(self, *flags: str) -> list[str]:
        """Returns the arguments of the `recipe` command that runs it. The recipe comes last."""
        output = ["-o", str(self.output)] if self.output else []
        return ["run", "--fresh", SCHEDULED, *flags, *output, str(self.recipe)]


def name_of(recipe: Path) -> str:
    """A name that every system takes, and that no recipe in another folder has."""
    stem = re.sub(r"[^a-z0-9]+", "-", recipe.stem.lower())[:30].strip("-") or "recipe"
    digest = hashlib.sha256(os.fsencode(os.path.normcase(recipe))).hexdigest()
    return f"rowpick-{stem}-{digest[:12]}"
