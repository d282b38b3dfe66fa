"""How the time of inference grows with the page."""

import time

from rowpick.document.selecting.selectors import select
from rowpick.extract.extractor import extract
from rowpick.infer import Draft, propose_lists
from rowpick.recipe.model import PageType
from tests.benchmarks.measuring import Figure
from tests.benchmarks.shops import shop
from tests.support.pages import page_of


def click(document):
    draft, _ = Draft(document, PageType()).add_column(select("h3 a", document)[1])
    extract(draft.page, document)


def fastest(work, markup):
    """Each trial has a new tree, so that nothing is remembered from the one before."""
    times = []
    for _ in range(3):
        document = page_of(markup)
        start = time.perf_counter()
        work(document)
        times.append(time.perf_counter() - start)
    return min(times)


def growth(_folder, _pages):
    for rows in (500, 5000):
        first, proposal = (1000 * fastest(work, shop(rows, 3)) for work in (click, propose_lists))
        measured = f"first click {first:,.0f} ms, proposal {proposal:,.0f} ms"
        yield Figure(f"Inference alone, {rows:,} rows", measured)
