"""The lists that a page offers before any click, each with its columns."""

from itertools import chain

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import HEADINGS
from rowpick.infer.details.fact_blocks import is_block_of_facts
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.fields.list_columns import heading_columns, propose_columns
from rowpick.infer.lists.beside_rows import runs_of
from rowpick.infer.lists.grids import grid_page
from rowpick.infer.lists.inner_lists import items_in_groups, tables_in
from rowpick.infer.lists.main_list import item_rows, ranked_lists
from rowpick.infer.lists.row_selectors import rank_rows
from rowpick.infer.lists.tables import list_page
from rowpick.infer.page.index import index_of
from rowpick.recipe.model import PageType

_MOST_PROPOSED = 4


def propose_lists(document: Document) -> list[PageType]:
    """Give a page type for each list, likeliest first."""
    pages: list[PageType] = []
    used: set[Element] = set()
    index = index_of(document)
    for group in chain(ranked_lists(document), tables_in(index)):
        if not used.isdisjoint(group.sample):
            continue
        selector = item_rows(group)
        if inner := items_in_groups(index, selector.rows):
            group, selector = inner, rank_rows(inner)[0]
        page = grid_page(document, [group.seed]) or list_page(document, selector, [group.seed])
        layout = Layout(document, page)
        parts = list(chain(*runs_of(layout.rows, layout.rows).values())) if layout.rows else []
        # Headings over what has been proposed already are no list of their own.
        inside = (
            chain(*(each.iter() for each in parts)) if group.seed.tag in HEADINGS else layout.rows
        )
        if not parts or not used.isdisjoint(inside) or is_block_of_facts(layout.rows):
            continue
        for part in parts:
            used.update(part.iter())
        fields = propose_columns(layout)
        if fields:
            fields |= heading_columns(layout, fields)
        if fields and len(selector.rows) > 1:
            pages.append(page.changed(fields=fields))
        if len(pages) == _MOST_PROPOSED:
            break
    return pages
