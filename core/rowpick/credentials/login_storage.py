"""The part of a login that a site keeps in the browser's local or session storage."""

import re
import threading
from collections.abc import Callable
from urllib.parse import urlsplit

from rowpick.credentials.tokens import holds_token, is_part_of_login, tokens_in
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import start_origins
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.storage import Storage, StorageKey

_SMALL_NUMBER = re.compile(r"(?<![^:,\[])\d{1,5}(?![^,}\]])")


class LoginStorage:
    """Holds the latest items of a recipe's login, for the site's own origins only.

    Each tab is given them, and reports what the site has changed. Any thread may use it.
    """

    def __init__(self, recipe: Recipe, items: Storage) -> None:
        login = recipe.login
        self._origins = {origin_of(login.url), *start_origins(recipe)} if login else set()
        self.items = items
        """It is replaced at each change, and never changed itself."""
        self.on_renewal: Callable[[Storage], None] = lambda _changes: None
        self._earlier_tokens: dict[str, str] = {}
        self._lock = threading.Lock()

    @property
    def is_wanted(self) -> bool:
        """Whether the recipe has a login at all."""
        return bool(self._origins)

    @property
    def needs_one_tab(self) -> bool:
        """Tabs do not share session storage, so one that renews a token would log the rest out."""
        in_session = (each for each in self.items.items() if each[0].area == "session")
        return any(holds_token(key.name, value) for key, value in in_session)

    def is_own(self, origin: str) -> bool:
        """A start address often forwards to HTTPS, or to a subdomain such as www or app."""
        if origin in self._origins:
            return True
        parts = urlsplit(origin)
        sites = (host_of(each).removeprefix("www.") for each in self._origins)
        is_below = any(f".{parts.hostname}".endswith(f".{site}") for site in sites)
        return is_below and parts.scheme == "https" and parts.port is None

    def tokens_seen_in(self, text: str) -> dict[str, str]:
        """The tokens that the text may hold in some spelling, by name."""
        found = {}
        for name, token in (self._earlier_tokens | tokens_in(self.items)).items():
            if name in text or max(re.split(r"[^A-Za-z0-9]", token), key=len) in text:
                found[name] = token
        return found

    def start_over(self, items: Storage) -> None:
        """Takes what a new login has left in the browser."""
        with self._lock:
            self._replace({key: value for key, value in items.items() if self._takes(key, value)})

    def renew(self, changes: Storage) -> None:
        """Only a new login removes a token, since a site may drop one after any failed request."""
        with self._lock:
            if taken := {key: value for key, value in changes.items() if self._renews(key, value)}:
                self._replace({**self.items, **taken})
                self.on_renewal(taken)

    def _renews(self, key: StorageKey, value: str) -> bool:
        earlier = self.items.get(key)
        if not self._takes(key, value):
            return False
        if holds_token(key.name, value):
            return True
        if earlier is None or holds_token(key.name, earlier):
            return False
        # The time at which a token expires goes with it, and the number of a list's page does not.
        return _SMALL_NUMBER.sub("", earlier) != _SMALL_NUMBER.sub("", value)

    def _takes(self, key: StorageKey, value: str) -> bool:
        return self.is_own(key.origin) and is_part_of_login(key.name, value)

    def _replace(self, items: Storage) -> None:
        # A page that is open may still show the token that it was made with.
        latest = tokens_in(items).values()
        outdated = {f"{n}-old": t for n, t in tokens_in(self.items).items() if t not in latest}
        self._earlier_tokens, self.items = self._earlier_tokens | outdated, items
