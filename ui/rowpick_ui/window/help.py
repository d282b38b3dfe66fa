"""The Help menu's manual, log and version."""

import platform
from functools import cached_property

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QFontDatabase, QTextCursor
from PySide6.QtWebEngineCore import qWebEngineChromiumVersion
from PySide6.QtWidgets import QDialog, QLayout, QPlainTextEdit, QTabWidget, QWidget

from rowpick import __version__
from rowpick.system.error_log import ERRORS, RUNS, log_folder, read_log
from rowpick_ui.dialogs.manual import Manual
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, button, named
from rowpick_ui.widgets.layouts import STRETCH, across, down

_LOGS = {
    RUNS: ("Runs", "No run has been made in the window yet."),
    ERRORS: ("Faults", "Rowpick has noted no fault of its own."),
}


class Help:
    def __init__(self, window: QWidget) -> None:
        self._window = window

    @cached_property
    def manual(self) -> Manual:
        return Manual(self._window)

    def show_manual(self) -> None:
        self.manual.show()
        self.manual.activateWindow()

    def show_log(self) -> None:
        tabs, folder = named("Logs", QTabWidget()), log_folder()
        tabs.setMinimumSize(820, 440)
        for name, (title, when_empty) in _LOGS.items():
            text = named(title, QPlainTextEdit(read_log(name) or when_empty, readOnly=True))
            text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            text.moveCursor(QTextCursor.MoveOperation.End)
            tabs.addTab(text, title)
        address = QUrl.fromLocalFile(folder)
        show_folder = button("Open the folder", lambda: QDesktopServices.openUrl(address), "small")
        show_folder.setEnabled(folder.is_dir())
        self._show("Log", down(tabs, across(ElidedLabel(str(folder), "muted"), show_folder)))

    def show_version(self) -> None:
        parts = PlainLabel(
            f"Python {platform.python_version()}, Qt {qVersion()}, "
            f"Chromium {qWebEngineChromiumVersion()!s}\n"
            f"{platform.system()} {platform.release()}, {platform.machine()}",
            "muted",
        )
        parts.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._show("About Rowpick", down(PlainLabel(f"Rowpick {__version__}", "title"), parts))

    def _show(self, title: str, body: QLayout) -> None:
        dialog = QDialog(self._window)
        dialog.setWindowTitle(title)
        close = button("Close", dialog.accept, "primary")
        dialog.setLayout(down(body, across(STRETCH, close), spacing=12, margin=16))
        close.setDefault(True)
        dialog.exec()
        dialog.deleteLater()
