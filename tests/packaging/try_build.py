"""Tries a built program from another folder: python -m tests.packaging.try_build dist/rowpick"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.engine import keep_engine_on_loopback
from tests.support.recipes import LIST, recipe_text
from tests.support.runner import items
from tests.support.site import Site

VALUES = """[pages.list]
browser = true
rows = "li"
fields.day = { select = "b", type = "date", locale = "de" }
fields.price = { select = "i", type = "number", locale = "de" }
"""


def run(program, folder, recipe):
    """The rows, and the most child processes that the run had at once."""
    (folder / "r.toml").write_text(recipe, "utf-8")
    children = 0
    with subprocess.Popen([program / "recipe", "run", "r.toml", "-o", "r.json"], cwd=folder) as own:
        while own.poll() is None:
            with suppress(psutil.Error):
                children = max(children, len(psutil.Process(own.pid).children()))
            time.sleep(0.1)
    assert own.returncode == 0
    return json.loads((folder / "r.json").read_text("utf-8")), children


def main(program, folder, site):
    assert list(program.glob("*/rowpick_manual/window.md"))
    subprocess.run([program / "recipe", "demo", "--folder", "."], cwd=folder, check=True)
    assert len((folder / "rowpick-example.csv").read_text("utf-8").splitlines()) == 37

    rows = items("<b>3. Mai 2024</b><i>1.200 €</i>", "<b>vor 2 Tagen</b><i>5 €</i>")
    site["/"] = f"<body><script>document.body.innerHTML = {json.dumps(rows)}</script>"
    rows, _ = run(program, folder, recipe_text(VALUES, site.url))
    assert (rows[0], bool(rows[1]["day"])) == ({"day": "2024-05-03", "price": 1200}, True)
    subprocess.run([program / "recipe", "export", "r.toml", "-o", "r.xlsx"], cwd=folder, check=True)

    site["*"] = lambda request: items(request.path) + "<div><b>filler</b></div>" * 3000
    many = recipe_text(LIST, f"{site.url}/{{1..400}}", delay=0, concurrency=8)
    rows, children = run(program, folder, many)
    assert (len(rows), children >= 2) == (400, True)

    site.requests.clear()
    with subprocess.Popen([program / "rowpick", site.url], cwd=folder) as window:
        for _ in range(600):
            if "/" in site.paths or window.poll() is not None:
                break
            time.sleep(0.1)
        is_open = window.poll() is None
        window.kill()
    assert (is_open, "/" in site.paths) == (True, True)
    print("The demo, a browser recipe, a run on several processes and the window all work.")


if __name__ == "__main__":
    keep_engine_on_loopback()
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, Site() as own_site:
        os.environ["HOME"] = home
        main(Path(sys.argv[1]).resolve(), Path(home), own_site)
