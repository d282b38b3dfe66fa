"""An extraction as plain data, which can leave its thread or process and be stored."""

import hashlib
import json
from dataclasses import dataclass

from rowpick.document.nodes import Document
from rowpick.extract.page import Extraction, extract, link_target
from rowpick.recipe.model import PageType
from rowpick.wording import shortened


@dataclass(frozen=True, slots=True)
class Record:
    cells: str
    """JSON: a value for each field."""
    follows: tuple[str | None, ...]
    """An address, or None, for each field that is followed."""


@dataclass(frozen=True)
class Harvest:
    url: str
    records: list[Record]
    fingerprint: str
    """Equal for pages whose records are."""
    next_url: str | None
    paging_end: str | None
    note: str | None


def harvest(page: PageType, document: Document) -> Harvest:
    extraction = extract(page, document)
    followed = page.follows
    records = [
        Record(
            json.dumps([cell.value for cell in row.cells.values()], ensure_ascii=False),
            tuple(link_target(row.cells[name].value, document) for name in followed),
        )
        for row in extraction.rows
    ]
    return Harvest(
        document.url,
        records,
        hashlib.sha256(repr(records).encode()).hexdigest()[:32],
        extraction.next.url if extraction.next else None,
        _paging_end(page, extraction),
        _note(page, extraction, records),
    )


def _paging_end(page: PageType, extraction: Extraction) -> str | None:
    if page.next is None:
        return None
    if extraction.next is None:
        return "it has no next link"
    return None if extraction.next.url else "its next link leads to no other page"


def _note(page: PageType, extraction: Extraction, records: list[Record]) -> str | None:
    if page.fields and not records:
        return "The page has no rows."
    followed = page.follows
    for row, record in zip(extraction.rows, records, strict=True):
        for name, url in zip(followed, record.follows, strict=True):
            if url is None and row.cells[name].is_filled:
                value = shortened(str(row.cells[name].value))
                return f'"{value}" in the column "{name}" is not a page that can be opened.'
    return None
