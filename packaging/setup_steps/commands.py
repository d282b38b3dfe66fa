"""The commands of dev.py."""

import os
import sys
from pathlib import Path

from setup_steps.environment import Environment
from setup_steps.lowest import try_lowest_versions
from setup_steps.processes import SetupError, hand_over, say
from setup_steps.system_packages import provide_qt_libraries, provide_venv

_CLONE = Path(__file__).resolve().parents[2]


def run(arguments: list[str], usage: str) -> int:
    try:
        return _dispatch(arguments, usage.strip())
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"Could not set Rowpick up: {error}.")
    except KeyboardInterrupt:
        say("Stopped: run the same command again to go on.")
        return 130
    return 1


def _dispatch(arguments: list[str], usage: str) -> int:
    match arguments:
        case ["-h" | "--help"] | ["start" | "libraries" | "build" | "lowest", "-h" | "--help"]:
            print(usage)
            return 0
        case ["start", *window_arguments]:
            return _start(window_arguments)
        case ["test", *pytest_arguments]:
            return _test(pytest_arguments)
        case ["build"]:
            plan = ["--noconfirm", "--log-level", "ERROR", "packaging/rowpick.spec"]
            return _with_extra("build", "PyInstaller", plan, dev=False)
        case ["benchmarks", *own_arguments]:
            return _with_extra("benchmarks", "tests.benchmarks", own_arguments, dev=True)
        case ["lowest"]:
            provide_venv()
            try_lowest_versions(_CLONE)
            return 0
        case ["libraries"]:
            provide_qt_libraries()
            say("This system has all that Qt needs.")
            return 0
        case _:
            say(usage)
            return 2


def _start(window_arguments: list[str]) -> int:
    if _has_display():
        provide_qt_libraries()
        program, arguments = "rowpick", window_arguments
    else:
        say("There is no display, so the demo will run in this terminal.")
        try:
            provide_qt_libraries()
        except SetupError as error:
            say(f"{error}\nThe demo needs no Qt, so it goes on without.")
        program, arguments = "recipe", ["demo"]
    environment = _prepared_environment(dev=False)
    return hand_over([environment.program(program), *arguments], environment.variables())


def _test(pytest_arguments: list[str]) -> int:
    provide_qt_libraries()
    environment = _prepared_environment(dev=True)
    return hand_over(
        [environment.program("python"), "-m", "pytest", *pytest_arguments],
        {**environment.variables(), "QT_QPA_PLATFORM": "offscreen"},
        folder=_CLONE,
    )


def _with_extra(extra: str, module: str, arguments: list[str], *, dev: bool) -> int:
    provide_qt_libraries()
    environment = _prepared_environment(dev=dev)
    environment.add(extra)
    command: list[str | Path] = [environment.program("python"), "-m", module, *arguments]
    return hand_over(command, environment.variables(), folder=_CLONE)


def _prepared_environment(*, dev: bool) -> Environment:
    environment = Environment(_CLONE)
    if not environment.is_current(dev=dev):
        provide_venv()
        environment.install(dev=dev)
    return environment


def _has_display() -> bool:
    if sys.platform in ("darwin", "win32"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
