"""The way to a first table: the window's start, its suggestion, Export, and `recipe new`."""

import os
import statistics
import sys
import time
from subprocess import DEVNULL, PIPE, Popen

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.benchmarks.catalogues import SCRIPT, cards, table
from tests.benchmarks.measuring import RECIPE, Figure, measure
from tests.benchmarks.window import StallWatch
from tests.support.site import Site
from tests.support.user import outside_pytest

_MILLISECONDS_TO_NAME_A_FILE = 2000
# This is the `rowpick` command, made to say when its window is first painted, and then to end.
_UNTIL_PAINTED = """
import os
from rowpick_app.desktop import main
from rowpick_ui.window.main_window import Window
Window.paintEvent = lambda *_: (print(flush=True), os._exit(0))
main()
"""


def start(folder, _pages):
    own = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    command, times = (sys.executable, "-c", _UNTIL_PAINTED), []
    for _ in range(3):
        began = time.perf_counter()
        with Popen(command, env=own | {"HOME": folder}, stdout=PIPE, stderr=DEVNULL) as app:
            assert app.stdout.readline()
            times.append(time.perf_counter() - began)
    yield Figure("Start to first window", f"{statistics.median(times):.2f} s")


def suggestion(_folder, _pages):
    with Site() as site:
        for rows, words in ((20, 3), (500, 45), (5000, 3)):
            site["/"] = markup = cards(rows, words)
            with outside_pytest() as user:
                watch, began = StallWatch(), time.perf_counter()
                _open_until_suggested(user, site.url)
                seconds = time.perf_counter() - began
            yield Figure(
                f"Address to suggested table, {rows:,} rows, {len(markup) // 1000:,} KB",
                f"{seconds:.2f} s; longest stall {1000 * watch.longest:.0f} ms",
            )


def _open_until_suggested(user, url):
    user.type_into(user.window.start.address, url)
    user.wait_for(user.tables.preview.model().rowCount)


def export(folder, _pages):
    for kind, script in (("without", ""), ("with", SCRIPT)):
        times = []
        for rows in (50, 500):
            path = folder / f"{kind}-{rows}.csv"
            with Site() as site, outside_pytest() as user:
                site["/"] = table(rows) + script
                _open_until_suggested(user, site.url)
                user.settle()
                times.append(_seconds_from_save(user, path))
            assert len(path.read_text("utf-8").splitlines()) == rows + 1
        work = f"Export from the preview, from Save on, 50 and 500 rows, a page {kind} scripts"
        yield Figure(work, "{:.1f} and {:.1f} s".format(*times))


def _seconds_from_save(user, path):
    def save():
        dialog = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    QTimer.singleShot(_MILLISECONDS_TO_NAME_A_FILE, user.window, save)
    user.click(user.tables.export)
    began = time.perf_counter()
    user.wait_to_read("Exported")
    return time.perf_counter() - began


def new_recipe(folder, _pages):
    for kind, script in (("without", ""), ("with", SCRIPT)):
        times = []
        for rows in (200, 2000):
            with Site() as site:
                site["/"] = cards(rows) + script
                command = (*RECIPE, "new", site.url, "-o", f"{kind}-{rows}.toml")
                times.append(measure(*command, folder=folder).seconds)
        work = f"`recipe new`, 200 and 2,000 rows, a page {kind} scripts"
        yield Figure(work, "{:.1f} and {:.1f} s".format(*times))
