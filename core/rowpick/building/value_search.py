"""Where the page on screen shows the values that a recipe takes from data."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element, Json
from rowpick.document.tree import has_own_text, lineage, shown_elements, text_of
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.flaws import UnconvertedError
from rowpick.extract.cells.values import attribute_value
from rowpick.extract.numbers.amounts import read_number
from rowpick.infer import stable_classes


def nodes_showing(values: Iterable[Json], live: Document) -> list[Element]:
    """Returns the group of like elements that shows the most of these values."""
    wanted = {as_text(value).casefold() for value in values if value not in (None, "")}
    found: dict[object, list[tuple[str, Element]]] = defaultdict(list)
    for reading, element in _readings(live):
        if reading in wanted:
            found[_signature(element)].append((reading, element))
    best = max(found.values(), key=lambda each: len(dict(each)), default=[])
    return list(dict.fromkeys(element for _, element in best))


@per_document
def _readings(live: Document) -> list[tuple[str, Element]]:
    readings = []
    for element in shown_elements(live.root):
        for name in ("href", "src"):
            if address := attribute_value(element, name, live):
                readings.append((address.casefold(), element))
        if has_own_text(element) and len(element) < 6:
            readings.append((text := text_of(element).casefold(), element))
            with suppress(UnconvertedError):
                if len(text) < 30:
                    readings.append((as_text(read_number(text, live.language or "en")), element))
    return readings


def _signature(element: Element) -> object:
    cell = next((each for each in islice(lineage(element), 3) if each.tag == "td"), None)
    column = None if cell is None else len(list(cell.itersiblings(preceding=True)))
    return column, tuple((each.tag, stable_classes(each)) for each in islice(lineage(element), 2))
