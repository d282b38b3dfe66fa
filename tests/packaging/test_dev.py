import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from setup_steps import qt_needs
from setup_steps.environment import Environment

ROOT = Path(__file__).parents[2]

# A project small enough to install with no network, whose commands say how they were called.
PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import shutil

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    shutil.copy("wheels/tiny-1-py3-none-any.whl", wheel_directory)
    return "tiny-1-py3-none-any.whl"
"""
COMMANDS = """
import pathlib, sys

def main():
    print("ran", pathlib.Path(sys.argv[0]).stem, *sys.argv[1:])
    return 3
"""
PYTEST = """
import os, shutil, sys

print("tested", *sys.argv[1:], os.environ["QT_QPA_PLATFORM"], shutil.which("recipe"))
"""


def write_wheel(folder, name, version, files=None, metadata=""):
    info = f"{name}-{version}.dist-info"
    with ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            f"{info}/METADATA",
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
        for path, text in (files or {}).items():
            wheel.writestr(path, text)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    if sys.platform == "linux" and qt_needs.missing():
        pytest.skip("dev.py would install system packages")
    folder = tmp_path_factory.mktemp("a clone")
    shutil.copytree(ROOT / "packaging", folder / "packaging")
    (folder / "packaging/constraints.txt").write_text("pytest==1\n")
    (folder / "pyproject.toml").write_text(PYPROJECT)
    (folder / "backend.py").write_text(BACKEND)
    (folder / "recipes").mkdir()
    (folder / "recipes/shop.toml").touch()
    wheels = folder / "wheels"
    wheels.mkdir()
    write_wheel(wheels, "editables", 1)
    write_wheel(wheels, "pytest", 1, {"pytest.py": PYTEST})
    write_wheel(wheels, "pytest", 2, {"pytest.py": "print('not the pinned version')"})
    entry_points = "[console_scripts]\nrecipe = tiny:main\nrowpick = tiny:main\n"
    write_wheel(
        wheels,
        "tiny",
        1,
        {"tiny.py": COMMANDS, "tiny-1.dist-info/entry_points.txt": entry_points},
        metadata="Provides-Extra: dev\nRequires-Dist: pytest; extra == 'dev'\n",
    )
    return folder


@pytest.fixture
def installed(clone):
    assert dev(clone, "test").returncode == 0
    return clone


def dev(clone, *arguments, display=""):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": (clone / "wheels").as_uri()}
    return subprocess.run(
        [sys.executable, clone / "packaging/dev.py", *arguments],
        env={**os.environ, **offline, "DISPLAY": display, "WAYLAND_DISPLAY": ""},
        capture_output=True,
        text=True,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_start_runs_the_demo_and_leaves_out_the_dev_extra(clone):
    shutil.rmtree(clone / ".venv", ignore_errors=True)

    result = dev(clone, "start")

    assert result.stdout.splitlines()[-1] == "ran recipe demo"
    assert Environment(clone).is_current(dev=False)
    assert not Environment(clone).is_current(dev=True)


def test_once_set_up_start_only_opens_the_window_and_passes_on_its_status(installed):
    result = dev(installed, "start", "shop.toml", display=":9")

    assert (result.stdout, result.stderr, result.returncode) == ("ran rowpick shop.toml\n", "", 3)


def test_the_pinned_pytest_runs_offscreen_with_the_commands_on_the_path(installed):
    result = dev(installed, "test", "-k", "shop")

    recipe = Environment(installed).program("recipe")
    assert result.stdout.lower() == f"tested -k shop offscreen {recipe}\n".lower()


@pytest.mark.parametrize(
    "name", ["pyproject.toml", "packaging/constraints.txt", "recipes/shop.toml"]
)
def test_a_change_to_what_was_installed_calls_for_a_new_install(installed, name):
    before = (installed / name).read_bytes()

    (installed / name).write_bytes(before + b"# changed\n")
    assert not Environment(installed).is_current(dev=False)

    (installed / name).write_bytes(before)
    assert Environment(installed).is_current(dev=False)


def test_a_failed_install_ends_in_one_sentence_and_is_tried_again(installed):
    constraints = installed / "packaging/constraints.txt"
    constraints.write_text("pytest==404\n")
    failed = dev(installed, "test")
    constraints.write_text("pytest==1\n")

    assert failed.returncode == 1
    assert failed.stderr.splitlines()[-1].startswith("Could not install the Python packages")
    assert "Traceback" not in failed.stderr
    assert not Environment(installed).is_current(dev=False)


def test_an_unknown_command_gets_the_usage(clone):
    result = dev(clone, "begin")

    assert result.returncode == 2
    assert "python3 packaging/dev.py start" in result.stderr


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "packaging/constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = [
        *pyproject["build-system"]["requires"],
        *pyproject["project"]["dependencies"],
        *pyproject["project"]["optional-dependencies"]["dev"],
    ]

    for requirement in map(Requirement, wanted):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


@pytest.mark.parametrize(
    ("wanted", "said"),
    [("part>=2", None), ("part>=1", "The demo fails"), ("part", "needs a lower bound")],
)
def test_a_lower_bound_on_which_the_demo_fails_is_found(clone, tmp_path, wanted, said):
    copy = tmp_path / "clone"
    shutil.copytree(clone, copy, ignore=shutil.ignore_patterns(".venv"))
    (copy / "pyproject.toml").write_text(f'{PYPROJECT}[project]\ndependencies = ["{wanted}"]\n')
    (copy / "backend.py").write_text(BACKEND.replace("build_editable", "build_wheel"))
    for version, status in ((1, 1), (2, 0), (3, 1)):
        write_wheel(copy / "wheels", "part", version, {"part.py": f"def main(): return {status}"})
    command = {"tiny-1.dist-info/entry_points.txt": "[console_scripts]\nrecipe = part:main\n"}
    write_wheel(copy / "wheels", "tiny", 1, command, metadata=f"Requires-Dist: {wanted}\n")

    result = dev(copy, "lowest")

    assert result.returncode == bool(said), result.stderr
    assert (said or "") in result.stderr
