"""An extraction as plain data, which can leave its thread or process and be stored."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pydantic_core import to_json

from rowpick.document.nodes import Document, Json
from rowpick.document.sitemaps import is_sitemap
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.flaws import Flaw
from rowpick.extract.context import Context
from rowpick.extract.evidence.grid_counts import grid_total, missing_columns
from rowpick.extract.evidence.page_make import Make, make_of
from rowpick.extract.evidence.row_identity import identity_of, label_of, packed_marks
from rowpick.extract.evidence.stated_totals import Total, stated_total
from rowpick.extract.extractor import Extraction, Row
from rowpick.extract.following.addresses import link_target, link_text
from rowpick.extract.following.link_rules import Link, read_links
from rowpick.extract.following.next_page import PagingEnd
from rowpick.language.wording import shortened
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.recipe.placeholders import PLACEHOLDER
from rowpick.web.addresses import page_key
from rowpick.web.failures import Failure
from rowpick.web.target import Target, map_texts


def encode_json(value: object) -> str:
    """Gives JSON without spaces, in a fifth of the time that `json` takes for a row."""
    return to_json(value).decode()


class Lead(NamedTuple):
    """An address that a row asks the run to follow or download."""

    url: str
    words: str | None
    """The text of the link to follow, or the name for the file."""
    click: str | None = None
    """Tells a click in a row from the others of the page at `url`."""


class StoredRecord(NamedTuple):
    """A record is one row of one page, as it is stored before the pages are joined."""

    cells: str
    """JSON: a value for each column."""
    leads: tuple[tuple[Lead | None, ...], ...] = ()
    """Each field that is followed or downloaded has a lead for each of its values."""


class Update(NamedTuple):
    """New values for a row that an earlier look at the same page gave."""

    rows_ago: int
    """It is 1 for the last row before this look."""
    values: dict[str, Json]


@dataclass(frozen=True)
class Harvest:
    """A harvest holds what one page gave: its records, where it leads, and what it is judged by."""

    url: str
    records: list[StoredRecord] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    next: Target | None = None
    paging_end: str | None = None
    fingerprint: str | None = None
    """It is equal for two pages that gave the same rows and links."""
    extra_columns: Sequence[str] = ()
    """The columns that a table adds after the page type's fields."""
    flaws: list[tuple[int, str, Flaw]] = field(default_factory=list)
    """Each flaw follows the position of its record and the name of its column."""
    note: str | None = None
    is_sitemap: bool = False
    is_empty: bool = False
    """Whether it gave neither a value nor a link."""
    make: Make | None = None
    total: Total | None = None
    label: int | None = None
    row_marks: bytes | None = None
    updates: Sequence[Update] = ()
    choice: Mapping[str, str] | None = None
    """On a page that makes choices, the inputs with the labels of those that it shows."""
    failure: Failure | None = None
    """Why this one choice could not be read. The page goes on to the others."""
    is_on_the_way: bool = False
    """Whether it is no page of its own, but only a stop on the way to one."""

    def hiding(self, hide: Callable[[str], str], hide_in_json: Callable[[str], str]) -> "Harvest":
        """A copy in which these functions have taken the secrets out of every text of the page."""

        def in_lead(lead: Lead | None) -> Lead | None:
            return lead and Lead(hide(lead.url), lead.words and hide(lead.words), lead.click)

        def in_record(record: StoredRecord) -> StoredRecord:
            leads = tuple(tuple(map(in_lead, of_field)) for of_field in record.leads)
            return StoredRecord(hide_in_json(record.cells), leads)

        def in_link(link: Link) -> Link:
            url = hide(link.url)
            return replace(link, key=page_key(url), url=url, text=link.text and hide(link.text))

        def in_flaw(position: int, column: str, flaw: Flaw) -> tuple[int, str, Flaw]:
            return position, column, replace(flaw, text=hide(flaw.text))

        def in_update(update: Update) -> Update:
            return update._replace(values=json.loads(hide_in_json(encode_json(update.values))))

        after = self.next
        return replace(
            self,
            url=hide(self.url),
            extra_columns=[*map(hide, self.extra_columns)],
            records=[*map(in_record, self.records)],
            updates=[*map(in_update, self.updates)],
            links=[*map(in_link, self.links)],
            next=after and replace(after, url=hide(after.url), body=map_texts(after.body, hide)),
            flaws=[in_flaw(*each) for each in self.flaws],
            note=self.note and hide(self.note),
        )


