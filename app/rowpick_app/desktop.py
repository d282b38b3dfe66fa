"""The `rowpick` command, which opens the window."""

import os
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from rowpick import __version__
from rowpick.errors import WrongInput
from rowpick.web.addresses import typed_address
from rowpick_app.demo import DEMO_URL
from rowpick_app.demo.server import serve
from rowpick_app.own_command import recipe_command
from rowpick_app.streams import provide_streams
from rowpick_app.terminal import Exit, say


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Rowpick")
@click.argument("target", metavar="[URL or RECIPE]", required=False)
def rowpick(target: str | None) -> None:
    """Open Rowpick's window, at a page or a recipe if one is given.

    \b
    Examples:
      rowpick
      rowpick books.example/catalogue
      rowpick books.toml

    `recipe` runs recipes without a window.
    """
    sys.exit(_open_window(None if target is None else _address_or_recipe(target)))


def main() -> None:
    provide_streams()
    try:
        rowpick.main(prog_name="rowpick", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        _refuse(error.format_message())
    except WrongInput as error:
        _refuse(str(error))
    except click.Abort:
        sys.exit(Exit.INTERRUPTED)
    except Exception as error:
        _show_without_a_terminal(f"Rowpick made a mistake of its own: {error!r}")
        raise


def _refuse(message: str) -> None:
    say(message)
    _show_without_a_terminal(message)
    sys.exit(Exit.WRONG_INPUT)


def _show_without_a_terminal(message: str) -> None:
    """Shows it in Windows' own message box, since Qt may be what has failed."""
    if sys.platform == "win32" and sys.__stderr__ is None:
        import ctypes

        error_sign = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, "Rowpick", error_sign)


def _address_or_recipe(target: str) -> str | Path:
    is_recipe = "://" not in target and (target.lower().endswith(".toml") or Path(target).is_file())
    return Path(target) if is_recipe else typed_address(target)


def _open_window(target: str | Path | None) -> int:
    # Without one, Qt aborts the process with a page of advice for programmers.
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise WrongInput("There is no display to open the window on; `recipe` works without one.")
    try:
        from rowpick_ui.application import run_window
        from rowpick_ui.window.main_window import Services
    except ImportError as error:
        raise WrongInput(
            f"The window cannot start ({error}); the README lists the system libraries it needs."
        ) from None
    with ExitStack() as servers:
        start_demo = cache(lambda: servers.enter_context(serve()))
        return run_window(Services(recipe_command(), DEMO_URL, start_demo), target)
