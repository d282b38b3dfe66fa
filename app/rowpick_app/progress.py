"""The three ways that a run shows its progress."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import asdict
from typing import TypeAlias

from rowpick.crawl.run.progress import Progress
from rowpick_app.terminal import say

Report: TypeAlias = Callable[[Progress], None]

_SECONDS_BETWEEN_LINES = 5
_SECONDS_BETWEEN_EVENTS = 0.2


def showing_progress(*, attached: bool) -> AbstractContextManager[Report]:
    if attached:
        return nullcontext(_at_most_every(_SECONDS_BETWEEN_EVENTS, _as_event, first_after=0))
    return _as_bar() if sys.stderr.isatty() else nullcontext(_as_lines())


@contextmanager
def _as_bar() -> Iterator[Report]:
    from rich import progress as widgets
    from rich.console import Console

    with widgets.Progress(
        widgets.SpinnerColumn(),
        widgets.BarColumn(24),
        widgets.TimeElapsedColumn(),
        widgets.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("", total=None)

        def report(progress: Progress) -> None:
            done = progress.known - progress.waiting
            bar.update(task, completed=done, total=progress.expected, description=progress.status)

        yield report


def _as_lines() -> Report:
    last_said: Progress | None = None

    def report(progress: Progress) -> None:
        nonlocal last_said
        # A wait counts down, and one line about it is enough for a log.
        was_waiting = last_said is not None and last_said.long_wait and progress.long_wait
        if last_said is None or str(progress) != str(last_said) or not was_waiting:
            say(progress.status)
        last_said = progress

    return _at_most_every(_SECONDS_BETWEEN_LINES, report, first_after=1)


def _as_event(progress: Progress) -> None:
    """Prints a line of JSON on standard output, for the window."""
    # Where the window has gone, the run is about to stop anyway.
    with suppress(OSError):
        print(json.dumps(asdict(progress)), flush=True)


def _at_most_every(seconds: float, report: Report, first_after: float) -> Report:
    due = time.monotonic() + first_after

    def throttled(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            report(progress)

    return throttled
