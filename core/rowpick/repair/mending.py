"""New selectors for one page type, from a page as it was and one as it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from rowpick.document.nodes import Data, Document
from rowpick.document.selectors import Selector, steps_of
from rowpick.extract.page import extract
from rowpick.extract.paging import read_next
from rowpick.extract.refining import as_text
from rowpick.extract.totals import stated_total
from rowpick.infer import (
    find_next,
    find_next_button,
    find_total,
    relearn_field,
    relearn_rows,
    same_items,
    similar_items,
)
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType, Paging
from rowpick.store.profiles import kind_of_value
from rowpick.wording import counted

_SAMPLES = 3


@dataclass(frozen=True)
class Mend:
    page_type: str
    part: str
    """A column's name, "rows", "next link" or "total"."""
    old: str
    new: str | None
    """None where Rowpick is unsure, and leaves the part as it is."""
    old_values: Sequence[str] = ()
    new_values: Sequence[str] = ()


def mend_page(
    name: str, page: PageType, old: Document, new: Document
) -> tuple[PageType, list[Mend]]:
    old_rows = extract(page, old).rows
    is_data = any(isinstance(row.node, Data) for row in old_rows[:1])
    if is_data or {old.format, new.format} != {"html"}:
        unsure = Mend(name, "rows", _written(page.rows), None)
        return page, [] if _is_alike(page, old, new) else [unsure]
    examples, guesses = same_items(page, old, new), cache(partial(similar_items, page, old, new))
    if page.is_list and len(examples.rows) < min(2, len(old_rows)):
        if _is_alike(page, old, new):
            return _with_next(name, page, old, new, [])
        examples = guesses()
    mended = relearn_rows(page, examples, new) if page.is_list else page
    if mended is None:
        return _with_next(
            name, page, old, new, [Mend(name, "rows", _written(page.rows or page.table), None)]
        )
    mends = []
    if (mended.rows, mended.table) != (page.rows, page.table):
        counts = (
            [counted(len(extract(p, d).rows), "row")] for p, d in ((page, old), (mended, new))
        )
        mends.append(
            Mend(
                name,
                "rows",
                _written(page.rows or page.table),
                _written(mended.rows or mended.table),
                *counts,
            )
        )
    for column, before in page.fields.items():
        if not _values(page, column, old) or before.info:
            continue
        known = examples.cells.get(column, {})
        has_examples = any(node is not None for node in known.values())
        if not has_examples and _is_alike(mended, old, new, column, page):
            continue
        after = relearn_field(
            mended, before, known if has_examples else guesses().cells.get(column, {}), new
        )
        if after != before:
            mended = mended.with_field(column, after or before)
            samples = _values(page, column, old), _values(mended, column, new) if after else ()
            mends.append(
                Mend(
                    name,
                    column,
                    _written_field(before),
                    None if after is None else _written_field(after),
                    *(each[:_SAMPLES] for each in samples),
                )
            )
    return _with_next(name, mended, old, new, mends)


def _with_next(
    name: str, page: PageType, old: Document, new: Document, mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    page, mends = _with_total(name, page, old, new, mends)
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


def _with_total(
    name: str, page: PageType, old: Document, new: Document, mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    """Where it cannot be found again it stays, and runs say that they could not check it."""
    before = page.total and stated_total(page.total, old)
    if not page.total or not before or stated_total(page.total, new):
        return page, mends
    found = find_total(page, new)
    if found is None or (after := stated_total(found, new)) is None:
        return page, mends
    mend = Mend(name, "total", _written(page.total), found, [str(before.rows)], [str(after.rows)])
    return page.changed(total=found), [*mends, mend]


def _is_alike(
    page: PageType,
    old: Document,
    new: Document,
    column: str | None = None,
    earlier: PageType | None = None,
) -> bool:
    """Whether the selectors still give values of the kinds that they gave."""

    def kinds(each: PageType, name: str, document: Document) -> set[str]:
        return set(map(kind_of_value, _values(each, name, document)))

    names = [column] if column else extract(page, old).columns
    pairs = [(kinds(earlier or page, name, old), kinds(page, name, new)) for name in names]
    return all(before & after for before, after in pairs if before)


def _values(page: PageType, column: str, document: Document) -> list[str]:
    cells = (row.cells.get(column) for row in extract(page.changed(next=None), document).rows)
    return [as_text(cell.value) for cell in cells if cell and cell.is_filled]


def _written(selector: Selector | None) -> str:
    return " then ".join(steps_of(selector or ""))


def _written_field(field: Field) -> str:
    under = f'column "{field.column}": ' if field.column else ""
    return under + " or ".join(map(_written, field.selectors))
