"""The real window: how long a click takes to show, and how well it answers during a run."""

import statistics
import time

from PySide6.QtCore import QTimer

from tests.benchmarks.catalogues import cards
from tests.benchmarks.crawling import numbered_shop
from tests.benchmarks.measuring import Figure
from tests.support.site import Site
from tests.support.user import outside_pytest, pause

REPEATS = 3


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
    overlay, columns = user.window.browser.overlay, len(user.panel.cards) + 1
    point = user.point_of(css, 1)
    start = time.perf_counter()
    user.click_at(user.window.browser, point)
    user.wait_for(
        lambda: len({group.name for group, _ in overlay.outlines.boxes} - {""}) == columns
    )
    assert user.tables.preview.model().columnCount() == columns
    return time.perf_counter() - start


def measure(site, markup):
    site["/"] = markup
    with outside_pytest() as user:
        user.type_into(user.window.start.address, site.url)
        user.script("0")
        watch = StallWatch()
        user.settle()
        user.wait_for(lambda: user.window.browser.overlay.outlines.boxes)
        pause(200)
        return seconds_for_click(user, "h3 a"), seconds_for_click(user, ".price"), watch.longest


def clicks(_folder, _pages):
    with Site() as site:
        for rows, words in ((500, 45), (5000, 3)):
            markup = cards(rows, words)
            trials = [measure(site, markup) for _ in range(REPEATS)]
            first, second, stall = (1000 * statistics.median(e) for e in zip(*trials, strict=True))
            yield Figure(
                f"Click to highlights and preview, {rows:,} rows, {len(markup) // 1000:,} KB",
                f"first {first:.0f} ms, second {second:.0f} ms; longest stall {stall:.0f} ms",
            )


def during_a_run(folder, _pages):
    with numbered_shop(folder, 20) as recipe, outside_pytest() as user:
        (folder / "r.toml").write_text(recipe(2000), "utf-8")
        user.window.open_recipe(folder / "r.toml")
        user.settle()
        watch = StallWatch()
        user.click(user.window.toolbar.run)
        while user.tables.results.model().rowCount() < 40_000 or user.state.run.is_running:
            pause(100)
        measured = f"longest stall {1000 * watch.longest:.0f} ms"
    yield Figure("The window during a run of 40,000 rows at full speed", measured)
