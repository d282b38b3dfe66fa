"""What each look at a browser page adds to the run. Saved looks are read again the same way."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import filterfalse
from typing import Literal, TypeAlias

from rowpick.browse.new_rows import SeenRows, is_reordered, signature
from rowpick.browse.row_clicks.planning import ClickPlan
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Element, Json
from rowpick.extract.context import Context
from rowpick.extract.extractor import Extraction, Row, extract
from rowpick.extract.following.link_rules import read_links
from rowpick.extract.following.next_page import PagingEnd
from rowpick.extract.harvest import Harvest, Update, harvest_of
from rowpick.recipe.model import PageType

Role: TypeAlias = Literal["page", "more", "interim"]
"""All its rows count; or only those that are new; or none, since the page is not yet whole."""
HELD_BACK = "data-rowpick-held-back"
"""This attribute marks a row that has come before its turn, and is not read yet."""


@dataclass(frozen=True)
class PageView:
    """A view is what a page shows at one moment. Two with the same rows and links are equal."""

    marks: tuple[str, ...]
    values: str
    snapshot: Snapshot = field(compare=False)
    extraction: Extraction = field(compare=False)

    @property
    def is_empty(self) -> bool:
        return not self.values

    def is_followed_by(self, later: "PageView") -> bool:
        is_other = later.values != self.values and not is_reordered(self.marks, later.marks)
        return is_other and not later.is_empty


class ViewReader:
    """Extracts from each snapshot of a page, and turns what is new in it into a harvest."""

    def __init__(self, page: PageType, context: Context) -> None:
        self._page, self.context = page, context
        self._collected = SeenRows(are_clicked=bool(self._page.clicked_fields))
        self.plan = ClickPlan(page)
        self._pages_taken = 0
        self.look = lru_cache(maxsize=1)(self._look)

    def _look(self, snapshot: Snapshot) -> PageView:
        extraction = extract(self._page, snapshot.document, self.context)
        if any(HELD_BACK in part for part in snapshot.parts):
            extraction = replace(extraction, rows=list(filterfalse(_is_held, extraction.rows)))
        # Where there are other columns, those about the page say nothing of whether rows came.
        has_others = any(field.info is None for field in self._page.fields.values())
        left_out = self._page.columns_about_the_page if has_others or self._page.pairs else ()
        values: list[Json] = []
        for row in extraction.rows:
            values += (each for each in row.values_without(left_out) if each not in (None, "", []))
        links = [link.key for link in read_links(self._page, snapshot.document)]
        marks = tuple(map(signature, extraction.rows))
        if not values and any(row.awaits_a_click(self._page) for row in extraction.rows):
            values += marks
        return PageView(
            marks, repr([values, links]) if values or links else "", snapshot, extraction
        )

    def has_news(self, view: PageView, earlier: PageView) -> bool:
        if self._page.is_list and view.marks:
            self._collected.omit(view.snapshot.omitted_rows)
            return bool(self._collected.new_among(view.marks))
        return earlier.is_followed_by(view)

    def is_last_wanted(self, view: PageView, role: Role) -> bool:
        """Whether `max_pages` will have been reached, once this view has been taken."""
        limit = self._page.max_pages
        return limit is not None and self._pages_taken + self._is_a_page(view, role) >= limit

    def _is_a_page(self, view: PageView, role: Role) -> bool:
        """A list that has no next pages counts each batch by which it grows as one."""
        is_batch = role == "more" and not self._page.next and self.has_news(view, view)
        return role == "page" or is_batch

    def take(self, view: PageView, role: Role) -> Harvest:
        self.plan.clicks = {}
        if role == "interim":
            return Harvest(view.snapshot.url)
        if (limit := self._page.max_pages) is None:
            return self._harvest(view, role)
        self._pages_taken += self._is_a_page(view, role)
        if self._pages_taken > limit:  # Saved looks may go further than is wanted now.
            return Harvest(view.snapshot.url, paging_end=PagingEnd.LIMIT, is_on_the_way=True)
        found = self._harvest(view, role)
        may_go_on = view.extraction.next is not None if self._page.next else self._page.is_paged
        is_cut = self._pages_taken == limit and may_go_on and not view.is_empty
        return replace(found, next=None, paging_end=PagingEnd.LIMIT) if is_cut else found

    def _harvest(self, view: PageView, role: Role) -> Harvest:
        rows = view.extraction.rows
        self._collected.omit(view.snapshot.omitted_rows)
        # A "next" that adds its rows below the others is a "load more".
        is_more = role == "more" or (self._page.is_list and self._collected.has_grown(view.marks))
        if not is_more:
            self._collected = SeenRows(are_clicked=bool(self._page.clicked_fields))
        places = self._collected.new_among(view.marks) if is_more else range(len(rows))
        updates = self._updates(view) if is_more else []
        rows = [rows[place] for place in places]
        self._collected.add(view.marks)
        extraction = replace(view.extraction, rows=rows)
        found = harvest_of(extraction, self._page, view.snapshot.document, self.context)
        if self._page.clicked_fields:
            found = self.plan.add_to(found, view.extraction.rows, places, self.context)
        if not is_more:
            return found
        end = None if found.next else PagingEnd.NO_MORE_CAME
        # The page was checked when it came, and its rows have been told apart here.
        found = replace(found, fingerprint=None, make=None, row_marks=None, is_empty=False)
        return replace(found, paging_end=end, note=found.note if rows else None, updates=updates)

    def _updates(self, view: PageView) -> list[Update]:
        """It is no news that a row is emptied as it leaves the screen, or changed by its click."""
        page, updates = self._page, []
        if page.clicked_fields or not page.is_list:
            return []
        kept = {*page.leading_fields, *page.columns_about_the_page}
        for place, rows_ago in self._collected.changed_among(view.marks).items():
            cells = view.extraction.rows[place].cells
            own = (name for name in page.fields if name not in kept and cells[name].is_filled)
            updates.append(Update(rows_ago, {name: cells[name].value for name in own}))
        return updates


def _is_held(row: Row) -> bool:
    return isinstance(row.node, Element) and row.node.get(HELD_BACK) is not None
