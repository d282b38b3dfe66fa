"""New selectors for one page type, from pages as they were and as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowpick.document.nodes import Data, Document
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.selectors import Selector, steps_of
from rowpick.document.tree import spread
from rowpick.extract.cache import extracted
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.extract.extractor import row_nodes
from rowpick.extract.following.next_page import read_next
from rowpick.infer import (
    Item,
    find_next,
    find_next_button,
    find_total,
    paired_rows,
    rebuilt_rows,
    relearn_rows,
    same_items,
    similar_items,
)
from rowpick.language.wording import counted
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Paging
from rowpick.repair.columns import ColumnMender
from rowpick.repair.open_columns import best_pairs, lost_open_columns, open_columns
from rowpick.repair.sample import Sample, values_in
from rowpick.store.history.profiles import kind_of_value

_VALUES_SHOWN = 3
_ITEMS_COMPARED = 200
_PAGES_LEARNT_FROM = 3


@dataclass(frozen=True)
class Mend:
    """One part of a page type that has broken, with its old and new selectors and values."""

    page_type: str
    part: str
    """A column's name, or else words such as "rows", "next link" or "total"."""
    old: str
    new: str | None
    """There is no new selector where Rowpick is unsure, and leaves the part as it is."""
    old_values: Sequence[str] = ()
    new_values: Sequence[str] = ()
    reason: str = ""
    """How the new selector was checked, or why there is none."""
    is_column: bool = False


def mend_pages(name: str, page: PageType, sample: Sample) -> tuple[PageType, list[Mend]]:
    """Give the page type as it must be to read the new pages as the old were, and each mend."""
    if not _is_all_html(sample):
        broken = _unlike_columns(page, sample, sample.olds, sample.news)
        return page, unmended(name, page, broken, "Only the selectors of HTML can be mended")
    mended = _with_rows(page, sample) if page.is_list else page
    if mended is None:
        rows = Mend(name, "rows", _rows_of(page), None, reason="No list is clearly the old one")
        mends = [rows, *unmended(name, page, columns_read(page, sample), "Its rows were not found")]
        return _with_paging(name, page, sample, mends)
    mends = []
    if _rows_of(mended) != _rows_of(page):
        old, new = sample.comparisons()[0]
        found = extracted(sample.was, old).rows, list(row_nodes(mended, new))
        then, now = ([counted(len(rows), "row")] for rows in found)
        mends.append(Mend(name, "rows", _rows_of(page), _rows_of(mended), then, now))
    items = spread(items_in(mended, sample), _ITEMS_COMPARED)
    mender = ColumnMender(sample, mended, items)
    for column, before in page.fields.items():
        verdict = mender.verdict(column)
        if (after := verdict.field) == before:
            mended = mended.with_field(column, _valid_in(mended, before))
        else:
            mended = mended.with_field(column, after or _valid_in(mended, before))
            selectors = _written_field(before), _written_field(after) if after else None
            values = _shown(column, mended, sample)
            mends.append(Mend(name, column, *selectors, *values, verdict.reason, is_column=True))
    mended, mends = _with_open_columns(name, mended, sample, items, mends)
    return _with_paging(name, mended, sample, mends)


def items_in(page: PageType, sample: Sample) -> list[Item]:
    """The items that the sample has both as they were and as they are."""
    if page.is_list:
        return paired_rows(sample.was, sample.olds, page, sample.news)
    pairs = sample.pairs
    return [Item(row, old, new) for old, new in pairs for row in extracted(sample.was, old).rows]


def columns_read(page: PageType, sample: Sample) -> list[str]:
    own = [name for name, field in page.fields.items() if not field.info]
    return [*own, *open_columns(page, sample)]


def unmended(name: str, page: PageType, columns: Sequence[str], reason: str) -> list[Mend]:
    mends = []
    for column in columns:
        was = _written_field(page.fields[column]) if column in page.fields else ""
        mends.append(Mend(name, column, was, None, reason=reason, is_column=True))
    return mends


def _is_all_html(sample: Sample) -> bool:
    rows = (row for old in sample.olds for row in extracted(sample.was, old).rows[:1])
    is_embedded = any(isinstance(row.node, Data) for row in rows)
    return not is_embedded and all(each.format == "html" for each in (*sample.olds, *sample.news))


