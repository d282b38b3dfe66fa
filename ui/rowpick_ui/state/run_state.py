"""How the recipe's runs stand, and what can be done about them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from rowpick.crawl.run.progress import Progress
from rowpick.recipe.model import Recipe
from rowpick.store.problems import Problem
from rowpick.store.runs import digest_of_starts
from rowpick_ui.results.stored import Stored


class RunPhase(Enum):
    """The one thing about the runs that the guidance should speak of."""

    NONE = auto()
    DUE = auto()
    RUNNING = auto()
    TRYING = auto()
    TRIED = auto()
    TRIAL_FAILED = auto()
    PAUSED = auto()
    COMPLETE = auto()
    REPEATED = auto()
    """Complete, with an earlier run to compare it with."""
    ALARMED = auto()
    UNSENT = auto()
    """Complete, but its message could not be sent."""
    FAILED_PAGES = auto()
    PAGES_IN_DOUBT = auto()
    LISTS_GO_ON = auto()
    SITE_CHANGED = auto()
    LOGGED_OUT = auto()
    COLUMNS_CHANGED = auto()


@dataclass(frozen=True)
class RunState:
    """What the database and the run's process say, set against the recipe as it now stands."""

    recipe: Recipe | None = None
    stored: Stored = field(default_factory=Stored)
    progress: Progress | None = None
    """It is None unless a run is going."""
    is_due: bool = False
    """Whether a run has been asked for, and waits for the window's checks of the recipe."""
    is_trial: bool = False
    """Whether a trial is going or is on show, in place of the runs."""
    is_stopping: bool = False
    was_given_up: bool = False
    """The user chose Stop rather than Pause, so Run starts from the beginning."""
    just_finished: int | None = None
    """The number of the run that last came to its end in this window."""

    @property
    def is_running(self) -> bool:
        return self.progress is not None

    @property
    def can_start(self) -> bool:
        return not self.is_running and self.recipe is not None and self.recipe.has_columns

    @property
    def is_fresh(self) -> bool:
        """Whether the run on show has just been made in this window, of this very recipe."""
        is_latest = self.stored.shown == self.stored.latest and not self.is_trial
        return self._is_news and self._is_same_recipe and is_latest

    @cached_property
    def can_resume(self) -> bool:
        latest, recipe = self.stored.latest, self.recipe
        return bool(not self.is_running and latest and recipe and latest.can_resume_as(recipe))

    @cached_property
    def can_retry(self) -> bool:
        if self.stored.latest is None or self.stored.latest.is_offline or not self._is_same_recipe:
            return False
        return any(each.can_retry for each in self._open_problems)

    @property
    def can_apply_to_saved(self) -> bool:
        return self.can_start and self._has_saved_pages

    @cached_property
    def can_accept(self) -> bool:
        return any(each.is_change for each in self._open_problems)

    @cached_property
    def can_repair(self) -> bool:
        # A next link that the selector no longer finds is mended like a column.
        is_cut = any(each.doubt == "cut" for each in self._open_problems)
        return self.can_accept or (is_cut and self.stored.has_earlier)

    @cached_property
    def phase(self) -> RunPhase:
        if self.is_running:
            return RunPhase.TRYING if self.is_trial else RunPhase.RUNNING
        if self.is_due:
            return RunPhase.DUE
        if self.can_resume and not self.was_given_up:
            return RunPhase.PAUSED
        if not self._is_same_recipe:
            return RunPhase.COLUMNS_CHANGED if self._has_saved_pages else RunPhase.NONE
        if self.is_trial:
            return self._phase_after_trial
        if remedy := self._phase_with_remedy():
            return remedy
        if not self._is_news:
            return RunPhase.NONE
        if self.stored.has_alarm:
            return RunPhase.UNSENT if self.stored.is_complete else RunPhase.ALARMED
        return RunPhase.REPEATED if self.stored.has_earlier else RunPhase.COMPLETE

    @property
    def _phase_after_trial(self) -> RunPhase:
        if not self._is_news:
            return RunPhase.NONE
        return RunPhase.TRIAL_FAILED if self.stored.has_alarm else RunPhase.TRIED

    def _phase_with_remedy(self) -> RunPhase | None:
        alarms = [each for each in self.stored.problems if each.is_alarm]
        if any(each.needs_login for each in alarms):
            return RunPhase.LOGGED_OUT if self._is_news else RunPhase.NONE
        if self.can_retry and any(each.can_retry and not each.doubt for each in alarms):
            return RunPhase.FAILED_PAGES
        if self.can_retry and any(each.doubt == "misfit" for each in alarms):
            return RunPhase.PAGES_IN_DOUBT
        if self.can_repair and any(each.is_change for each in alarms):
            return RunPhase.SITE_CHANGED
        if self.can_retry and any(each.doubt == "cut" for each in alarms):
            return RunPhase.PAGES_IN_DOUBT
        is_unpaged = any(each.doubt == "unpaged" for each in self.stored.problems)
        return RunPhase.LISTS_GO_ON if is_unpaged and self._is_news else None

    @property
    def _open_problems(self) -> list[Problem]:
        """Only the latest run's problems can still be settled, and only once it has stopped."""
        stored = self.stored
        is_latest = stored.latest is not None and stored.shown in (None, stored.latest)
        return stored.problems if is_latest and not (self.is_running or self.is_trial) else []

    @cached_property
    def _is_same_recipe(self) -> bool:
        latest = self.stored.latest
        return bool(latest and self.recipe and latest.reads_like(self.recipe))

    @cached_property
    def _has_saved_pages(self) -> bool:
        shown = self.stored.shown
        return bool(shown and self.recipe and shown.starts == digest_of_starts(self.recipe))

    @property
    def _is_news(self) -> bool:
        return self.stored.latest is not None and self.stored.latest.id == self.just_finished
