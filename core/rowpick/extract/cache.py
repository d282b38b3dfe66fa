"""The crawler's extraction, remembered: the window asks for the same one many times an edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Node
from rowpick.document.tables import TableCells
from rowpick.extract.cells.values import Cell, read_column
from rowpick.extract.extractor import Extraction, extract, row_nodes
from rowpick.extract.following.addresses import link_target
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

_T = TypeVar("_T")
_MOST_COLUMNS = 64


@dataclass(frozen=True)
class _Hashable:
    text: str
    page: PageType = field(compare=False)


def per_page_type(
    function: Callable[[PageType, Document], _T],
) -> Callable[[PageType, Document], _T]:
    """Like `per_document`, for a function of a page type too, which cannot be hashed."""

    @per_document
    def cached(document: Document, key: _Hashable) -> _T:
        return function(key.page, document)

    return lambda page, document: cached(document, _Hashable(repr(page), page))


@per_page_type
def extracted(page: PageType, document: Document) -> Extraction:
    if document.format != "html" or page.reads_data_file:
        return extract(page, document)
    return extract(page, document, read=_read_once, find=found_rows)


def found_rows(page: PageType, document: Document) -> list[tuple[Node, TableCells]]:
    """A table's columns and the headings bear on the rows. An edit of any other column does not."""
    fields = {n: each for n, each in page.fields.items() if each.column or each.from_ == "heading"}
    bare = PageType.model_construct(rows=page.rows, table=page.table, fields=fields)
    return _found_rows(bare, document)


@per_page_type
def _found_rows(page: PageType, document: Document) -> list[tuple[Node, TableCells]]:
    return list(row_nodes(page, document))


def followed_links(page: PageType, column: str, document: Document) -> list[str]:
    """Returns the pages that a column leads to, each once."""
    values = (row.cells[column].value for row in extracted(page, document).rows)
    urls = (link_target(value, document, with_route=True) for value in values)
    return list(dict.fromkeys(filter(None, urls)))


def _read_once(
    column: Field, starts: Sequence[Document | Node | None], document: Document
) -> list[Cell]:
    """An edit changes one column, and need not wait for the others to be read again."""
    columns = document.caches.setdefault(_read_once, {})
    if (cells := columns.get(key := (repr(column), tuple(starts)))) is None:
        if len(columns) >= _MOST_COLUMNS:
            columns.clear()
        cells = columns[key] = read_column(column, starts, document)
    return list(cells)
