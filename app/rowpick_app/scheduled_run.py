"""What surrounds a scheduled run, which nobody watches: whatever goes wrong must leave word.

It imports little, so that it can also tell of a broken installation.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from rowpick.errors import RowpickError, WrongInput
from rowpick.language.wording import shortened
from rowpick.schedule.attempts import begin_attempt, end_attempt, turn_to_run
from rowpick.schedule.job import IF_MISSED
from rowpick.schedule.lapses import report_death
from rowpick.schedule.news import leave_news
from rowpick.schedule.records import record_of, take_owed_run
from rowpick.system.error_log import log_error
from rowpick_app.terminal import Exit

_LATE = timedelta(minutes=2)
SECONDS_FOR_NETWORK = 30


def run_unattended(arguments: Sequence[str], run: Callable[[], int]) -> int:
    """`arguments` are a `ScheduledJob`'s. A run that ends by itself reports through `tell`."""
    named = [each for each in arguments if each.endswith(".toml")] or arguments
    recipe, now = Path(named[-1]).resolve(), datetime.now()
    record = record_of(recipe)
    if IF_MISSED in arguments and record and not record.owed(now):
        return Exit.COMPLETE
    with turn_to_run(recipe, waits=True) as has_turn:
        if not has_turn:
            text = "A run was left out, since the one before it was still going."
            leave_news(recipe, text, is_alarm=True)
            _notify(recipe, text)
            raise WrongInput(text)
        try:
            death = report_death(recipe)
            begin_attempt(recipe)
            if death:
                _notify(recipe, death, waits_for_run=True)
            if IF_MISSED in arguments and record is None:
                raise WrongInput("Rowpick's note of this schedule is lost: schedule it again.")
            if (owed := take_owed_run(recipe, now)) and now - owed > _LATE:
                # The computer has just woken, and may not be online yet.
                time.sleep(SECONDS_FOR_NETWORK)
            return run()
        except BaseException as error:
            tell(recipe, text := _explained(error), is_alarm=True)
            if not isinstance(error, KeyboardInterrupt):
                _notify(recipe, text)
            raise


def tell(recipe: Path, outcome: str, *, is_alarm: bool, is_news: bool = True) -> None:
    if is_news:
        leave_news(recipe, outcome, is_alarm=is_alarm)
    end_attempt(recipe, outcome)


def _notify(recipe: Path, failure: str, *, waits_for_run: bool = False) -> None:
    """The failure may be that nothing can be imported or sent. The window has word of it anyway."""
    with suppress(Exception):
        from rowpick.notify.addresses import kept_addresses
        from rowpick.notify.notifier import Notifier
        from rowpick.recipe.file import database_beside

        notifier = Notifier(kept_addresses(recipe), recipe.stem, database_beside(recipe))
        notifier.note_failure(failure)
        if not waits_for_run:
            notifier.send()


def _explained(error: BaseException) -> str:
    if isinstance(error, RowpickError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "The run was stopped before its end."
    return f"The run failed: {shortened(repr(error), 120)}{log_error(error)}"
