"""The check of a whole page type on its list's second page."""

from collections.abc import Container
from typing import Literal, NamedTuple

from rowpick.document.nodes import Document
from rowpick.document.tree import spread, text_of
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.fields.types import with_suggested_types
from rowpick.infer.page.index import index_of
from rowpick.infer.page.similarity import row_similarity
from rowpick.infer.pagination.next_page import next_for_both
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.second_page.columns import column_for_both
from rowpick.infer.second_page.rows import RowsCheck, table_for_both
from rowpick.recipe.model import PageType

_ROWS_COMPARED = 10


class Choice(NamedTuple):
    """One thing that inference chooses for a list. A selector or a type is some column's."""

    kind: Literal["rows", "next", "selector", "type"]
    column: str = ""


def choices_of(page: PageType) -> dict[Choice, object]:
    """Give what has been chosen for each thing, so that two page types can be compared."""
    chosen: dict[Choice, object] = {Choice("rows"): (page.rows, page.table)}
    chosen[Choice("next")] = page.next
    for name, field in page.fields.items():
        chosen[Choice("selector", name)] = field.column, field.selectors, field.without
        chosen[Choice("type", name)] = field.type, field.locale
    return chosen


def for_both_pages(
    page: PageType, first: Document, second: Document, free: Container[Choice]
) -> PageType | None:
    """Make those `free` choices again that the second page shows wrong.

    Gives None where that is no page of this list, such as a notice or the first page again.
    """
    if not Layout(first, page).rows:
        return None
    if Choice("rows") in free and isinstance(page.rows, str):
        page = page.changed(rows=RowsCheck(page.rows, first, second).mended())
    elif Choice("rows") in free and isinstance(page.table, str):
        page = page.changed(table=table_for_both(page.table, first, second))
    layouts = Layout(first, page), Layout(second, page)
    if not _is_same_list(*layouts):
        return None
    if Choice("next") in free and isinstance(page.next, str):
        page = page.changed(next=next_for_both(page.next, first, second))
    for name, field in page.fields.items():
        if Choice("selector", name) in free and not field.info:
            page = page.with_field(name, column_for_both(field, *layouts))
    return _retyped(page, first, second, free)


def _retyped(
    page: PageType, first: Document, second: Document, free: Container[Choice]
) -> PageType:
    untyped = {}
    for name, field in page.fields.items():
        if Choice("type", name) in free:
            untyped[name] = field.with_type("text")
    if not untyped:
        return page
    typed = with_suggested_types(page.changed(fields=untyped), first, second)
    for name, field in typed.fields.items():
        if (field.type, field.locale) != (page.fields[name].type, page.fields[name].locale):
            page = page.with_field(name, field)
    return page


def _is_same_list(first: Layout, second: Layout) -> bool:
    models, seen = spread(first.rows, _ROWS_COMPARED), set(map(text_of, first.rows))
    index = index_of(first.document)
    for row in spread([each for each in second.rows if text_of(each) not in seen], _ROWS_COMPARED):
        if any(row_similarity(index, model, row) >= THRESHOLDS.alike_rows for model in models):
            return True
    return False
