"""Where both commands of the built program begin."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    # A run's worker processes are this same program, started again.
    multiprocessing.freeze_support()
    if Path(sys.executable).stem == "recipe":
        from rowpick_app import cli

        cli.main()
    else:
        from rowpick_app import desktop

        desktop.main()
