"""The crawler alone: many hosts, a long run with its exports, a short run, and a cluster."""

import statistics
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from rowpick.store import database
from rowpick.store.runs import latest_run
from rowpick.store.table.sort_and_filter import View, positions_in
from tests.benchmarks.measuring import RECIPE, Figure, measure, run_recipe
from tests.benchmarks.servers import free_port, nginx, slow_hosts, wait_for_port
from tests.benchmarks.shops import CARDS, FULL_SPEED, shop
from tests.support.recipes import recipe_text


@contextmanager
def numbered_shop(folder, rows):
    """Yields a function from a number of pages to the recipe that reads so many."""
    (folder / "site").mkdir()
    page = shop(rows, 3).replace("Item ", "Item NUMBER-").replace('href="/', 'href="/NUMBER/')
    (folder / "site" / "numbered.html").write_text(page, "utf-8")
    with nginx(folder) as url:
        yield lambda pages: recipe_text(CARDS, f"{url}/numbered/{{1..{pages}}}", **FULL_SPEED)


def many_hosts(folder, _pages):
    count, each = 50, 30
    with slow_hosts(count, 0.1, shop(20, 62).encode()) as (hosts, times):
        run_recipe(folder, recipe_text(CARDS, [f"{host}/{{1..{each}}}" for host in hosts]))
    assert len(times) == count * each
    share = (each - 1) / (times[-1] - times[0])
    measured = f"{share:.0%} of the pace that the delays allow"
    yield Figure(f"{count} hosts, 100 ms latency, default delay", measured)


def long_run(folder, _pages):
    with numbered_shop(folder, 10) as recipe:
        short, long = (run_recipe(folder, recipe(n), weighs=True) for n in (2_000, 20_000))
    yield Figure(
        "20,000 pages and 200,000 rows, against a tenth",
        f"{long.seconds / 20:.1f} against {short.seconds / 2:.1f} ms a page; "
        f"{long.peak:.0f} against {short.peak:.0f} MB",
    )
    for ending in ("csv", "json", "jsonl", "xlsx"):
        export = ("export", "r.toml", "-o", f"out.{ending}")
        usage = measure(*RECIPE, *export, folder=folder, weighs=True)
        yield Figure(
            f"Export of 200,000 rows to .{ending}",
            f"{usage.seconds:.1f} s, {usage.peak:.0f} MB",
        )
    with database.reading(folder / "r.db") as db:
        for what, view in {"Sorting": View(sorted_by=1), "Searching": View(search="9999-")}.items():
            start = time.perf_counter()
            positions_in(db, latest_run(db), view)
            yield Figure(f"{what} 200,000 rows in Results", f"{time.perf_counter() - start:.2f} s")


def one_page(folder, _pages):
    libraries = "import click, lxml.etree, pydantic.main, requests, sqlite_utils"
    with numbered_shop(folder, 20) as recipe:
        whole = statistics.median(run_recipe(folder, recipe(1)).seconds for _ in range(9))
    imports = (measure(sys.executable, "-c", libraries, folder=folder) for _ in range(9))
    floor = statistics.median(each.seconds for each in imports)
    measured = f"{whole:.2f} s, of which importing five libraries takes {floor:.2f} s"
    yield Figure("`recipe run` on one page", measured)


def cluster(folder, _pages):
    """Pages of one row leave the workers little to do, so the coordinator sets the pace."""
    pages, address = 10_000, f"tcp://127.0.0.1:{(port := free_port())}"
    dask = (sys.executable, "-m", "dask")
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    commands = [(*dask, "scheduler", "--port", str(port), *local)]
    commands += [(*dask, "worker", address, "--nthreads", "8", "--no-nanny", *local)] * 2
    with numbered_shop(folder, 1) as recipe, ExitStack() as started:
        for command in commands:
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            started.callback(started.enter_context(process).kill)
            wait_for_port(port)
        time.sleep(5)
        first, usage = (run_recipe(folder, recipe(n), "--cluster", address) for n in (1, pages))
    yield Figure(
        "A scheduler and two workers, all on this machine",
        f"{pages / (usage.seconds - first.seconds):.0f} pages/s; by the coordinator's own "
        f"processor time, its ceiling is {pages / (usage.processor - first.processor):.0f} pages/s",
    )
