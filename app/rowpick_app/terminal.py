"""What the `recipe` command shows, and how it ends."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum

SAMPLE_ROWS = 8

# A scraped page must not be able to move the cursor or retitle the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Exit(IntEnum):
    """The statuses that the commands end with."""

    COMPLETE = 0
    ALARM = 1
    WRONG_INPUT = 2
    INTERRUPTED = 130


def say(*lines: str) -> None:
    for line in lines:
        print(_harmless(line), file=sys.stderr, flush=True)


def show_log() -> None:
    """Shows only Rowpick's own log. The libraries under it would log addresses with secrets."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_HarmlessFormatter("%(asctime)s %(name)s: %(message)s"))
    log = logging.getLogger("rowpick")
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)


class _HarmlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(_harmless, super().format(record).split("\n")))


def show_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD)
    for name in columns:
        table.add_column(Text(_harmless(name)))
    for row in rows:
        table.add_row(*(Text(_harmless(cell), no_wrap=True, overflow="ellipsis") for cell in row))
    Console(stderr=True).print(table)


def _harmless(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", text)