def _with_rows(page: PageType, sample: Sample) -> PageType | None:
    """Learn the rows from each of a few pages, and take those that hold most items on all."""
    comparisons = sample.comparisons()[:_PAGES_LEARNT_FROM]
    found: list[PageType | None] = []
    guessed: list[PageType | None] = []
    for old, new in comparisons:
        fewest = min(2, len(extracted(sample.was, old).rows))
        both = [find(sample.was, old, new) for find in (same_items, rebuilt_rows)]
        if known := [examples for examples in both if len(examples.rows) >= fewest]:
            # What was no row before is none now, however the rows are found.
            found += (relearn_rows(page, replace(both[0], rows=e.rows), new) for e in known)
        elif extracted(page, new).rows and not _unlike_columns(page, sample, [old], [new]):
            guessed.append(page)
        else:
            guessed.append(relearn_rows(page, similar_items(sample.was, old, new), new))
    options = list({_rows_of(each): each for each in (*found, *guessed) if each}.values())
    if len(options) > 1:
        return max(options, key=lambda each: len(items_in(each, sample)))
    return next(iter(options), None) if comparisons else page


def _with_open_columns(
    name: str, page: PageType, sample: Sample, items: Sequence[Item], mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    """Add the mend of `pairs`, and each header or label that has lost its values."""
    if (pairs := best_pairs(page, sample, items)) != page.pairs:
        selectors, page = (_written(page.pairs), _written(pairs)), page.changed(pairs=pairs)
        found = (each for new in sample.news for each in extracted(page, new).columns)
        labels = [each for each in dict.fromkeys(found) if each not in page.fields]
        shown = open_columns(page, sample)[:_VALUES_SHOWN], labels[:_VALUES_SHOWN]
        mends = [*mends, Mend(name, "block of labels", *selectors, *shown)]
    reason = "The site no longer gives its old values under this name"
    for column in lost_open_columns(page, sample, items):
        values = _shown(column, page, sample)
        mends = [*mends, Mend(name, column, "", None, *values, reason, is_column=True)]
    return page, mends


def _with_paging(
    name: str, page: PageType, sample: Sample, mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    """Add the mends of the total and of the next link."""
    was, comparisons = sample.was, sample.comparisons()
    # A total that is not found stays, and runs say that they could not check it.
    for old, new in comparisons[:1]:
        stated = was.total and stated_total(was.total, old)
        if page.total and stated and not stated_total(page.total, new):
            total = find_total(page, new)
            if total and (restated := stated_total(total, new)):
                counts = [str(stated.rows)], [str(restated.rows)]
                mends = [*mends, Mend(name, "total", _written(page.total), total, *counts)]
                page = page.changed(total=total)
    if not page.next or isinstance(page.next, Paging) or not was.next:
        return page, mends
    for old, new in comparisons:
        if (before := read_next(was.next, old)) is None:
            continue
        now = read_next(page.next, new)
        if now is not None and now.url == before.url:
            continue
        found = find_next(new) or (find_next_button(new) if page.uses_browser else None)
        after = read_next(found, new) if found else None
        is_kept = now is not None and (now.url is None) == (before.url is None)
        # The first page had a next one. A later page may have become the last.
        is_excused = is_kept or new is not comparisons[0][1]
        if is_excused and (after is None or after.url != before.url):
            continue
        leads = [before.url or "a button"], [after.url or "a button"] if after else []
        reason = "" if found else "The page has no clear next link"
        mend = Mend(name, "next link", _written(page.next), found, *leads, reason)
        return page.changed(next=found or page.next), [*mends, mend]
    return page, mends


def _valid_in(page: PageType, field: Field) -> Field:
    """A header names nothing once the table has gone, and a recipe may not say that it does."""
    if field.column is None or page.has_table_rows:
        return field
    labelled = f"[data-label={css_string(field.column)}]"
    return field.changed(column=None, first_of=(), select=labelled)


def _unlike_columns(
    page: PageType, sample: Sample, olds: list[Document], news: list[Document]
) -> list[str]:
    """The columns that no longer give values of the kinds that they gave."""
    unlike = []
    for column in dict.fromkeys(c for old in olds for c in extracted(sample.was, old).columns):
        kinds = set(map(kind_of_value, values_in(sample.was, column, olds)))
        if kinds and kinds.isdisjoint(map(kind_of_value, values_in(page, column, news))):
            unlike.append(column)
    return unlike


def _shown(column: str, page: PageType, sample: Sample) -> tuple[list[str], list[str]]:
    old, new = values_in(sample.was, column, sample.olds), values_in(page, column, sample.news)
    return old[:_VALUES_SHOWN], new[:_VALUES_SHOWN]


def _rows_of(page: PageType) -> str:
    return _written(page.rows or page.table)


def _written(selector: Selector | None) -> str:
    return " then ".join(steps_of(selector or ""))


def _written_field(field: Field) -> str:
    under = f'column "{field.column}": ' if field.column else ""
    return under + " or ".join(map(_written, field.selectors))
