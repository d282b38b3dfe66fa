"""Putting items into a page's local and session storage before its own scripts run."""

import json
import secrets
from collections.abc import Callable

from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineScript

from rowpick.web.storage import Storage, StorageChanges, as_rows, reported_storage
from rowpick_ui.web.injection import OWN_WORLD, early_script


class StorageRestorer:
    """Gives each origin its items once, when the page next arrives there.

    To give them again would undo what the site has done since, and a site that drops an expired
    token would be sent round in circles. So the script says on the console where it has been.
    """

    def __init__(
        self, page: QWebEnginePage, on_leaving: Callable[[Storage], object] | None = None
    ) -> None:
        """`on_leaving` is for a run's page, whose local storage may be newer than its items."""
        self._page, self._on_leaving = page, on_leaving
        self._passphrase = secrets.token_hex(16)
        self._script: QWebEngineScript | None = None
        self.waiting: StorageChanges = {}

    def restore(self, items: StorageChanges | None) -> None:
        """These take the place of any that still wait. With None, no script is left in the page."""
        self.waiting = items or {}
        if self._script is not None:
            self._page.scripts().remove(self._script)
            self._script = None
        if items is not None:
            self._script = early_script(self._source, OWN_WORLD, in_frames=False)
            self._page.scripts().insert(self._script)

    def restore_here(self) -> None:
        """Gives the page that is shown its items, without waiting for the next one."""
        self._page.runJavaScript(self._source, OWN_WORLD)

    def hear(self, message: str) -> None:
        """Takes each message of the page's console."""
        if not message.startswith(self._passphrase):
            return
        _, kind, text = message.split(" ", 2)
        if kind == "left" and self._on_leaving is not None:
            self._on_leaving(reported_storage(text))
        elif kind == "restored" and any(key.origin == text for key in self.waiting):
            self.restore({key: value for key, value in self.waiting.items() if key.origin != text})

    @property
    def _source(self) -> str:
        arguments = [self._passphrase, as_rows(self.waiting), self._on_leaving is not None]
        return f"globalThis.rowpick?.restore(...{json.dumps(arguments)})"
