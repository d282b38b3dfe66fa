"""Hears of the user's own clicks in the page, in Browse as well as in Record."""

import json
import secrets

from PySide6.QtCore import QObject, Signal

from rowpick.document.browser_snapshot import Snapshot, about_frame
from rowpick_ui.web.page import WebPage
from rowpick_ui.web.picker import Picker


class ClickWatcher(QObject):
    """Reads the recorder script's reports of clicks. Its own passphrase leaves typing untold."""

    clicked = Signal(Snapshot, object)
    """This gives the main frame as it was just before the click, and the `Spot` in it."""
    pressed = Signal(Snapshot, object)
    """Likewise when the button goes down, or an option of a `select` has been chosen."""

    def __init__(self, page: WebPage, picker: Picker) -> None:
        super().__init__(page)
        self._picker = picker
        page.said.connect(self._note)

    def set_on(self, is_on: bool) -> None:
        if is_on != bool(self._picker.click_passphrase):
            self._picker.click_passphrase = f"clicks-{secrets.token_hex(16)}" if is_on else ""
            self._picker.wake()

    def _note(self, message: str) -> None:
        passphrase = self._picker.passphrase or self._picker.click_passphrase
        if not self._picker.click_passphrase or not message.startswith(passphrase):
            return
        line, _, part = message.removeprefix(passphrase).partition("\n")
        if part and (kind := json.loads(line)["kind"]) in ("click", "press"):
            about = about_frame(part)
            if about.get("position") is not None and not about["path"]:
                signal = self.clicked if kind == "click" else self.pressed
                signal.emit(Snapshot([part]), (about["id"], about["position"]))
