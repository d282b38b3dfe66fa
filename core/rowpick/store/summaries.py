"""A line about each run."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.store.problems import has_alarm
from rowpick.store.results import count_rows
from rowpick.store.runs import Run, all_runs


@dataclass(frozen=True)
class Summary:
    run: Run
    rows: int
    state: str


def summaries(db: Database) -> Iterator[Summary]:
    """Sums up each run, the latest first."""
    for run in all_runs(db):
        state = "not finished"
        if run.is_finished:
            state = "alarm" if has_alarm(db, run) else "complete"
        source = ", from saved pages" if run.is_offline else ""
        yield Summary(run, count_rows(db, run), state + source)
