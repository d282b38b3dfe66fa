"""Repairs of pages that a test holds in hand."""

from rowpick.repair.mending import mend_pages
from rowpick.repair.sample import Sample


def mend_page(name, page, old, new):
    """The mended page type and its mends, where one page is all that there is to go by."""
    return mend_pages(name, page, Sample(page, [(old, new)]))
