"""The browser page that the user looks at."""

from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import (
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEnginePermission,
    QWebEngineProfile,
    QWebEngineSettings,
)

from rowpick.addresses import is_web, resolve, without_fragment


def address_of(url: QUrl) -> str:
    """Spelt as the crawler spells it."""
    text = bytes(url.toEncoded().data()).decode()
    return without_fragment(resolve("about:blank", text) or text)


def url_of(address: str) -> QUrl:
    return QUrl.fromEncoded(address.encode())


class WebPage(QWebEnginePage):
    def __init__(self, profile: QWebEngineProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        self.redirects: list[str] = []
        """The addresses that the latest navigation has passed through."""
        self.settings().setAttribute(QWebEngineSettings.WebAttribute.ErrorPageEnabled, False)
        self.setAudioMuted(True)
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
        return is_web(address) or address == "about:blank"

    def javaScriptConsoleMessage(self, *_: object) -> None:
        """A site's own warnings are nothing that the user can act on."""

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated():
            self.load(request.requestedUrl())
