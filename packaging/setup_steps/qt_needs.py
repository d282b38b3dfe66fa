"""What Qt's wheels expect a Linux system to have, and which of it is missing."""

import ctypes
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

# Each library that Qt's binaries link to (`readelf -d`), with its Debian package, leaving out
# those that one listed here depends on. "a | b" is apt's way to say "a, or else b": Debian 13 and
# Ubuntu 24.04 renamed some packages to end in t64.
LIBRARIES = {
    # The web engine, on any platform plugin
    "libasound.so.2": "libasound2t64 | libasound2",
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libgbm.so.1": "libgbm1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0t64 | libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libnss3.so": "libnss3",
    "libudev.so.1": "libudev1",
    "libxcb-dri3.so.0": "libxcb-dri3-0",
    "libXcomposite.so.1": "libxcomposite1",
    "libXdamage.so.1": "libxdamage1",
    "libXfixes.so.3": "libxfixes3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbfile.so.1": "libxkbfile1",
    "libXrandr.so.2": "libxrandr2",
    "libXtst.so.6": "libxtst6",
    "libzstd.so.1": "libzstd1",
    # A window on X11
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-glx.so.0": "libxcb-glx0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    # A window on Wayland
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
}


def missing(libraries: Mapping[str, str] = LIBRARIES) -> dict[str, str]:
    """Each thing that this system lacks, with the Debian package that has it."""
    lacking = {name: package for name, package in libraries.items() if not _loads(name)}
    # With no font at all, a page's text has no size and cannot be clicked.
    if not _has_font():
        lacking["a font"] = "fonts-dejavu-core"
    return lacking


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    if shutil.which("fc-list"):
        return bool(subprocess.run(["fc-list"], capture_output=True).stdout)
    return any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]"))
