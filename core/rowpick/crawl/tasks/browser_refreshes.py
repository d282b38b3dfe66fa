"""Follows a browser page's refresh as that of a plain page is followed."""

from rowpick.browse.driver import Driver
from rowpick.browse.engine import Tab
from rowpick.crawl.http.messages import Request
from rowpick.crawl.http.referrers import policy_of_tree
from rowpick.crawl.http.statuses import address_header
from rowpick.crawl.tasks.refreshes import leaving, worth_following
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.meta_refresh import Forwarding, forwarding_of
from rowpick.web.addresses import is_web
from rowpick.web.failures import PageFailedError


class RefreshWatch:
    """A refresh on arrival goes back to the dispatcher. One after a step is left to the browser."""

    def __init__(self, tab: Tab, driver: Driver, request: Request, *, hands_back: bool) -> None:
        self._tab, self._driver, self._request = tab, driver, request
        self._hands_back = hands_back
        self._judged: tuple[Snapshot, str | None] | None = None
        self._found: Forwarding | None = None
        driver.is_leaving = self._is_leaving

    def policy(self, snapshot: Snapshot) -> str | None:
        """What the page lets `Referer` say of it."""
        return policy_of_tree(snapshot.document.root, self._header("referrer-policy"))

    def leave_empty_page(self) -> None:
        """Raises where the page, which holds nothing that was wanted, forwards in a moment."""
        if self._found is not None and self._is_on_arrival:
            raise self._leaving(self._found, self._driver.snapshot)

    @property
    def _is_on_arrival(self) -> bool:
        return self._hands_back and not self._driver.has_acted

    def _is_leaving(self, snapshot: Snapshot) -> bool:
        header = self._header("refresh")
        if self._judged != (snapshot, header):
            found = forwarding_of(snapshot.document, header, has_run_scripts=True)
            self._judged, self._found = (snapshot, header), worth_following(found, self._request)
        found = self._found
        if found is None or not found.is_certain or self._driver.status >= 400:
            return False
        if self._is_on_arrival:
            raise self._leaving(found, snapshot)
        return found.is_notice and is_web(found.url)

    def _leaving(self, found: Forwarding, snapshot: Snapshot) -> PageFailedError:
        return leaving(found, self.policy(snapshot), self._request.secrets.hide(snapshot.url))

    def _header(self, name: str) -> str | None:
        """While a page is loading, the headers are still those of the one before it."""
        traffic = self._tab.traffic
        return None if traffic.is_loading else address_header(traffic.headers, name)
