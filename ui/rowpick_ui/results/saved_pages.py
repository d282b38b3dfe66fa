"""The saved pages that a row or a problem came from, as markup with their cells lit up."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle

from lxml import etree
from sqlite_utils import Database

from rowpick.document.nodes import Data, Document, Json, Node, element_of
from rowpick.document.tree import tree_nodes
from rowpick.errors import RowpickError
from rowpick.extract.extractor import Row, extract
from rowpick.recipe.model import PageType
from rowpick.store.runs import Run
from rowpick.store.saved_pages import saved_document
from rowpick.store.table.results import columns_of, read_joined_rows

FIRST_MARK = "rowpick-first"
_GONE = "Its page is no longer saved: only the latest runs keep theirs."
_START = '<!doctype html><meta charset="utf-8">'
_IN_DOUBT = "#d9730d"
# Its own style sheets were not saved.
_STYLE = (
    "body { font: 14px/1.4 sans-serif; margin: 16px } "
    "svg, img { max-height: 48px; max-width: 48px }"
)


@dataclass(frozen=True)
class SavedPage:
    page_type: str
    caption: str
    markup: str


def saved_pages_of_row(
    db: Database, run: Run, position: int, colours: Sequence[str]
) -> list[SavedPage]:
    row, columns = next(read_joined_rows(db, run, position, 1)), columns_of(db, run)
    values = dict(zip(columns, row.values, strict=True))
    colour_of, found = dict(zip(columns, cycle(colours))), []
    for page, record in ((row.page, row.record), *row.followed):
        name, document = _saved(db, run, page)
        own = _row_in(run.recipe.pages[name], document, record, values)
        cells = own.cells if own else {}
        lit = {cell.node: colour_of[n] for n, cell in cells.items() if n in columns}
        found.append(SavedPage(name, _caption(document), _markup(document, own, lit)))
    return found


def saved_page_in_doubt(db: Database, run: Run, page: int) -> SavedPage:
    """The page, with all that the recipe would take from it lit up."""
    name, document = _saved(db, run, page)
    rows = extract(run.recipe.pages[name].changed(next=None), document).rows
    lit = {cell.node: _IN_DOUBT for row in rows for cell in row.cells.values()}
    return SavedPage(name, _caption(document), _markup(document, None, lit))


def _saved(db: Database, run: Run, page: int) -> tuple[str, Document]:
    name = db.table("pages").get(page)["page_type"]
    if (document := saved_document(db, page, run.recipe.pages[name])) is None:
        raise RowpickError(_GONE)
    return name, document


def _caption(document: Document) -> str:
    return f"{document.url}, as it was at {document.fetched.astimezone():%Y-%m-%d %H:%M}"


def _row_in(page: PageType, document: Document, record: int, values: dict[str, Json]) -> Row | None:
    """On a page that grew as it was scrolled, only the new rows were counted."""
    rows = extract(page.changed(next=None), document).rows

    def agreement(row: Row) -> int:
        return sum(cell.value == values.get(name) for name, cell in row.cells.items())

    return max((*rows[record : record + 1], *rows), key=agreement, default=None)


def _markup(document: Document, row: Row | None, lit: dict[Node | None, str]) -> str:
    whole = row.node if row and row.node is not None else document.data or document.root
    if isinstance(whole, Data):
        return _as_listing(json.dumps(whole.value, indent=2, ensure_ascii=False))
    if document.format == "xml":
        return _as_listing(etree.tostring(element_of(whole), encoding="unicode", pretty_print=True))
    root = element_of(whole).getroottree().getroot()
    for node, colour in lit.items():
        if node is not None and not isinstance(node, Data):
            look = f";outline: 2px solid {colour} !important; background: {colour}28 !important"
            element_of(node).set("style", element_of(node).get("style", "") + look)
    first = next(iter(tree_nodes([row.node if row else None, *lit])), root)
    element_of(first).set("id", FIRST_MARK)
    etree.strip_elements(root, "script", "meta", "base", "iframe", "noscript", with_tail=False)
    style = f"<style>{_STYLE} #{FIRST_MARK} {{ scroll-margin-top: 120px }}</style>"
    return _START + style + etree.tostring(root, encoding="unicode", method="html")


def _as_listing(text: str) -> str:
    return f'{_START}<pre style="white-space: pre-wrap">{escape(text)}</pre>'
