"""The browser page that the user looks at."""

import re
from collections.abc import Callable, Mapping

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, QUrl, Signal
from PySide6.QtWebEngineCore import (
    QWebEngineHttpRequest,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEnginePermission,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)

from rowpick.addresses import is_web, resolve, without_anchor
from rowpick.crawl.http.referrers import Referrer, ReferrerOnItsWay
from rowpick.target import Target
from rowpick_ui.web.certificates import CertificateCheck
from rowpick_ui.web.headers import OwnHeaders

_BARE_PERCENT = re.compile("%(?![0-9a-fA-F]{2})")


def address_of(url: QUrl) -> str:
    """Spelt as the crawler spells it."""
    text = bytes(url.toEncoded().data()).decode()
    return without_anchor(resolve("about:blank", text) or text)


def url_of(address: str) -> QUrl:
    """Qt cannot hold a bare percent sign, and would mend one by doubling every other escape."""
    return QUrl.fromEncoded(_BARE_PERCENT.sub("%25", address).encode())


def web_request(target: Target) -> QWebEngineHttpRequest:
    request = QWebEngineHttpRequest(url_of(target.url))
    if target.content is not None:
        request.setMethod(QWebEngineHttpRequest.Method.Post)
        request.setHeader(b"Content-Type", target.content_type.encode())
        request.setPostData(target.content)
    return request


def dispose(*parts: QObject) -> None:
    """A view, its page and their profile go in this order, or the engine crashes."""
    for part in parts:
        part.blockSignals(True)
        part.deleteLater()
        QCoreApplication.sendPostedEvents(part, QEvent.Type.DeferredDelete)


def load_afresh(page: QWebEnginePage, url: QUrl) -> None:
    """In place of a navigation that is being vetoed, once that is over."""
    QTimer.singleShot(0, page, lambda: page.load(url))


class _Interceptor(QWebEngineUrlRequestInterceptor):
    def __init__(self, headers: OwnHeaders, parent: QObject) -> None:
        super().__init__(parent)
        self._headers = headers

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if is_web(address := address_of(info.requestUrl())):
            self._headers.add_to(info, address)


class WebPage(QWebEnginePage):
    said = Signal(str)
    """On its console."""

    def __init__(self, profile: QWebEngineProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        self.redirects: list[str] = []
        """The addresses that the latest navigation has passed through."""
        self.settings().setAttribute(QWebEngineSettings.WebAttribute.ErrorPageEnabled, False)
        self.setAudioMuted(True)
        self.certificates = CertificateCheck(self)
        self._own_headers = OwnHeaders()
        self._interceptor = _Interceptor(self._own_headers, self)
        self.loadFinished.connect(self._note_end)
        self.newWindowRequested.connect(self._open_here)
        self.permissionRequested.connect(QWebEnginePermission.deny)

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool, /
    ) -> bool:
        address = address_of(QUrl(url))
        if not is_main_frame:
            return not address.startswith("file:")
        if is_web(address):
            is_redirect = kind == QWebEnginePage.NavigationType.NavigationTypeRedirect
            self.redirects = [*self.redirects, address] if is_redirect else [address]
            if self._own_headers.would_stray(address, is_redirect=is_redirect):
                load_afresh(self, QUrl(url))
                return False
        return is_web(address) or address == "about:blank"

    def send_headers(self, headers_for: Callable[[str], Mapping[str, str]]) -> None:
        self._own_headers.headers_for = headers_for
        self.setUrlRequestInterceptor(self._interceptor)

    def come_from(self, referrer: Referrer | None) -> None:
        """For the page that is loaded next."""
        self._own_headers.come_from(ReferrerOnItsWay(referrer))
        if referrer is not None:
            self.setUrlRequestInterceptor(self._interceptor)

    def javaScriptConsoleMessage(self, _level: object, message: str, *_: object) -> None:
        self.said.emit(message)

    def _note_end(self, has_arrived: bool) -> None:
        if has_arrived:
            self._own_headers.note_arrival()

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.load(request.requestedUrl())
