"""Telling whether an action has brought other rows, whatever values have changed meanwhile."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from rowpick.browse.new_rows import signature
from rowpick.document.nodes import Document, Element
from rowpick.extract.cache import extracted
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.recipe.model import PageType


class Effect(Enum):
    """What an action did to a list."""

    GROWS = auto()
    TURNS = auto()
    """Other rows stand in the place of the old ones."""


class RowMarks:
    """Knows each row by the column that tells rows apart best, or else by all that it says."""

    def __init__(self, page: PageType, document: Document) -> None:
        self._page = page
        found = extracted(page, document)
        values = {
            name: {as_text(row.cells[name].value) for row in found.rows} for name in found.columns
        }
        telling = [name for name in values if 2 * len(values[name]) > len(found.rows) > 1]
        # A name has more letters than a price, which a script may change.
        letters = {name: sum(map(str.isalpha, "".join(values[name]))) for name in telling}
        self.column = max(letters, key=letters.__getitem__, default=None)

    def of(self, document: Document, page: PageType | None = None) -> list[str]:
        """`page` is for a document that has the same columns under other selectors."""
        found = extracted(page or self._page, document)
        if self.column is None or self.column not in found.columns:
            return list(map(signature, found.rows))
        return [as_text(row.cells[self.column].value) for row in found.rows]

    def elements(self, document: Document) -> list[Element]:
        nodes = (row.node for row in extracted(self._page, document).rows)
        return [node for node in nodes if isinstance(node, Element)]


def effect_of(before: Sequence[str], after: Sequence[str]) -> Effect | None:
    kept = (Counter(before) & Counter(after)).total()
    if len(after) > len(before) and 2 * kept >= len(before):
        return Effect.GROWS
    # A pinned row or two may stand on every page.
    return Effect.TURNS if 2 * kept < len(after) else None
