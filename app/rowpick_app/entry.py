"""How the `recipe` command begins and ends, apart from all that may fail to import."""

import gc
import sys

from rowpick.errors import RowpickError, WrongInput
from rowpick.schedule.job import SCHEDULED
from rowpick_app.streams import provide_streams
from rowpick_app.terminal import Exit, say


def is_scheduled_run() -> bool:
    return sys.argv[1:2] == ["run"] and SCHEDULED in sys.argv


def main() -> None:
    provide_streams()
    # Imports and pages make objects by the thousand, which Python would keep searching for cycles.
    gc.set_threshold(50_000)
    try:
        if is_scheduled_run():
            from rowpick_app.scheduled_run import run_unattended

            status = run_unattended(sys.argv[1:], _run_command)
        else:
            status = _run_command()
    except RowpickError as error:
        say(str(error))
        status = Exit.WRONG_INPUT if isinstance(error, WrongInput) else Exit.ALARM
    except KeyboardInterrupt:
        status = Exit.INTERRUPTED
    # Or all would be searched once more on the way out.
    gc.freeze()
    sys.exit(status)


def _run_command() -> int:
    import click

    from rowpick_app.cli import recipe

    try:
        # On Windows, click would take the %, $ and [ of addresses and paths for a shell's.
        status: int | None = recipe.main(
            prog_name="recipe", standalone_mode=False, windows_expand_args=False
        )
    except click.ClickException as error:
        if is_scheduled_run():
            raise WrongInput(error.format_message()) from None
        error.show()
        return Exit.WRONG_INPUT
    except click.Abort:
        raise KeyboardInterrupt from None
    # A command that can raise no alarm returns nothing.
    return status or Exit.COMPLETE
