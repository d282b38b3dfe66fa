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

from rowpick.crawl.http.referrers import Referrer, ReferrerOnItsWay
from rowpick.web.addresses import is_web, resolve, without_anchor
from rowpick.web.target import Target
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
    """Load the address anew, once the navigation that is being vetoed is over."""
    QTimer.singleShot(0, page, lambda: page.load(url))


class _Interceptor(QWebEngineUrlRequestInterceptor):
    def __init__(self, page: "BasePage") -> None:
        super().__init__(page)
        self._page = page

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        self._page.intercept(info, address_of(info.requestUrl()))


class BasePage(QWebEnginePage):
    """What the user's page and a run's page share: no sound, no permissions, no error page."""

    def __init__(self, profile: QWebEngineProfile, parent: QObject | None = None) -> None:
        super().__init__(profile, parent)
        self.certificates, self.own_headers = CertificateCheck(self), OwnHeaders()
        self.interceptor = _Interceptor(self)
        self.settings().setAttribute(QWebEngineSettings.WebAttribute.ErrorPageEnabled, False)
        self.setAudioMuted(True)
        self.permissionRequested.connect(QWebEnginePermission.deny)

    def intercept(self, info: QWebEngineUrlRequestInfo, address: str) -> None:
        """Sees each request, once the page has been given its `interceptor`."""
        if is_web(address):
            self.own_headers.add_to(info, address)


class WebPage(BasePage):
    """The page that the user looks at. It goes only to web addresses, and opens no new window."""

    said = Signal(str)
    """A script has written this on the page's console."""

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile, profile)
        self.redirects: list[str] = []
        """The addresses that the latest navigation has passed through."""
        self.loadFinished.connect(self._note_end)
        self.newWindowRequested.connect(self._open_here)

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool, /
    ) -> bool:
        address = address_of(QUrl(url))
        if not is_main_frame:
            return not address.startswith("file:")
        if is_web(address):
            is_redirect = kind == QWebEnginePage.NavigationType.NavigationTypeRedirect
            self.redirects = [*self.redirects, address] if is_redirect else [address]
            if self.own_headers.would_stray(address, is_redirect=is_redirect):
                load_afresh(self, QUrl(url))
                return False
        return is_web(address) or address == "about:blank"

    def send_headers(self, headers_for: Callable[[str], Mapping[str, str]]) -> None:
        self.own_headers.headers_for = headers_for
        self.setUrlRequestInterceptor(self.interceptor)

    def come_from(self, referrer: Referrer | None) -> None:
        """Set the referrer of the page that is loaded next."""
        self.own_headers.referrer_for = ReferrerOnItsWay(referrer)
        if referrer is not None:
            self.setUrlRequestInterceptor(self.interceptor)

    def javaScriptConsoleMessage(self, _level: object, message: str, *_: object) -> None:
        self.said.emit(message)

    def _note_end(self, has_arrived: bool) -> None:
        if has_arrived:
            self.own_headers.referrer_for = None

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.load(request.requestedUrl())
