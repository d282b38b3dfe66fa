"""Tasks on other machines, through Dask. Only `--cluster` imports this."""

import asyncio
import importlib
import ipaddress
import logging
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import distributed

from rowpick import __version__
from rowpick.crawl.executors.parcels import Parcels, outcome_of, settle, unwrapped
from rowpick.crawl.executors.threads import Threads
from rowpick.crawl.http.open_files import most_idle_connections
from rowpick.errors import OwnFault, RowpickError, WrongInput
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
    """A `Cluster` that calls each of Dask's workers by name, through the scheduler.

    Dask's own scheduling would repeat a dead worker's request at a moment of its choosing, outside
    the host's throttle, and take twice the time here. So such a task fails, and the dispatcher
    tries it again.
    """

    def __init__(self, address: str) -> None:
        _check_address(address)
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client: Any = distributed.Client(
                address,
                timeout=_SECONDS_TO_CONNECT,
                set_as_default=False,
                connection_limit=2 * most_idle_connections(),
            )  # type: ignore[no-untyped-call]
        except (OSError, TypeError, RuntimeError, ValueError) as error:
            raise WrongInput(f"Cannot connect to the scheduler at {address}: {error}") from None
        self._lock = threading.Lock()
        self._threads: dict[str, int] = {}
        self._parcels = Parcels()
        self._unsent: dict[str, dict[Future[Any], Callable[[], object]]] = {}
        self._batches: set[_Batch] = set()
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
        self._unsent.setdefault(host, {})[future] = work
        return future

    def send(self) -> None:
        """Dask takes longer over a call than a page does, so a host's pages share one."""
        while self._unsent:
            unsent = list(self._unsent.popitem()[1].items())
            while unsent:
                with self._lock:
                    worker, free = self._least_busy()
                    some, unsent = dict(unsent[:free]), unsent[free:]
                    self._batches.add(batch := _Batch(worker, tuple(some)))
                parcel = self._parcels.wrap(partial(_side_by_side, [*some.values()]))
                self._client.loop.add_callback(self._call, batch, _Call(parcel))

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

    async def _call(self, batch: _Batch, call: "_Call") -> None:
        try:
            answers = await self._client.run(call.read_pages, workers=[batch.worker])
            outcome = unwrapped(answers[batch.worker])
        except Exception:  # Dask's failures have no common class.
            outcome = PageFailedError(_LOST)
        self._deliver(batch, outcome)

    def _deliver(self, batch: _Batch, outcome: list[object] | Exception) -> None:
        with self._lock:
            if batch not in self._batches:
                return
            self._batches.remove(batch)
        results = repeat(outcome) if isinstance(outcome, Exception) else outcome
        for future, result in zip(batch.futures, results, strict=False):
            settle(future, result)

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
            lost = [batch for batch in self._batches if batch.worker not in threads]
        for batch in lost:
            self._deliver(batch, PageFailedError(_LOST))


class _Call:
    """Holds the parcel, since Dask may log a call's arguments, and secrets are among these."""

    def __init__(self, parcel: bytes) -> None:
        self._parcel = parcel

    async def read_pages(self) -> bytes:
        """No error is raised, since one that Dask raises stands for a lost worker."""
        return await asyncio.wrap_future(_THREADS.submit(outcome_of, self._parcel))


def _side_by_side(works: list[Callable[[], object]]) -> list[object]:
    started = [_THREADS.submit(each) for each in works]
    return [
        OwnFault.of(error) if (error := each.exception()) else each.result() for each in started
    ]


def _version() -> str:
    importlib.import_module("rowpick.crawl.tasks.pages")
    logging.getLogger("distributed.worker").addFilter(_is_worth_logging)
    return __version__


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A worker would print a line for each call."""
    return record.args != (_Call.read_pages.__name__,)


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
