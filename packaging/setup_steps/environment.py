"""The clone's virtual environment, `.venv`."""

import hashlib
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from setup_steps.processes import run_step, say

_WINDOWS = sys.platform == "win32"


def program_in(environment: Path, name: str) -> Path:
    return environment / (f"Scripts/{name}.exe" if _WINDOWS else f"bin/{name}")


class Environment:
    def __init__(self, clone: Path) -> None:
        self._clone = clone
        self._folder = clone / ".venv"
        self._pyproject = clone / "pyproject.toml"
        self._constraints = clone / "packaging" / "constraints.txt"

    def program(self, name: str) -> Path:
        return program_in(self._folder, name)

    def variables(self) -> dict[str, str]:
        """This process's variables, as they would be with the environment activated."""
        path = os.pathsep.join([str(self.program("python").parent), *os.get_exec_path()])
        return {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self._folder)}

    def is_current(self, *, dev: bool) -> bool:
        stamp = self._stamp(dev=dev)
        return (
            self.program("python").exists()
            and stamp.exists()
            and stamp.read_bytes() == self._fingerprint()
        )

    def install(self, *, dev: bool) -> None:
        """Make the environment if need be, and install the clone in it, editable."""
        for stamp in (self._stamp(dev=False), self._stamp(dev=True)):
            stamp.unlink(missing_ok=True)
        if not self._has_pip():
            self._create()
        say(f"Installing Rowpick and its Python packages in {self._folder}.")
        # An isolated build would ignore the constraints, so the build tools are installed here.
        self._pip_install(*self._build_tools())
        extra = "[dev]" if dev else ""
        self._pip_install("--no-build-isolation", "--editable", f"{self._clone}{extra}")
        # pip compiles only what it copies, and Python may be set to keep no bytecode of its own.
        sources = [self._clone / each for each in ("core", "ui", "app")]
        subprocess.run([self.program("python"), "-m", "compileall", "-qq", *sources], check=False)
        for stamp in {self._stamp(dev=False), self._stamp(dev=dev)}:
            stamp.write_bytes(self._fingerprint())

    def add(self, extra: str) -> None:
        self._pip_install(
            "--quiet", *self._read_pyproject()["project"]["optional-dependencies"][extra]
        )

    def _read_pyproject(self) -> dict[str, Any]:
        return tomllib.loads(self._pyproject.read_text(encoding="utf-8"))

    def _has_pip(self) -> bool:
        python = self.program("python")
        return (
            python.exists()
            and subprocess.run([python, "-c", "import pip"], capture_output=True).returncode == 0
        )

    def _create(self) -> None:
        # --clear, because venv would keep a link to a Python that has since been removed.
        run_step(
            [sys.executable, "-m", "venv", "--clear", self._folder],
            failure=f"Could not make a Python environment in {self._folder}: see the error above.",
        )

    def _build_tools(self) -> list[str]:
        # Hatchling asks for editables only once an editable build has begun.
        return [*self._read_pyproject()["build-system"]["requires"], "editables"]

    def _pip_install(self, *arguments: str) -> None:
        pip = [str(self.program("python")), "-m", "pip", "--disable-pip-version-check"]
        run_step(
            [*pip, "install", "--constraint", self._constraints, *arguments],
            failure="Could not install the Python packages: fix what pip reports above, "
            "then run this command again.",
        )

    def _stamp(self, *, dev: bool) -> Path:
        return self._folder / ("installed-dev.stamp" if dev else "installed.stamp")

    def _fingerprint(self) -> bytes:
        """A digest of all that an editable install does not follow by itself."""
        # The example recipes are copied into the environment, not linked.
        recipes = sorted(path for path in (self._clone / "recipes").rglob("*") if path.is_file())
        digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
        for path in (self._pyproject, self._constraints, *recipes):
            digest.update(os.fsencode(path) + path.read_bytes())
        return digest.hexdigest().encode()
