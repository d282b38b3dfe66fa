"""The recipe's own headers on the engine's requests, kept from other origins.

The engine repeats a request's headers along every redirect, and an interceptor hears of a redirect
only once it is being followed. So they go only on the two kinds of request that can be held back:

- A page. Its redirect is vetoed in `acceptNavigationRequest`, and the new address loaded afresh.
- A script's request for data. Before it takes such headers to another origin the engine asks that
  origin's leave, and by then the interceptor has ended it.
"""

from collections.abc import Callable, Mapping

from PySide6.QtWebEngineCore import QWebEngineUrlRequestInfo

_Kind = QWebEngineUrlRequestInfo.ResourceType
_CAN_BE_HELD_BACK = (_Kind.ResourceTypeMainFrame, _Kind.ResourceTypeXhr)


class OwnHeaders:
    def __init__(self) -> None:
        self.headers_for: Callable[[str], Mapping[str, str]] = lambda _: {}
        self._sent: set[tuple[bytes, bytes]] = set()
        self._page_has_them = False
        self.referrer_for: Callable[[str], str | None] | None = None
        """Gives the next page's `Referer`. The engine drops one that is given with the request."""

    def would_stray(self, address: str, *, is_redirect: bool) -> bool:
        """Call for each navigation of the main frame."""
        had_them, self._page_has_them = self._page_has_them, bool(self.headers_for(address))
        return is_redirect and had_them and not self._page_has_them

    def add_to(self, info: QWebEngineUrlRequestInfo, address: str) -> None:
        headers = self.headers_for(address)
        # A navigation that a page begins has an initiator, and gets its `Referer` from the engine.
        is_ours = info.resourceType() == _Kind.ResourceTypeMainFrame and info.initiator().isEmpty()
        if is_ours and self.referrer_for is not None:
            info.setHttpHeader(b"Referer", (self.referrer_for(address) or "").encode())
        for name, value in headers.items():
            if name == "user-agent":
                info.setHttpHeader(name.encode(), value.encode())
            # Only the engine knows which codings it can decode.
            elif name != "accept-encoding" and info.resourceType() in _CAN_BE_HELD_BACK:
                info.setHttpHeader(name.encode(), value.encode())
                self._sent.add((name.encode(), value.encode()))
        if self._sent and not headers:
            carried = info.httpHeaders().items()
            if any((bytes(n.data()), bytes(v.data())) in self._sent for n, v in carried):
                info.block(True)
