"""Collects what the user does on the page while Record is on."""

import json
import secrets
from dataclasses import replace

from PySide6.QtCore import QObject

from rowpick.document.browser_snapshot import Snapshot, about_frame
from rowpick_ui.building.recording import RecordedAction
from rowpick_ui.web.page import WebPage
from rowpick_ui.web.picker import Picker


class ActionRecorder(QObject):
    """Reads the reports that the recorder script writes on the console, under a passphrase."""

    def __init__(self, page: WebPage, picker: Picker) -> None:
        super().__init__(page)
        self._picker = picker
        self.actions: list[RecordedAction] = []
        page.said.connect(self._note)

    @property
    def is_on(self) -> bool:
        return bool(self._picker.passphrase)

    def start(self) -> None:
        self.actions, self._picker.passphrase = [], secrets.token_hex(16)
        self._picker.wake()

    def stop(self) -> list[RecordedAction]:
        actions, self.actions, self._picker.passphrase = self.actions, [], ""
        return actions

    def _note(self, message: str) -> None:
        if not self.is_on or not message.startswith(self._picker.passphrase):
            return
        line, _, part = message.removeprefix(self._picker.passphrase).partition("\n")
        said = json.loads(line)
        if part and (about := about_frame(part)).get("position") is not None:
            known = self._picker.snapshot.parts if self._picker.snapshot and about["path"] else []
            parts = [*(each for each in known if about_frame(each)["id"] != about["id"]), part]
            spot = about["id"], about["position"]
            kind, text, is_password = said["kind"], said["text"], said["isPassword"]
            self.actions.append(RecordedAction(kind, Snapshot(parts), spot, text, is_password))
        elif self.actions and self.actions[-1].kind == "type":
            news = {"text": said["text"]} if said["kind"] == "retype" else {"presses_enter": True}
            self.actions[-1] = replace(self.actions[-1], **news)
