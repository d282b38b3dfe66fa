"""When one host may be asked again."""

import math
from dataclasses import dataclass


@dataclass
class Pace:
    delay: float
    concurrency: int
    crawl_delay: float = 0
    in_flight: int = 0
    last_start: float = -math.inf
    held_until: float = -math.inf

    @property
    def is_full(self) -> bool:
        return self.in_flight >= self.concurrency

    @property
    def next_start(self) -> float:
        return max(self.last_start + max(self.delay, self.crawl_delay), self.held_until)

    @property
    def cause_of_wait(self) -> str:
        if self.held_until == self.next_start:
            return "the server asked for a pause"
        if self.crawl_delay > self.delay:
            return "its robots.txt sets the pace"
        return "the recipe's delay sets the pace"
