"""How far a run has come."""

from dataclasses import dataclass, replace
from typing import Any

from rowpick.crawl.run.estimate import Estimate
from rowpick.language.wording import counted


@dataclass(frozen=True)
class Progress:
    read: int = 0
    failed: int = 0
    waiting: int = 0
    rows: int = 0
    long_wait: str | None = None
    left: Estimate | None = None
    """It also counts the pages that the run has not come upon yet."""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Progress":
        return replace(cls(**data), left=data["left"] and Estimate(**data["left"]))

    @property
    def known(self) -> int:
        return self.read + self.failed + self.waiting

    @property
    def expected(self) -> int:
        return max(self.known, self.read + self.failed + (self.left.pages if self.left else 0))

    def __str__(self) -> str:
        pages = counted(self.known, "page")
        if self.left is not None and self.expected > self.known:
            pages = replace(self.left, pages=self.expected).pages_text
        if self.read != self.expected:
            pages = f"{self.read:,} of {pages}"
        return f"{pages}, {counted(self.rows, 'row')}, {self.failed:,} failed"

    @property
    def time_left(self) -> str:
        return self.left.time_left_text if self.left and self.waiting else ""

    @property
    def status(self) -> str:
        return self._with_wait(f"{self}, {self.time_left}" if self.time_left else str(self))

    @property
    def status_without_time(self) -> str:
        return self._with_wait(str(self))

    def _with_wait(self, said: str) -> str:
        return f"{said}. {self.long_wait}" if self.long_wait else said
