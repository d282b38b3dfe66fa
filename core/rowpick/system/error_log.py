"""The files that keep faults and the window's runs, where there is no terminal to show them."""

import os
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import platformdirs

from rowpick import __version__
from rowpick.system.files import patiently

ERRORS, RUNS = "errors.log", "runs.log"
_MOST_BYTES = 500_000
_LONGEST_ENTRY = 20_000
_secrets: set[str] = set()


def log_folder() -> Path:
    return platformdirs.user_log_path("rowpick")


def never_log(secret: str | None) -> None:
    """A fault's message may quote any value that the process has had in hand."""
    if secret:
        _secrets.update((secret, quote(secret, safe=""), repr(secret)[1:-1]))


def log_error(error: BaseException) -> str:
    """Returns a sentence that says where, with a space before it, or nothing if that failed."""
    path = add_to_log(ERRORS, "".join(traceback.format_exception(error)))
    return f" The details are in {path}." if path else ""


def add_to_log(name: str, text: str) -> Path | None:
    """A full log takes the place of the one before it, so there are never more than two."""
    for variable, value in os.environ.items():
        never_log(value if variable.startswith("ROWPICK_SECRET_") else None)
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "‹secret›")
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}, Rowpick {__version__}"
    path = log_folder() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            patiently(path.replace, path.with_suffix(".old.log"))
        with patiently(lambda: path.open("a", encoding="utf-8", errors="replace")) as file:
            file.write(f"{heading}\n{text[-_LONGEST_ENTRY:].rstrip()}\n\n")
    except OSError:
        return None
    return path


def read_log(name: str) -> str:
    """Gives its latest part, which is short enough to show."""
    with suppress(OSError), (log_folder() / name).open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _MOST_BYTES, 0))
        return file.read().decode(errors="replace").rstrip()
    return ""
