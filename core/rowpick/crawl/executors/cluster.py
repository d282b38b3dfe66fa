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
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import distributed

from rowpick import __version__
from rowpick.crawl.executors.parcels import Parcels, outcome_of, settle
from rowpick.crawl.executors.threads import Threads
from rowpick.errors import RowpickError, WrongInput
from rowpick.web.failures import Failure, PageFailedError

_T = TypeVar("_T")

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_LOOKS = 0.5
_LOST = Failure("The worker that read the page was lost.", cause="transient")
_THREADS = Threads()


class _Batch(NamedTuple):
    worker: str
    futures: tuple[Future[Any], ...]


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
        self._parcels = Parcels()
        self._unsent: dict[str, dict[Future[Any], bytes]] = {}
        self._batches: dict[_Batch, Any] = {}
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

    def submit(self, work: Callable[[], _T], host: str, /) -> Future[_T]:
        future: Future[_T] = Future()
        self._unsent.setdefault(host, {})[future] = self._parcels.wrap(work)
        return future

    def send(self) -> None:
        """Dask takes longer over a task than a page does, so a host's pages share one."""
        while self._unsent:
            parcels = list(self._unsent.popitem()[1].items())
            while parcels:
                with self._lock:
                    worker, free = self._least_busy()
                    some, parcels = dict(parcels[:free]), parcels[free:]
                    # As one callable, so that Dask neither looks inside the requests nor logs them.
                    task = _Task(list(some.values()))
                    remote = self._client.submit(task, pure=False, workers=[worker], retries=0)
                    self._batches[batch := _Batch(worker, tuple(some))] = remote
                remote.add_done_callback(partial(self._deliver, batch))

    def close(self) -> None:
        self._closed.set()
        with suppress(Exception):
            self._client.close(timeout=1)

    def _least_busy(self) -> tuple[str, int]:
        """A worker, and how many pages it can start at once."""
        free = Counter(self._threads)
        for batch in self._batches:
            free[batch.worker] -= len(batch.futures)
        worker, count = free.most_common(1)[0]
        return worker, max(count, 1)

    def _deliver(self, batch: _Batch, remote: Any = None) -> None:
        outcomes: list[bytes] = []
        with suppress(Exception, distributed.client.FutureCancelledError):
            outcomes = remote.result(timeout=_SECONDS_TO_CONNECT)
        with self._lock:
            if self._batches.pop(batch, None) is None:
                return
        for future, outcome in zip_longest(batch.futures, outcomes):
            if outcome is None:
                future.set_exception(PageFailedError(_LOST))
            else:
                settle(future, outcome)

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
            batches = list(self._batches.items())
        for batch, remote in batches:
            if batch.worker not in threads:
                self._deliver(batch)
                remote.cancel()


class _Task:
    def __init__(self, parcels: list[bytes]) -> None:
        self._parcels = parcels

    def __call__(self) -> list[bytes]:
        """No error is raised, since one that Dask raises stands for a lost worker."""
        started = [_THREADS.submit(outcome_of, each) for each in self._parcels]
        return [each.result() for each in started]

    def __repr__(self) -> str:
        return "pages"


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
