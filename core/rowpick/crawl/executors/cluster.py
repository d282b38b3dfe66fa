"""Tasks on other machines, through Dask. Only `--cluster` imports this."""

import importlib
import ipaddress
import logging
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import distributed

from rowpick import __version__
from rowpick.crawl.http.messages import Answer, Request
from rowpick.errors import OwnFault, RowpickError, WrongInput
from rowpick.web.failures import Failure

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 0.5


class DaskCluster:
    """A `Cluster` that ties each task to one of Dask's workers.

    Dask would otherwise repeat a dead worker's request at a moment of its own choosing, outside
    the host's throttle. So such a task fails, and the dispatcher tries it again.
    """

    def __init__(self, address: str) -> None:
        _check_address(address)
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = distributed.Client(
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )  # type: ignore[no-untyped-call]
        except (OSError, TypeError, RuntimeError, ValueError) as error:
            raise WrongInput(f"Cannot connect to the scheduler at {address}: {error}") from None
        self._lock = threading.Lock()
        self._threads: dict[str, int] = {}
        self._tasks: dict[Future[Any], tuple[str, Any]] = {}
        self._closed = threading.Event()
        self._failure: RowpickError | None = None
        try:
            self._look()
        except RowpickError:
            self.close()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def slots(self) -> int:
        if self._failure is not None:
            raise self._failure
        return sum(self._threads.values())

    def submit(
        self, task: Callable[[Request], Answer[Any]], request: Request, /
    ) -> Future[Answer[Any]]:
        future: Future[Answer[Any]] = Future()
        with self._lock:
            busy = Counter(worker for worker, _ in self._tasks.values())
            free = {worker: count - busy[worker] for worker, count in self._threads.items()}
            worker = max(free, key=free.__getitem__, default="")
            # As one callable, so that Dask neither looks inside the request nor logs it.
            work = _Task(task, request)
            remote = self._client.submit(work, pure=False, workers=[worker], retries=0)
            self._tasks[future] = worker, remote
        remote.add_done_callback(partial(self._deliver, future))
        return future

    def close(self) -> None:
        self._closed.set()
        with suppress(Exception):
            self._client.close(timeout=1)

    def _deliver(self, future: Future[Answer[Any]], remote: Any = None) -> None:
        lost = Failure("The worker that read the page was lost.", cause="transient")
        outcome: Answer[Any] | Exception = Answer(lost)
        with suppress(Exception, distributed.client.FutureCancelledError):
            outcome = remote.result(timeout=_SECONDS_TO_CONNECT)
        with self._lock:
            if self._tasks.pop(future, None) is None:
                return
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    def _watch(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                self._look()
            except RowpickError as error:
                self._failure = error
                return

    def _look(self) -> None:
        try:
            threads: dict[str, int] = self._client.nthreads()
            new = [worker for worker in threads if worker not in self._threads]
            # This also makes each import the library before its first page.
            versions = self._client.run(_version, workers=new, on_error="return") if new else {}
        except Exception as error:  # Dask's failures have no common class.
            problem = f"The scheduler is lost ({error}); the same command goes on."
            raise RowpickError(problem) from None
        if unfit := [worker for worker, version in versions.items() if version != __version__]:
            raise WrongInput(f"The worker at {unfit[0]} needs Rowpick {__version__} installed.")
        if not threads:
            raise RowpickError("The cluster has no workers; with some, the same command goes on.")
        with self._lock:
            self._threads = threads
            tasks = list(self._tasks.items())
        for future, (worker, remote) in tasks:
            if worker not in threads:
                self._deliver(future)
                remote.cancel()


class _Task:
    def __init__(self, task: Callable[[Request], Answer[Any]], request: Request) -> None:
        self._task, self._request = task, request

    def __call__(self) -> Answer[Any] | Exception:
        """An error is returned, since one that Dask raises stands for a lost worker."""
        try:
            return self._task(self._request)
        except BaseException as error:
            return OwnFault.of(error)

    def __repr__(self) -> str:
        return "page"


def _version() -> str:
    importlib.import_module("rowpick.crawl.tasks.pages")
    return __version__


def _check_address(address: str) -> None:
    parts = urlsplit(address if "://" in address else f"tcp://{address}")
    is_loopback = parts.hostname == "localhost"
    with suppress(ValueError):
        is_loopback = ipaddress.ip_address(parts.hostname or "").is_loopback
    if parts.scheme != "tls" and not is_loopback:
        raise WrongInput(
            "Secrets and cookies travel with tasks, so a scheduler on another machine needs a "
            "tls:// address; docs/speed.md shows how to set that up."
        )
