"""QtWebEngine as the library's browser: Qt has the main thread, and the work has another."""

import os
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QSize, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWebEngineCore import QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from rowpick import __version__
from rowpick.browse.engine import Engine, Rules, Tab, Traffic
from rowpick.crawl.executors.threads import Threads
from rowpick.crawl.http.messages import CRAWLER_NAME
from rowpick.crawl.http.open_files import browser_may_keep_connections
from rowpick.web.cookies import Cookie
from rowpick.web.target import Target
from rowpick_ui.offscreen.guarded_page import GuardedPage
from rowpick_ui.web.cookies import ProfileCookies
from rowpick_ui.web.injection import call_script
from rowpick_ui.web.language import speak
from rowpick_ui.web.page import dispose
from rowpick_ui.web.setup import allow_root, use_proxy
from rowpick_ui.worker import MainThread

_T = TypeVar("_T")
_SCREEN = QSize(1280, 900)
# A page grows by about 1.5 MB with each load, and gives that back only when it is replaced.
_LOADS_PER_PAGE = 25
_SECONDS_FOR_COOKIES = 1
_SECONDS_FOR_A_REPLACEMENT = 0.05


def with_browser(work: Callable[[Engine], _T]) -> _T:
    """Call on the main thread."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    flags = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")
    own = "--disable-gpu --disable-background-networking --log-level=3"
    if not browser_may_keep_connections():
        # Only in HTTP/1 can a request ask for its connection to be closed.
        own += " --disable-http2"
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = f"{own} {flags}"
    allow_root()
    qInstallMessageHandler(lambda *_: None)
    _application = QApplication.instance() or QApplication(["rowpick"])
    engine, loop = OffscreenEngine(), QEventLoop()
    outcome = Threads().submit(work, engine)
    # Python handles a signal such as Ctrl-C only when the main thread runs some Python.
    heartbeat = QTimer(interval=20)
    heartbeat.timeout.connect(lambda: loop.quit() if outcome.done() else None)
    heartbeat.start()
    loop.exec()
    engine.dispose()
    return outcome.result()


class OffscreenEngine:
    """The library's `Engine`. It lends tabs to other threads, and does their work on Qt's."""

    def __init__(self) -> None:
        self.main_thread = MainThread()
        # With no name, a profile keeps nothing on disk.
        self._profile = QWebEngineProfile()
        agent = f"{self._profile.httpUserAgent()} {CRAWLER_NAME}/{__version__}"
        self._profile.setHttpUserAgent(agent)
        self._cookies = ProfileCookies(self._profile)
        self._views: dict[GuardedPage, QWebEngineView] = {}
        self._spare: list[GuardedPage] = []

    def open_tab(
        self, rules: Rules, cookies: Sequence[Cookie], proxy: str | None, *, is_unused: bool
    ) -> Tab:
        page = self.main_thread.run(lambda: self._page_for(rules, cookies, proxy, is_unused))
        deadline = time.monotonic() + _SECONDS_FOR_COOKIES
        while any(map(self._cookies.lacks, cookies)) and time.monotonic() < deadline:
            time.sleep(0.005)
        return _OffscreenTab(self, page)

    def changed_cookies(self) -> list[Cookie]:
        if self.main_thread.run(lambda: self._cookies.has_removals):
            # A cookie is replaced in two reports, and the second may still be on its way.
            time.sleep(_SECONDS_FOR_A_REPLACEMENT)
        return self.main_thread.run(self._cookies.take_changes)

    def release(self, page: GuardedPage, *, is_broken: bool) -> None:
        self.guard(page, is_on=False)
        page.rules = None
        if is_broken or page.loads >= _LOADS_PER_PAGE:
            dispose(self._views.pop(page), page)
        else:
            self._spare.append(page)

    def guard(self, page: GuardedPage, *, is_on: bool) -> None:
        pop_up, page.pop_up = page.pop_up, None
        page.is_guarded, page.question = is_on, None
        if pop_up is not None:
            self.release(pop_up, is_broken=True)

    def dispose(self) -> None:
        self.main_thread.blockSignals(True)
        QCoreApplication.removePostedEvents(self.main_thread)
        for page, view in self._views.items():
            dispose(view, page)
        dispose(self._profile)

    def _page_for(
        self, rules: Rules, cookies: Sequence[Cookie], proxy: str | None, is_unused: bool
    ) -> GuardedPage:
        if not self._views:
            use_proxy(proxy)
        speak(self._profile, rules.accept_language)
        if is_unused and self._spare:
            self.release(self._spare.pop(), is_broken=True)
        page = self._spare.pop() if not is_unused and self._spare else self._new_page()
        page.rules, page.certificates.proxy = rules, proxy
        self._cookies.add(cookies)
        return page

    def _new_page(self) -> GuardedPage:
        page = GuardedPage(self._profile, self._new_page)
        # Scrolling, and the observers that endless lists use, work only in a view that is shown.
        view = self._views[page] = QWebEngineView()
        view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        # Qt closes the user's open menu whenever any other kind of window is shown.
        view.setWindowFlag(Qt.WindowType.Tool)
        view.setPage(page)
        view.resize(_SCREEN)
        view.show()
        return page


class _OffscreenTab:
    def __init__(self, engine: OffscreenEngine, page: GuardedPage) -> None:
        self._engine, self._page, self._main = engine, page, engine.main_thread

    @property
    def traffic(self) -> Traffic:
        return self._page.traffic

    def load(self, target: Target) -> None:
        self._main.run(lambda: self._page.open(target))

    def before_acting(self) -> None:
        self._main.run(self._page.before_acting)

    def call(self, function: str, *arguments: object, seconds: float, in_frames: bool) -> list[str]:
        def start(deliver: Callable[[list[str]], None]) -> None:
            if self._page.loads:
                call_script(self._page, function, arguments, deliver, in_frames=in_frames)
            else:
                deliver([""])

        return self._main.wait(start, seconds)

    def guard(self, *, is_on: bool) -> None:
        self._main.run(lambda: self._engine.guard(self._page, is_on=is_on))

    def pop_up(self) -> Tab | None:
        page = self._page.pop_up
        return None if page is None else _OffscreenTab(self._engine, page)

    def question(self) -> str | None:
        return self._page.question

    def close(self, *, is_broken: bool = False) -> None:
        self._main.post(lambda: self._engine.release(self._page, is_broken=is_broken))
