"""A folder of saved pages with their right answers, and a way to try Rowpick on each site in it.

docs/accuracy.md describes the folder's files.
"""

import gzip
import hashlib
import json
import os
import re
import subprocess
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import tomlkit

from tests.support.runner import RECIPE, Outcome
from tests.support.site import Site, reply

SECONDS_FOR_A_COMMAND = 90

# Should a run open a saved page in the browser, the page may load nothing from elsewhere.
_CONFINEMENT = {
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:",
    "X-DNS-Prefetch-Control": "off",
}
_STYLE_CONTENT = re.compile(r"(?is)(?P<tag><style\b[^>]*>).*?(?=</style)")
_NOT_COMPARED = re.compile(r"[\s¶\u00ad\u200b\ufeff]")


class NoAnswerError(Exception):
    """A command crashed, hung or wrote no recipe, so all that it was to answer counts as wrong."""


class NoListError(NoAnswerError):
    """`recipe new` ended in good order, and found no list."""


@dataclass(frozen=True)
class Case:
    """One site's entry in a file of labels."""

    folder: Path
    labels: dict

    @property
    def id(self):
        return self.labels["id"]

    @property
    def part(self):
        """It depends on the id alone, so a site stays in its part when others are added."""
        is_unseen = hashlib.sha256(self.id.encode()).digest()[0] % 6 == 5
        return "unseen" if is_unseen else "tuning"

    def markup(self, name):
        """The saved page without its own styles, which mislead without the linked sheets."""
        packed = (self.folder / "pages" / f"{name}.html.gz").read_bytes()
        return _STYLE_CONTENT.sub(r"\g<tag>", gzip.decompress(packed).decode())


def read_cases(folder, file_name):
    return [Case(folder, labels) for labels in json.loads((folder / file_name).read_bytes())]


@contextmanager
def replayed(case):
    with Site() as site, TemporaryDirectory() as scratch:
        yield Replay(case, site, Path(scratch))


class Replay:
    """Serves a case's pages on loopback, and runs the `recipe` command against them."""

    def __init__(self, case, site, scratch):
        self.case, self.site, self._scratch = case, site, scratch
        self.pages = {}
        for path, name in case.labels["pages"].items():
            self.pages[unquote(path)] = case.markup(name)
        self.urls = [site.url + path for path in case.labels["pages"]]
        site["*"] = self._answer

    def localised(self, text):
        """Points the two hosts that saved pages and labels name at this server."""
        text = text.replace("http://site.invalid", self.site.url)
        return text.replace("http://other.invalid", f"http://localhost:{self.site.port}/elsewhere")

    def is_right(self, value, accepted):
        """Whether a cell is one of the label's texts, apart from spacing and percent escapes."""
        return any(_comparable(value) == _comparable(self.localised(text)) for text in accepted)

    def build(self, *flags, clicks=0):
        """The first page type that `recipe new` writes, given so many clicks for each column."""
        picks = []
        for column, paths in self.case.labels.get("picks", {}).items():
            picks += [f"--pick={column}={path}" for path in dict.fromkeys(paths[:clicks])]
        done = self._command("new", self.urls[0], *picks, *flags, "-o", "built.toml")
        built = self._scratch / "built.toml"
        if not built.exists():
            raise (NoListError if done.returncode == 1 else NoAnswerError)(_ending_of(done))
        page_types = tomllib.loads(built.read_text("utf-8"))["pages"]
        return next(iter(page_types.values()))

    def run(self, page_type, urls=None):
        """Runs a recipe of this one page type, on the case's pages unless others are given."""
        recipe = {
            "version": 1,
            "start": urls or self.urls,
            "crawl": {"delay": 0},
            "pages": {"page": page_type},
        }
        (self._scratch / "r.toml").write_text(tomlkit.dumps(recipe), "utf-8")
        return self.run_again()

    def run_again(self):
        output = self._scratch / "rows.json"
        output.unlink(missing_ok=True)
        done = self._command("run", "r.toml", "-o", output.name)
        if done.returncode not in (0, 1):
            raise NoAnswerError(_ending_of(done))
        rows = json.loads(output.read_bytes()) if output.exists() else []
        return Outcome(done.returncode, done.stderr, rows)

    def repair(self):
        self._command("repair", "r.toml", "--yes")

    def _answer(self, request):
        markup = self.pages.get(unquote(request.path))
        if markup is None:
            return reply(status=404)
        return reply(self.localised(markup), **_CONFINEMENT)

    def _command(self, *arguments):
        """The scratch folder is the command's home, so it sees none of the user's settings."""
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "XDG_"}
        try:
            done = subprocess.run(
                [*RECIPE, *arguments],
                cwd=self._scratch,
                env=inherited | {"HOME": str(self._scratch), "COLUMNS": "200"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=SECONDS_FOR_A_COMMAND,
            )
        except subprocess.TimeoutExpired:
            raise NoAnswerError(f"recipe {arguments[0]} did not end in time") from None
        if "Traceback" in done.stderr:
            raise NoAnswerError(_ending_of(done))
        return done


def _comparable(value):
    return "" if value is None else _NOT_COMPARED.sub("", unquote(str(value)))


def _ending_of(done):
    last_line = done.stderr.strip().rpartition("\n")[2]
    return f"recipe {done.args[len(RECIPE)]} ended with status {done.returncode}: {last_line}"
