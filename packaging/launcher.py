"""Where both commands of the built program begin."""

import sys
from pathlib import Path

from rowpick_app import entry
from rowpick_app.own_command import AS_WORKER
from rowpick_app.streams import provide_streams

if __name__ == "__main__":
    provide_streams()
    if sys.argv[1:] == [AS_WORKER]:
        from rowpick.crawl.executors.worker import serve

        serve()
    # On Windows a schedule names `rowpick`, which opens no console window.
    if Path(sys.executable).stem == "recipe" or entry.is_scheduled_run():
        entry.main()
    else:
        from rowpick_app import desktop

        desktop.main()
