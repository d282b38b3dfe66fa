"""Making the recipe what the preview shows, before a run that the user has not built up to."""

import time
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from rowpick_ui.building import page_edits
from rowpick_ui.building.edits import Offer
from rowpick_ui.commands import Command
from rowpick_ui.state.guidance import guidance
from rowpick_ui.state.job_queue import Lag
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.readiness import suggestion_to_take
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.window.list_trials import ListTrials
from rowpick_ui.window.workbench import Workbench

_MILLISECONDS_BETWEEN_LOOKS = 30
# A page may never come to rest. A trial that comes in later says so by itself.
_MOST_SECONDS = 45


class RunPreparation(QObject):
    """Takes the suggestion on show, and waits for the checks that may still change the recipe.

    Those are the list's second page and its trial, which find rows that the first page lacks.
    """

    def __init__(self, owner: StateOwner, bench: Workbench, trials: ListTrials) -> None:
        super().__init__(bench)
        self._owner, self._bench, self._trials = owner, bench, trials
        self._timer = QTimer(self, interval=_MILLISECONDS_BETWEEN_LOOKS)
        self._timer.timeout.connect(self._go_on)
        self._then: Callable[[], object] = list
        self._anyway: tuple[Offer, ...] = ()
        self._deadline, self._seen, self._has_taken = 0.0, "", False

    def start(self, then: Callable[[], object], command: Command, caption: str) -> None:
        """Calls `then` when all is ready. After a new warning, it offers the command instead."""
        self._then, self._anyway = then, (Offer(f"{caption} anyway", command),)
        self._deadline, self._has_taken = time.monotonic() + _MOST_SECONDS, False
        if self._owner.state.is_recording:  # No list is tried during a recording, so this ends it.
            self._bench.set_purpose()
        self._seen = _warning_in(self._owner.state)
        self._owner.notify(None)
        self._set_due(True)
        self._timer.start()

    def look_ahead(self) -> None:
        """Begins the slowest check, for a run that is likely to be asked for."""
        self._trials.try_ahead()

    def cancel(self) -> None:
        self._timer.stop()
        self._set_due(False)

    def _set_due(self, is_due: bool) -> None:
        state = self._owner.state
        self._owner.set(state.with_run(replace(state.run, is_due=is_due)))

    def _go_on(self) -> None:
        state = self._owner.state
        if not state.run.is_due:  # Another recipe has been opened.
            self._timer.stop()
            return
        if self._trials.is_held_up:
            return
        if self._is_checking and time.monotonic() < self._deadline:
            return
        suggestion = None if self._has_taken else suggestion_to_take(state.analysis)
        if suggestion is not None and state.analysis is not None:
            self._has_taken, url = True, state.analysis.context.place.screen.url
            self._bench.intents.edit(page_edits.accept, suggestion, url, infers=True)
            return
        self.cancel()
        state = self._owner.state
        if _warning_in(state) not in ("", self._seen):
            said = guidance(state)
            self._owner.notify(replace(said, offers=(*said.offers, *self._anyway)))
        elif state.run.can_start:
            self._then()

    @property
    def _is_checking(self) -> bool:
        builder = self._bench.builder
        is_analysing = builder.queue.running is not None or builder.queue.lag > Lag.HIGHLIGHTS
        is_reading = self._bench.page.is_reading or builder.second_page.is_running
        return is_analysing or is_reading or self._trials.is_due


def _warning_in(state: WindowState) -> str:
    said = guidance(state)
    return said.text if said.is_warning else ""
