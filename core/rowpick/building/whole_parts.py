"""Widening picked columns to all that they are a part of: a block of facts, or an article."""

from collections.abc import Iterator
from contextlib import suppress

from rowpick.document.nodes import Document, TreeNode
from rowpick.document.tree import holder, tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.cache import extracted
from rowpick.infer import Layout, article_at, facts_at, with_article, with_facts
from rowpick.recipe.model import PageType


def parts_of_more(page: PageType, document: Document) -> list[str]:
    """Names the columns that are one fact of several, or a part of an article."""
    layout, names = Layout(document, page), []
    for name, node in _first_cells(page, document):
        if facts_at(node, layout) or article_at(node, holder(node, set(layout.rows))):
            names.append(name)
    return names


def with_whole_parts(page: PageType, document: Document) -> PageType:
    """Adds the other facts beside each picked one, and gives a part of an article all of it."""
    for name, node in list(_first_cells(page, document)):
        layout = Layout(document, page)
        with suppress(RowpickError):
            if block := facts_at(node, layout):
                page = with_facts(block, layout)
            elif article := article_at(node, holder(node, set(layout.rows))):
                page = with_article(article, name, layout)
    return page


def _first_cells(page: PageType, document: Document) -> Iterator[tuple[str, TreeNode]]:
    rows = extracted(page, document).rows
    for name, field in page.fields.items():
        if field.from_ == "row" and not (field.attr or field.take or field.many):
            for node in tree_nodes(row.cells[name].node for row in rows)[:1]:
                yield name, node
