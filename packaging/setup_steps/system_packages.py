"""Installing what a Linux system lacks, where it has apt."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec

from setup_steps import qt_needs
from setup_steps.processes import SetupError, run_step, say


def provide_venv() -> None:
    """Debian's Python comes without the part of `venv` that installs pip."""
    if sys.platform == "linux" and find_spec("ensurepip") is None:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        provide({"Python's ensurepip module": f"python{version}-venv"})


def provide_qt_libraries() -> None:
    """On macOS and Windows, Qt's wheels hold all that they need."""
    if sys.platform == "linux" and (lacking := qt_needs.missing()):
        provide(lacking)
        if still_lacking := qt_needs.missing():
            raise SetupError(_install_it_yourself(still_lacking))


def provide(lacking: Mapping[str, str]) -> None:
    """Install things, given by name with their Debian packages, or say which are missing."""
    if not _is_debian_family():
        raise SetupError(_install_it_yourself(lacking))
    packages = list(lacking.values())
    update = ["apt-get", "-q", "update"]
    install = ["apt-get", "-q", "satisfy", "--yes", "--no-install-recommends", *packages]
    by_hand = f"run this as root, then try again: {shlex.join(update)}; {shlex.join(install)}"
    sudo = [] if _is_root() else ["sudo"]
    if sudo and not shutil.which("sudo"):
        raise SetupError(f"Rowpick needs some system packages and there is no sudo, so {by_hand}")
    say(
        f"Installing these system packages with {shlex.join([*sudo, 'apt-get'])}: "
        f"{', '.join(packages).replace(' | ', ' or ')}."
    )
    # One broken third-party source fails the update, yet the packages may well install.
    subprocess.call([*sudo, *update])
    run_step([*sudo, *install], failure=f"Could not install the system packages, so {by_hand}")


def _install_it_yourself(lacking: Mapping[str, str]) -> str:
    return (
        f"This system lacks {', '.join(lacking)}: install what is missing with its package "
        "manager, then run this command again."
    )


def _is_debian_family() -> bool:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    family = {release["ID"], *release.get("ID_LIKE", "").split()}
    return not family.isdisjoint({"debian", "ubuntu"})


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0
