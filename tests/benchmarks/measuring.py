"""Whole processes, timed and weighed."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import psutil

RECIPE = (sys.executable, "-m", "rowpick_app")


class Figure(NamedTuple):
    work: str
    measured: str


@dataclass
class Usage:
    seconds: float
    processor: float
    megabytes: list[float]
    """Over time, for the process and its children together, shared pages counted once."""

    @property
    def peak(self):
        return max(self.megabytes)


def measure(*command, folder, weighs=False, status=0):
    """Weighing takes time of its own, so it is done only where it is asked for."""
    megabytes, start, spent = [], time.perf_counter(), os.times()
    with subprocess.Popen(list(map(str, command)), cwd=folder, stderr=subprocess.PIPE) as process:
        if weighs:
            threading.Thread(target=_weigh, args=(process, megabytes), daemon=True).start()
        said = process.communicate()[1].decode()
    if process.returncode != status:
        raise SystemExit(f"{command} failed:\n{said}")
    processor = sum(os.times()[2:4]) - sum(spent[2:4])
    return Usage(time.perf_counter() - start, processor, megabytes)


def _weigh(process, megabytes):
    while process.poll() is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            megabytes.append(sum(each.memory_full_info().pss for each in family) / 10**6)
        time.sleep(0.25)


def run_recipe(folder, text, *flags, weighs=False):
    """Into an empty database, so that no page is answered with "not modified"."""
    for old in folder.glob("r.db*"):
        old.unlink()
    (folder / "r.toml").write_text(text, "utf-8")
    return measure(*RECIPE, "run", "r.toml", *flags, folder=folder, weighs=weighs)
