"""The middle of the window: the page, its data as a table, or why there is no page."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from rowpick.crawl.http.referrers import referrer_while_building
from rowpick.credentials.saved_logins import saved_login
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import first_start
from rowpick.web.failures import Failure
from rowpick.web.target import Target
from rowpick_ui.building.picks import Purpose
from rowpick_ui.editing.reader import Reader
from rowpick_ui.panels.data_view import DataView
from rowpick_ui.panels.intents import Intents
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.wanted_pages import second_pages, wanted_encodings, wanted_pages
from rowpick_ui.state.window_state import Location, WindowState
from rowpick_ui.web.browser import Browser
from rowpick_ui.widgets.controls import PlainLabel
from rowpick_ui.window.window_storage import WindowStorage

_PASSWORD_TYPED = "rowpick: a password is being typed"


class PageArea(QStackedWidget):
    """Puts what the browser and the reader report into the state, and steers both from it."""

    def __init__(self, owner: StateOwner, intents: Intents) -> None:
        super().__init__()
        self._owner, self._reader = owner, Reader(self)
        self.browser, self.data = Browser(), DataView(intents)
        self.storage = WindowStorage(owner, self.browser)
        self.no_page = PlainLabel(role="muted", wraps=True)
        self.no_page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for each in (self.browser, self.data, self.no_page):
            self.addWidget(each)
        self._language_header: str | None = None
        """The one that the page on screen was asked for with."""
        browser, picker = self.browser, self.browser.picker
        browser.moved.connect(self._move)
        browser.failed.connect(lambda why: owner.set(replace(owner.state, load_error=why)))
        browser.page.said.connect(self._note_password)
        browser.cookies.changed.connect(self._note_cookies)
        picker.snapped.connect(lambda snapshot: owner.set(owner.state.with_snapshot(snapshot)))
        picker.captured.connect(lambda found: owner.set(replace(owner.state, captures=found)))
        self._reader.arrived.connect(lambda: self._note_documents(owner.state))
        owner.listen(self._show_state)

    @property
    def is_reading(self) -> bool:
        """Whether a page that the window wants at hand has yet to come."""
        return self._reader.is_reading

    def go_to(self, address: str) -> None:
        recipe = self._owner.state.recipe_at(address)
        start = first_start(recipe)
        self._reader.read_as(recipe, self.browser.cookies.all)
        self.browser.cookies.add(saved_login(recipe) or ())
        self.storage.follow_saved(recipe)
        if recipe.http.texts:
            self.browser.page.send_headers(
                lambda url: self._reader.fetcher.access.browser_headers(start.inputs, url)
            )
        self._owner.set(replace(self._owner.state, load_error=None))
        self.browser.speak(recipe.http.language)
        self._language_header = _language_header(recipe)
        target = start.target if start.target.url == address else Target(address)
        self.browser.go_to(target, referrer_while_building(recipe, address))

    def reload(self) -> None:
        if (url := self._owner.state.url) is not None:
            self._reader.forget(url)
            self.go_to(url)

    def leave(self) -> None:
        """Nothing that was seen stays, or the same address would at first count as read."""
        state = self._owner.state.at(None).with_purpose(Purpose.COLUMN)
        self._owner.set(replace(state, snapshot=None, captures=(), documents={}))
        self.browser.leave()
        self._reader.want([])
        for url in self._reader.documents:
            self._reader.forget(url)

    def follow_language(self) -> None:
        """The page on screen has to be the one that a run would get."""
        state = self._owner.state
        if state.url is not None and state.work.recipe is not None:
            recipe = state.recipe_at(state.url)
            has_other_header = _language_header(recipe) != self._language_header
            if self.browser.speak(recipe.http.language) or has_other_header:
                self.reload()

    def follow_login(self) -> None:
        """Read the pages again, since the user has logged in or out."""
        self._want_pages(self._owner.state, is_new_login=True)
        self._note_documents(self._owner.state)

    def dispose(self) -> None:
        self._reader.stop()
        self.browser.dispose()

    def _move(self, location: Location) -> None:
        state = self._owner.state.at(location)
        self._want_pages(state)
        self._note_documents(state)

    def _want_pages(self, state: WindowState, *, is_new_login: bool = False) -> None:
        if (url := state.url) is not None:
            cookies = self.browser.cookies.all
            self._reader.read_as(state.recipe_at(url), cookies, is_new_login=is_new_login)
            self._reader.ask_robots(url)
            self._reader.want(wanted_pages(state, url), second_pages(state).keys() - {url})

    def _note_documents(self, state: WindowState) -> None:
        outcome = self._reader.outcome(state.url) if state.url else None
        failure = outcome if isinstance(outcome, Failure) else None
        self._owner.set(state.with_documents(self._reader.documents, failure))

    def _note_password(self, message: str) -> None:
        if message == _PASSWORD_TYPED:
            self._owner.set(self._owner.state.with_password_typed())

    def _note_cookies(self) -> None:
        values = [each.value for each in self.browser.cookies.all]
        self._owner.set(replace(self._owner.state, cookies=values))

    def _show_state(self, before: WindowState) -> None:
        state = self._owner.state
        is_analysed = state.analysis is not before.analysis
        if is_analysed and state.analysis is not None:
            self.data.show_analysis(state.analysis)
        self.no_page.setText(state.load_error or "")
        shown = self.no_page if state.load_error else self.browser
        self.setCurrentWidget(self.data if state.shows_data else shown)
        if is_analysed or (state.purpose, state.activity) != (before.purpose, before.activity):
            self._want_pages(state)
        if is_analysed or state.snapshot is not before.snapshot:
            self._follow_encodings(state)

    def _follow_encodings(self, state: WindowState) -> None:
        outdated = [self._reader.decode_as(*each) for each in wanted_encodings(state).items()]
        if any(outdated):
            self._want_pages(state)
            self._note_documents(state)


def _language_header(recipe: Recipe) -> str | None:
    """The Accept-Language that the user wrote among the headers, if they did."""
    return next((v for n, v in recipe.http.headers.items() if n.lower() == "accept-language"), None)
