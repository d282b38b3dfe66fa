"""Trying a click in a few rows of the page that the user is looking at."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest

from rowpick.browse.driver import Driver
from rowpick.building import try_click
from rowpick.crawl.executors.threads import Threads
from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.errors import RowpickError
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import first_start
from rowpick.web.target import Target
from rowpick_ui.building import row_clicks
from rowpick_ui.building.edits import Change, Edit, Notice, Offer
from rowpick_ui.building.row_trials import OwnClick, Press, RowTrial
from rowpick_ui.commands import Command
from rowpick_ui.dialogs.secrets import has_its_secrets
from rowpick_ui.state.jobs import edit_context
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import Activity, WindowState
from rowpick_ui.web.click_watcher import ClickWatcher
from rowpick_ui.web.recorder import ActionRecorder
from rowpick_ui.web.replay import Replayer, arrive
from rowpick_ui.widgets.message_boxes import choose
from rowpick_ui.window.workbench import Workbench
from rowpick_ui.worker import MainThread

_T = TypeVar("_T")
_EVERY_ROW = Offer(Command.DO_FOR_EVERY_ROW.caption, Command.DO_FOR_EVERY_ROW)
_PICK = Offer(Command.PICK.caption, Command.PICK)
_GO_AHEAD = "Press It in Every Row"


class RowClicking:
    """Makes the trials that edits ask for, on another thread, with a run's own code."""

    def __init__(self, owner: StateOwner, bench: Workbench, recorder: ActionRecorder) -> None:
        self._owner, self._bench, self._recorder = owner, bench, recorder
        self._tab, self._main = Replayer(bench.page.browser), MainThread(bench)
        self.watcher = ClickWatcher(bench.page.browser.page, bench.page.browser.picker)
        self.watcher.clicked.connect(self._note_click)
        bench.builder.applied.connect(self._follow_up)
        bench.page.browser.page.newWindowRequested.connect(self._open_here)
        owner.listen(self._watch)
        self._is_wanted = False

    def abandon(self) -> None:
        """What is under way was for a recipe that is no longer open."""
        self._is_wanted = False

    def repeat_own_click(self) -> None:
        """What was recorded before that click stays as steps. The click itself is no step."""
        if (own := self._owner.state.own_click) is None:
            return
        parts = [each.snapshot.parts[-1] for each in self._recorder.actions]
        if own.snapshot.parts[0] in parts:
            del self._recorder.actions[parts.index(own.snapshot.parts[0]) :]
        self._bench.set_purpose()
        edit = Edit(partial(row_clicks.for_every_row, own), infers=True, outlasts_page=True)
        self._bench.intents.edited.emit(edit)

    def go_back(self) -> None:
        """Show the list again, as it was before the clicks."""
        state = self._owner.state
        if state.trials and state.work.recipe is not None:
            press, recipe = state.trials[-1].press, state.work.recipe
            self._owner.set(state.with_trial_open(False))
            self._drive(
                Activity.REPLAYING, lambda driver: _load(driver, press, recipe), lambda _: None
            )

    def _watch(self, _before: WindowState) -> None:
        state = self._owner.state
        is_browsing = state.purpose is None and state.activity in (None, Activity.RECORDING)
        self.watcher.set_on(is_browsing)

    def _note_click(self, snapshot: Snapshot, spot: Spot) -> None:
        def keep(own: OwnClick | None) -> None:
            state = self._owner.state
            leave = Offer("Stop recording", Command.RECORD) if state.is_recording else _PICK
            notice = Notice("You clicked in a row.", (_EVERY_ROW, leave), is_final=True)
            if own is not None:
                notice = replace(notice, outlasts_page=True)
                self._owner.set(replace(state, own_click=own, notice=notice))

        analysis = self._owner.state.analysis
        if analysis and analysis.context.place.is_on_screen and analysis.context.page.is_list:
            place = edit_context(self._owner.state).place
            own = OwnClick(
                replace(place, screen=replace(place.screen, live=snapshot)), snapshot, spot
            )
            self._bench.builder.ask(partial(row_clicks.in_a_row, own), keep)

    def _follow_up(self, change: Change) -> None:
        press, recipe = change.press, self._owner.state.work.recipe
        if press is None or recipe is None or not has_its_secrets(recipe, self._bench):
            return
        if press.unsafe is not None:
            question = (
                f"“{press.unsafe}” looks as if it buys, deletes or sends something. Rowpick would "
                "really press it: in a few rows now, and in every row of every run."
            )
            if choose(self._bench, question, "Do Not Press It", _GO_AHEAD) != _GO_AHEAD:
                return
            press = replace(press, is_confirmed=True)
        self._owner.set(self._owner.state.with_trial_open(False))
        self._drive(
            Activity.CLICKING_IN_ROWS, lambda driver: _try(driver, press, recipe), self._keep
        )

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        """The window opens a new tab's page in its own, but otherwise only for a person's click."""
        is_trying = self._owner.state.activity is Activity.CLICKING_IN_ROWS
        if is_trying and not request.isUserInitiated():
            self._bench.page.browser.page.load(request.requestedUrl())

    def _keep(self, trial: RowTrial) -> None:
        state = self._owner.state.with_snapshot(trial.shown)
        self._owner.set(replace(state, trials=(*state.trials, trial), chosen_page=None))

    def _drive(
        self, activity: Activity, work: Callable[[Driver], _T], then: Callable[[_T], None]
    ) -> None:
        def end(outcome: Future[_T]) -> None:
            picker.is_paused = False
            picker.wake()
            self._owner.set(self._owner.state.with_activity(None))
            try:
                if self._is_wanted:
                    then(outcome.result())
            except (RowpickError, TimeoutError) as error:
                self._owner.warn(str(error) or "The page does not answer.")

        state, picker = self._owner.state, self._bench.page.browser.picker
        if state.activity is None and state.work.recipe is not None:
            picker.is_paused = self._is_wanted = True
            driver = Driver(self._tab, state.work.recipe.crawl.timeout, in_frames=True)
            self._owner.set(state.with_activity(activity))
            self._main.when_done(Threads().submit(lambda: work(driver)), end)


def _load(driver: Driver, press: Press, recipe: Recipe) -> None:
    start = first_start(recipe)
    steps = [step for step in press.page.steps if not step.brings_more]
    is_start = start.page_type == press.page_name and not recipe.pages[press.page_name].seen_at
    target = start.target if steps and is_start else Target(press.screen.url)
    arrive(driver, target, steps, {**start.inputs, **press.screen.typed})
    driver.settle()


def _try(driver: Driver, press: Press, recipe: Recipe) -> RowTrial:
    def load() -> None:
        _load(driver, press, recipe)

    if press.needs_loading:
        load()
    tried, untouched = try_click(
        driver,
        press.page,
        press.click,
        press.place,
        load,
        delay=recipe.crawl.delay,
        is_confirmed=press.is_confirmed,
    )
    press = replace(press, screen=replace(press.screen, live=untouched))
    return RowTrial(press, tried, driver.snapshot)
