"""Keeping the storage of the window's page and the saved login in step."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QTimer

from rowpick.credentials.login_storage import LoginStorage
from rowpick.credentials.saved_logins import renew_storage, saved_storage
from rowpick.credentials.tokens import tokens_in
from rowpick.errors import RowpickError
from rowpick.recipe.model import Recipe
from rowpick.web.storage import Storage, StorageChanges, changes_between, reported_storage
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.web.browser import Browser
from rowpick_ui.web.injection import call_script
from rowpick_ui.web.storage import StorageRestorer

_MILLISECONDS_BETWEEN_LOOKS = 1000


class WindowStorage:
    """Puts the page's storage into the state, and the saved login into the page.

    The window and its runs share one login, so a token that either renews has to reach the other.
    """

    def __init__(self, owner: StateOwner, browser: Browser) -> None:
        self._owner, self._page = owner, browser.page
        self._restorer = StorageRestorer(browser.page)
        self._saved: Storage = {}
        """The saved login as it was when the page last agreed with it."""
        self._report = ""
        browser.page.said.connect(self._restorer.hear)
        # A token comes with a new page or with a reply.
        for signal in (browser.picker.snapped, browser.picker.captured):
            signal.connect(lambda *_: self.read())
        timer = QTimer(browser.page, interval=_MILLISECONDS_BETWEEN_LOOKS)
        timer.timeout.connect(self._follow_others)
        timer.start()

    def read(self, then: Callable[[], object] = lambda: None) -> None:
        def answered(answers: list[str]) -> None:
            if answers[0] and answers[0] != self._report:
                self._report = answers[0]
                self._note(reported_storage(answers[0]))
            then()

        call_script(self._page, "stored", [], answered, in_frames=False)

    def follow_saved(self, recipe: Recipe) -> None:
        saved = saved_storage(recipe)
        news, self._saved = changes_between(self._saved, saved), saved
        self._write(news)

    def note_saved(self, recipe: Recipe) -> None:
        """The saved login has just been made from the page's."""
        self._saved = saved_storage(recipe)

    def clear(self) -> None:
        self._write(dict.fromkeys([*self._owner.state.storage, *self._saved]))
        self._saved, self._report = {}, ""
        self._owner.set(replace(self._owner.state, storage={}))

    def _write(self, changes: StorageChanges) -> None:
        if changes:
            self._restorer.restore({**self._restorer.waiting, **changes})
            self._restorer.restore_here()

    def _follow_others(self) -> None:
        """Takes what a run, or a tab that tries the page, has renewed."""
        if self._saved and (recipe := self._owner.state.work.recipe) is not None:
            # A damaged file is reported when it is next needed.
            with suppress(RowpickError):
                self.follow_saved(recipe)

    def _note(self, here: Storage) -> None:
        state, origins = self._owner.state, {key.origin for key in here}
        elsewhere = {k: v for k, v in state.storage.items() if k.origin not in origins}
        self._owner.set(replace(state, storage={**elsewhere, **here}))
        if self._saved and state.work.recipe is not None and state.activity is None:
            try:
                self._renew(state.work.recipe, here)
            except RowpickError as error:
                self._owner.warn(str(error))

    def _renew(self, recipe: Recipe, here: Storage) -> None:
        # Where a run has renewed the token meanwhile, the window's is the older one.
        if tokens_in(saved := saved_storage(recipe)) == tokens_in(self._saved) and saved:
            login = LoginStorage(recipe, saved)
            login.renew(changes_between(self._saved, here))
            renew_storage(recipe, changes_between(saved, login.items))
            self._saved = {**self._saved, **changes_between(saved, login.items)}
