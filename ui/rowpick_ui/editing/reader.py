"""Pages as the crawler would get them, read with the crawler's manners."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from rowpick.crawl.dispatcher import Dispatcher, Visit
from rowpick.crawl.executor import ThreadPerTask
from rowpick.crawl.messages import Failure
from rowpick.crawl.single import WHILE_BUILDING
from rowpick.crawl.tasks import read_document
from rowpick.document.nodes import Document
from rowpick.recipe.model import CrawlSettings, Recipe

_PAGES_KEPT = 16
_MILLISECONDS_BETWEEN_CHECKS = 10


class Reader(QObject):
    arrived = Signal(str)
    """The address now has an outcome."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._settings: CrawlSettings | None = None
        self._dispatcher = Dispatcher(WHILE_BUILDING, ThreadPerTask())
        self._outcomes: dict[str, Document | Failure] = {}
        self._wanted: list[str] = []
        self._under_way: set[str] = set()
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_CHECKS)
        self._timer.timeout.connect(self._work)

    @property
    def documents(self) -> dict[str, Document]:
        return {url: read for url, read in self._outcomes.items() if isinstance(read, Document)}

    def outcome(self, url: str) -> Document | Failure | None:
        return self._outcomes.get(url)

    def read_as(self, recipe: Recipe) -> None:
        """Keep to this recipe's pace from now on."""
        settings = recipe.crawl.changed(retries=WHILE_BUILDING.retries)
        if settings != self._settings:
            self._settings = settings
            self._dispatcher = Dispatcher(settings, ThreadPerTask())
            self._under_way.clear()

    def want(self, urls: Sequence[str]) -> None:
        """The pages to have at hand, most urgent first. Those wanted before no longer are."""
        self._wanted = list(urls)
        for url in urls:
            if url in self._outcomes:
                self._outcomes[url] = self._outcomes.pop(url)
        self._timer.start()

    def forget(self, url: str) -> None:
        self._outcomes.pop(url, None)

    def stop(self) -> None:
        self._timer.stop()

    def _work(self) -> None:
        missing = [url for url in self._wanted if url not in self._outcomes]
        # One at a time, so that few are left over when the user moves on. The first never waits.
        for url in missing[:1]:
            if url not in self._under_way and (url == self._wanted[0] or not self._under_way):
                self._under_way.add(url)
                self._dispatcher.add(
                    Visit(url, read_document, partial(self._keep, url)), first=True
                )
        self._dispatcher.work(0)
        if not missing and self._dispatcher.is_idle:
            self._timer.stop()

    def _keep(self, url: str, outcome: Document | Failure) -> None:
        self._under_way.discard(url)
        self._outcomes[url] = outcome
        if len(self._outcomes) > _PAGES_KEPT:
            del self._outcomes[next(iter(self._outcomes))]
        self.arrived.emit(url)
