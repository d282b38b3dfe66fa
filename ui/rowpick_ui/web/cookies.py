"""A browser profile's cookies, as plain data."""

import time
from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QDateTime, QObject, QUrl, Signal
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineProfile

from rowpick.web.cookies import Cookie

_LONG_AGO = 1
_FAR_OFF = 2**37


class ProfileCookies(QObject):
    """Follows the store's changes, since it cannot be asked for its contents."""

    changed = Signal()

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self._store = profile.cookieStore()
        self._known: dict[tuple[str, str, str], Cookie] = {}
        self._changed: dict[tuple[str, str, str], Cookie] = {}
        self._store.cookieAdded.connect(self._note_added)
        self._store.cookieRemoved.connect(self._note_removed)
        for signal in (self._store.cookieAdded, self._store.cookieRemoved):
            signal.connect(self.changed)

    @property
    def all(self) -> list[Cookie]:
        return list(self._known.values())

    @property
    def has_removals(self) -> bool:
        return any(each.expires == _LONG_AGO for each in self._changed.values())

    def take_changes(self) -> list[Cookie]:
        """A cookie that has been removed is given as expired."""
        changes, self._changed = self._changed, {}
        return list(changes.values())

    def lacks(self, cookie: Cookie) -> bool:
        known = self._known.get(cookie.identity)
        is_expired = cookie.expires is not None and cookie.expires < time.time()
        is_known = known is not None and known.value == cookie.value
        return not (is_expired or is_known or cookie.identity in self._changed)

    def add(self, cookies: Iterable[Cookie]) -> None:
        for each in filter(self.lacks, cookies):
            # Qt drops a cookie with no name, and the engine trims a space.
            pair = each.name or " ", each.value
            made = QNetworkCookie(*(part.encode("latin-1", "replace") for part in pair))
            # With a domain, the browser would send it to subdomains too.
            made.setDomain(each.domain if each.domain.startswith(".") else "")
            made.setPath(each.path)
            made.setSecure(each.is_secure)
            made.setHttpOnly(each.is_http_only)
            if each.expires is not None:
                made.setExpirationDate(QDateTime.fromSecsSinceEpoch(min(each.expires, _FAR_OFF)))
            origin = f"{'https' if each.is_secure else 'http'}://{each.domain.lstrip('.')}/"
            self._store.setCookie(made, QUrl(origin))

    def clear(self) -> None:
        self._store.deleteAllCookies()

    def _note_added(self, cookie: QNetworkCookie) -> None:
        plain = _plain(cookie)
        self._known[plain.identity] = self._changed[plain.identity] = plain

    def _note_removed(self, cookie: QNetworkCookie) -> None:
        plain = _plain(cookie)
        if self._known.pop(plain.identity, None) is None:
            # A cookie that is set again just as it was is reported as removed twice, and the
            # second report stands for its return.
            self._note_added(cookie)
        else:
            self._changed[plain.identity] = replace(plain, expires=_LONG_AGO)


def _plain(cookie: QNetworkCookie) -> Cookie:
    name, value = (bytes(each.data()).decode("latin-1") for each in (cookie.name(), cookie.value()))
    expires = None if cookie.isSessionCookie() else cookie.expirationDate().toSecsSinceEpoch()
    flags = cookie.isSecure(), cookie.isHttpOnly()
    return Cookie(name, value, cookie.domain(), cookie.path() or "/", *flags, expires)
