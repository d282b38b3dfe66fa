"""Where both commands of the built program begin."""

import multiprocessing
import sys
from pathlib import Path

from rowpick_app import entry
from rowpick_app.streams import provide_streams

if __name__ == "__main__":
    provide_streams()
    # A run's worker processes are this same program, started again.
    multiprocessing.freeze_support()
    # On Windows a schedule names `rowpick`, which opens no console window.
    if Path(sys.executable).stem == "recipe" or entry.is_scheduled_run():
        entry.main()
    else:
        from rowpick_app import desktop

        desktop.main()
