"""Closing what a row's click has opened in the list's own page."""

import time
from collections.abc import Callable

from rowpick.browse.row_clicks.script import ListScript

_PAUSE = 0.015
_WHEN_IDLE = 0.15
_WHEN_MOVING = 1.5
_FOR_A_BACKDROP = 0.5
_FOR_THE_HISTORY = 3.0


class Closer:
    """Goes back, or tries each way to close a dialog. The one that worked last goes first."""

    def __init__(self, script: ListScript) -> None:
        self._script = script
        self._ways = ["escape", "button", "backdrop"]
        self._failures = 0

    def close(self) -> bool:
        """Returns whether the row that was clicked can still be seen, as the very same element."""
        if self._script("goBack"):
            deadline = time.monotonic() + _FOR_THE_HISTORY
            while (state := self._state()) and not state["is_back"] and time.monotonic() < deadline:
                time.sleep(_PAUSE)
            self._until(lambda state: not state["is_open"], _WHEN_MOVING)
        # A panel beside the list may have no way to be closed, and need none.
        if self._state().get("is_open") and self._failures < 2:
            self._failures = 0 if self._try_each_way() else self._failures + 1
        return self._state().get("has_row", False)

    def _try_each_way(self) -> bool:
        for way in self._ways:
            # A dialog that is still fading in takes no notice.
            tries = 2 if self._state().get("is_moving") else 1
            if any(self._closes(way) for _ in range(tries)):
                self._ways.sort(key=lambda each: each != way)
                self._until(lambda state: not state["has_remains"], _FOR_A_BACKDROP)
                return True
        return False

    def _closes(self, way: str) -> bool:
        if not self._script("close", way):
            return False
        return self._until(lambda state: not state["is_open"], _WHEN_MOVING)

    def _until(self, is_done: Callable[[dict[str, bool]], bool], longest: float) -> bool:
        started = moved = time.monotonic()
        while (state := self._state()) and not is_done(state):
            now = time.monotonic()
            moved = now if state["is_moving"] else moved
            if now - moved > _WHEN_IDLE or now - started > longest:
                return False
            time.sleep(_PAUSE)
        return True

    def _state(self) -> dict[str, bool]:
        return self._script("closing") or {}
