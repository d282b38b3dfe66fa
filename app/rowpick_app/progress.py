"""The three ways that a run shows its progress."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from typing import TypeAlias

from rowpick.crawl.run.progress import Progress
from rowpick_app.terminal import say

Report: TypeAlias = Callable[[Progress], None]

_SECONDS_BETWEEN_LINES = 5
_SECONDS_BETWEEN_EVENTS = 0.2


def showing_progress(*, attached: bool) -> AbstractContextManager[Report]:
    if attached:
        return _as_events()
    return _as_bar() if sys.stderr.isatty() else _as_lines()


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
            bar.update(task, completed=done, total=progress.known, description=progress.status)

        yield report


@contextmanager
def _as_lines() -> Iterator[Report]:
    last_said: Progress | None = None

    def report(progress: Progress) -> None:
        nonlocal last_said
        # A wait counts down, and one line about it is enough for a log.
        was_waiting = last_said is not None and last_said.long_wait and progress.long_wait
        if last_said is None or str(progress) != str(last_said) or not was_waiting:
            say(progress.status)
        last_said = progress

    yield _at_most_every(_SECONDS_BETWEEN_LINES, report, first_after=1)


@contextmanager
def _as_events() -> Iterator[Report]:
    """A line of JSON on standard output, for the window."""

    def report(progress: Progress) -> None:
        # Where the window has gone, the run is about to stop anyway.
        with suppress(OSError):
            print(json.dumps(asdict(progress)), flush=True)

    yield _at_most_every(_SECONDS_BETWEEN_EVENTS, report, first_after=0)


def _at_most_every(seconds: float, report: Report, first_after: float) -> Report:
    due = time.monotonic() + first_after

    def throttled(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + seconds
            report(progress)

    return throttled
