"""Waiting for web components whose code a page fetches only once it finds them in use."""

import time

from rowpick.browse.driver import Driver
from rowpick.document.components import has_empty_components

_LONGEST_WAIT = 1.5
_PAUSE = 0.1


def wait_for_components(driver: Driver) -> None:
    """No script can see such a download, and some custom elements stay empty for good."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while has_empty_components(driver.snapshot.document) and time.monotonic() < deadline:
        time.sleep(_PAUSE)
        driver.steady(lambda snapshot: len(snapshot.body) // 200)
