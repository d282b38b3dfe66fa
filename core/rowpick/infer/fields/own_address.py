"""The column that tells a list's rows apart by the address that each has of its own."""

import re
from collections.abc import Sequence

from rowpick.document.nodes import Element, element_of
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import HEADINGS, lineage, spread, text_of, tree_nodes
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.extractor import Row
from rowpick.infer.fields.value_options import link_near
from rowpick.infer.scoring import THRESHOLDS
from rowpick.recipe.model import PageType
from rowpick.store.history.profiles import kind_of_value
from rowpick.web.item_addresses import lasting_address

_ROWS_LOOKED_AT = 8
_SHOWN_TEXTS = ".//text()[not(parent::noscript or parent::script or parent::style)]"
_NAMES_AN_ADDRESS = re.compile(r"((item|product|html|web|canonical)_)?(url|href|link|permalink)")


def own_address_column(page: PageType, rows: Sequence[Row]) -> str | None:
    """Name the column that holds each row's own address, or failing that the words of its link.

    A column will not do if two rows share a value, or if many lack one.
    """
    fields = {name: each for name, each in page.fields.items() if each.from_ == "row"}
    for name in sorted(fields, key=lambda name: not fields[name].is_link):
        field = fields[name]
        # The cell of a download becomes the path of its file.
        if field.download or field.is_list or field.info or field.type != "text":
            continue
        filled = [row for row in rows if row.cells[name].is_filled]
        if len(filled) < max(2, THRESHOLDS.usual * len(rows)):
            continue
        if isinstance(filled[0].node, Element):
            is_words = not field.attr and not field.is_address
            is_own = (field.is_link or is_words) and _is_own_link(name, filled, field.is_link)
        else:
            values = [as_text(row.cells[name].value) for row in filled]
            is_own = bool(_NAMES_AN_ADDRESS.fullmatch(name.lower())) and _all_differ(values)
        if is_own:
            return name
    return None


def _is_own_link(column: str, rows: Sequence[Row], holds_address: bool) -> bool:
    values = [as_text(row.cells[column].value) for row in rows]
    if not _all_differ(values):
        return False
    links: dict[Element, Element] = {}
    for row in rows:
        for cell in map(element_of, tree_nodes([row.cells[column].node])):
            link = cell if holds_address else link_near(cell)
            if link is not None and isinstance(row.node, Element):
                links[row.node] = link
    sample = spread(list(links.items()), _ROWS_LOOKED_AT)
    if not holds_address:
        addresses = [link.get("href", "") for link in links.values()]
        if len(links) < THRESHOLDS.usual * len(rows) or not _all_differ(addresses):
            return False
        # Where a link wraps the whole row, its price is as much the link's words as its name is.
        names = {_name_in(link) for _, link in sample}
        if 2 * len(names.intersection(values)) <= len(sample):
            return False
    return not _lead_to_something_else(sample)


def _lead_to_something_else(links: Sequence[tuple[Element, Element]]) -> bool:
    """Whether the links name another thing than their rows do, as an event's venue does."""
    words = {text_of(link) for _, link in links}
    # "Read more" and a picture name nothing, and a case's number names its own row.
    numbers = [each for each in words if re.fullmatch(r"\S*\d\S*", each)]
    if len(words) == 1 or 2 * len(numbers) > len(words):
        return False
    others = set()
    for row, link in links:
        name = _name_in(row)
        same = (each for each in row.iter("a") if each.get("href") == link.get("href"))
        if row in lineage(link) and not any(name in text_of(each) for each in (link, *same)):
            others.add(name)
    return 2 * len(others) > len(links)


def _name_in(element: Element) -> str:
    """The first heading, or else the first words, by which an item is most likely called."""
    headings = map(text_of, element.iter(*HEADINGS))
    if heading := next(filter(None, headings), None):
        return heading
    pieces = (text_of(each) for each in tree_nodes(select(_SHOWN_TEXTS, element)))
    wordy = (each for each in pieces if len(each) > 2 and not any(map(str.isdigit, each[:12])))
    return next((each for each in wordy if kind_of_value(each) == "text"), text_of(element))


def _all_differ(addresses: Sequence[str]) -> bool:
    return len(set(map(lasting_address, addresses))) == len(addresses)
