"""Settings of the web engine that hold for the whole process."""

import os
import sys
from urllib.parse import unquote, urlsplit

from PySide6.QtNetwork import QNetworkProxy, QNetworkProxyFactory


def allow_root() -> None:
    """Chromium refuses to run its sandbox as root. Everyone else keeps it."""
    if sys.platform == "linux" and os.geteuid() == 0:
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")


def use_proxy(address: str | None) -> None:
    """Without a proxy, the system's settings and the usual environment variables hold."""
    if address is None:
        QNetworkProxyFactory.setUseSystemConfiguration(True)
        return
    parts = urlsplit(address)
    kinds = QNetworkProxy.ProxyType
    is_socks = parts.scheme.startswith("socks")
    kind, port = (kinds.Socks5Proxy, 1080) if is_socks else (kinds.HttpProxy, 80)
    login = unquote(parts.username or ""), unquote(parts.password or "")
    proxy = QNetworkProxy(kind, parts.hostname or "", parts.port or port, *login)
    QNetworkProxy.setApplicationProxy(proxy)
