"""Runs the benchmarks and prints a table: python -m tests.benchmarks [NAME]... [--pages FOLDER]"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks import (
    against_scrapy,
    browser,
    crawling,
    first_table,
    inference,
    scrolling,
    sites,
    values,
    window,
)
from tests.support.engine import keep_engine_on_loopback

BENCHMARKS = {
    "lists": against_scrapy.lists,
    "frostwork": against_scrapy.scanned_lists,
    "one-row": against_scrapy.one_row_pages,
    "small-pages": against_scrapy.small_pages,
    "hosts": crawling.many_hosts,
    "long-run": crawling.long_run,
    "types": values.types,
    "formats": values.formats,
    "huge-page": values.huge_page,
    "diff": values.changes,
    "one-page": crawling.one_page,
    "sites": sites.whole_sites,
    "https": sites.https_hosts,
    "cluster": crawling.cluster,
    "browser": browser.small_pages,
    "each": browser.choices,
    "row-clicks": browser.row_clicks,
    "in-view": browser.rows_in_view,
    "json": browser.json_or_browser,
    "scrolling": scrolling.long_lists,
    "inference": inference.growth,
    "start": first_table.start,
    "suggestion": first_table.suggestion,
    "first-export": first_table.export,
    "new": first_table.new_recipe,
    "clicks": window.clicks,
    "window": window.during_a_run,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option(
    "--pages",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of saved pages (.html or .html.gz), in place of made ones.",
)
@click.option("--match", default="*.html*", help="Which of that folder's files to take.")
def main(names, pages, match):
    keep_engine_on_loopback()
    saved = sorted(pages.glob(match)) if pages else []
    print("| Work | Measured |\n|---|---|")
    for name in names or BENCHMARKS:
        with TemporaryDirectory() as folder:
            for figure in BENCHMARKS[name](Path(folder), saved):
                print(f"| {' | '.join(figure)} |", flush=True)


if __name__ == "__main__":
    main()
