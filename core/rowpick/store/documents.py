"""A saved page as a document."""

from dataclasses import replace

from sqlite_utils import Database

from rowpick.document.formats import parse_document
from rowpick.document.html import link_sheets
from rowpick.document.nodes import Document
from rowpick.document.snapshot import Snapshot, is_snapshot
from rowpick.extract.csv_columns import dialect_of
from rowpick.recipe.model import PageType
from rowpick.store.saved import Copy, copy_of


def saved_document(db: Database, page: int | None, page_type: PageType) -> Document | None:
    copy = None if page is None else copy_of(db, page)
    return None if copy is None else document_of(copy.body, copy, page_type)


def document_of(body: bytes, copy: Copy, page: PageType, parts: str | None = None) -> Document:
    if is_snapshot(copy.content_type):
        return Snapshot.from_body(body, copy.fetched).document
    kind, dialect = copy.content_type, dialect_of(page)
    document = parse_document(body, copy.url, kind, page.format, dialect, parts, page.encoding)
    link_sheets(document.root, [page.style])
    return replace(document, fetched=copy.fetched, next_link=copy.next_link)
