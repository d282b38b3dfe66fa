"""Rowpick and Scrapy on the same nginx, each as a whole process that writes JSON Lines."""

import gzip
import json
import statistics
import sys
from collections import Counter
from pathlib import Path

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.css import css_to_xpath
from rowpick.document.selecting.selectors import Notation, notation_of
from rowpick.infer import propose_lists
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe, Start
from rowpick.recipe.settings import CrawlSettings
from rowpick.recipe.toml_writing import recipe_text
from tests.benchmarks.measuring import Figure, measure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import CARDS, FULL_SPEED, shop, shop_with_menus
from tests.support.recipes import recipe_of

HEADINGS = PageType(rows="h2, h3", fields={"c0": ".", "c1": {"select": "a[href]", "attr": "href"}})
ROUNDS = 3
# A recipe may have no more page types.
MOST_LISTS = 50


def large_pages(folder, pages):
    """Each page with the list and the columns that Rowpick proposes for it."""
    lists = [(source, page) for source in _sources(pages) if (page := _plain_list(source))]
    yield _compare(folder, lists[:MOST_LISTS], 1500, "their lists", "2 times")


def bare_pages(folder, pages):
    """With next to nothing to extract, the time is that of building the tree."""
    yield _compare(
        folder, [(e, HEADINGS) for e in _sources(pages)[:MOST_LISTS]], 1500, "headings only"
    )


def small_pages(folder, _pages):
    cards = recipe_of(CARDS).pages["list"]
    yield _compare(folder, [(shop(20, 62).encode(), cards)], 2000, "20 rows each", "3 times")


def _sources(pages):
    saved = [
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in pages
    ]
    return saved or [shop_with_menus().encode()]


def _plain_list(source):
    """Cut down to what one XPath a cell can do."""
    page = next(iter(propose_lists(parse_document(source, "http://127.0.0.1/"))), None)
    if page is None or not isinstance(page.rows, str):
        return None
    plain = [each for each in page.fields.values() if isinstance(each.select, str)]
    fields = {f"c{n}": Field(select=each.select, attr=each.attr) for n, each in enumerate(plain)}
    return PageType(rows=page.rows, fields=fields) if fields else None


def _for_scrapy(page):
    def xpath(selector):
        is_css = notation_of(selector) is Notation.CSS
        return css_to_xpath(selector, "descendant") if is_css else selector

    def cell(field):
        first = f"({xpath(field.select)})[1]"
        if field.attr:
            return f"{first}/@{field.attr}", field.attr.endswith(("href", "src"))
        return f"normalize-space({first})", False

    return {"rows": xpath(page.rows), "fields": {n: cell(f) for n, f in page.fields.items()}}


def _compare(folder, lists, count, what, target=""):
    (folder / "site").mkdir()
    for n in range(count):
        # No two are the same, or Rowpick would save only one copy.
        (folder / "site" / str(n)).write_bytes(lists[n % len(lists)][0] + b"<!--%d-->" % n)
    pages = {f"p{n}": page for n, (_, page) in enumerate(lists)}
    spider = (sys.executable, "-m", "scrapy", "runspider", Path(__file__).with_name("spider.py"))
    ours, theirs = [], []
    with nginx(folder) as url:
        ranges = [f"{url}/{{{n}..{count - 1}..{len(lists)}}}" for n in range(len(lists))]
        starts = [Start(url=each, page=name) for each, name in zip(ranges, pages, strict=True)]
        recipe = recipe_text(Recipe(start=starts, crawl=CrawlSettings(**FULL_SPEED), pages=pages))
        job = {
            "starts": [(f"{url}/{n}", f"p{n % len(lists)}") for n in range(count)],
            "pages": {name: _for_scrapy(page) for name, page in pages.items()},
        }
        (folder / "job.json").write_text(json.dumps(job), "utf-8")
        for _ in range(ROUNDS):
            ours.append(run_recipe(folder, recipe, "-o", "ours.jsonl").seconds)
            usage = measure(*spider, "-ajob=job.json", "-O", "theirs.jsonl", folder=folder)
            theirs.append(usage.seconds)
    own, other = (count / statistics.median(each) for each in (ours, theirs))
    rows, their_rows = (_rows(folder / f"{name}.jsonl") for name in ("ours", "theirs"))
    size = statistics.fmean(len(source) for source, _ in lists) / 1000
    return Figure(
        f"{count:,} pages of {size:.0f} KB, {what}",
        f"{own / other:.1f} times Scrapy: {own:.0f} against {other:.0f} pages/s; "
        f"{rows.total():,} and {their_rows.total():,} rows, {(rows & their_rows).total():,} equal",
    )


def _rows(path):
    """Without white space, which Rowpick puts between blocks and XPath does not."""
    with path.open(encoding="utf-8") as lines:
        rows = (json.loads(line).values() for line in lines)
        return Counter(tuple("".join(cell.split()) for cell in row if cell) for row in rows)
