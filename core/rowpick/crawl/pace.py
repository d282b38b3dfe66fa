"""When one host may be asked again."""

import math
from dataclasses import dataclass

_FIRST_CAUTION = 0.1
_LONGEST_CAUTION = 30
# Less than this is the network's noise, or this machine's own load.
_NOTICEABLE_SECONDS = 0.25


@dataclass(slots=True)
class Pace:
    delay: float
    concurrency: int
    crawl_delay: float = 0
    in_flight: int = 0
    last_start: float = -math.inf
    held_until: float = -math.inf
    _after_errors: float = 0
    _usual: float = 0
    _recent: float = 0
    _answers: int = 0

    @property
    def is_full(self) -> bool:
        return self.in_flight >= self.concurrency

    @property
    def next_start(self) -> float:
        return max(self.last_start + self.asked_for + self._caution, self.held_until)

    @property
    def cause_of_wait(self) -> str:
        if self.held_until == self.next_start:
            return "the server asked for a pause"
        if self._caution > self.asked_for:
            return "it has become slow or is returning errors"
        if self.crawl_delay > self.delay:
            return "its robots.txt sets the pace"
        return "the recipe's delay sets the pace"

    def note_error(self) -> None:
        longest = min(max(8 * self.asked_for, 0.5), _LONGEST_CAUTION)
        first = max(self.asked_for / 2, _FIRST_CAUTION)
        self._after_errors = min(max(2 * self._after_errors, first), longest)

    def note_answer(self, seconds: float) -> None:
        """What is usual follows slowly, so a host that stays slower is not held back for ever."""
        self._after_errors = self._after_errors / 2 if self._after_errors > 0.01 else 0
        self._answers += 1
        self._recent += (seconds - self._recent) / min(self._answers, 3)
        self._usual += (seconds - self._usual) / (self._answers if self._answers <= 3 else 30)

    @property
    def asked_for(self) -> float:
        return max(self.delay, self.crawl_delay)

    @property
    def _caution(self) -> float:
        is_slower = self._recent > 2 * self._usual + _NOTICEABLE_SECONDS
        slowness = min(2 * (self._recent - self._usual), _LONGEST_CAUTION) if is_slower else 0
        return max(self._after_errors, slowness)
