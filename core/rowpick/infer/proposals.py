"""The lists that a page offers before any click, each with its columns."""

from collections.abc import Sequence
from itertools import chain

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import spread, text_of
from rowpick.infer.details.fact_blocks import is_block_of_facts
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.fields.list_columns import heading_columns, propose_columns
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.main_list import item_rows, ranked_lists
from rowpick.infer.lists.tables import list_page
from rowpick.infer.scoring import is_most
from rowpick.recipe.model import PageType

_MOST_PROPOSED = 4
_ROWS_READ = 8


def propose_lists(document: Document, taken: frozenset[str] = frozenset()) -> list[PageType]:
    """Give a page type for each list, likeliest first. No column gets a name that is `taken`."""
    pages: list[PageType] = []
    used: set[Element] = set()
    for group in ranked_lists(document):
        if not used.isdisjoint(group.sample):
            continue
        selector = item_rows(group)
        if not used.isdisjoint(selector.rows) or _are_facts(selector.rows):
            continue
        for part in chain(*runs_of(selector.rows, selector.rows).values()):
            used.update(part.iter())
        page = list_page(document, selector)
        layout = Layout(document, page)
        fields = propose_columns(layout, taken)
        if fields:
            fields |= heading_columns(layout, (*taken, *fields))
        if fields and len(selector.rows) > 1:
            pages.append(page.changed(fields=fields))
        if len(pages) == _MOST_PROPOSED:
            break
    return pages


def _are_facts(rows: Sequence[Element]) -> bool:
    """A linked title with a colon in it is no label, though it looks like one."""
    sample = spread(rows, _ROWS_READ)
    return not is_most(sum(map(_opens_with_a_link, sample)), len(sample)) and is_block_of_facts(
        rows
    )


def _opens_with_a_link(row: Element) -> bool:
    words = next(filter(None, map(text_of, row.iter("a"))), None)
    return words is not None and text_of(row).startswith(words)
