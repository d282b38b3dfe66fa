"""Runs recipes against a test's site: in this process, or with the `recipe` command."""

import json
import subprocess
import sys
from dataclasses import dataclass

from rowpick import api
from tests.support.recipes import recipe_text

RECIPE = (sys.executable, "-m", "rowpick_app")


def items(*names, more=""):
    return f"<!doctype html><ul>{''.join(f'<li>{name}</li>' for name in names)}</ul>{more}"


@dataclass
class Outcome:
    status: int
    said: str
    rows: list | None
    printed: str = ""

    def __getitem__(self, column):
        assert self.rows is not None, self.said
        return [row[column] for row in self.rows]

    @property
    def complete(self):
        assert self.status == 0, self.said
        return self


class Runner:
    def __init__(self, site, folder):
        self.site, self.folder = site, folder
        self.path, self.db = folder / "r.toml", folder / "r.db"

    def write(self, body, start="/", top="", **crawl):
        """`start` is paths of the site between spaces, or TOML."""
        urls = [self.site.url + path for path in start.split()] if start[0] == "/" else start
        self.path.write_text(recipe_text(body, urls, top, **{"delay": 0} | crawl), "utf-8")

    def run(self, body=None, **parts):
        """With no body, the last recipe again."""
        if body is not None:
            self.write(body, **parts)
        result = api.run(api.load(self.path), self.db)
        said = " ".join(problem.message for problem in result.problems)
        return Outcome(int(not result.is_complete), said, list(result))

    def command(self, *arguments, **options):
        """Its rows are those of out.json."""
        out = self.folder / "out.json"
        out.unlink(missing_ok=True)
        done = subprocess.run(
            [*RECIPE, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        rows = json.loads(out.read_text("utf-8")) if out.exists() else None
        return Outcome(done.returncode, done.stderr, rows, done.stdout)

    def run_command(self, body=None, *flags, **parts):
        if body is not None:
            self.write(body, **parts)
        return self.command("run", "r.toml", "-o", "out.json", *flags)

    def start(self, *flags):
        return subprocess.Popen(
            [*RECIPE, "run", "r.toml", *flags], cwd=self.folder, stderr=subprocess.DEVNULL
        )
