"""Lets other threads ask Qt's thread for something, and wait for it."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

_T = TypeVar("_T")


class MainThread(QObject):
    _asked = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._asked.connect(self._do, Qt.ConnectionType.QueuedConnection)

    def post(self, job: Callable[[], object]) -> None:
        self._asked.emit(job)

    def run(self, job: Callable[[], _T], seconds: float = 120) -> _T:
        answer: _T = self.wait(lambda deliver: deliver(job()), seconds)
        return answer

    def wait(self, start: Callable[[Callable[[Any], None]], object], seconds: float) -> Any:
        """`start` gets a function to call with the answer. Raises `TimeoutError` without one."""
        future: Future[Any] = Future()

        def job() -> None:
            try:
                start(future.set_result)
            except BaseException as error:  # Someone waits for the future, even after a panic.
                future.set_exception(error)

        self.post(job)
        return future.result(seconds)

    def _do(self, job: Callable[[], object]) -> None:
        job()
