"""Keeps the engine from following an instant refresh, which the dispatcher follows in its turn."""

from PySide6.QtWebEngineCore import QWebEnginePage

from rowpick.document.meta_refresh import header_address
from rowpick_ui.web.injection import OWN_WORLD, early_script

_HOLD = r"""(() => {
  const INSTANT = /^\s*(?=[0.])0*(?:\.[\d.]*)?(?:$|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(.*))/is;
  const plain = (url) => url?.split("#")[0];
  function addressIn(meta) {
    const parts = INSTANT.exec(meta.content);
    if (!parts) return undefined;
    const text = (parts[1] ?? "").trim();
    const reference = /^["']/.test(text) ? text.slice(1).split(text[0])[0] : text;
    return reference ? URL.parse(reference, document.baseURI)?.href : location.href;
  }
  // A page that has set a cookie by a script may ask for itself once more.
  const mayReload = () =>
    document.scripts.length > 0 && plain(document.referrer) !== plain(location.href);
  // With no script to lead away, it is a header that does, and Python may not have heard of it yet.
  function isByHeader() {
    const loaded = performance.getEntriesByType("navigation")[0]?.loadEventEnd;
    const isJustLoaded = loaded > 0 && performance.now() - loaded < 500;
    return isJustLoaded && !document.querySelector("script, [onload], meta[http-equiv=refresh i]");
  }
  globalThis.navigation?.addEventListener("navigate", (event) => {
    if (globalThis.rowpickLetsGo || event.destination.sameDocument || event.formData) return;
    if (isByHeader()) return event.preventDefault();
    const url = plain(event.destination.url);
    const tags = [...document.querySelectorAll("meta[http-equiv=refresh i]")];
    if (!tags.some((meta) => plain(addressIn(meta)) === url)) return;
    if (url !== plain(location.href) || !mayReload()) event.preventDefault();
  });
})();"""


class RefreshHold:
    """Only a script can tell a tag's refresh from other navigations, and only Python a header's."""

    def __init__(self, page: QWebEnginePage) -> None:
        self._page, self._is_on = page, False
        self._script = early_script(_HOLD, OWN_WORLD, in_frames=False)

    def switch(self, *, is_on: bool) -> None:
        if is_on and not self._is_on:
            self._page.scripts().insert(self._script)
        elif self._is_on and not is_on:
            self._page.scripts().remove(self._script)
            self._page.runJavaScript("globalThis.rowpickLetsGo = true", OWN_WORLD)
        self._is_on = is_on

    def holds(self, address: str, shown: str, header: str | None) -> bool:
        """Whether a navigation is the one that the shown page's header asks for."""
        return self._is_on and header is not None and header_address(shown, header) == address
