"""Finding where a page states the length of its list."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from rowpick.document.nodes import Document, Element, Node
from rowpick.document.tree import has_own_text, is_shown, text_of
from rowpick.extract.evidence.stated_totals import Total, total_at
from rowpick.extract.extractor import row_nodes
from rowpick.infer.pagination.next_links import convincing_links
from rowpick.infer.pagination.page_numbers import number_of
from rowpick.infer.scoring import WEIGHTS, Features
from rowpick.infer.selectors.single_values import rank_on_page
from rowpick.infer.words.pagination import SAYS_COUNT, SAYS_PAGES
from rowpick.recipe.model import PageType

_LONGEST_STATEMENT = 120
_MOST_PARTS = 8
_TEXTS_FROM_THE_ROWS = 15
# Their numbers count a filter's matches, or are choices.
_CONTROLS = frozenset({"a", "button", "label", "select", "footer"})
_YEARS = range(1900, 2100)


def find_total(page: PageType, document: Document) -> str | None:
    """Give a selector for the stated total. It must fit the pager, or runs raise false alarms."""
    rows = {node for node, _ in row_nodes(page, document)}
    if len(rows) < 2:
        return None
    last_page = _last_page_number(document)
    elements = list(_around(rows, document))
    kinds = Counter((each.tag, each.get("class")) for each, _ in elements)
    found: dict[Element, Features] = {}
    for element, is_near in elements:
        if not _is_statement(element, rows) or (total := total_at(element)) is None:
            continue
        features = _position_features(total, len(rows), last_page)
        is_lone = not element.get("class") or kinds[element.tag, element.get("class")] <= 2
        counts_pages = not total.others and SAYS_PAGES.search(text_of(element))
        if not any(features.values()) and is_near and is_lone and not counts_pages:
            features = _number_features(total, len(rows), last_page, element)
        found[element] = features
    shortest_first = sorted(found, key=lambda each: (len(text_of(each)), len(each)))
    for best, score in WEIGHTS["points.total"].rank(shortest_first, found.__getitem__).items():
        return next(iter(rank_on_page(document, best)), None) if score > 0 else None
    return None


def _last_page_number(document: Document) -> int | None:
    """The highest number in the page's pager."""
    links = convincing_links(document)
    for link in (each for each in links if each.element.tag == "a" and each.url == links[0].url):
        for pager in islice(link.element.iterancestors(), 3):
            numbers = [number_of(each) for each in islice(pager.iter("a"), 200)]
            if any(numbers):
                return max(filter(None, numbers))
    return None


def _position_features(total: Total, rows: int, last_page: int | None) -> Features:
    """Judge a text that also says which rows are shown."""
    if total.shown is not None:
        first, last = total.shown
        return {"gives_range": last - first + 1 == rows and last <= total.rows}
    is_of_all = total.others == (rows,) and total.rows > rows and total.rows not in _YEARS
    return {"counts_these_rows": is_of_all and math.ceil(total.rows / rows) >= (last_page or 0)}


def _number_features(total: Total, rows: int, last_page: int | None, element: Element) -> Features:
    """A pager may show only the nearest pages, but never more than there are."""
    pages = math.ceil(total.rows / rows)
    if total.shown or pages < 2 or not set(total.others) <= {1, pages, rows}:
        return {}
    names = f"{element.get('class', '')} {element.get('id', '')}"
    is_named = SAYS_COUNT.search(f"{names} {text_of(element)}") is not None
    # Many a number fits a pager of two or three pages by chance.
    fits_pager = pages == last_page and (is_named or pages > 3)
    return {"fits_pager": fits_pager, "named_count": is_named and pages > (last_page or 0)}


def _around(rows: set[Node], document: Document) -> Iterator[tuple[Element, bool]]:
    """What is shown outside the rows and the controls, and whether it stands close to the rows."""
    texts_before: dict[Element, int] = {}
    row_places, texts, pending = [], 0, [document.root]
    while pending:
        if (element := pending.pop()) in rows:
            row_places.append(texts)
            continue
        texts_before[element] = texts
        texts += has_own_text(element)
        pending += (e for e in reversed(element) if is_shown(e) and e.tag not in _CONTROLS)
    first, last = min(row_places, default=0), max(row_places, default=0)
    for element, place in texts_before.items():
        yield element, first - _TEXTS_FROM_THE_ROWS <= place <= last + _TEXTS_FROM_THE_ROWS


def _is_statement(element: Element, rows: set[Node]) -> bool:
    """A short text with both a number and a word, and no price."""
    parts = list(islice(element.iterdescendants("*"), _MOST_PARTS + 1))
    if len(parts) > _MOST_PARTS or any(each in rows or each.tag in _CONTROLS for each in parts):
        return False
    text = text_of(element)
    has_both = re.search(r"\d", text) and re.search(r"[^\W\d]|/", text)
    return bool(has_both) and len(text) <= _LONGEST_STATEMENT and not re.search("[$€£¥%]", text)
