"""A page that nobody watches: it answers its own dialogs, and asks for nothing that is barred."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QByteArray, QUrl
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import (
    QWebEngineLoadingInfo,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
)

from rowpick.browse.engine import Rules, Traffic
from rowpick.crawl.http.open_files import browser_may_keep_connections
from rowpick.crawl.http.response_headers import combined
from rowpick.web.addresses import is_web
from rowpick.web.failures import Failure
from rowpick.web.storage import Storage
from rowpick.web.target import Target
from rowpick_ui.offscreen.refreshes import RefreshHold
from rowpick_ui.web.certificates import CertificateCheck
from rowpick_ui.web.injection import inject
from rowpick_ui.web.page import BasePage, address_of, load_afresh, web_request
from rowpick_ui.web.storage import StorageRestorer

_Kind = QWebEngineUrlRequestInfo.ResourceType
_NEVER_LOADED = {
    *(_Kind.ResourceTypeImage, _Kind.ResourceTypeFavicon, _Kind.ResourceTypeFontResource),
    *(_Kind.ResourceTypeMedia, _Kind.ResourceTypePing, _Kind.ResourceTypePrefetch),
    *(_Kind.ResourceTypeCspReport, _Kind.ResourceTypeObject, _Kind.ResourceTypeServiceWorker),
}
_DATA = {_Kind.ResourceTypeXhr, _Kind.ResourceTypeJson}
_NAVIGATIONS = {_Kind.ResourceTypeMainFrame, _Kind.ResourceTypeSubFrame}
# Without an action between them. A login's chain of redirects and forms stays well below this.
_MOST_NAVIGATIONS = 50
_Errors = QWebEngineLoadingInfo.ErrorDomain
_NETWORK_ERRORS = (_Errors.ConnectionErrorDomain, _Errors.DnsErrorDomain, _Errors.HttpErrorDomain)
_Status = QWebEngineLoadingInfo.LoadStatus


class UnwatchedPage(BasePage):
    """A page of a run. It keeps to the run's `rules`, and notes what happens in `traffic`."""

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self.rules: Rules | None = None
        """It is None between two pages, when nothing may be asked for."""
        self.traffic = Traffic()
        self.loads = 0
        self._is_first_navigation = self._has_authenticated = False
        self.own_headers.headers_for = lambda url: self.rules.headers(url) if self.rules else {}
        self._is_loading_afresh = False
        self._hold, self._navigations = RefreshHold(self), 0
        self.setUrlRequestInterceptor(self.interceptor)
        pings = QWebEngineSettings.WebAttribute.HyperlinkAuditingEnabled
        self.settings().setAttribute(pings, False)
        inject(self)
        self._storage = StorageRestorer(self, self._note_storage)
        self._restored_for: Rules | None = None
        self.loadingChanged.connect(self._follow_loading)
        self.renderProcessTerminated.connect(self._note_crash)
        self.authenticationRequired.connect(self._authenticate)

    def open(self, target: Target) -> None:
        self.loads, self._has_authenticated = self.loads + 1, False
        self.traffic, self._is_first_navigation = Traffic(is_loading=True), True
        self._navigations = 0
        if self.rules is not None:
            self._hold.switch(is_on=self.rules.holds_refreshes)
            self.own_headers.referrer_for = self.rules.referrer
        if self.rules is not None and self.rules is not self._restored_for:
            self._restored_for = self.rules
            self._storage.restore(self.rules.storage)
        self.load(web_request(target))

    def before_acting(self) -> None:
        self._hold.switch(is_on=False)
        self._navigations = 0

    def acceptNavigationRequest(
        self, url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool, /
    ) -> bool:
        """The veto is here because a redirect that the interceptor refuses is still sent."""
        address = address_of(QUrl(url))
        if not is_web(address) or self.rules is None:
            is_inline = not is_main_frame and address.startswith(("data:", "blob:"))
            return is_inline or address.startswith("about:")
        if is_main_frame and not self._may_go_on(address):
            return False
        if refusal := self.rules.refusal(address, True):
            self._note_refused(address, refusal, ends_page=is_main_frame)
            return False
        is_redirect = kind == QWebEnginePage.NavigationType.NavigationTypeRedirect
        if is_main_frame and self.own_headers.would_stray(address, is_redirect=is_redirect):
            self._is_loading_afresh = True
            load_afresh(self, QUrl(url))
            return False
        self._is_loading_afresh = self._is_loading_afresh and not is_main_frame
        self.traffic.requests += 1
        self.traffic.is_loading = self.traffic.is_loading or is_main_frame
        return True

    def intercept(self, info: QWebEngineUrlRequestInfo, address: str) -> None:
        kind, rules = info.resourceType(), self.rules
        if address.startswith(("data:", "blob:", "about:")):
            return
        address = re.sub("^ws", "http", address)
        is_unwanted = kind in _NEVER_LOADED or not is_web(address)
        if rules is None or is_unwanted or _is_withheld(info, address, rules):
            info.block(True)
        elif kind not in _NAVIGATIONS and (refusal := rules.refusal(address, kind in _DATA)):
            self._note_refused(address, refusal)
            info.block(True)
        else:
            self.traffic.requests += kind in _DATA
            self.own_headers.add_to(info, address)
            if not browser_may_keep_connections() and kind != _Kind.ResourceTypeWebSocket:
                info.setHttpHeader(b"Connection", b"close")

    def _may_go_on(self, address: str) -> bool:
        if self._hold.holds(address, address_of(self.url()), self.traffic.headers.get("refresh")):
            return False
        self._navigations += 1
        if self._navigations > _MOST_NAVIGATIONS:
            self.traffic.failure = Failure("The page keeps forwarding, and never comes to rest.")
        return self._navigations <= _MOST_NAVIGATIONS

    def _note_refused(self, address: str, refusal: Failure, *, ends_page: bool = False) -> None:
        if ends_page:
            message = f"The page leads on to {address}. {refusal.message}"
            self.traffic.failure = replace(refusal, message=message)
        elif refusal.cause == "barred":
            self.traffic.barred.append(address)

    def javaScriptAlert(self, *_: Any) -> None:
        """Qt's own would wait for a click."""

    def javaScriptConfirm(self, *_: Any) -> bool:
        return self.rules is not None and self.rules.may_send is None

    def javaScriptPrompt(self, *_: Any) -> tuple[bool, str]:
        return False, ""

    def javaScriptConsoleMessage(self, _level: object, message: str, *_: Any) -> None:
        """A site's own warnings are nothing that the user can act on."""
        self._storage.hear(message)

    def chooseFiles(self, *_: Any) -> list[str]:
        return []

    def _follow_loading(self, info: QWebEngineLoadingInfo) -> None:
        if info.status() == _Status.LoadStartedStatus or not is_web(address_of(info.url())):
            return
        traffic = self.traffic
        was_stopped = info.status() == _Status.LoadStoppedStatus and not info.isDownload()
        if self._is_loading_afresh or (was_stopped and self.isLoading()):
            return
        self.own_headers.referrer_for = None
        is_first, self._is_first_navigation = self._is_first_navigation, False
        # A navigation that was held back leaves the page, and so its headers, in place.
        traffic.headers = _headers_of(info) or traffic.headers
        traffic.is_loading = False
        if traffic.failure is None and info.status() != _Status.LoadSucceededStatus:
            traffic.failure = _failure_of(info, self.certificates, is_first=is_first)

    def _note_storage(self, items: Storage) -> None:
        # The page that a tab showed before it was lent again is left too, with an older login.
        if not any(key in self._storage.waiting for key in items):
            self.traffic.storage_left = {**self.traffic.storage_left, **items}

    def _note_crash(self) -> None:
        self.traffic.failure = Failure("The page crashed the browser.")

    def _authenticate(self, url: QUrl, login: QAuthenticator) -> None:
        credentials = self.rules and self.rules.credentials(address_of(url))
        # A wrong password would be asked for again without end.
        if credentials and not self._has_authenticated:
            self._has_authenticated = True
            login.setUser(credentials[0])
            login.setPassword(credentials[1])
        else:
            self.traffic.failure = Failure("", 401)
            self.triggerAction(QWebEnginePage.WebAction.Stop)


