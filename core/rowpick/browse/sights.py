"""What each look at a browser page adds to the run. Saved looks are read again the same way."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from rowpick.browse.collecting import SeenRows, signature
from rowpick.document.nodes import Json
from rowpick.document.snapshot import Snapshot
from rowpick.extract.context import Context
from rowpick.extract.harvest import Harvest, harvest_of
from rowpick.extract.links import read_links
from rowpick.extract.page import Extraction, extract
from rowpick.extract.paging import PagingEnd
from rowpick.recipe.model import PageType

Role: TypeAlias = Literal["page", "more", "interim"]
"""All its rows count; or only those that are new; or none, since the page is not yet whole."""


@dataclass(frozen=True)
class Sight:
    """A sight is what a page shows at one moment. Two with the same rows and links are equal."""

    marks: tuple[str, ...]
    values: str
    snapshot: Snapshot = field(compare=False)
    extraction: Extraction = field(compare=False)

    @property
    def is_empty(self) -> bool:
        return not self.values

    def is_followed_by(self, later: "Sight") -> bool:
        return not later.is_empty and later.values != self.values


class Sights:
    """Extracts from each snapshot of a page, and turns what is new in it into a harvest."""

    def __init__(self, page: PageType, context: Context) -> None:
        self._page, self._context = page, context
        self._collected = SeenRows()
        self.look = lru_cache(maxsize=1)(self._look)

    def _look(self, snapshot: Snapshot) -> Sight:
        extraction = extract(self._page, snapshot.document, self._context)
        # Where there are other columns, those about the page say nothing of whether rows came.
        has_others = any(field.info is None for field in self._page.fields.values())
        left_out = self._page.columns_about_the_page if has_others else ()
        values: list[Json] = []
        for row in extraction.rows:
            values += (each for each in row.values_without(left_out) if each not in (None, "", []))
        links = [link.key for link in read_links(self._page, snapshot.document)]
        marks = tuple(map(signature, extraction.rows))
        return Sight(marks, repr([values, links]) if values or links else "", snapshot, extraction)

    def has_news(self, sight: Sight, earlier: Sight) -> bool:
        if self._page.is_list and sight.marks:
            return bool(self._collected.new_among(sight.marks))
        return earlier.is_followed_by(sight)

    def take(self, sight: Sight, role: Role) -> Harvest:
        if role == "interim":
            return Harvest(sight.snapshot.url)
        rows = sight.extraction.rows
        # A "next" that adds its rows below the others is a "load more".
        is_more = role == "more" or (self._page.is_list and self._collected.has_grown(sight.marks))
        if is_more:
            rows = [rows[place] for place in self._collected.new_among(sight.marks)]
        else:
            self._collected = SeenRows()
        self._collected.add(sight.marks)
        extraction = replace(sight.extraction, rows=rows)
        found = harvest_of(extraction, self._page, sight.snapshot.document, self._context)
        if not is_more:
            return found
        end = None if found.next else PagingEnd.NO_MORE_CAME
        # The page was checked when it came, and its rows have been told apart here.
        found = replace(found, fingerprint=None, make=None, row_marks=None, is_empty=False)
        return replace(found, paging_end=end, note=found.note if rows else None)
