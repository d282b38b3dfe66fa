"""A list that grows as it is scrolled or asked for more: a short one against a long one."""

import sqlite3
from contextlib import closing

from tests.benchmarks.measuring import Figure, run_recipe
from tests.benchmarks.shops import FULL_SPEED
from tests.support.growing_lists import growing_list
from tests.support.recipes import recipe_text
from tests.support.site import Site

_ROWS = '[pages.list]\nrows = "article"\nfields = { name = "h3", price = ".price" }\n'
_STEPS = {"scrolls": "{ scroll = true }", "clicks": '{ click = "button", repeat = true }'}


def long_lists(folder, _pages):
    for kind, step in _STEPS.items():
        costs = []
        for batches in (15, 150):
            with Site() as site:
                site["/"] = growing_list(20 * batches, 20, by_button=kind == "clicks")
                recipe = recipe_text(f"{_ROWS}steps = [{step}]", site.url, **FULL_SPEED)
                usage = run_recipe(folder, recipe, "-o", "rows.csv")
            assert len((folder / "rows.csv").read_text().splitlines()) == 20 * batches + 1
            with closing(sqlite3.connect(folder / "r.db")) as db:
                (saved,) = db.execute("select sum(length(content)) from saved_pages").fetchone()
            costs.append((usage.processor, saved / 10**6))
        (short, small), (long, large) = costs
        yield Figure(
            f"150 {kind} against 15, with 20 rows each",
            f"{long / short:.1f} times the processor time, {long:.1f} against {short:.1f} s; "
            f"{large:.2f} against {small:.2f} MB saved",
        )