def _is_withheld(info: QWebEngineUrlRequestInfo, address: str, rules: Rules) -> bool:
    if rules.may_send is None or info.resourceType() not in _DATA | _NAVIGATIONS:
        return False
    return not rules.may_send(_latin1(info.requestMethod()), address)


def _failure_of(
    info: QWebEngineLoadingInfo, certificates: CertificateCheck, *, is_first: bool
) -> Failure | None:
    host = info.url().host()
    if info.errorDomain() == _Errors.HttpStatusCodeDomain and info.errorCode() >= 400:
        return Failure("", info.errorCode())
    if info.errorDomain() == _Errors.CertificateErrorDomain:
        return Failure(certificates.problem_at(info.url()))
    if info.errorDomain() in _NETWORK_ERRORS:
        return Failure(f"Could not read from {host}: {info.errorString()}.", cause="transient")
    # A download or an empty answer leaves the page as it was, which is all that a click loses.
    if is_first and (info.isDownload() or info.errorCode() == 204):
        return Failure("This is a file or an empty answer, not a web page.", cause="no page")
    return None


def _headers_of(info: QWebEngineLoadingInfo) -> dict[str, str]:
    fields = []
    for name, values in info.responseHeaders().items():
        # Qt lists the last one first.
        for value in reversed(values) if isinstance(values, list) else [values]:
            fields.append((_latin1(name), _latin1(value)))
    return combined(fields)


def _latin1(content: QByteArray) -> str:
    return bytes(content.data()).decode("latin-1")
