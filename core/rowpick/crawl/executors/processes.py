"""Parsing on the machine's other cores, once a run turns out to have enough of it."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor

from rowpick.crawl.tasks.pages import PageResult
from rowpick.errors import contained
from rowpick.web.failures import Failure, PageFailedError

# About what starting the processes costs.
_SECONDS_WORTH_A_POOL = 0.15
_BUSY = 0.4


class ProcessPool:
    """A `Compute`. Requests stay on threads, so a slow host never holds a process."""

    def __init__(self) -> None:
        affinity = getattr(os, "sched_getaffinity", None)
        self._count = len(affinity(0)) if affinity else os.cpu_count() or 1
        self._lock = threading.Lock()
        self._pool: Executor | None = None
        self._is_ready = self._is_closed = False
        self._since, self._spent, self._pages = time.monotonic(), 0.0, 0

    def __call__(self, work: Callable[[], PageResult]) -> PageResult:
        if (pool := self._pool) is not None and self._is_ready:
            try:
                # An error that cannot be unpickled would break the pool, and all pages in it.
                return pool.submit(contained, work).result()
            except BrokenExecutor:
                # Any of the pages under way may have done it, so each gets its retries.
                self._replace(pool)
                raise PageFailedError(
                    Failure("A worker process died.", cause="transient")
                ) from None
        started = time.thread_time()
        try:
            return work()
        finally:
            self._note(time.thread_time() - started)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._pool is not None:
                import multiprocessing

                self._pool.shutdown(wait=False, cancel_futures=True)
                # Python would otherwise wait, as it ends, for pages that nobody wants.
                for process in multiprocessing.active_children():
                    process.kill()

    def _replace(self, broken: Executor) -> None:
        """Parsing never comes back to this process, which the same page would end too."""
        with self._lock:
            if self._pool is broken and not self._is_closed:
                self._start()

    def _note(self, seconds: float) -> None:
        with self._lock:
            self._spent, self._pages = self._spent + seconds, self._pages + 1
            if self._spent < _SECONDS_WORTH_A_POOL or self._pages < 10:
                return
            is_busy = self._spent > _BUSY * (time.monotonic() - self._since)
            self._since, self._spent, self._pages = time.monotonic(), 0, 0
            if is_busy and self._pool is None and self._count > 1 and not self._is_closed:
                self._start()

    def _start(self) -> None:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # Windows allows no more, and has only this way of starting them.
        count, spawning = min(self._count, 61), multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(count, spawning, _prepare_worker, (gc.get_threshold(),))
        for _ in range(count):
            self._pool.submit(int).add_done_callback(lambda _: setattr(self, "_is_ready", True))


def _prepare_worker(collector_thresholds: tuple[int, int, int]) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        parent = parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*collector_thresholds)
    threading.Thread(target=end_with_parent, daemon=True).start()
