"""Rowpick and Scrapy on the same nginx, each as a whole process that writes JSON Lines."""

import gzip
import json
import statistics
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.css import css_to_xpath
from rowpick.document.selecting.selectors import Notation, notation_of
from rowpick.extract.extractor import extract
from rowpick.infer import propose_lists
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Recipe, Start
from rowpick.recipe.settings import CrawlSettings
from rowpick.recipe.toml_writing import recipe_text
from tests.benchmarks.measuring import Figure, measure, run_recipe
from tests.benchmarks.servers import nginx
from tests.benchmarks.shops import CARDS, FULL_SPEED, shop, shop_with_menus
from tests.support.recipes import recipe_of

ONE_ROW = PageType(
    fields={
        "title": "//title",
        "heading": "//h1",
        "about": {"select": "//meta[@name='description']", "attr": "content"},
        "link": {"select": "//link[@rel='canonical']", "attr": "href"},
    }
)
ROUNDS = 3
# A recipe may have no more page types.
MOST_LISTS = 50


def lists(folder, pages):
    """Each page with the list and the columns that Rowpick proposes for it."""
    yield _compare(folder, _lists(pages), 1500, "their lists")


def scanned_lists(folder, pages):
    """The same, with only the columns in which Frostwork's selectors get the same values."""
    cut_down = [(source, _scannable(source, page)) for source, page in _lists(pages)]
    usable = [(source, page) for source, page in cut_down if page]
    yield _compare(folder, usable, 1500, "the columns that Frostwork can read", scans=True)


def one_row_pages(folder, pages):
    sources = _sources(pages)[:MOST_LISTS]
    yield _compare(folder, [(each, ONE_ROW) for each in sources], 1500, "one row each by XPath")


def small_pages(folder, _pages):
    cards = recipe_of(CARDS).pages["list"]
    yield _compare(folder, [(shop(20, 62).encode(), cards)], 2000, "20 rows each")


def _lists(pages):
    proposed = ((source, _plain_list(source)) for source in _sources(pages))
    return list(islice(((source, page) for source, page in proposed if page), MOST_LISTS))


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


def _scannable(source, page):
    # Only the benchmarks' own extra has it, and Scrapy is slow to import.
    from tests.benchmarks.spider import scanner_for

    document = parse_document(source, "http://127.0.0.1/", "text/html; charset=utf-8")
    rows = extract(page, document).rows

    def is_read_alike(name, field):
        if any(notation_of(each) is not Notation.CSS for each in (page.rows, field.select)):
            return False
        if not (scanner := scanner_for(page.rows, {name: (field.select, field.attr)})).check().ok:
            return False
        scanned = [row[name] for row in scanner.extract(source, encoding="utf-8").value("rows")]
        if field.is_address:
            scanned = [each and document.absolute(each) for each in scanned]
        return [*map(_bare, scanned)] == [_bare(row.cells[name].value) for row in rows]

    fields = {name: each for name, each in page.fields.items() if is_read_alike(name, each)}
    return page.changed(fields=fields) if fields else None


def _for_scrapy(page, *, scans):
    def xpath(selector):
        is_css = notation_of(selector) is Notation.CSS
        return css_to_xpath(selector, "descendant") if is_css else selector

    def cell(field):
        first = f"({xpath(field.select)})[1]"
        path = f"{first}/@{field.attr}" if field.attr else f"normalize-space({first})"
        return field.select if scans else path, field.attr

    rows = page.rows if scans or not page.rows else xpath(page.rows)
    return {"rows": rows, "fields": {name: cell(each) for name, each in page.fields.items()}}


def _compare(folder, lists, count, what, *, scans=False):
    (folder / "site").mkdir()
    for n in range(count):
        # No two are the same, or Rowpick would save only one copy.
        (folder / "site" / str(n)).write_bytes(lists[n % len(lists)][0] + b"<!--%d-->" % n)
    is_one_type = all(page is lists[0][1] for _, page in lists)
    pages = {f"p{n}": page for n, (_, page) in enumerate(lists[: 1 if is_one_type else None])}
    spider = (sys.executable, "-m", "scrapy", "runspider", Path(__file__).with_name("spider.py"))
    ours, theirs = [], []
    with nginx(folder) as url:
        ranges = [f"{url}/{{{n}..{count - 1}..{len(pages)}}}" for n in range(len(pages))]
        starts = [Start(url=each, page=name) for each, name in zip(ranges, pages, strict=True)]
        recipe = recipe_text(Recipe(start=starts, crawl=CrawlSettings(**FULL_SPEED), pages=pages))
        job = {
            "scans": scans,
            "starts": [(f"{url}/{n}", f"p{n % len(pages)}") for n in range(count)],
            "pages": {name: _for_scrapy(page, scans=scans) for name, page in pages.items()},
        }
        (folder / "job.json").write_text(json.dumps(job), "utf-8")
        for _ in range(ROUNDS):
            ours.append(run_recipe(folder, recipe, "-o", "ours.jsonl").seconds)
            usage = measure(*spider, "-ajob=job.json", "-O", "theirs.jsonl", folder=folder)
            theirs.append(usage.seconds)
    own, other = (count / statistics.median(each) for each in (ours, theirs))
    rows, their_rows = (_rows(folder / f"{name}.jsonl") for name in ("ours", "theirs"))
    size = statistics.fmean(len(source) for source, _ in lists) / 1000
    columns = statistics.fmean(len(page.fields) for _, page in lists)
    return Figure(
        f"{count:,} pages of {size:.0f} KB, {what}, {columns:.0f} columns",
        f"{own / other:.1f} times Scrapy{' with Frostwork' * scans}: "
        f"{own:.0f} against {other:.0f} pages/s; "
        f"{rows.total():,} and {their_rows.total():,} rows, {(rows & their_rows).total():,} equal",
    )


def _bare(cell):
    """Without white space, which Rowpick puts between blocks and XPath does not."""
    return "".join((cell or "").split())


def _rows(path):
    with path.open(encoding="utf-8") as lines:
        rows = (json.loads(line).items() for line in lines)
        return Counter(
            frozenset((n, _bare(cell)) for n, cell in row if _bare(cell)) for row in rows
        )
