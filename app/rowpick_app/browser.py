"""Lends the browser to the commands that need it. No other command imports Qt."""

from collections.abc import Callable
from typing import TypeVar

from rowpick.browse.engine import Engine
from rowpick.errors import WrongInput

_T = TypeVar("_T")


class NoBrowserError(WrongInput):
    """Qt cannot be loaded here."""


def with_engine(work: Callable[[Engine], _T]) -> _T:
    try:
        from rowpick_ui.offscreen.engine import with_browser
    except ImportError as error:
        raise NoBrowserError(
            f"The browser cannot start ({error}); the README lists the system libraries it needs."
        ) from None
    return with_browser(work)
