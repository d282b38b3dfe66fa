"""Giving a page type the total that its source states, be that a page or data."""

import re
from collections.abc import Iterator

from rowpick.document.nodes import Data, Document, Json
from rowpick.document.selecting.selectors import Notation, Selector, notation_of, select, steps_of
from rowpick.infer import find_total
from rowpick.recipe.model import PageType
from rowpick.sources.captured_requests import beside_records
from rowpick.sources.json_records import jsonpath, lists_in

# Not `total_pages`, `total_price` or `view_count`.
_COUNTS_ROWS = re.compile(
    r"(total|num|nb|number(of)?)?(count|results?|items?|records?|hits|rows|entries|elements"
    r"|products?|found|matches)?(count|total|filtered)?",
    re.IGNORECASE,
)


def with_total(page: PageType, document: Document) -> PageType:
    """Finds the stated total for a paged list. No other can be held to one."""
    return page.changed(total=total_for(page, document) if page.is_list and page.is_paged else None)


def total_for(page: PageType, document: Document, shown: int | None = None) -> Selector | None:
    """`shown` is the number that the user has pointed at, which data may hold under any name."""
    *around, rows = steps_of(page.rows or page.table or ".")
    if notation_of(rows) is not Notation.JSONPATH:
        return find_total(page, document) if document.format == "html" else None
    for whole in select((*around, "$"), document)[:1]:
        # Of "total" and "filtered", the smaller is the list's.
        if isinstance(whole, Data) and (totals := list(_totals_in(whole.value, rows, shown))):
            return (*around, min(totals)[1]) if around else min(totals)[1]
    return None


def _totals_in(data: Json, rows: str, shown: int | None) -> Iterator[tuple[int, str]]:
    """A count that equals the rows at hand may be only this page's."""
    for records in (each for each in lists_in(data) if jsonpath(each.keys) == rows):
        for keys, value in beside_records(data, records):
            is_named = _COUNTS_ROWS.fullmatch(str(keys[-1]).replace("_", ""))
            if type(value) is not int:
                continue
            if value == shown or (shown is None and is_named and value > len(records.records)):
                yield value, jsonpath(keys)
