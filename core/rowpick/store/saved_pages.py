"""The copies of pages that runs keep: compressed, and each stored once."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, cast

import zstandard

from rowpick.document.browser_snapshot import Snapshot, is_snapshot
from rowpick.document.html_tree import link_sheets
from rowpick.document.nodes import Document
from rowpick.document.parsing.formats import parse_document
from rowpick.extract.csv_columns import dialect_of
from rowpick.recipe.model import PageType
from rowpick.web.failures import Cause

# A worker process packs and parses copies, and starts sooner without the database's libraries.
if TYPE_CHECKING:
    from sqlite_utils import Database

    from rowpick.store.runs import Run

_per_thread = threading.local()


@dataclass(frozen=True, slots=True)
class Copy:
    """A copy is a page's body as a run keeps it, compressed, with the headers that matter later."""

    url: str
    fetched: datetime
    content_type: str | None
    digest: bytes
    packed: bytes
    etag: str | None = None
    last_modified: str | None = None
    next_link: str | None = None

    def chunks(self) -> Iterator[bytes]:
        return zstandard.ZstdDecompressor().read_to_iter(self.packed)

    @property
    def body(self) -> bytes:
        return b"".join(self.chunks())


def pack(body: bytes) -> tuple[bytes, bytes]:
    """Returns the body's digest, and the body compressed."""
    return hashlib.sha256(body).digest()[:16], _compressor().compress(body)


def _compressor() -> zstandard.ZstdCompressor:
    """Making one takes as long as a small page does, and two threads cannot share it."""
    if not hasattr(_per_thread, "compressor"):
        _per_thread.compressor = zstandard.ZstdCompressor(1)
    return cast(zstandard.ZstdCompressor, _per_thread.compressor)


class Packer:
    """Does what `pack` does for a body that passes through in pieces."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self._compressor = zstandard.ZstdCompressor(1).compressobj()
        self._packed = bytearray()

    def passing(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._hash.update(chunk)
            self._packed += self._compressor.compress(chunk)
            yield chunk

    def finish(self) -> tuple[bytes, bytes]:
        return self._hash.digest()[:16], bytes(self._packed + self._compressor.flush())


def save_copy(db: Database, copy: Copy) -> int:
    sql = db.conn.execute
    found = sql("select id from saved_pages where digest = ?", [copy.digest]).fetchone()
    if found:
        return int(found[0])
    query = "insert into saved_pages (digest, content) values (?, ?)"
    return sql(query, [copy.digest, copy.packed]).lastrowid or 0


def copy_of(db: Database, page: int) -> Copy | None:
    found = db.conn.execute(
        "select final_url, fetched, content_type, digest, content, etag, last_modified, next_link "
        "from pages join saved_pages on saved_pages.id = saved where pages.id = ?",
        [page],
    ).fetchone()
    return found and Copy(found[0], datetime.fromisoformat(found[1]), *found[2:])


@dataclass(frozen=True)
class EarlierResult:
    """What an earlier run got for a request."""

    page: int
    copy: Copy | None
    lead: str | None
    file: str | None
    problem: str | None
    status: int | None
    cause: Cause | None
    next_step: int | None


def earlier_page(
    db: Database, run: Run, key: str, *, is_file: bool = False
) -> EarlierResult | None:
    query = (
        "select iif(cause is 'misfit', id, coalesce(same_as, id)) "
        "from pages where run = ? and key = ? "
        "and (reached_by = 'download') = ? and state in ('done', 'failed', 'same') order by state"
    )
    found = db.conn.execute(query, [run.id, key, is_file]).fetchone()
    return found and earlier_by_id(db, found[0])


def earlier_by_id(db: Database, page: int) -> EarlierResult:
    found = db.conn.execute(
        "select lead, file, problem, status, cause, "
        "(select id from pages step where id = pages.next_page and reached_by = 'step') "
        "from pages where id = ?",
        [page],
    ).fetchone()
    return EarlierResult(page, copy_of(db, page), *found)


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
