"""Turns the ways of stopping a run into one event, so that it stops between transactions."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stop_requests(*, attached: bool) -> Iterator[threading.Event]:
    """Set by Ctrl-C, by `kill` and, for a run attached to the window, by the end of its input."""
    stop = threading.Event()

    def wait_for_end_of_input() -> None:
        # Not through `sys.stdin`, whose lock would be held as the interpreter ends.
        while os.read(sys.stdin.fileno(), 1024):
            pass
        stop.set()

    if attached:
        threading.Thread(target=wait_for_end_of_input, daemon=True).start()
    signals = (signal.SIGINT, signal.SIGTERM)
    earlier = {number: signal.signal(number, lambda *_: stop.set()) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
