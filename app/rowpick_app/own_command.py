"""How this installation starts its own `recipe` command."""

import sys
from pathlib import Path

AS_WORKER = "--as-worker"


def recipe_command() -> tuple[str, ...]:
    if getattr(sys, "frozen", False):
        return (str(Path(sys.executable).with_stem("recipe")),)
    # -P keeps a stray file in the current folder from being imported in place of a module.
    return (sys.executable, "-P", "-m", "rowpick_app")


def worker_command() -> tuple[str, ...] | None:
    """A packaged program has no Python to start, so it is its own worker."""
    return (*recipe_command(), AS_WORKER) if getattr(sys, "frozen", False) else None
