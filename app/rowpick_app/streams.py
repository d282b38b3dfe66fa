"""Standard streams for a process that has none, as under pythonw.exe."""

import os
import sys
from io import TextIOWrapper


def provide_streams() -> None:
    """Puts the null device in the place of each missing stream, for child processes too.

    Otherwise the next file to be opened, which may be the database, would get its number.
    """
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            _point_at_nothing(number)
            mode = "w" if number else "r"
            stream = os.fdopen(number, mode, encoding="utf-8", errors="replace", closefd=False)
            setattr(sys, name, stream)
    # A pipe on Windows has an old code page, which lacks most of the world's letters.
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")


def take_standard_input() -> int:
    """Moves standard input to a descriptor that only the caller knows, and returns that.

    While a thread waits on a pipe, Windows stalls all who touch it, as each new process and each
    library that is loaded does.
    """
    own = os.dup(0)
    _point_at_nothing(0)
    return own


def _point_at_nothing(number: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    if null != number:
        os.dup2(null, number)
        os.close(null)
    os.set_inheritable(number, True)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Windows keeps a list of its own, numbered from -10 down, which child processes get.
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(number))
        ctypes.windll.kernel32.SetStdHandle(-10 - number, handle)
