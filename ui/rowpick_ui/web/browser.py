"""The page in the middle of the window."""

from PySide6.QtCore import QCoreApplication, QEvent, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QGridLayout, QWidget

from rowpick.addresses import is_web
from rowpick_ui.building.places import Screen
from rowpick_ui.web.glass import Glass
from rowpick_ui.web.page import WebPage, address_of, url_of
from rowpick_ui.web.probe import Frame, Probe

_CONNECTION_ERRORS = (
    QWebEngineLoadingInfo.ErrorDomain.ConnectionErrorDomain,
    QWebEngineLoadingInfo.ErrorDomain.CertificateErrorDomain,
    QWebEngineLoadingInfo.ErrorDomain.DnsErrorDomain,
)


class Browser(QWidget):
    moved = Signal(Screen)
    failed = Signal(str)
    """There is no page to show, for this reason."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        # With no name, a profile keeps nothing on disk.
        self._profile = QWebEngineProfile()
        self.view = QWebEngineView(self)
        self.page = WebPage(self._profile, self._profile)
        self.view.setPage(self.page)
        self.glass = Glass(self.view, self)
        self.probe = Probe(self.page)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 0, 0)
        layout.addWidget(self.glass, 0, 0)

        self.glass.pointed.connect(self.probe.point_at)
        self.glass.clicked.connect(self.probe.pick_at)
        self.probe.framed.connect(self.glass.show_frame)
        self.page.urlChanged.connect(self._tell_address)
        self.page.loadingChanged.connect(self._tell_loading)
        self.page.renderProcessTerminated.connect(lambda: self.failed.emit("The page has crashed."))

    def go_to(self, address: str) -> None:
        self.glass.show_frame(Frame())
        self.page.load(url_of(address))
        self._tell_address(url_of(address))

    def leave(self) -> None:
        self.page.load(QUrl("about:blank"))

    def zoom(self, steps: int | None) -> None:
        """None goes back to the page's own size."""
        factor = 1 if steps is None else round(self.page.zoomFactor() + steps / 10, 1)
        self.page.setZoomFactor(min(max(factor, 0.3), 3))
        self.probe.wake()

    def dispose(self) -> None:
        """In any other order, the engine crashes."""
        self.probe.stop()
        for part in (self.view, self.page, self._profile):
            part.blockSignals(True)
            part.deleteLater()
            QCoreApplication.sendPostedEvents(part, QEvent.Type.DeferredDelete)

    def _tell_address(self, url: QUrl) -> None:
        address, passed = address_of(url), self.page.redirects
        if is_web(address):
            self.moved.emit(Screen(address, frozenset(passed if address in passed else ())))

    def _tell_loading(self, info: QWebEngineLoadingInfo) -> None:
        has_failed = info.status() == QWebEngineLoadingInfo.LoadStatus.LoadFailedStatus
        if has_failed and info.errorDomain() in _CONNECTION_ERRORS:
            host = info.url().host()
            self._tell_address(info.url())
            self.failed.emit(f"Could not reach {host}: check the address and the connection.")
        elif info.status() == QWebEngineLoadingInfo.LoadStatus.LoadSucceededStatus:
            self._tell_address(self.page.url())
