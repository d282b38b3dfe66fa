"""What the window needs from the program that opens it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Services:
    recipe_command: Sequence[str]
    """The program and first arguments that stand for `recipe`."""
    demo_url: str
    """Where saved recipes expect the demo shop."""
    serve_demo: Callable[[], str]
    """Starts the demo shop, unless it is running, and gives its address."""
