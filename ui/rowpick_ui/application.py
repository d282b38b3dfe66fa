"""Starting and ending the Qt application."""

import gc
import signal
import sys
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from rowpick.language.wording import shortened
from rowpick.schedule.lapses import report_lapses
from rowpick.system.error_log import log_error
from rowpick_ui.look.icons import program_icon
from rowpick_ui.look.theme import follow_system_theme
from rowpick_ui.web.setup import allow_root
from rowpick_ui.window.main_window import Services, Window

_PREFERRED_SIZE = QSize(1440, 960)


def make_application() -> QApplication:
    allow_root()
    # Painting a table calls into Python hundreds of times, and each call waits this long for a
    # busy worker thread to let go of the interpreter. At the default 5 ms, the window stalls.
    sys.setswitchinterval(0.0002)
    # A large page is a million objects, and each full collection stops every thread to visit them.
    gc.set_threshold(50_000)
    application = QApplication(["rowpick"])
    application.setApplicationName("Rowpick")
    application.setDesktopFileName("rowpick")
    application.setWindowIcon(program_icon())
    follow_system_theme(application)
    return application


def run_window(services: Services, target: str | Path | None) -> int:
    """`target` is an address or a recipe to open at once."""
    application = make_application()
    report_lapses(datetime.now())
    window = Window(services)

    def show_error(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        mistake, log = shortened(repr(error), 120), log_error(error)
        text = f"Rowpick made a mistake of its own: {mistake} Your recipe is safe.{log}"
        if window.bench.isVisible():
            window.owner.warn(text)
        else:
            window.start.mistake.say(text)

    sys.excepthook = show_error
    signal.signal(signal.SIGINT, lambda *_: window.close())
    _show(window)
    if isinstance(target, Path):
        window.open_recipe(target)
    elif target is not None:
        window.open_address(target)
    else:
        window.restore_unsaved()
    status = application.exec()
    window.dispose()
    return status


def _show(window: Window) -> None:
    room = window.screen().availableSize()
    window.resize(room.boundedTo(_PREFERRED_SIZE))
    if not window.restore_layout() and room.width() <= _PREFERRED_SIZE.width():
        window.showMaximized()
    else:
        window.show()
