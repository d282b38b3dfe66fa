"""New selectors for one page type, from a page as it was and one as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from rowpick.document.nodes import Data, Document
from rowpick.document.selecting.selectors import Selector, steps_of
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.extract.extractor import extract
from rowpick.extract.following.next_page import read_next
from rowpick.infer import (
    find_next,
    find_next_button,
    find_total,
    relearn_field,
    relearn_rows,
    same_items,
    similar_items,
)
from rowpick.language.wording import counted
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Paging
from rowpick.store.history.profiles import kind_of_value

_SAMPLES = 3


@dataclass(frozen=True)
class Mend:
    """One part of a page type that has broken, with its old and new selectors and values."""

    page_type: str
    part: str
    """A column's name, "rows", "next link" or "total"."""
    old: str
    new: str | None
    """There is no new selector where Rowpick is unsure, and leaves the part as it is."""
    old_values: Sequence[str] = ()
    new_values: Sequence[str] = ()


def mend_page(
    name: str, page: PageType, old: Document, new: Document
) -> tuple[PageType, list[Mend]]:
    """Give the page type as it must be to read `new` as it read `old`, and what was changed."""
    old_rows = extract(page, old).rows
    was = _written(page.rows or page.table)
    if {old.format, new.format} != {"html"} or any(isinstance(r.node, Data) for r in old_rows[:1]):
        return page, [] if _is_alike(page, old, new) else [Mend(name, "rows", was, None)]
    examples, guesses = same_items(page, old, new), cache(partial(similar_items, page, old, new))
    if page.is_list and len(examples.rows) < min(2, len(old_rows)):
        if _is_alike(page, old, new):
            return _with_paging(name, page, old, new, [])
        examples = guesses()
    mended = relearn_rows(page, examples, new) if page.is_list else page
    if mended is None:
        return _with_paging(name, page, old, new, [Mend(name, "rows", was, None)])
    mends = []
    if (mended.rows, mended.table) != (page.rows, page.table):
        counts = ([counted(len(rows), "row")] for rows in (old_rows, extract(mended, new).rows))
        mends.append(Mend(name, "rows", was, _written(mended.rows or mended.table), *counts))
    for column, before in page.fields.items():
        if before.info or not (old_values := _values(page, column, old)):
            continue
        known = examples.cells.get(column, {})
        has_examples = any(node is not None for node in known.values())
        if not has_examples and _share_a_kind(old_values, _values(mended, column, new)):
            continue
        known = known if has_examples else guesses().cells.get(column, {})
        if (after := relearn_field(mended, before, known, new)) != before:
            mended = mended.with_field(column, after or before)
            selectors = _written_field(before), _written_field(after) if after else None
            new_values = _values(mended, column, new)[:_SAMPLES] if after else ()
            mends.append(Mend(name, column, *selectors, old_values[:_SAMPLES], new_values))
    return _with_paging(name, mended, old, new, mends)


def _with_paging(
    name: str, page: PageType, old: Document, new: Document, mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    """Add the mends of the total and of the next link."""
    # A total that is not found stays, and runs say that they could not check it.
    stated = page.total and stated_total(page.total, old)
    if page.total and stated and not stated_total(page.total, new):
        total = find_total(page, new)
        if total and (restated := stated_total(total, new)):
            counts = [str(stated.rows)], [str(restated.rows)]
            mends = [*mends, Mend(name, "total", _written(page.total), total, *counts)]
            page = page.changed(total=total)
    if not page.next or isinstance(page.next, Paging):
        return page, mends
    before, now = read_next(page.next, old), read_next(page.next, new)
    if before is None or (now is not None and (now.url is None) == (before.url is None)):
        return page, mends
    found = find_next(new) or (find_next_button(new) if page.uses_browser else None)
    after = found and read_next(found, new)
    leads = [before.url or "a button"], [after.url or "a button"] if after else []
    mend = Mend(name, "next link", _written(page.next), found, *leads)
    return page.changed(next=found or page.next), [*mends, mend]


def _is_alike(page: PageType, old: Document, new: Document) -> bool:
    """Whether the selectors still give values of the kinds that they gave."""
    before = {name: _values(page, name, old) for name in extract(page, old).columns}
    return all(_share_a_kind(was, _values(page, name, new)) for name, was in before.items() if was)


def _share_a_kind(old_values: list[str], new_values: list[str]) -> bool:
    return not set(map(kind_of_value, old_values)).isdisjoint(map(kind_of_value, new_values))


def _values(page: PageType, column: str, document: Document) -> list[str]:
    cells = (row.cells.get(column) for row in extract(page.changed(next=None), document).rows)
    return [as_text(cell.value) for cell in cells if cell and cell.is_filled]


def _written(selector: Selector | None) -> str:
    return " then ".join(steps_of(selector or ""))


def _written_field(field: Field) -> str:
    under = f'column "{field.column}": ' if field.column else ""
    return under + " or ".join(map(_written, field.selectors))
