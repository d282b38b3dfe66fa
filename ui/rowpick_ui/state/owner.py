"""The one holder of the window's state."""

from collections.abc import Callable
from dataclasses import replace

from rowpick_ui.building.edits import Notice
from rowpick_ui.state.window_state import WindowState


class StateOwner:
    """Any part of the window may set the state, and all that listen then bring themselves in step.

    A listener is given the state as it was before, so that it can tell what has changed. Only the
    window's thread may set it. A state itself never changes, so any thread may read one.
    """

    def __init__(self, state: WindowState) -> None:
        self.state = state
        self._listeners: list[Callable[[WindowState], None]] = []

    def listen(self, listener: Callable[[WindowState], None]) -> None:
        self._listeners.append(listener)

    def close(self) -> None:
        """The listeners' widgets are about to go."""
        self._listeners.clear()

    def set(self, state: WindowState) -> None:
        before, self.state = self.state, state
        for listener in self._listeners:
            listener(before)

    def notify(self, notice: Notice | None) -> None:
        self.set(replace(self.state, notice=notice))

    def warn(self, text: str) -> None:
        self.notify(Notice(text, is_warning=True))

    def say(self, text: str | None) -> None:
        """Show the text alone, without the next step after it."""
        self.notify(Notice(text, is_final=True) if text else None)
