"""What a database's runs have to tell, kept in a private file until every address has it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rowpick.store.problems import Problem
from rowpick.store.runs import Run
from rowpick.system.files import private_path_for, read_note, remove, write_private

_MOST_KEPT = 100


@dataclass
class Report:
    """What one run has to tell."""

    when: str
    headline: str
    lines: list[str]
    is_alarm: bool
    run: str = ""
    sent_to: list[str] = field(default_factory=list)
    """The marks of the recipients that have it."""


@dataclass
class Outbox:
    reports: list[Report] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why the last try left them here."""
    tried_by: str = ""
    """Which run that try came after."""

    @classmethod
    def of(cls, db_path: Path) -> "Outbox":
        return read_note(private_path_for("outbox", db_path), _outbox) or cls()

    def save(self, db_path: Path) -> None:
        # An address may stay wrong for months. Where that began and the latest news are kept.
        del self.reports[_MOST_KEPT // 2 : -_MOST_KEPT // 2]
        if self.reports:
            write_private(private_path_for("outbox", db_path), asdict(self))
        else:
            remove(private_path_for("outbox", db_path))


def mark_of(run: Run) -> str:
    return f"{run.id} {run.started}"


def sending_alarms(db_path: Path, run: Run) -> list[Problem]:
    """The alarms for this run's unsent messages. The database has none: its table is sound."""
    outbox = Outbox.of(db_path)
    return [Problem(True, each) for each in outbox.failures if outbox.tried_by == mark_of(run)]


def _outbox(stored: dict[str, Any]) -> Outbox:
    reports = [Report(**each) for each in stored["reports"]]
    return Outbox(reports, stored["failures"], stored["tried_by"])
