"""Where a recipe's messages go, with a button that sends a test."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from rowpick.errors import RowpickError, contained
from rowpick.notify.addresses import keep_addresses, kept_addresses
from rowpick.notify.notifier import check_addresses, send_test
from rowpick_ui.dialogs.form import FormDialog, hint
from rowpick_ui.widgets.controls import PlainLabel, button, set_role
from rowpick_ui.widgets.inputs import lines, lines_in
from rowpick_ui.widgets.layouts import across, down
from rowpick_ui.worker import MainThread

_T = TypeVar("_T")

_EXAMPLES = {
    "Slack, Teams, webhook": "The https://… link that it gave you",
    "ntfy": "ntfys://TOPIC",
    "Mail": "mailtos://USER:PASSWORD@gmail.com",
}
_ADVICE = (
    "A run sends one message if it raises an alarm or finds changes, whether you start it here "
    "or schedule it. The addresses stay on this computer, and never go into the recipe."
)


class AddressBox(QWidget):
    """A recipe's addresses, with examples and a test. Apprise is never loaded on Qt's thread."""

    def __init__(self, recipe: Path) -> None:
        super().__init__()
        self._name, self._main = recipe.stem, MainThread(self)
        self._kept = kept_addresses(recipe)
        self._box = lines(self._kept, "Addresses", "One address on each line", height=62)
        self._test = button("Send a test", self._send_test)
        self.outcome = PlainLabel(wraps=True)
        examples = QFormLayout(verticalSpacing=2, horizontalSpacing=12)
        for service, example in _EXAMPLES.items():
            shown = PlainLabel(example, "muted")
            shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            examples.addRow(PlainLabel(service, "muted"), shown)
        trying = across(self._test, self.outcome, spacing=12)
        trying.setStretch(1, 1)
        self.setLayout(down(self._box, examples, trying, spacing=8))

    def checked(self) -> list[str]:
        """The addresses. Raises `RowpickError` for one that cannot work."""
        addresses = lines_in(self._box)
        if addresses and addresses != self._kept:
            waiting = QEventLoop()
            check = self._start(partial(check_addresses, addresses), lambda _: waiting.quit())
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            check.result()
        return addresses

    def _send_test(self) -> None:
        if not (addresses := lines_in(self._box)):
            self._say("Type or paste an address first.", "error")
            return
        self._test.setEnabled(False)
        self._say("Sending…", "muted")
        self._start(partial(send_test, addresses, self._name), self._show_outcome)

    def _show_outcome(self, test: Future[list[str]]) -> None:
        self._test.setEnabled(True)
        try:
            failures = test.result()
        except RowpickError as error:
            failures = [str(error)]
        self._say("\n".join(failures) or "Sent. See that it has come.", "error" * bool(failures))

    def _say(self, text: str, role: str) -> None:
        self.outcome.setText(text)
        set_role(self.outcome, role)

    def _start(self, job: Callable[[], _T], then: Callable[[Future[_T]], None]) -> Future[_T]:
        """Unlike a `Worker`'s, this thread does not keep a closing program waiting for a server."""
        future: Future[_T] = Future()

        def work() -> None:
            try:
                future.set_result(contained(job))
            except Exception as error:
                future.set_exception(error)

        self._main.when_done(future, then)
        threading.Thread(target=work, daemon=True).start()
        return future


class HeightFitter(QObject):
    """Keeps a dialog as high as its wrapped lines need, which Qt does not."""

    def __init__(self, dialog: QWidget) -> None:
        super().__init__(dialog)
        dialog.installEventFilter(self)
        dialog.resize(dialog.minimumWidth(), dialog.heightForWidth(dialog.minimumWidth()))

    def eventFilter(self, dialog: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and isinstance(dialog, QWidget):
            dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))
        return False


def ask_addresses(parent: QWidget, recipe: Path) -> str | None:
    """Keeps the addresses, and returns a sentence about what runs will now do."""
    box = AddressBox(recipe)

    def save() -> str:
        keep_addresses(recipe, addresses := box.checked())
        return (
            f"Runs of this recipe send {'word of alarms and changes' if addresses else 'nothing'}."
        )

    dialog = FormDialog(parent, "Notifications", down(hint(_ADVICE), box, spacing=12), "Save")
    HeightFitter(dialog)
    return dialog.ask(save)
