"""How far a run has come."""

from dataclasses import dataclass

from rowpick.language.wording import counted


@dataclass(frozen=True)
class Progress:
    read: int = 0
    failed: int = 0
    waiting: int = 0
    rows: int = 0
    long_wait: str | None = None

    @property
    def known(self) -> int:
        return self.read + self.failed + self.waiting

    def __str__(self) -> str:
        pages = counted(self.known, "page")
        if self.read != self.known:
            pages = f"{self.read:,} of {pages}"
        return f"{pages}, {counted(self.rows, 'row')}, {self.failed:,} failed"

    @property
    def status(self) -> str:
        return f"{self}. {self.long_wait}" if self.long_wait else str(self)
