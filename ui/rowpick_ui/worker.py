"""Slow work, done off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from rowpick.errors import RowpickError, contained

_T = TypeVar("_T")


class Worker(QObject):
    """Does jobs on a thread of its own, one at a time and in order."""

    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1)
        self._is_open = True
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, job: Callable[[], _T], on_done: Callable[[Future[_T]], None]) -> None:
        """`on_done` runs on the window's thread, where asking for the result raises any error.

        That is always an `Exception`, since another kind could end the window's event loop.
        """
        if self._is_open:
            future = self._executor.submit(contained, job, Exception)
            future.add_done_callback(lambda done: self._finished.emit(on_done, done))

    def ask(
        self, job: Callable[[], _T], on_answer: Callable[[_T], object], warn: Callable[[str], None]
    ) -> None:
        """Like `submit`, for a job that may end in an error that is meant for the user."""

        def done(future: Future[_T]) -> None:
            try:
                answer = future.result()
            except RowpickError as error:
                warn(str(error))
            else:
                on_answer(answer)

        self.submit(job, done)

    def close(self) -> None:
        """Let the jobs under way end, so that no export is cut short, and deliver no more."""
        self._is_open = False
        self._executor.shutdown()

    def _deliver(self, on_done: Callable[[Future[Any]], None], future: Future[Any]) -> None:
        if self._is_open:
            on_done(future)
