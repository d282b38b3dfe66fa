"""How long a click takes to show in the real window: python -m tests.benchmarks.window"""

import statistics
import time

from PySide6.QtCore import QTimer

from tests.benchmarks.shops import shop
from tests.support.site import Site
from tests.support.user import outside_pytest, pause

REPEATS = 5


class StallWatch:
    """The longest time for which the window's thread did not come back to its events."""

    def __init__(self):
        self.longest, self._last = 0, time.perf_counter()
        self._timer = QTimer(interval=2, timeout=self._tick)
        self._timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def seconds_for_click(user, css):
    """From the mouse press until the preview and the highlights have the new column."""
    glass, columns = user.bench.browser.glass, len(user.panel.cards) + 1
    point = user.point_of(css, 1)
    start = time.perf_counter()
    user.click_at(user.bench.browser, point)
    user.wait_for(lambda: len({group.name for group, _ in glass.frame.boxes} - {""}) == columns)
    assert user.tables.preview.model().columnCount() == columns
    return time.perf_counter() - start


def measure(site, markup):
    site["/"] = markup
    with outside_pytest() as user:
        user.type_into(user.window.start.address, site.url)
        user.script("0")
        watch = StallWatch()
        user.settle()
        user.wait_for(lambda: user.bench.browser.glass.frame.boxes)
        pause(200)
        return seconds_for_click(user, "h3 a"), seconds_for_click(user, ".price"), watch.longest


def main():
    print(f"{'page':<22}{'first click':>14}{'second click':>14}{'longest stall':>15}")
    with Site() as site:
        for rows, words in ((500, 38), (2500, 3), (5000, 3)):
            markup = shop(rows, words)
            trials = [measure(site, markup) for _ in range(REPEATS)]
            medians = (1000 * statistics.median(each) for each in zip(*trials, strict=True))
            name = f"{rows:,} rows, {len(markup) // 1000:,} KB"
            print(f"{name:<22}" + "".join(f"{each:>11.0f} ms" for each in medians))


if __name__ == "__main__":
    main()
