"""The middle of the window: the page or its data, and all that is known of what is shown."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget

from rowpick.addresses import host_of, is_web
from rowpick.browse.driver import Capture
from rowpick.crawl.http.referrers import referrer_while_building
from rowpick.document.snapshot import Snapshot
from rowpick.failures import Failure
from rowpick.logins import saved_login
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import first_start
from rowpick.target import Target
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Notice, Offer
from rowpick_ui.building.locating import Screen, first_address, has_picks, is_blank
from rowpick_ui.commands import Command
from rowpick_ui.editing.builder import Builder
from rowpick_ui.editing.editor import Editor
from rowpick_ui.editing.hands import Hands
from rowpick_ui.editing.reader import Reader
from rowpick_ui.look.widgets import Label
from rowpick_ui.panels.data_view import DataView
from rowpick_ui.web.browser import Browser

_TRY_AGAIN = (Offer("Try again", Command.RELOAD),)
# A browser, or a login, may still get such a page.
_FOR_PLAIN_REQUESTS_ONLY = (401, 403)


class Stage(QStackedWidget):
    moved = Signal(str)
    changed = Signal()

    def __init__(self, editor: Editor, reader: Reader, builder: Builder) -> None:
        super().__init__()
        self._editor, self._reader, self._builder = editor, reader, builder
        self.browser, self.data = Browser(), DataView()
        self.no_page = Label(role="muted", wraps=True)
        self.no_page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for each in (self.browser, self.data, self.no_page):
            self.addWidget(each)
        self.hands = Hands(self.browser, builder, editor)
        self.is_picking = False
        self._shown: Screen | None = None
        self._language_header: str | None = None
        self._captures: Sequence[Capture] = ()
        self._password_pages: dict[str, str] = {}
        self._browser_encodings: dict[str, str | None] = {}
        """For the pages that name none."""
        self.browser.moved.connect(self._look_at)
        self.browser.failed.connect(self._show_no_page)
        self.browser.probe.snapped.connect(self._see)
        self.browser.probe.captured.connect(self._note_captures)
        self.hands.login_changed.connect(self._read_again)
        editor.changed.connect(self._follow_language)
        reader.arrived.connect(self._update_screen)
        builder.marked.connect(self.browser.probe.mark)
        builder.analysed.connect(self._show_analysis)
        self.data.requested.connect(builder.request)

    @property
    def trouble(self) -> Notice | None:
        """Why nothing can be picked here."""
        outcome = self._reader.outcome(self._shown.url) if self._shown else None
        if isinstance(outcome, Failure) and not self._may_pass_in_browser(outcome):
            is_barred = outcome.cause == "barred"
            text = (
                f"{outcome.message} Rowpick obeys that, so a run cannot read it."
                if is_barred
                else outcome.message
            )
            offers = (
                (Offer("Settings…", Command.SETTINGS),)
                if outcome.cause is None and outcome.status is None
                else ()
            )
            return Notice(text, () if is_barred else (*_TRY_AGAIN, *offers), is_warning=True)
        if self.currentWidget() is self.no_page:
            return Notice(self.no_page.text(), _TRY_AGAIN, is_warning=True)
        return None

    def go_to(self, address: str) -> None:
        recipe = self._builder.recipe_at(address)
        start = first_start(recipe)
        self._reader.read_as(recipe, self.browser.cookies.all)
        self.browser.cookies.add(saved_login(recipe) or ())
        if recipe.http.texts:
            self.browser.page.send_headers(
                lambda url: self._reader.access.browser_headers(start.inputs, url)
            )
        self.setCurrentWidget(self.browser)
        self.browser.speak(recipe.http.language)
        self._language_header = _language_header(recipe)
        target = start.target if start.target.url == address else Target(address)
        self.browser.go_to(target, referrer_while_building(recipe, address))

    def reload(self) -> None:
        if self._shown is not None:
            self._reader.forget(self._shown.url)
            self.go_to(self._shown.url)

    def leave(self) -> None:
        self._shown = None
        self.hands.finish()
        self.browser.leave()
        self._reader.want([])

    def want_pages(self) -> None:
        if self._shown is None:
            return
        url, analysis = self._shown.url, self._builder.analysis
        recipe = self._builder.recipe_at(url)
        # A page that the user only passes through is not fetched a second time.
        is_on_its_site = not is_blank(recipe) and host_of(url) == host_of(first_address(recipe))
        is_wanted = self.is_picking or (is_on_its_site and self.hands.activity is None)
        self.browser.probe.is_mirroring = True
        self._reader.read_as(recipe, self.browser.cookies.all)
        self._reader.ask_robots(url)
        wanted = [url, *self._data_address(recipe), *(analysis.wanted_pages if analysis else ())]
        self._reader.want(wanted if is_wanted else [])

    def note_facts(self) -> None:
        """Those that only a pick needs."""
        cookies = [each.value for each in self.browser.cookies.all]
        password_page = self._password_pages.get(host_of(self._shown.url)) if self._shown else None
        self._builder.learn(
            captures=self._captures,
            cookies=cookies,
            typed=self.hands.typed,
            password_page=password_page,
            encoding=self._browser_encodings.get(self._shown.url) if self._shown else None,
        )

    def _follow_encoding(self) -> None:
        """The preview has to be decoded as a run would do it, and at first as the browser did."""
        screen, analysis = self._builder.screen, self._builder.analysis
        if (
            screen is None
            or analysis is None
            or analysis.context.place.screen.served is not screen.served
        ):
            return
        if not screen.is_read or not analysis.context.place.screen.is_read:
            return
        if screen.live and screen.served and screen.served.is_encoding_guessed:
            self._browser_encodings[screen.url] = None if screen.is_data else screen.live.encoding
        page = analysis.context.page if analysis.context.place.is_on_screen else PageType()
        chosen = None if has_picks(page) else self._browser_encodings.get(screen.url)
        own = self._data_address(analysis.context.recipe) if page.seen_at else [screen.url]
        pages = (*own, *analysis.wanted_pages)
        if [url for url in pages if self._reader.decode_as(url, page.encoding or chosen)]:
            self.want_pages()
            self._update_screen()

    def _follow_language(self) -> None:
        """The page on screen has to be the one that a run would get."""
        if self._shown is not None and self._editor.recipe is not None:
            recipe = self._builder.recipe_at(self._shown.url)
            has_other_header = _language_header(recipe) != self._language_header
            if self.browser.speak(recipe.http.language) or has_other_header:
                self.reload()

    def _may_pass_in_browser(self, failure: Failure) -> bool:
        analysis = self._builder.analysis
        if analysis is not None and analysis.context.page.uses_browser:
            return failure.cause != "barred"
        return failure.status in _FOR_PLAIN_REQUESTS_ONLY or failure.cause == "blocked"

    def _data_address(self, recipe: Recipe) -> list[str]:
        start = first_start(recipe)
        return [start.target.url] if recipe.pages[start.page_type].seen_at else []

    def _look_at(self, screen: Screen) -> None:
        if self._shown is None or screen.url != self._shown.url:
            self.setCurrentWidget(self.browser)
        self._shown = screen
        self.moved.emit(screen.url)
        self.want_pages()
        self._update_screen()

    def _see(self, snapshot: Snapshot) -> None:
        if is_web(snapshot.url) and any('"type":"password"' in part for part in snapshot.parts):
            self._password_pages[host_of(snapshot.url)] = snapshot.url
        self._builder.see(snapshot)
        self._follow_encoding()
        self.note_facts()

    def _note_captures(self, captures: list[Capture]) -> None:
        self._captures = captures
        self.note_facts()

    def _read_again(self) -> None:
        if self._shown is not None:
            recipe = self._builder.recipe_at(self._shown.url)
            self._reader.read_as(recipe, self.browser.cookies.all, is_new_login=True)
            self.want_pages()
            self._update_screen()

    def _update_screen(self) -> None:
        if (screen := self._shown) is not None:
            documents = self._reader.documents
            data = self._data_address(self._builder.recipe_at(screen.url))
            is_read = self._reader.outcome(screen.url) is not None
            self._builder.look_at(
                replace(
                    screen,
                    served=documents.get(screen.url),
                    is_read=is_read,
                    data=documents.get(data[0]) if data else None,
                )
            )
            self.note_facts()
            self.changed.emit()

    def _show_no_page(self, reason: str) -> None:
        self.no_page.setText(reason)
        self.setCurrentWidget(self.no_page)
        self.changed.emit()

    def _show_analysis(self, analysis: Analysis) -> None:
        self.data.show_analysis(analysis)
        screen = analysis.context.place.screen
        if (
            screen.is_data
            and analysis.data is not None
            and self._shown
            and screen.url == self._shown.url
        ):
            self.setCurrentWidget(self.data)
        elif self.currentWidget() is self.data:
            self.setCurrentWidget(self.browser)
        self._follow_encoding()
        self.note_facts()
        self.want_pages()


def _language_header(recipe: Recipe) -> str | None:
    """One that the user wrote among the headers."""
    return next((v for n, v in recipe.http.headers.items() if n.lower() == "accept-language"), None)
