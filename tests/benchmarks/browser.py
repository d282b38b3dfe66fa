"""Pages that a script fills, read in the browser and through their JSON."""

import json

from tests.benchmarks.measuring import Figure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import FULL_SPEED
from tests.support.recipes import recipe_text

_PAGE = """<!doctype html><ul></ul><button>Next</button><script>
fetch("/rows.json").then(reply => reply.json()).then(rows => {
  const button = document.querySelector("button");
  (button.onclick = () => {
    document.querySelector("ul").innerHTML = rows.splice(0, 10).map(r => `<li>${r.name}`).join("");
    button.disabled = !rows.length;
  })();
})</script>"""
_IN_BROWSER = '[pages.list]\nbrowser = true\nrows = "li"\nfields = { name = "." }\n'
_FROM_JSON = '[pages.list]\nrows = "$[*]"\nfields = { name = "$.name" }\n'


def _write_site(folder, rows):
    site = folder / "site"
    site.mkdir()
    (site / "numbered.html").write_text(_PAGE)
    (site / "rows.json").write_text(json.dumps([{"name": f"Item {n}"} for n in range(rows)]))


def small_pages(folder, _pages):
    _write_site(folder, 10)
    with nginx(folder) as url:
        recipe = recipe_text(_IN_BROWSER, f"{url}/numbered/{{1..1000}}", **FULL_SPEED)
        usage = run_recipe(folder, recipe, weighs=True)
    fifth = len(usage.megabytes) // 5
    early, late = max(usage.megabytes[: 2 * fifth]), max(usage.megabytes[-2 * fifth :])
    yield Figure(
        "1,000 small pages in the browser",
        f"{1000 / usage.seconds:.0f} pages/s; peaks of {early:.0f} MB early, {late:.0f} MB late",
    )


def json_or_browser(folder, _pages):
    _write_site(folder, 2800)
    with nginx(folder) as url:
        clicking = recipe_text(f'{_IN_BROWSER}next = "button"', f"{url}/numbered/1", **FULL_SPEED)
        slow = run_recipe(folder, clicking, "-o", "browser.csv").seconds
        reading = recipe_text(f'{_FROM_JSON}format = "json"', f"{url}/rows.json")
        fast = run_recipe(folder, reading, "-o", "json.csv").seconds
    assert (folder / "browser.csv").read_bytes() == (folder / "json.csv").read_bytes()
    yield Figure(
        "2,800 rows, ten to a page: JSON against the browser",
        f"{slow / fast:.0f} times: {fast:.1f} against {slow:.1f} s",
    )
