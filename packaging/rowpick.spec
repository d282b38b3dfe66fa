"""PyInstaller's plan for dist/rowpick. `python3 packaging/dev.py build` runs it."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

here = Path(CONF["specpath"])
sys.path.insert(0, str(here))
from bundling import add_notices, icon_picture, is_unused  # noqa: E402

sources = [str(here.parent / folder) for folder in ("core", "ui", "app")]
analysis = Analysis(
    [str(here / "launcher.py")],
    pathex=sources,
    datas=[
        *collect_data_files("rowpick"),
        *collect_data_files("rowpick_ui"),
        *collect_data_files("rowpick_app"),
        (str(here.parent / "recipes"), "rowpick_recipes"),
        (str(here.parent / "docs" / "*.md"), "rowpick_manual"),
        (str(here.parent / "docs" / "pictures"), "rowpick_manual/pictures"),
    ],
    # Apprise finds its services by listing their folder, so they must be there as files.
    hiddenimports=collect_submodules("apprise.plugins"),
    module_collection_mode={"apprise": "pyz+py"},
    excludes=[
        # Other packages import these if they can, and a developer's environment has them.
        *("brotli", "dask", "distributed", "hypothesis", "mypy", "numpy", "PIL", "pytest"),
        # It links to a library under the GPL.
        "readline",
    ],
)
modules, icon = PYZ(analysis.pure), str(icon_picture(Path(CONF["workpath"])))
commands = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("rowpick", False), ("recipe", True))
]
files = [each for each in (*analysis.binaries, *analysis.datas) if not is_unused(each[0])]
COLLECT(*commands, files, name="rowpick")
add_notices(Path(CONF["distpath"]) / "rowpick", {name for name, *_ in analysis.pure})
