"""Set Rowpick up from a clone, then start it or test it.

python3 packaging/dev.py start [URL or RECIPE]  open the window; with no display, run the demo
python3 packaging/dev.py test [PYTEST ARGS]     run the tests
python3 packaging/dev.py lowest                 run the demo on the lowest versions of the packages
python3 packaging/dev.py build                  build the self-contained program in dist/rowpick
python3 packaging/dev.py benchmarks [NAME]...   measure speed and memory
python3 packaging/dev.py libraries              only install the system libraries that Qt lacks
"""

# This file keeps to syntax that an old Python can read, so that it can say it is too old.
import sys

OLDEST_PYTHON = (3, 11)


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        needed, found = ".".join(map(str, OLDEST_PYTHON)), sys.version.split()[0]
        sys.exit("Rowpick needs Python " + needed + " or newer, and this is Python " + found + ".")

    from setup_steps.commands import run

    return run(sys.argv[1:], usage=__doc__)


if __name__ == "__main__":
    sys.exit(main())
