"""A worker process. It does the parcels that come on its input, and ends when that does.

`multiprocessing` is not used, because its workers would run a user's own script over again.
"""

import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO

from rowpick.crawl.executors.parcels import outcome_of
from rowpick.crawl.executors.threads import Threads
from rowpick.crawl.tasks.pages import PageResult

_parser = ThreadPoolExecutor(1)


def in_turn(work: Callable[[], PageResult]) -> PageResult:
    """A `Compute`. One thread parses all pages, since several only take time from each other."""
    return _parser.submit(work).result()


def send(pipe: IO[bytes], number: int, content: bytes) -> None:
    pipe.write(pickle.dumps((number, content), pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    outcomes, sending, threads = os.fdopen(os.dup(1), "wb"), threading.Lock(), Threads()
    # What a plug-in prints must not be taken for an outcome.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.platform == "linux":
        # Its threads then no longer interrupt each other on waking, which costs a tenth of a run.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    gc.freeze()
    gc.set_threshold(50_000)

    def do(number: int, parcel: bytes) -> None:
        outcome = outcome_of(parcel)
        with sending:
            send(outcomes, number, outcome)

    with suppress(EOFError, OSError, pickle.UnpicklingError):
        # The first message says that it is ready.
        send(outcomes, 0, b"")
        while True:
            threads.submit(do, *pickle.load(sys.stdin.buffer))
    os._exit(0)