def harvest_of(
    extraction: Extraction, page: PageType, document: Document, context: Context
) -> Harvest:
    leading, records, flaws = page.leading_fields, [], []
    for position, row in enumerate(extraction.rows):
        leads = tuple(_leads(row, name, each, document) for name, each in leading.items())
        records.append(
            StoredRecord(encode_json([cell.value for cell in row.cells.values()]), leads)
        )
        for name, cell in row.cells.items():
            for flaw in cell.flaws:
                flaws.append((position, name, flaw))
    flaws += missing_columns(page, extraction.rows)
    links = read_links(page, document, is_logged_in=context.is_logged_in)
    has_more = bool(links) or extraction.awaits_a_click(page)
    paging_end = _paging_end(page, extraction, links, document)
    searched = (*context.inputs.values(), context.link_text or "")
    total = stated_total(page.total, document, searched) if page.total else None
    next_target = extraction.next.target if extraction.next and not paging_end else None
    return Harvest(
        document.url,
        records,
        links,
        next_target,
        paging_end,
        _fingerprint(page, extraction, records, links),
        extraction.columns[len(page.fields) :],
        flaws,
        _note(page, extraction, records),
        is_sitemap(document),
        is_empty=not has_more and (not records if page.is_list else extraction.is_empty),
        make=None if is_sitemap(document) else make_of(page, document, extraction, context),
        total=total if page.total else grid_total(page, extraction.rows, document),
        label=label_of(page, document, extraction) if page.next else None,
        row_marks=packed_marks(page, extraction.rows) if page.next and page.is_list else None,
    )


def _leads(row: Row, name: str, column: Field, document: Document) -> tuple[Lead | None, ...]:
    if column.click:
        return (None,)
    cell = row.cells[name]
    words = link_text(cell.node) if column.follow else None
    if isinstance(column.download, str):
        words = PLACEHOLDER.sub(lambda found: as_text(row.cells[found[1]].value), column.download)
    values = cell.value if column.is_list and isinstance(cell.value, list) else [cell.value]
    urls = (link_target(value, document, with_route=bool(column.follow)) for value in values)
    return tuple(None if url is None else Lead(url, words) for url in urls)


def _fingerprint(
    page: PageType, extraction: Extraction, records: list[StoredRecord], links: list[Link]
) -> str:
    """Digests a page's rows and links, less what differs when a site serves one page again."""
    rows = [record.cells for record in records]
    if left_out := page.columns_about_the_page:
        rows = [repr(row.values_without(left_out)) for row in extraction.rows]
    # Cells that hardly differ within a page, such as a status, cannot tell it from the next.
    if 2 * len(set(rows)) <= len(rows):
        rows += (" ".join(identity_of(row)) for row in extraction.rows)
    next_url = extraction.next and extraction.next.url
    addresses = (link.key for link in links if link.url != next_url)
    return hashlib.blake2b("\n".join((*rows, *addresses)).encode(), digest_size=12).hexdigest()


def _paging_end(
    page: PageType, extraction: Extraction, links: list[Link], document: Document
) -> str | None:
    if not page.next:
        return None
    # Data is counted without gaps. An archive's pages may have an empty one among them.
    is_counted_data = page.step and document.format != "html"
    if is_counted_data and not (extraction.rows if page.has_columns else links):
        return PagingEnd.NO_ROWS
    if extraction.next is None:
        return PagingEnd.NO_NEXT
    return None if extraction.next.url else PagingEnd.LEADS_NOWHERE


def _note(page: PageType, extraction: Extraction, records: list[StoredRecord]) -> str | None:
    if not records:
        is_expected = page.step or page.links or page.skip_empty or not page.has_columns
        return None if is_expected else "The page has no rows."
    for place, name in enumerate(page.leading_fields):
        for row, record in zip(extraction.rows, records, strict=True):
            if None in record.leads[place] and row.cells[name].is_filled:
                value = shortened(as_text(row.cells[name].value))
                return f'"{value}" in the column "{name}" is not an address that can be opened.'
    return None
