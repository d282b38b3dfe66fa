"""Rowpick and Scrapy on the same nginx, each as a whole process that writes JSON Lines."""

import gzip
import json
import statistics
import sys
from collections import Counter
from pathlib import Path

from tests.benchmarks.measuring import Figure, measure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import CARDS, FULL_SPEED, shop, shop_with_menus
from tests.support.recipes import recipe_text

HEADINGS = """[pages.list]
rows = "h2, h3"
fields = { text = "string(.)", link = { select = "a[href]", attr = "href" } }
"""
ROUNDS = 3


def large_pages(folder, pages):
    sources = [_content(path) for path in pages] or [shop_with_menus().encode()]
    yield _compare(folder, sources, 1500, HEADINGS, "headings", "2 times")


def small_pages(folder, _pages):
    yield _compare(folder, [shop(20, 62).encode()], 2000, CARDS, "cards", "3 times")


def _content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def _compare(folder, sources, count, page_type, kind, target):
    (folder / "site").mkdir()
    for n in range(count):
        # No two are the same, or Rowpick would save only one copy.
        (folder / "site" / str(n + 1)).write_bytes(sources[n % len(sources)] + b"<!--%d-->" % n)
    ours, theirs = [], []
    with nginx(folder) as url:
        recipe = recipe_text(page_type, f"{url}/{{1..{count}}}", **FULL_SPEED)
        spider = (sys.executable, "-m", "scrapy", "runspider", Path(__file__).with_name("spider.py"))
        arguments = (f"-aaddress={url}/{{}}", f"-acount={count}", f"-akind={kind}")
        for _ in range(ROUNDS):
            ours.append(run_recipe(folder, recipe, "-o", "ours.jsonl").seconds)
            theirs.append(measure(*spider, *arguments, "-O", "theirs.jsonl", folder=folder).seconds)
    own, other = (count / statistics.median(each) for each in (ours, theirs))
    rows, their_rows = (_rows(folder / f"{name}.jsonl") for name in ("ours", "theirs"))
    return Figure(
        f"{count:,} pages of {statistics.fmean(map(len, sources)) / 1000:.0f} KB",
        f"{own / other:.1f} times Scrapy: {own:.0f} against {other:.0f} pages/s; "
        f"{rows.total():,} and {their_rows.total():,} rows, {(rows & their_rows).total():,} equal",
        target,
    )


def _rows(path):
    with path.open(encoding="utf-8") as lines:
        return Counter(tuple(json.loads(line).values()) for line in lines)
