"""How this installation starts its own `recipe` command."""

import sys
from pathlib import Path


def recipe_command() -> tuple[str, ...]:
    if getattr(sys, "frozen", False):
        return (str(Path(sys.executable).with_stem("recipe")),)
    # -P keeps a stray file in the current folder from being imported in place of a module.
    return (sys.executable, "-P", "-m", "rowpick_app")
