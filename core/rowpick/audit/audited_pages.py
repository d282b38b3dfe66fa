"""The pages that a run has read, with what they are judged by."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

IN_CHAINS = (
    "run = ? and page_type = ? and reached_by not in ('download', 'reveal') "
    "and (state in ('done', 'failed', 'waiting') or (state = 'same' and chain is not null))"
)


class AuditedPage(NamedTuple):
    """This holds the columns of a row of `pages` that the audit goes by."""

    id: int
    key: str
    page_type: str
    host: str
    url: str
    final_url: str | None
    inputs: str | None
    reached_by: str
    parent: int | None
    chain: int | None
    hop: int
    state: str
    same_as: int | None
    row_count: int | None
    fingerprint: str | None
    make: int | None
    label: int | None
    next_page: int | None
    paging_end: str | None
    stated_total: int | None
    rows_before: int | None
    row_marks: bytes | None
    content_type: str | None

    @property
    def first_of_chain(self) -> int:
        return self.chain or self.id


def pages_where(db: Database, condition: str, *values: object) -> Iterator[AuditedPage]:
    query = f"select {', '.join(AuditedPage._fields)} from pages where {condition}"
    return map(AuditedPage._make, db.conn.execute(query, values))


def page_numbered(db: Database, number: int | None) -> AuditedPage | None:
    return next(pages_where(db, "id = ?", number), None)
