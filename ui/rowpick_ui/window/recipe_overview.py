"""Keeping the start screen's list of recipes up to date."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QTimer

from rowpick.schedule.news import waiting_news
from rowpick_ui.panels.start_screen import StartScreen
from rowpick_ui.results.overview import listed, read_standings
from rowpick_ui.window.recipe_files import RecipeFiles
from rowpick_ui.worker import Worker

_MILLISECONDS_BETWEEN_READS = 60_000


class RecipeOverview:
    """Reads each recipe's runs in the background, and again while a schedule may add to them."""

    def __init__(self, screen: StartScreen, files: RecipeFiles) -> None:
        self._screen, self._files, self._worker = screen, files, Worker(screen)
        again = QTimer(screen, interval=_MILLISECONDS_BETWEEN_READS)
        again.timeout.connect(lambda: self._read() if screen.isVisible() else None)
        again.start()

    def show(self) -> None:
        self._screen.begin(listed(self._files.recents, waiting_news()))
        self._read()

    def close(self) -> None:
        self._worker.close()

    def _read(self) -> None:
        read = partial(read_standings, listed(self._files.recents, waiting_news()), datetime.now())
        self._worker.ask(read, self._screen.show_standings, self._screen.mistake.say)
