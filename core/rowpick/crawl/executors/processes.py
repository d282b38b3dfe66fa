"""Work on the machine's other cores, once a run turns out to have enough of it."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rowpick.crawl.executors import worker
from rowpick.crawl.executors.parcels import Parcels, settle, unwrapped
from rowpick.crawl.tasks.pages import Compute, PageResult
from rowpick.web.failures import Failure, PageFailedError

_T = TypeVar("_T")


_SECONDS_WORTH_A_POOL = 0.1
_BUSY = 0.3
# Any of the pages under way may have done it, so each gets its retries.
_DIED = Failure("A worker process died.", cause="transient")


class ProcessPool:
    """A `Compute` that parses in this process at first, and later in a worker for each core.

    A worker has threads, so it can be given a page's request too, and no slow host holds it up.
    """

    def __init__(self, command: Sequence[str] | None = None) -> None:
        """`command` starts a worker. Without it, a packaged program has none."""
        affinity = getattr(os, "sched_getaffinity", None)
        self._count = len(affinity(0)) if affinity else os.cpu_count() or 1
        self._command, self._parcels = command or _python_command(), Parcels()
        self._lock, self._parsing = threading.Lock(), threading.Lock()
        self._workers: list[_WorkerProcess] = []
        self._is_closed = False
        self._since, self._spent, self._pages = time.monotonic(), 0.0, 0
        self.is_ready = False
        """From then on parsing never comes back to this process, which a page could end too."""

    def __call__(self, work: Callable[[], PageResult]) -> PageResult:
        with self._parsing:
            if not self.is_ready:
                started = time.thread_time()
                try:
                    return work()
                finally:
                    self._note(time.thread_time() - started)
        return self.submit(partial(worker.in_turn, work)).result()

    def __reduce__(self) -> tuple[Any, ...]:
        """A task that goes to a worker whole does its parsing there."""
        return _in_a_worker, ()

    def submit(self, work: Callable[[], _T]) -> Future[_T]:
        """Once the pool is ready, gives the work to the worker that has least."""
        parcel = self._parcels.wrap(work)
        with self._lock:
            # Where a dead worker cannot be replaced, its pages fail and the run goes on.
            with suppress(OSError):
                for place, each in enumerate(() if self._is_closed else self._workers):
                    self._workers[place] = each.or_another()
            least_busy = min(self._workers, key=lambda each: each.load)
        return least_busy.submit(parcel)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for each in self._workers:
                each.end()

    def _note(self, seconds: float) -> None:
        self._spent, self._pages = self._spent + seconds, self._pages + 1
        if self._spent < _SECONDS_WORTH_A_POOL or self._pages < 10:
            return
        is_busy = self._spent > _BUSY * (time.monotonic() - self._since)
        self._since, self._spent, self._pages = time.monotonic(), 0, 0
        # Where no process can be started, the run goes on in this one.
        with self._lock, suppress(OSError):
            is_wanted = is_busy and self._count > 1 and not self._workers and not self._is_closed
            for _ in range(self._count if is_wanted and self._command else 0):
                self._workers.append(_WorkerProcess(self._command, self._note_ready))

    def _note_ready(self) -> None:
        self.is_ready = True


def _python_command() -> tuple[str, ...]:
    # Where Python is part of another program, as in a packaged one, that program is named here.
    if not Path(sys.executable or "").name.lower().startswith("python"):
        return ()
    # -P keeps a stray file in the current folder from being imported in place of a module.
    return sys.executable, "-P", "-c", f"from {worker.__name__} import serve; serve()"


def _in_a_worker() -> Compute:
    return worker.in_turn


class _WorkerProcess:
    def __init__(self, command: Sequence[str], on_ready: Callable[[], None]) -> None:
        self._command, self._on_ready = command, on_ready
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Ctrl+C is for the run, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._numbers, self._sending = itertools.count(), threading.Lock()
        self._futures: dict[int, Future[Any]] = {}
        self._is_alive = True
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def load(self) -> int:
        return len(self._futures)

    def or_another(self) -> "_WorkerProcess":
        return self if self._is_alive else _WorkerProcess(self._command, self._on_ready)

    def submit(self, parcel: bytes) -> Future[Any]:
        future: Future[Any] = Future()
        assert self._process.stdin is not None
        with self._sending:
            if not self._is_alive:
                future.set_exception(PageFailedError(_DIED))
                return future
            self._futures[number := next(self._numbers)] = future
            with suppress(OSError):
                worker.send(self._process.stdin, number, parcel)
        return future

    def end(self) -> None:
        self._process.kill()
        self._listener.join()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with suppress(Exception):
            pickle.load(self._process.stdout)
            self._on_ready()
            while True:
                number, outcome = pickle.load(self._process.stdout)
                settle(self._futures.pop(number), unwrapped(outcome))
        self._process.kill()
        with self._sending, suppress(OSError), self._process:
            self._is_alive = False
        for future in self._futures.values():
            future.set_exception(PageFailedError(_DIED))
