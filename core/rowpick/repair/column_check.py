"""How well a field gives a column's old values, for the items that the site still has."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowpick.document.nodes import Document, Element, Json
from rowpick.document.selecting.selectors import select, steps_of
from rowpick.document.tree import content_of, spread, text_of, tree_nodes
from rowpick.extract.cells.values import Cell, read_column
from rowpick.extract.extractor import extract
from rowpick.infer import Item, is_crossed_out
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType
from rowpick.store.history.value_likeness import (
    MOST_THAT_REALLY_CHANGE,
    Likeness,
    likenesses,
    words_of,
)

_FEWEST_TO_VARY = 3
_ITEMS_WEIGHED = 5
_QUOTED_TEXT = re.compile(r"""(?:normalize-space\(\)|\(\.)[=,] ?(['"])(.*?)\1""")


@dataclass(frozen=True)
class Trial:
    """What a field gives for each item, and how that compares with the item's old value."""

    field: Field
    cells: list[Cell]
    likenesses: list[Likeness]
    has_collapsed: bool
    """Whether items that differed now mostly have one value, as from a menu or a label."""
    risk: int = 0
    """How many signs there are that it suits only the pages at hand."""

    @property
    def same(self) -> int:
        return self.likenesses.count(Likeness.SAME) + self.likenesses.count(Likeness.REWORDED)

    @property
    def other(self) -> int:
        return self.likenesses.count(Likeness.OTHER)

    @property
    def compared(self) -> int:
        return len(self.likenesses) - self.likenesses.count(Likeness.EMPTY)

    @property
    def is_perfect(self) -> bool:
        return self.likenesses.count(Likeness.SAME) == self.compared

    @property
    def is_plausible(self) -> bool:
        """Whether what differs can be put down to the site's own edits."""
        return self.other <= MOST_THAT_REALLY_CHANGE * self.compared and not self.has_collapsed

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.same - self.other, self.likenesses.count(Likeness.SAME), -self.risk

    @property
    def summary(self) -> str:
        return f"{self.same} of {self.compared} items have their old value"


class ColumnCheck:
    """Tries fields for one column on the items of the new pages, which `page` has the rows of."""

    def __init__(self, page: PageType, column: str, items: Sequence[Item]) -> None:
        self._page, self._column, self.items = page, column, items
        self.old = [item.old.cells.get(column, Cell()) for item in items]
        self._places: dict[Document, list[int]] = defaultdict(list)
        for place, item in enumerate(items):
            self._places[item.document].append(place)

    def trial(self, field: Field) -> Trial:
        cells = [Cell()] * len(self.items)
        for document, places in self._places.items():
            rows = [self.items[place].row for place in places]
            for place, cell in zip(places, self._read(field, rows, document), strict=True):
                cells[place] = cell
        trial = self.compared(field, cells)
        return replace(trial, risk=self._risk(field)) if trial.same else trial

    def compared(self, field: Field, cells: list[Cell]) -> Trial:
        # As numbers, a price and a count of comments would pass for one another.
        texts = [_written(old, new) for old, new in zip(self.old, cells, strict=True)]
        found = likenesses([old for old, _ in texts], [new for _, new in texts])
        for place, (old, new) in enumerate(zip(self.old, cells, strict=True)):
            if new.is_filled and _is_crossed_out(new) and not _is_crossed_out(old):
                found[place] = Likeness.OTHER
        before, after = (Counter(words_of(c.value) for c in each) for each in (self.old, cells))
        is_mostly_new = 2 * found.count(Likeness.SAME) < len(found) - found.count(Likeness.EMPTY)
        has_collapsed = len(before) >= _FEWEST_TO_VARY * len(after)
        return Trial(field, cells, found, has_collapsed and is_mostly_new)

    def _risk(self, field: Field) -> int:
        """A selector may take an item's category for a label, or match another column's values."""
        steps = [step for selector in field.selectors for step in steps_of(selector)]
        quoted = {words_of(text) for step in steps for _, text in _QUOTED_TEXT.findall(step)}
        quotes_a_value = takes_more = False
        for item in spread(self.items, _ITEMS_WEIGHED):
            others: set[tuple[str, ...]] = set()
            for name, cell in item.old.cells.items():
                values = cell.value if isinstance(cell.value, list) else [cell.value]
                others.update(map(words_of, values) if name != self._column else ())
            scope = item.document.root if item.row is None else item.row
            links = {words_of(text_of(each)) for each in scope.iter("a")} if quoted else set()
            quotes_a_value |= not quoted.isdisjoint((others | links) - {()})
            if not field.many and not field.attr and field.column is None:
                start = item.row if item.row is not None and field.from_ == "row" else item.document
                texts = [
                    words_of(text_of(e)) for e in tree_nodes(select(field.selectors[0], start))
                ]
                takes_more |= any(each in others for each in texts if each not in ((), texts[0]))
        return 2 * quotes_a_value + takes_more

    def _read(self, field: Field, rows: list[Element | None], document: Document) -> list[Cell]:
        if not self._page.is_list or field.from_ == "page":
            return read_column(field, [document], document) * len(rows)
        if field.column is None and field.from_ == "row":
            return read_column(field, rows, document)
        alone = self._page.changed(fields={"": field}, next=None, every_column=False, pairs=None)
        cells = {row.node: row.cells[""] for row in extract(alone, document).rows}
        return [cells.get(row, Cell()) for row in rows]


def _written(old: Cell, new: Cell) -> tuple[Json, Json]:
    is_converted = isinstance(old.unconverted, str) and isinstance(new.unconverted, str)
    if is_converted and new.is_filled and old.is_filled and old.value != new.value:
        return old.unconverted, new.unconverted
    return old.value, new.value


def _is_crossed_out(cell: Cell) -> bool:
    return any(is_crossed_out(content_of(node)) for node in tree_nodes([cell.node]))
