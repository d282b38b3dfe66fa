"""Slow work on other threads, and the way back from them to Qt's own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from rowpick.errors import RowpickError, contained

_T = TypeVar("_T")


class MainThread(QObject):
    """Lets other threads have something done on Qt's thread."""

    _asked = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._asked.connect(self._do, Qt.ConnectionType.QueuedConnection)

    def post(self, job: Callable[[], object]) -> None:
        self._asked.emit(job)

    def when_done(self, future: Future[_T], then: Callable[[Future[_T]], object]) -> None:
        def report(_: Future[_T]) -> None:
            # The parent may be gone by now, and this with it.
            with suppress(RuntimeError):
                self.post(lambda: then(future))

        future.add_done_callback(report)

    def run(self, job: Callable[[], _T], seconds: float = 120) -> _T:
        def start(deliver: Callable[[_T], None]) -> None:
            deliver(job())

        return self.wait(start, seconds)

    def wait(self, start: Callable[[Callable[[_T], None]], object], seconds: float) -> _T:
        """`start` gets a function to call with the answer. Raises `TimeoutError` without one."""
        future: Future[_T] = Future()

        def job() -> None:
            try:
                start(future.set_result)
            except BaseException as error:  # Someone waits for the future, even after a panic.
                future.set_exception(error)

        self.post(job)
        return future.result(seconds)

    def _do(self, job: Callable[[], object]) -> None:
        job()


class Worker:
    """Does jobs on a thread of its own, one at a time and in order."""

    def __init__(self, parent: QObject) -> None:
        self._executor, self._main = ThreadPoolExecutor(1), MainThread(parent)
        self._is_open = True

    def submit(self, job: Callable[[], _T], on_done: Callable[[Future[_T]], None]) -> None:
        """`on_done` runs on the window's thread, where asking for the result raises any error.

        That is always an `Exception`, since another kind could end the window's event loop.
        """
        if self._is_open:
            future = self._executor.submit(contained, job, Exception)
            self._main.when_done(future, lambda done: on_done(done) if self._is_open else None)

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
