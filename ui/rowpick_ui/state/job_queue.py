"""Which piece of background work comes next: an analysis, an edit or the highlights."""

from collections import deque
from enum import Enum, IntEnum, auto

from rowpick.recipe.model import PageType
from rowpick_ui.building import page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Edit
from rowpick_ui.building.locating import has_picks
from rowpick_ui.state.window_state import WindowState


class JobKind(Enum):
    ANALYSE = auto()
    EDIT = auto()
    HIGHLIGHT = auto()


class Lag(IntEnum):
    """How far what is shown is behind the state. Each step includes those before it."""

    NONE = auto()
    HIGHLIGHTS = auto()
    """The analysis holds, but the page's elements may have moved."""
    LIVE_PAGE = auto()
    """The page's scripts have changed something that the analysis looks at."""
    EVERYTHING = auto()
    """The recipe or the page is another, so no edit can start from the analysis."""


class JobQueue:
    """A state machine that runs nothing itself, and allows one job at a time.

    A change of the window's state raises the lag, and starting a job lowers it.
    """

    def __init__(self) -> None:
        self.running: JobKind | None = None
        self.lag = Lag.NONE
        self.edits: deque[Edit] = deque()
        self.has_dropped = False
        """Whether the latest change of state has cost the user an edit that was waiting."""

    def follow(self, before: WindowState, state: WindowState) -> bool:
        """Take note of a change of state. Returns whether it has made anything lag."""
        self.has_dropped = False
        if state.url != before.url:
            lost = (each for each in self.edits if not each.outlasts_page)
            self.has_dropped = any(each.make is not page_edits.recheck for each in lost)
            self.edits = deque(each for each in self.edits if each.outlasts_page)
        if _has_more_to_check_against(before.analysis, state.analysis):
            self.edits.append(Edit(page_edits.recheck, infers=True))
        lag = _lag_from(before, state)
        self.lag = max(self.lag, lag)
        return lag is not Lag.NONE

    def start_next(self, state: WindowState) -> JobKind | None:
        """The job to do now, if there is one. For an edit, take the first of `edits`."""
        if self.running is not None or (screen := state.screen) is None:
            return None
        has_edit = bool(self.edits) and screen.is_read
        # A page that never stops changing must not keep the user's clicks waiting.
        tolerated = Lag.LIVE_PAGE if has_edit else Lag.HIGHLIGHTS
        if state.analysis is None or self.lag > tolerated:
            self.running, self.lag = JobKind.ANALYSE, Lag.HIGHLIGHTS
        elif has_edit:
            self.running = JobKind.EDIT
        elif self.lag is Lag.HIGHLIGHTS and screen.live is not None:
            self.running, self.lag = JobKind.HIGHLIGHT, Lag.NONE
        return self.running

    def finish(self) -> None:
        self.running = None


def _lag_from(before: WindowState, state: WindowState) -> Lag:
    if (
        state.work is not before.work
        or state.location is not before.location
        or state.documents is not before.documents
        or state.chosen_data is not before.chosen_data
        or state.trials is not before.trials
        or state.samples is not before.samples
        or state.chosen_page != before.chosen_page
        or state.suggestion_number != before.suggestion_number
    ):
        return Lag.EVERYTHING
    if state.snapshot is before.snapshot:
        return Lag.NONE
    page = state.analysis.context.page if state.analysis else PageType()
    if state.analysis and not state.analysis.context.place.is_on_screen:
        # What the page is may show only once its scripts have drawn it.
        return Lag.LIVE_PAGE
    may_grow = page.is_list and page.next is None
    return Lag.LIVE_PAGE if page.uses_browser or may_grow or not has_picks(page) else Lag.HIGHLIGHTS


def _has_more_to_check_against(earlier: Analysis | None, latest: Analysis | None) -> bool:
    if earlier is None or latest is None or not latest.context.clicks:
        return False
    has_more = len(latest.context.siblings) > len(earlier.context.siblings)
    return has_more and not latest.context.reads_data and latest.context.trial is None
