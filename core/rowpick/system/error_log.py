"""The file that keeps the tracebacks of faults where there is no terminal to show them."""

import traceback
from datetime import datetime

import platformdirs

from rowpick import __version__
from rowpick.system.files import patiently


def log_error(error: BaseException) -> str:
    """Returns a sentence that says where, with a space before it, or nothing if that failed."""
    report = "".join(traceback.format_exception(error))
    try:
        path = platformdirs.user_log_path("rowpick", ensure_exists=True) / "errors.log"
        with patiently(lambda: path.open("a", encoding="utf-8", errors="replace")) as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, Rowpick {__version__}\n{report}\n")
    except OSError:
        return ""
    return f" The details are in {path}."
