"""Which row of the redesigned pages is which old row, by all that they say and link to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rowpick.document.nodes import Document, Element
from rowpick.extract.cache import extracted
from rowpick.extract.extractor import Row, row_nodes
from rowpick.recipe.model import PageType
from rowpick.store.history.profiles import kind_of_value
from rowpick.store.history.value_likeness import words_of
from rowpick.web.addresses import is_web
from rowpick.web.item_addresses import lasting_address


@dataclass(frozen=True, eq=False)
class Item:
    """One thing that the site had before its redesign and still has."""

    old: Row
    old_document: Document
    document: Document
    row: Element | None = None
    """Where it is now, unless it is the whole page."""


def paired_rows(
    was: PageType, olds: Sequence[Document], page: PageType, news: Sequence[Document]
) -> list[Item]:
    """Pair rows across all the pages, since a list may have shifted. It needs no column."""
    old_rows = [(row, each) for each in olds for row in extracted(was, each).rows]
    new_rows: list[tuple[Element, Document]] = []
    for each in news:
        new_rows += ((row, each) for row, _ in row_nodes(page, each) if isinstance(row, Element))
    old_marks = _own([_marks(row.node, each) for row, each in old_rows])
    new_marks = _own([_marks(row, each) for row, each in new_rows])
    owners = {mark: place for place, marks in enumerate(old_marks) for mark in marks}
    items: dict[int, Item] = {}
    most_shared: Counter[int] = Counter()
    for (row, document), marks in zip(new_rows, new_marks, strict=True):
        votes = Counter(owners[mark] for mark in marks if mark in owners)
        for place, count in votes.most_common(1):
            is_clear = 2 * count > votes.total() and count > most_shared[place]
            if is_clear and _are_one(old_marks[place], marks):
                items[place], most_shared[place] = Item(*old_rows[place], document, row), count
    return list(items.values())


def _marks(row: object, document: Document) -> set[str]:
    """A number or a date is no mark, since another item may well have it next time."""
    if not isinstance(row, Element):
        return set()
    texts = (str(piece).strip() for piece in row.itertext())
    wordy = (each for each in texts if any(map(str.isalpha, each)))
    marks = {" ".join(words_of(each)) for each in wordy if kind_of_value(each) == "text"}
    for element in row.iter("a", "img"):
        address = document.absolute(element.get("href") or element.get("src") or "") or ""
        if is_web(address):
            marks.add(lasting_address(address))
    return marks


def _own(marks_by_row: list[set[str]]) -> list[set[str]]:
    uses = Counter(mark for marks in marks_by_row for mark in marks)
    return [{mark for mark in marks if uses[mark] == 1} for marks in marks_by_row]


def _are_one(old: set[str], new: set[str]) -> bool:
    """Two items may share an author, or a link that counts the rows, but not most marks."""

    def letters(marks: set[str]) -> int:
        return sum(len(mark) for mark in marks if not is_web(mark))

    shared = old & new
    has_most_marks = 2 * len(shared) > min(len(old), len(new))
    return has_most_marks or 2 * letters(shared) > min(letters(old), letters(new))
