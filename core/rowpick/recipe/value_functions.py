"""Value functions that installed packages add. A recipe can name one, but never bring its own."""

from collections.abc import Callable
from functools import cache
from typing import Any

from rowpick.errors import WrongInput

ENTRY_POINT_GROUP = "rowpick.functions"


@cache
def value_function(name: str) -> Callable[[str], Any]:
    from importlib.metadata import entry_points  # Slow, and most recipes name no function.

    found = entry_points(group=ENTRY_POINT_GROUP)
    if name not in found.names:
        known = f" (there are: {', '.join(sorted(found.names))})" if found.names else ""
        raise WrongInput(f'No installed package adds the function "{name}"{known}.')
    try:
        function: Callable[[str], Any] = found[name].load()
    except Exception as error:  # Another package's code can fail in any way.
        raise WrongInput(f'The function "{name}" could not be loaded: {error!r}.') from error
    return function
