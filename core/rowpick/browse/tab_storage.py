"""Keeping one tab's storage and the run's login in step."""

from contextlib import suppress

from rowpick.browse.engine import Tab
from rowpick.credentials.login_storage import LoginStorage
from rowpick.web.storage import (
    Storage,
    StorageChanges,
    as_rows,
    changes_between,
    reported_storage,
)

_SECONDS_FOR_AN_ANSWER = 5


class TabStorage:
    """Says what a tab starts with, and passes on what the site renews there or in another tab."""

    def __init__(self, login: LoginStorage, *, is_login: bool) -> None:
        self.login, self._is_login = login, is_login
        self._held: Storage = {} if is_login else login.items
        self.at_first: StorageChanges = dict.fromkeys(login.items) if is_login else self._held
        """A page that finds an expired token may show no form, so a login begins without it."""

    def give(self, tab: Tab) -> None:
        """Brings a tab that has waited for its turn up to date."""
        news = changes_between(self._held, self.login.items)
        if news := {key: value for key, value in news.items() if key.area == "session"}:
            self._held = {**self._held, **news}
            _ask(tab, "store", as_rows(news))

    def take(self, tab: Tab) -> None:
        if not self.login.is_wanted:
            return
        here = reported_storage(_ask(tab, "stored"))
        left, tab.traffic.storage_left = tab.traffic.storage_left, {}
        before, self._held = self._held, {**self._held, **left, **here}
        if self._is_login:
            self.login.start_over(self._held)
        else:
            self.login.renew(changes_between(before, self._held))


def _ask(tab: Tab, function: str, *arguments: object) -> str:
    # A page that hangs is reported by the work that is done in it.
    with suppress(TimeoutError):
        return tab.call(function, *arguments, seconds=_SECONDS_FOR_AN_ANSWER, in_frames=False)[0]
    return ""
