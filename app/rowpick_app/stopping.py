"""Turns the ways of stopping a run into one event, so that it stops between transactions."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rowpick_app.streams import take_standard_input


@contextmanager
def stop_requests(*, attached: bool) -> Iterator[threading.Event]:
    """Gives an event that Ctrl-C and `kill` set, as does the end of an attached run's input."""
    stop = threading.Event()

    def wait_for_end_of_input(descriptor: int) -> None:
        with suppress(OSError):
            while os.read(descriptor, 1024):
                pass
        stop.set()

    if attached:
        own = take_standard_input()
        threading.Thread(target=wait_for_end_of_input, args=(own,), daemon=True).start()
    signals = (signal.SIGINT, signal.SIGTERM)
    earlier = {number: signal.signal(number, lambda *_: stop.set()) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
