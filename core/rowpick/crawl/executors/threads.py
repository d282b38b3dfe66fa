"""Tasks on threads of this process, and what a cluster must offer in their place."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from queue import Empty, SimpleQueue
from typing import ParamSpec, Protocol, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")
_IDLE_SECONDS = 5


class Threads(Executor):
    """Unlike `ThreadPoolExecutor`, it lets the program end while a task still waits on a server.

    It needs no limit of its own: the dispatcher submits only what may start at once.
    """

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        future: Future[_T] = Future()

        def job() -> None:
            try:
                future.set_result(fn(*args, **kwargs))
            except BaseException as error:  # Someone waits for the future, even after a panic.
                future.set_exception(error)

        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._work, daemon=True).start()
        self._jobs.put(job)
        return future

    def _work(self) -> None:
        while True:
            try:
                self._jobs.get(timeout=_IDLE_SECONDS)()
                self._idle.release()
            except Empty:
                # Unless a job has just been promised to it.
                if self._idle.acquire(blocking=False):
                    return


class Cluster(Protocol):
    """Other machines that a run's tasks can be sent to."""

    @property
    def slots(self) -> int:
        """How many tasks can start there at once."""

    def submit(self, work: Callable[[], _T], host: str, /) -> Future[_T]:
        """Takes work that asks this host. It starts with the next `send`."""

    def send(self) -> None: ...
