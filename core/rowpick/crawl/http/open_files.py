"""How many connections fit within the system's limit on open files."""

import sys
from contextlib import suppress
from functools import cache

_ENOUGH = 1024


def most_requests() -> int:
    """Each may hold a socket and a file. Half the limit is left to the database and the browser."""
    return max(_limit() // 8, 2)


def most_idle_connections() -> int:
    return _limit() // 4


def browser_may_keep_connections() -> bool:
    """Chromium keeps up to 256, and has no setting for fewer."""
    return _limit() == _ENOUGH


@cache
def _limit() -> int:
    """macOS starts a program with 256, which it may raise unless the hard limit is as low."""
    if sys.platform == "win32":
        return _ENOUGH
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft, hard = (_ENOUGH if n == resource.RLIM_INFINITY else min(n, _ENOUGH) for n in limits)
    if soft < hard:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard, limits[1]))
            return hard
    return soft
