"""The page in the middle of the window."""

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWebEngineCore import (
    QWebEngineDownloadRequest,
    QWebEngineLoadingInfo,
    QWebEngineProfile,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QGridLayout, QWidget

from rowpick.crawl.http.language import accept_language
from rowpick.crawl.http.referrers import Referrer
from rowpick.recipe.placeholders import SECRET_MARK
from rowpick.web.addresses import is_web
from rowpick.web.target import Target
from rowpick_ui.state.window_state import Location
from rowpick_ui.web.cookies import ProfileCookies
from rowpick_ui.web.language import speak
from rowpick_ui.web.overlay import Overlay
from rowpick_ui.web.page import WebPage, address_of, dispose, url_of, web_request
from rowpick_ui.web.picker import Outlines, Picker

_Errors, _Status = QWebEngineLoadingInfo.ErrorDomain, QWebEngineLoadingInfo.LoadStatus
_UNREACHED = (_Errors.ConnectionErrorDomain, _Errors.CertificateErrorDomain, _Errors.DnsErrorDomain)
# Most style sheets take anything up to 1,024 pixels for a tablet.
_NARROWEST_DESKTOP = 1030
_SMALLEST_FIT = 0.67


class Browser(QWidget):
    """The web view, with the overlay on top of it and the picker script inside it."""

    moved = Signal(Location)
    failed = Signal(str)
    """There is no page to show, for this reason."""

    def __init__(self) -> None:
        super().__init__()
        # With no name, a profile keeps nothing on disk.
        self._profile = QWebEngineProfile()
        self.view: QWebEngineView = QWebEngineView(self)
        self.page = WebPage(self._profile)
        self.view.setPage(self.page)
        self.overlay = Overlay(self.view, self)
        self.picker = Picker(self.page)
        self.cookies = ProfileCookies(self._profile)
        self._is_zoomed = False
        self._beside_page: str | None = None
        """An address that counts as shown, though the engine stays where it was."""
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 0, 0)
        layout.addWidget(self.overlay, 0, 0)

        self.overlay.pointed.connect(self.picker.point_at)
        self.overlay.clicked.connect(self.picker.pick_at)
        self.picker.outlined.connect(self.overlay.show_outlines)
        self._profile.downloadRequested.connect(self._stay_at_download)
        self.page.urlChanged.connect(self._tell_address)
        self.page.loadingChanged.connect(self._tell_loading)
        self.page.renderProcessTerminated.connect(lambda: self.failed.emit("The page has crashed."))

    def speak(self, language: str | None) -> bool:
        """Returns whether that is a change, which only a page that is loaded afterwards shows."""
        return speak(self._profile, accept_language(language))

    def go_to(self, target: Target, referrer: Referrer | None = None) -> None:
        self.overlay.show_outlines(Outlines())
        # An address with a secret in it is not for the address bar or the history.
        self._beside_page = target.url if SECRET_MARK.search(repr(target)) else None
        if self._beside_page is None:
            self.page.come_from(referrer)
            self.page.load(web_request(target))
        self._tell_address(url_of(target.url))

    def back(self) -> None:
        if self._beside_page is None:
            self.view.back()
        else:
            self._beside_page = None
            self._tell_address(self.page.url())

    def leave(self) -> None:
        self.page.load(QUrl("about:blank"))

    def zoom(self, steps: int | None) -> None:
        """Zoom by so many steps, or with None go back to the desktop layout that a run sees."""
        self._is_zoomed = steps is not None
        fitting = min(max(self.width() / _NARROWEST_DESKTOP, _SMALLEST_FIT), 1)
        factor = fitting if steps is None else round(self.page.zoomFactor() + steps / 10, 1)
        self.page.setZoomFactor(min(max(factor, 0.3), 3))
        self.picker.wake()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._is_zoomed:
            self.zoom(None)

    def dispose(self) -> None:
        self.picker.stop()
        dispose(self.view, self.page, self._profile)

    def _stay_at_download(self, download: QWebEngineDownloadRequest) -> None:
        """A CSV file is shown as data. Nothing is saved."""
        if is_web(address := address_of(download.url())):
            self._beside_page = address
            self._tell_address(download.url())

    def _tell_address(self, url: QUrl) -> None:
        address, passed = self._beside_page or address_of(url), self.page.redirects
        if is_web(address):
            history = self.view.history()
            earlier = self.page.url() if self._beside_page else history.backItem().url()
            redirects = frozenset(passed if address in passed else ())
            can_go_back = earlier.scheme().startswith("http")
            self.moved.emit(Location(address, redirects, can_go_back, history.canGoForward()))

    def _tell_loading(self, info: QWebEngineLoadingInfo) -> None:
        if info.status() == _Status.LoadStartedStatus:
            self._beside_page = None
        elif info.status() == _Status.LoadSucceededStatus:
            self._tell_address(self.page.url())
        elif info.status() == _Status.LoadFailedStatus and info.errorDomain() in _UNREACHED:
            self._tell_address(info.url())
            problem = f"Could not reach {info.url().host()}: check the address and the connection."
            if info.errorDomain() == _Errors.CertificateErrorDomain:
                problem = self.page.certificates.problem_at(info.url())
            self.failed.emit(problem)
