"""What the built program needs besides its code: an icon, a desktop entry and notices."""

import re
import shutil
import sys
import sysconfig
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_HERE = Path(__file__).parent
# Rowpick has no QML. Some of those modules, and the virtual keyboard, are under the GPL alone.
_UNUSED = re.compile(
    r"PySide6[/\\](Qt[/\\])?qml[/\\]|[vV]irtual[kK]eyboard|qtwebengine_devtools|qmltooling"
    r"|Qt6?(3D|Charts|DataVis|Graphs|Labs|Location|Multimedia|Pdf|RemoteObjects|Scxml|Sensors"
    r"|ShaderTools|SpatialAudio|StateMachine|Test|TextToSpeech|WaylandCompositor|Lottie|Canvas"
    r"|WebEngineQuick|WebChannelQuick|WebSockets|WebView|PositioningQuick|Quick(?!Widgets)[A-Z0-9])"
    r"|imageformats[/\\](lib)?qpdf"
)
_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|metadata|sboms", re.IGNORECASE)


def is_unused(bundled_path: str) -> bool:
    return _UNUSED.search(bundled_path) is not None


def icon_picture(folder: Path) -> Path:
    """PyInstaller makes each system's kind of icon from it."""
    picture = QImage(512, 512, QImage.Format.Format_ARGB32)
    picture.fill(0)
    with QPainter(picture) as painter:
        QSvgRenderer(str(_HERE / "rowpick.svg")).render(painter)
    picture.save(str(path := folder / "rowpick.png"))
    return path


def add_notices(program: Path, modules: set[str]) -> None:
    for name in ("../LICENSE", "NOTICES.md", "rowpick.svg", "rowpick.desktop"):
        shutil.copy(_HERE / name, program)
    licences = shutil.copytree(_HERE / "licences", program / "licences")
    places = (sysconfig.get_path("stdlib"), sys.base_prefix)
    own = next(path for each in places if (path := Path(each, "LICENSE.txt")).exists())
    shutil.copy(own, licences / "Python.txt")
    owners = packages_distributions()
    for name in {each for module in modules for each in owners.get(module.partition(".")[0], ())}:
        for file in distribution(name).files or ():
            if file.parts[0].endswith(".dist-info") and _NOTICE.search(str(file)):
                (target := licences / "packages" / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), target)
