"""Tries each list that the user has picked, in a tab that nobody sees."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from rowpick import building
from rowpick.building import Trial, Verdict
from rowpick.crawl.executors.threads import Threads
from rowpick.crawl.fetcher import Fetcher
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError, contained
from rowpick.recipe.model import Recipe
from rowpick_ui.building.edits import Work
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.offscreen.engine import OffscreenEngine
from rowpick_ui.state.job_queue import JobKind
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.trials import (
    ListKey,
    Sighting,
    judged,
    key_of,
    list_on_screen,
    notice_of,
    suggested_list,
    with_source,
)
from rowpick_ui.state.wanted_pages import second_pages
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.web.cookies import ProfileCookies
from rowpick_ui.web.setup import use_proxy
from rowpick_ui.worker import MainThread

_T = TypeVar("_T")
_PAUSE = 0.05
_MOST_PAUSES = 100
_MILLISECONDS_UNTIL_AGAIN = 500


class _UnwantedError(Exception):
    """The list that is being tried has left the recipe, or its page the screen."""


class ListTrials(QObject):
    """Tries a list once, and weighs that again after each edit, since a new column may need it.

    It has a thread and a browser profile of its own, and gives way to the user's clicks. What it
    changes is one step on the undo stack, and is not done again once that has been undone.
    """

    def __init__(
        self, owner: StateOwner, editor: Editor, builder: Builder, cookies: ProfileCookies
    ) -> None:
        super().__init__(builder)
        self._owner, self._editor, self._cookies = owner, editor, cookies
        self._queue, self._main = builder.queue, MainThread(self)
        self._engine: OffscreenEngine | None = None
        self._is_open = True
        self.is_running = False
        self._due: dict[ListKey, Sighting] = {}
        self._weighed: dict[ListKey, object] = {}
        """What each list's last verdict rested on."""
        self._trials: dict[ListKey, Trial] = {}
        self._told: set[tuple[str, object]] = set()
        self._ahead: dict[tuple[Document, object], Trial] = {}
        """The trial of a suggestion that has yet to be taken, by its served page and its rows."""
        self._later = QTimer(self, singleShot=True, interval=_MILLISECONDS_UNTIL_AGAIN)
        self._later.timeout.connect(self._start)
        builder.idle.connect(self._start)
        editor.replaced.connect(self._forget)

    def close(self) -> None:
        self._is_open = False
        self._end_browser()

    @property
    def is_due(self) -> bool:
        """Whether a list is being tried, or is about to be."""
        return bool(self._due)

    def try_ahead(self) -> None:
        """Tries the suggested list, which is about to be taken. That changes nothing yet."""
        state = self._owner.state
        if self.is_running or (seen := suggested_list(state)) is None:
            return
        if (name := (seen.document, seen.page.rows or seen.page.table)) in self._ahead:
            return
        recipe, engine = state.recipe_at(seen.live.url), OffscreenEngine()
        fetcher = Fetcher(recipe, self._cookies.all, state.storage)
        give_way = partial(self._give_way, lambda now: now.url == state.url)

        def work() -> None:
            if tried := building.list_to_try(seen.page, seen.document, seen.live):
                page = tried.on_screen
                trial = building.try_list(recipe, page, seen.live, fetcher, engine, give_way)
                self._ahead = {name: trial}

        self._engine = engine
        self._begin(work, lambda _: None)

    def _begin(self, job: Callable[[], _T], then: Callable[[Future[_T]], None]) -> None:
        def finish(future: Future[_T]) -> None:
            self.is_running = False
            self._end_browser()
            then(future)
            self._start()

        self.is_running = True
        self._main.when_done(Threads().submit(contained, job, Exception), finish)

    def _forget(self) -> None:
        self._due, self._weighed, self._trials, self._told, self._ahead = {}, {}, {}, set(), {}

    def _start(self) -> None:
        state = self._owner.state
        if not self._is_open or (recipe := state.work.recipe) is None:
            return
        self._told = {each for each in self._told if key_of(state.work, each[0])}
        if (
            self._queue.running is None
            and not self._is_editing
            and (found := list_on_screen(state))
        ):
            key, seen = found
            if self._weighed.get(key) != (seen.page, seen.second is None):
                self._due[key] = seen
        self._due = {k: e for k, e in self._due.items() if key_of(state.work, k.page_name) == k}
        if self._due and self.is_held_up:
            self._later.start()
        elif self._due and not self.is_running:
            key, seen = next(iter(self._due.items()))
            seen = replace(seen, page=recipe.pages[key.page_name])
            if trial := self._ahead.pop((seen.document, key.rows), None):
                self._trials[key] = trial
            if key not in self._trials:
                self._engine = OffscreenEngine()
            fetcher = Fetcher(recipe, self._cookies.all, state.storage)
            job = partial(self._weigh, key, seen, recipe, fetcher)
            self._begin(job, partial(self._finish, key, seen, state.work))

    def _weigh(self, key: ListKey, seen: Sighting, recipe: Recipe, fetcher: Fetcher) -> Verdict:
        trials, engine = self._trials, self._engine
        if (tried := building.list_to_try(seen.page, seen.document, seen.live)) is None:
            return Verdict(None, None)
        if engine is not None:
            give_way = partial(self._give_way, lambda now: key_of(now.work, key.page_name) == key)
            trial = building.try_list(recipe, tried.on_screen, seen.live, fetcher, engine, give_way)
            trials[key] = trial
        return judged(tried, trials[key], seen)

    def _give_way(self, is_wanted: Callable[[WindowState], bool]) -> None:
        """A request that the user waits for gets the host's next turn."""
        for _ in range(_MOST_PAUSES):
            state = self._owner.state
            if not self._is_open or not is_wanted(state):
                raise _UnwantedError
            is_read = state.screen is None or state.screen.is_read
            if (
                is_read
                and not self._is_editing
                and second_pages(state).keys() <= {*state.documents}
            ):
                return
            time.sleep(_PAUSE)

    @property
    def _is_editing(self) -> bool:
        return bool(self._queue.edits) or self._queue.running is JobKind.EDIT

    @property
    def is_held_up(self) -> bool:
        """A dialog gives back the recipe that it was opened with."""
        is_asking = QApplication.activeModalWidget() is not None
        return self._is_editing or is_asking or self._owner.state.activity is not None

    def _finish(self, key: ListKey, seen: Sighting, work: Work, future: Future[Verdict]) -> None:
        if self._is_open and work is self._owner.state.work and not self.is_held_up:
            self._due.pop(key, None)
            self._weighed[key] = seen.page, seen.second is None
            with suppress(RowpickError, _UnwantedError):
                self._tell(key, future.result())

    def _tell(self, key: ListKey, verdict: Verdict) -> None:
        before, (source, note), name = self._owner.state, verdict, key.page_name
        source = None if (name, source and source.kind) in self._told else source
        note = None if (name, note) in self._told else note
        if source is None and note is None:
            return
        self._told |= {(name, source and source.kind), (name, note)}
        if source is not None:
            work = with_source(before.work, name, source)
            self._trials[key_of(work, name) or key] = self._trials[key]
            self._editor.apply("read the whole list", work)
        self._owner.notify(notice_of(Verdict(source, note), before))

    def _end_browser(self) -> None:
        if self._engine is not None:
            self._engine.dispose()
            self._engine = None
            # The recipe's proxy holds for the whole process, and the window's page has none.
            use_proxy(None)
