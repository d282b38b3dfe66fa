"""The check that the lower bounds in pyproject.toml are true."""

import sys
import tomllib
from pathlib import Path

from setup_steps.environment import program_in
from setup_steps.processes import SetupError, run_step, say


def try_lowest_versions(clone: Path) -> None:
    """Install the clone with the oldest release that it allows of each package, and run the demo.

    What those packages need in turn is left to pip, as it is for a user.
    """
    pins = _lowest_pins(clone / "pyproject.toml")
    folder = clone / "build" / "lowest"
    say(f"Installing Rowpick with the lowest versions that it allows in {folder}.")
    run_step(
        [sys.executable, "-m", "venv", "--clear", folder],
        failure=f"Could not make a Python environment in {folder}: see the error above.",
    )
    pip = [str(program_in(folder, "python")), "-m", "pip", "--disable-pip-version-check"]
    run_step(
        [*pip, "install", "--quiet", "--no-compile", clone, *pins],
        failure="Could not install the lowest versions: each lower bound in pyproject.toml must "
        "be a release that installs beside the others.",
    )
    run_step(
        [program_in(folder, "recipe"), "demo", "--folder", folder / "demo"],
        failure="The demo fails with the lowest versions: raise a lower bound in pyproject.toml.",
    )


def _lowest_pins(pyproject: Path) -> list[str]:
    pins = []
    for wanted in tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]["dependencies"]:
        versions, sign, marker = wanted.partition(";")
        if ">=" not in versions and "==" not in versions:
            raise SetupError(f'"{wanted}" in pyproject.toml needs a lower bound.')
        pins.append(versions.replace(">=", "==") + sign + marker)
    return pins
