"""The state of the window, and the ways in which it changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from rowpick.browse.choices.samples import Samples
from rowpick.browse.driver import Capture
from rowpick.crawl.run.estimate import Estimate
from rowpick.credentials.tokens import has_access_token, tokens_in
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Document
from rowpick.recipe.model import Recipe
from rowpick.recipe.page_names import renamed_page_types
from rowpick.web.addresses import host_of, is_web, origin_of
from rowpick.web.failures import Failure
from rowpick.web.storage import Storage
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Change, Notice, Work
from rowpick_ui.building.locating import Screen, data_address, follows_the_user
from rowpick_ui.building.picks import Purpose
from rowpick_ui.building.row_trials import OwnClick, RowTrial
from rowpick_ui.state.readiness import suggestion_to_take
from rowpick_ui.state.run_state import RunState


class Activity(Enum):
    """Something that the user has begun in the page, and that keeps them from picking."""

    RECORDING = auto()
    REPLAYING = auto()
    LOGGING_IN = auto()
    CLICKING_IN_ROWS = auto()


@dataclass(frozen=True)
class Location:
    """Where the browser is."""

    url: str
    redirected_from: frozenset[str] = frozenset()
    can_go_back: bool = False
    can_go_forward: bool = False


@dataclass(frozen=True, eq=False)
class WindowState:
    """All that the window knows. Each fact is here once, and the rest is worked out from them."""

    new_recipe: Callable[[str], Recipe]
    """Gives the empty recipe that starts at an address."""
    work: Work = field(default_factory=Work)
    undo_label: str | None = None
    redo_label: str | None = None
    run: RunState = field(default_factory=RunState)
    estimate: Estimate | None = None
    """What a new run would take. It is made in the background."""

    # What the browser has reported.
    is_on_a_page: bool = False
    """Otherwise the start screen is shown."""
    location: Location | None = None
    load_error: str | None = None
    snapshot: Snapshot | None = None
    """The latest, which may still be of the page before."""
    captures: Sequence[Capture] = ()
    cookies: Sequence[str] = ()
    storage: Storage = field(default_factory=dict, repr=False)
    typed: Mapping[str, str] = field(default_factory=dict)
    samples: Samples = field(default_factory=Samples)
    due_samples: str | None = None
    """The page type whose choices are about to be tried."""
    password_pages: Mapping[str, str] = field(default_factory=dict)
    """By host, the page that last showed a box for a password."""
    hosts_with_password: frozenset[str] = frozenset()
    """Those where the user may have logged in."""
    browser_encodings: Mapping[str, str | None] = field(default_factory=dict)
    """By address, what the browser chose for a page that names none."""

    # What the crawler's own requests have given, and what the recipe makes of it.
    documents: Mapping[str, Document] = field(default_factory=dict)
    chosen_data: Mapping[str, Document] = field(default_factory=dict)
    """What the choice of a source fetched, so that the next click need not wait for `documents`."""
    failure: Failure | None = None
    """Why a run would not get the page on screen."""
    analysis: Analysis | None = None
    """It is made in the background, so it may lag behind the rest."""

    # What the user is doing.
    purpose: Purpose | None = Purpose.COLUMN
    """What the next click is for. It is None while the user browses."""
    activity: Activity | None = None
    selected: str | None = None
    """The name of the selected column."""
    chosen_page: str | None = None
    """The page type to edit, whatever is on screen, until the user goes elsewhere."""
    suggestion_number: int = 0
    trials: tuple[RowTrial, ...] = ()
    """The clicks that have been tried in a few rows, the latest last."""
    own_click: OwnClick | None = None
    """The user's latest click in a row of the page itself, until the next edit."""
    notice: Notice | None = None
    """What the last click or edit did."""

    @property
    def url(self) -> str | None:
        return self.location.url if self.location else None

    @property
    def is_recording(self) -> bool:
        return self.activity is Activity.RECORDING

    @property
    def can_run(self) -> bool:
        """A suggestion is enough, since the run takes it first."""
        if self.run.is_running or self.run.is_due:
            return False
        return self.run.can_start or suggestion_to_take(self.analysis) is not None

    @property
    def can_export(self) -> bool:
        """Where there are no rows yet, the export waits for a run."""
        has_rows = self.run.stored.rows > 0 or self.run.is_running
        return self.can_run or (has_rows and not self.run.is_due)

    @property
    def screen(self) -> Screen | None:
        """The part of these facts that is about the page on screen."""
        if self.location is None:
            return None
        url, recipe = self.location.url, self.work.recipe
        data_url = data_address(recipe) if recipe else None
        stored = {key: value for key, value in self.storage.items() if key.origin == origin_of(url)}
        return Screen(
            url,
            self.location.redirected_from,
            served=self.documents.get(url),
            is_read=url in self.documents or self.failure is not None,
            live=self.snapshot if self.snapshot and self.snapshot.url == url else None,
            data={**self.chosen_data, **self.documents}.get(data_url or ""),
            captures=self.captures,
            cookies=[*self.cookies, *tokens_in(stored).values()],
            has_token=has_access_token(stored),
            typed=self.typed,
            password_page=self.password_pages.get(host_of(url)),
            has_had_password=host_of(url) in self.hosts_with_password,
            encoding=self.browser_encodings.get(url),
            samples=self.samples,
        )

    @property
    def shows_data(self) -> bool:
        """Whether a table of the address's data stands in the browser's place."""
        if self.analysis is None or self.analysis.data is None:
            return False
        screen = self.analysis.context.place.screen
        return screen.is_data and screen.url == self.url

    def recipe_at(self, url: str) -> Recipe:
        """The open recipe. Until something has been picked, it starts wherever the user is."""
        recipe = self.work.recipe
        if recipe is None:
            return self.new_recipe(url)
        return recipe.changed(start=(url,)) if follows_the_user(recipe) else recipe

    def with_work(self, work: Work) -> "WindowState":
        """An edit, an Undo or a Redo outdates what was said of the one before."""
        state = replace(self, work=work, run=replace(self.run, recipe=work.recipe), notice=None)
        before, after = self.work.recipe, work.recipe
        if not (before and after and (renamed := renamed_page_types(before, after))):
            return state
        trials = tuple(replace(e, press=e.press.under_new_names(renamed)) for e in self.trials)
        chosen = renamed.get(self.chosen_page or "", self.chosen_page)
        return replace(state, trials=trials, chosen_page=chosen)

    def with_other_recipe(self, recipe: Recipe | None) -> "WindowState":
        """This ends a recording, whose steps must not go into the other recipe."""
        state = self.with_work(Work(recipe)).with_purpose(Purpose.COLUMN)
        return replace(state, analysis=None, chosen_page=None, trials=(), own_click=None)

    def with_outcome_of(self, change: Change) -> "WindowState":
        typed = self.typed if change.typed is None else change.typed
        selected = self.selected if change.column is None else change.column
        data = self.chosen_data if change.data is None else change.data
        state = self if change.opens_trial is None else self.with_trial_open(change.opens_trial)
        state = replace(state, own_click=None, due_samples=change.tries)
        return replace(
            state, notice=change.notice, selected=selected, typed=typed, chosen_data=data
        )

    def with_trial_open(self, is_open: bool) -> "WindowState":
        if not self.trials or self.trials[-1].is_open == is_open:
            return self
        latest = replace(self.trials[-1], is_open=is_open)
        return replace(self, trials=(*self.trials[:-1], latest), chosen_page=None)

    def with_run(self, run: RunState) -> "WindowState":
        """The start or end of a run outdates what was said before it."""
        notice = self.notice if run.is_running == self.run.is_running else None
        return replace(self, run=run, notice=notice)

    def with_purpose(self, purpose: Purpose | None) -> "WindowState":
        """Any choice ends a recording, and only picking ends a login. A replay ends by itself."""
        ends_login = self.activity is Activity.LOGGING_IN and purpose is not None
        activity = None if ends_login or self.is_recording else self.activity
        return replace(self, purpose=purpose, activity=activity, notice=None)

    def with_activity(self, activity: Activity | None) -> "WindowState":
        purpose = Purpose.COLUMN if activity is None else None
        return replace(self, purpose=purpose, activity=activity, notice=None)

    def at(self, location: Location | None) -> "WindowState":
        """What was chosen or said about one page does not hold for another."""
        state = replace(self, location=location)
        if state.url == self.url:
            return state
        # A click in a row may lead to another page, but no further.
        own = self.own_click if self.own_click and self.own_click.snapshot.url == self.url else None
        notice = (
            self.notice if self.notice and self.notice.stays and own is self.own_click else None
        )
        state = replace(state, load_error=None, failure=None, notice=notice, own_click=own)
        return replace(state, chosen_data={}, chosen_page=None, suggestion_number=0)

    def with_documents(
        self, documents: Mapping[str, Document], failure: Failure | None = None
    ) -> "WindowState":
        return replace(self, documents=documents, failure=failure)._noting_encoding()

    def with_snapshot(self, snapshot: Snapshot) -> "WindowState":
        pages = dict(self.password_pages)
        if is_web(snapshot.url) and any('"type":"password"' in part for part in snapshot.parts):
            pages[host_of(snapshot.url)] = snapshot.url
        return replace(self, snapshot=snapshot, password_pages=pages)._noting_encoding()

    def with_password_typed(self) -> "WindowState":
        """A site's login page may have sent the user to another site for it."""
        here = [host_of(self.url)] if self.url else []
        hosts = self.hosts_with_password.union(self.password_pages, here)
        return replace(self, hosts_with_password=hosts)

    def _noting_encoding(self) -> "WindowState":
        """Once the page has been read again in this encoding, it no longer shows the need."""
        screen = self.screen
        if not (screen and screen.live and screen.served and screen.served.is_encoding_guessed):
            return self
        chosen = None if screen.is_data else screen.live.encoding
        return replace(self, browser_encodings={**self.browser_encodings, screen.url: chosen})
