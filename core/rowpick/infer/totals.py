"""Finding where a page states the length of its list."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.extract.page import row_nodes
from rowpick.extract.totals import Total, total_at
from rowpick.infer.details import rank_on_page
from rowpick.infer.onward import last_page_number
from rowpick.infer.tree import is_shown, text_of
from rowpick.recipe.model import PageType

_LONGEST_STATEMENT = 120
_MOST_PARTS = 8
# Their numbers count a filter's matches, or are choices.
_CONTROLS = frozenset({"a", "button", "label", "select", "footer"})


def find_total(page: PageType, document: Document) -> str | None:
    """Only a number that fits the pager, since a wrong one would raise false alarms."""
    rows = [node for node, _ in row_nodes(page, document)]
    if len(rows) < 2:
        return None
    last_page = last_page_number(document)
    best: tuple[tuple[int, int], Element] | None = None
    for element in _statements(document, set(rows)):
        if (total := total_at(element)) and (fit := _fit(total, len(rows), last_page)):
            # The smallest element that says it, and of equal ones the first.
            merit = fit, -len(text_of(element))
            if (
                best is None
                or merit > best[0]
                or (merit == best[0] and best[1] in element.iterancestors())
            ):
                best = merit, element
    return None if best is None else next(iter(rank_on_page(document, best[1])), None)


def _fit(total: Total, rows: int, last_page: int | None) -> int:
    """0 for none."""
    if total.rows < rows:
        return 0
    pages = math.ceil(total.rows / rows)
    if total.shown is not None:
        first, last = total.shown
        is_this_page = last - first + 1 == rows and last <= total.rows
        return 3 * is_this_page
    # A pager may show only the nearest pages, but never more than there are.
    if rows in total.others and total.rows > rows and pages >= (last_page or 0):
        return 2
    return int(pages == last_page and pages > 1)


def _statements(document: Document, rows: set[object]) -> Iterator[Element]:
    """The short texts outside the rows that have both a number and a word."""
    pending = [document.root]
    while pending:
        element = pending.pop()
        children = [e for e in element if is_shown(e) and e not in rows and e.tag not in _CONTROLS]
        pending += reversed(children)
        parts = list(islice(element.iterdescendants("*"), _MOST_PARTS + 1))
        is_plain = not any(each in rows or each.tag in _CONTROLS for each in parts)
        if len(parts) <= _MOST_PARTS and is_plain:
            text = text_of(element)
            is_statement = re.search(r"\d", text) and re.search(r"[^\W\d]|/|\(", text)
            if is_statement and len(text) <= _LONGEST_STATEMENT and not re.search(r"[$€£¥%]", text):
                yield element
