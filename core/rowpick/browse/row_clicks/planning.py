"""Which clicks a look at a list asks for, under names that a later visit gives them too."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowpick.browse.row_matching import traits_of
from rowpick.document.nodes import Element
from rowpick.document.visible_text import visible_text
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.context import Context
from rowpick.extract.extractor import Row
from rowpick.extract.following.addresses import link_text
from rowpick.extract.harvest import Harvest, Lead
from rowpick.language.wording import shortened
from rowpick.recipe.model import PageType


@dataclass(frozen=True)
class PlannedClick:
    place: int
    """The row's place among all that the look shows."""
    column: str
    row: str
    """How a message names the row."""


class ClickPlan:
    """Gives each clicked cell a lead. Its name comes from what the row says, not from its place.

    So a run that goes on after a stop knows the rows that it has clicked, even if the list has
    shifted, and saved clicks are found again after the columns have changed.
    """

    def __init__(self, page: PageType) -> None:
        self._page = page
        self._alike: Counter[str] = Counter()
        self.clicks: dict[str, PlannedClick] = {}
        """Those of the latest look, by name."""

    def add_to(
        self, harvest: Harvest, rows: Sequence[Row], places: Sequence[int], context: Context
    ) -> Harvest:
        """`places` says which of the rows the harvest's records are."""
        self.clicks, records = {}, []
        for record, place in zip(harvest.records, places, strict=True):
            row = rows[place]
            identity = repr(
                (traits_of(row.node).whole, context.choice, sorted(context.inputs.items()))
            )
            self._alike[identity := _digest(identity)] += 1
            leads = list(record.leads)
            for number, (column, field) in enumerate(self._page.leading_fields.items()):
                if field.click and (button := row.cells[column].node) is not None:
                    name = _digest(repr((identity, self._alike[identity], field.click)))
                    name += " opens" if field.follow else " reveals"
                    words = link_text(button) if field.follow else column
                    leads[number] = (Lead(harvest.url, words, name),)
                    self.clicks.setdefault(name, PlannedClick(place, column, self._name(row)))
            records.append(record._replace(leads=tuple(leads)))
        return replace(harvest, records=records)

    def _name(self, row: Row) -> str:
        if not isinstance(row.node, Element):
            return "the page"
        own = row.values_without(self._page.columns_about_the_page)
        text = as_text(next(filter(None, own), None)) or visible_text(row.node)
        return f'the row "{shortened(text)}"' if text else f"row {self._alike.total()}"


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
