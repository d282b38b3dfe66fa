"""Stand-ins for the systems' scheduling programs, so that no test touches the user's own jobs.

Run as a program, this file is the stand-in that its first argument names.
"""

import json
import plistlib
import re
import shlex
import sys
from pathlib import Path


class Schedulers:
    """`folder` must be all of PATH. It holds only the programs that a test has installed."""

    def __init__(self, folder):
        self.folder = folder
        self.crontab, self.refusal = folder / "table", folder / "refuse-once"
        folder.mkdir(exist_ok=True)

    def install(self, *programs):
        for name in programs:
            command = [sys.executable, "-I", "-S", __file__, name, str(self.folder)]
            if sys.platform == "win32":
                words = " ".join(f'"{each}"' for each in command)
                (self.folder / f"{name}.cmd").write_text(f"@{words} %*\n")
            else:
                (self.folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
                (self.folder / name).chmod(0o755)
        return self

    @property
    def jobs(self):
        """Each registered job's definition by its name, except those of cron."""
        path = self.folder / "jobs.json"
        return json.loads(path.read_text()) if path.exists() else {}

    @jobs.setter
    def jobs(self, jobs):
        (self.folder / "jobs.json").write_text(json.dumps(jobs))

    def _register(self, name, definition):
        if self.refusal.exists():
            self.refusal.unlink()
            sys.exit("Access is denied.")
        self.jobs |= {name: definition}

    def _answer(self, program, arguments):
        match program, *arguments:
            case "crontab", "-l":
                if not self.crontab.exists():
                    sys.exit("no crontab for ann")
                sys.stdout.buffer.write(self.crontab.read_bytes())
            case "crontab", "-":
                self._register("crontab", "")
                self.crontab.write_bytes(sys.stdin.buffer.read())
            case "schtasks", "/Create", "/F", "/TN", name, "/XML", path:
                self._register(name, Path(path).read_text("utf-16"))
            case "launchctl", "bootstrap", domain, path:
                name = f"{domain}/{plistlib.loads(Path(path).read_bytes())['Label']}"
                assert name not in self.jobs
                self._register(name, Path(path).read_text("utf-8"))
            case "systemctl", "--user", "enable", "--now", name:
                timer = Path.home() / ".config" / "systemd" / "user" / name
                self._register(name, timer.read_text() + timer.with_suffix(".service").read_text())
            case (
                ("schtasks", "/Query", "/TN", name)
                | ("launchctl", "print", name)
                | ("systemctl", "--user", "is-enabled", name)
            ):
                sys.exit(name not in self.jobs and not re.fullmatch(r"gui/\d+", name))
            case (
                ("schtasks", "/Delete", "/F", "/TN", name)
                | ("launchctl", "bootout", name)
                | ("systemctl", "--user", "disable", "--now", name)
            ):
                self.jobs = {key: job for key, job in self.jobs.items() if key != name}
            case (
                ("launchctl", "enable", _)
                | ("systemctl", "--user", "show-environment" | "daemon-reload")
                | ("systemctl", "--user", "clean", "--what=state", _)
            ):
                pass
            case _:
                sys.exit(f"Unknown call: {arguments}")


if __name__ == "__main__":
    Schedulers(Path(sys.argv[2]))._answer(sys.argv[1], sys.argv[3:])
