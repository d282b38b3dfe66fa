"""The browser in a run: plain pages, choices and clicks, and JSON in its place."""

import json

from tests.benchmarks.catalogues import cards
from tests.benchmarks.measuring import Figure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import FULL_SPEED
from tests.support.recipes import recipe_text
from tests.support.site import Site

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
_CHOOSING = """<script>(document.querySelector("select").onchange = () => {
  const size = document.querySelector("select").value;
  for (const row of document.querySelectorAll("li")) {
    row.querySelector(".about").textContent = `${size} of ${row.id}`;
  }
})()</script>"""
_REVEALING = """<script>document.onclick = ({ target }) => {
  target.nextElementSibling.textContent = `${target.parentElement.id.slice(1)} left`;
}</script>"""
_CARDS = '[pages.list]\nrows = "li"\nfields.name = "h3"\n'
_EACH = f'{_CARDS}fields.value = ".about"\nsteps = [{{ each = "select", as = "size" }}]\n'
_PLAIN = f'{_CARDS}fields.value = "h3 a"\nbrowser = true\n'
_CLICK = f'{_CARDS}fields.value = {{ click = "button", select = ".stock" }}\n'


def _write_site(folder, rows):
    site = folder / "site"
    site.mkdir()
    (site / "numbered.html").write_text(_PAGE)
    (site / "rows.json").write_text(json.dumps([{"name": f"Item {n}"} for n in range(rows)]))


def small_pages(folder, _pages):
    _write_site(folder, 10)
    with nginx(folder) as url:
        recipe = recipe_text(_IN_BROWSER, f"{url}/numbered/{{1..400}}", **FULL_SPEED)
        usage = run_recipe(folder, recipe, weighs=True)
    fifth = len(usage.megabytes) // 5
    early, late = max(usage.megabytes[: 2 * fifth]), max(usage.megabytes[-2 * fifth :])
    yield Figure(
        "400 small pages in the browser",
        f"{400 / usage.seconds:.0f} pages/s; peaks of {early:.0f} MB early, {late:.0f} MB late",
    )


def json_or_browser(folder, _pages):
    _write_site(folder, 600)
    with nginx(folder) as url:
        clicking = recipe_text(f'{_IN_BROWSER}next = "button"', f"{url}/numbered/1", **FULL_SPEED)
        slow = run_recipe(folder, clicking, "-o", "browser.csv").seconds
        reading = recipe_text(f'{_FROM_JSON}format = "json"', f"{url}/rows.json")
        fast = run_recipe(folder, reading, "-o", "json.csv").seconds
    assert (folder / "browser.csv").read_bytes() == (folder / "json.csv").read_bytes()
    yield Figure(
        "600 rows, ten to a page: JSON against the browser",
        f"{slow / fast:.0f} times: {fast:.1f} against {slow:.1f} s",
    )


def choices(folder, _pages):
    def page(count):
        sizes = "".join(f"<option>Size {number}" for number in range(count))
        return f"{cards(20)}<select>{sizes}</select>{_CHOOSING}"

    yield _growth(folder, "choices of an `each` step, 20 rows each", page, _EACH, (3, 30), 20)


def row_clicks(folder, _pages):
    def page(count):
        return cards(count, more='<button>Show stock</button><p class="stock"></p>') + _REVEALING

    yield _growth(folder, "rows with a `click` in each", page, _CLICK, (10, 100), 1)


def rows_in_view(folder, _pages):
    def page(count):
        return cards(count) + "<script>addEventListener('scroll', () => {})</script>"

    yield _growth(folder, "rows that are brought into view", page, _PLAIN, (100, 1000), 1)


def _growth(folder, work, page, body, counts, rows_for_each):
    usages = []
    for count in counts:
        with Site() as site:
            site["/"] = page(count)
            recipe = recipe_text(body, site.url, **FULL_SPEED)
            usages.append(run_recipe(folder, recipe, "-o", "rows.json"))
        rows = json.loads((folder / "rows.json").read_bytes())
        assert len({row["value"] for row in rows}) == count * rows_for_each
    short, long = usages
    return Figure(
        f"{counts[0]} and {counts[1]} {work}",
        f"{short.seconds:.1f} and {long.seconds:.1f} s, "
        f"with {short.processor:.1f} and {long.processor:.1f} s of processor time",
    )
