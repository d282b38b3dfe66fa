"""Lets the engine accept a certificate that plain requests accept, and no other."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtWebEngineCore import QWebEngineCertificateError, QWebEnginePage

from rowpick.crawl.executors.threads import Threads
from rowpick.crawl.http.exchange import trusted_certificate
from rowpick.errors import RowpickError
from rowpick.web.addresses import origin_of
from rowpick_ui.worker import MainThread

_Type = QWebEngineCertificateError.Type
_SECONDS_FOR_A_HANDSHAKE = 10
_UNKNOWN_AUTHORITY = (
    "The browser does not know who issued the certificate of {}. On Linux it has its own list of "
    "authorities: docs/browser.md shows how to add one."
)


class CertificateCheck(QObject):
    """On Linux, Chromium has a list of authorities of its own, and ignores the system's.

    So where it does not know an authority, the crawler shakes hands with the same server. The
    engine goes on only if that passes the system's check, with the very same certificate.
    """

    def __init__(self, page: QWebEnginePage) -> None:
        super().__init__(page)
        self.proxy: str | None = None
        self._threads, self._main = Threads(), MainThread(self)
        self._waiting: dict[str, list[QWebEngineCertificateError]] = {}
        self._problems: dict[str, str] = {}
        page.certificateError.connect(self._check)

    def problem_at(self, url: QUrl) -> str:
        """Why a load has failed for its certificate."""
        usual = f"The certificate of {url.host()} cannot be trusted."
        return self._problems.get(_origin(url), usual)

    def _check(self, error: QWebEngineCertificateError) -> None:
        origin = _origin(error.url())
        if error.type() != _Type.CertificateAuthorityInvalid:
            problem = f"The certificate of {error.url().host()} cannot be trusted."
            self._problems[origin] = f"{problem} {error.description()}"
            error.rejectCertificate()
            return
        error.defer()
        is_first = origin not in self._waiting
        self._waiting.setdefault(origin, []).append(QWebEngineCertificateError(error))
        if is_first:
            handshake = partial(trusted_certificate, origin, self.proxy, _SECONDS_FOR_A_HANDSHAKE)
            self._main.when_done(self._threads.submit(handshake), partial(self._decide, origin))

    def _decide(self, origin: str, trusted: Future[bytes]) -> None:
        failure = trusted.exception()
        for error in self._waiting.pop(origin):
            shown = [bytes(each.toDer().data()) for each in error.certificateChain()[:1]]
            if failure is None and shown == [trusted.result()] and error.isOverridable():
                error.acceptCertificate()
                continue
            unknown = _UNKNOWN_AUTHORITY.format(error.url().host())
            self._problems[origin] = str(failure) if isinstance(failure, RowpickError) else unknown
            error.rejectCertificate()


def _origin(url: QUrl) -> str:
    """A secure web socket has the origin of a secure page."""
    return origin_of(bytes(url.toEncoded().data()).decode()).replace("wss:", "https:", 1)
