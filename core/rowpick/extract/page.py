"""The one extractor: the crawler stores what it gives, and the window previews it."""

from collections.abc import Iterator
from dataclasses import dataclass

from rowpick.addresses import is_web, without_fragment
from rowpick.document.nodes import Data, Document, Element, Node
from rowpick.document.selectors import Selector, select
from rowpick.document.tables import read_table
from rowpick.extract.values import Cell, read_cell
from rowpick.recipe.model import Field, PageType


@dataclass(frozen=True, slots=True)
class Row:
    node: Node | None
    """None where the whole page is the row."""
    cells: dict[str, Cell]


@dataclass(frozen=True)
class NextPage:
    node: Node
    url: str | None
    """None where the match leads to no other page, as a button or `href="#"` does."""


@dataclass(frozen=True)
class Extraction:
    rows: list[Row]
    next: NextPage | None

    def filled(self, column: str) -> int:
        return sum(row.cells[column].is_filled for row in self.rows)


def extract(page: PageType, document: Document) -> Extraction:
    next_page = None if page.next is None else read_next(page.next, document)
    return Extraction(list(_rows(page, document)), next_page)


def _rows(page: PageType, document: Document) -> Iterator[Row]:
    if not page.fields:
        return
    page_cells = {
        name: read_cell(field, document, document)
        for name, field in page.fields.items()
        if field.from_ == "page" or not page.is_list
    }

    def cell(name: str, field: Field, row: Node, table_cells: dict[str, Element]) -> Cell:
        if name in page_cells:
            return page_cells[name]
        start = row if field.column is None else table_cells.get(field.column)
        return Cell() if start is None else read_cell(field, start, document)

    if not page.is_list:
        yield Row(None, page_cells)
    for row, table_cells in _row_nodes(page, document):
        yield Row(row, {name: cell(name, f, row, table_cells) for name, f in page.fields.items()})


def _row_nodes(page: PageType, document: Document) -> Iterator[tuple[Node, dict[str, Element]]]:
    if page.rows is not None:
        yield from ((row, {}) for row in select(page.rows, document))
    if page.table is not None:
        for table in select(page.table, document):
            if isinstance(table, Element):
                yield from ((row.element, row.cells) for row in read_table(table).rows)


def read_next(selector: Selector, document: Document) -> NextPage | None:
    """Where a page type's `next` leads: by the first match that is a link to another page."""
    matches = select(selector, document)
    for node in matches:
        url = link_target(_reference_in(node), document)
        if url is not None and url != without_fragment(document.url):
            return NextPage(node, url)
    return NextPage(matches[0], None) if matches else None


def link_target(reference: object, document: Document) -> str | None:
    """The web page that a value names, if it names one."""
    if not isinstance(reference, str) or not reference.strip() or reference.startswith("#"):
        return None
    url = document.absolute(reference)
    return without_fragment(url) if url is not None and is_web(url) else None


def _reference_in(node: Node) -> object:
    if isinstance(node, Data):
        return node.value
    if not isinstance(node, Element):
        return node.text
    # The selector may name the link's wrapper, or the icon inside it.
    links = (node, *node.iterdescendants("a"), *node.iterancestors("a"))
    return next((link.get("href") for link in links if link.get("href") is not None), None)
