"""Puts the start addresses into the frontier a batch at a time, so a huge range costs nothing."""

from bisect import bisect_right
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.recipe.starts import Expansion
from rowpick.store.pages import TABLE_SCOPE, Page, key_of
from rowpick.store.queue.frontier import Frontier
from rowpick.store.runs import Run

_BATCH = 500
# Before any linked page, however popular.
_FIRST = -1e18


@dataclass(slots=True)
class _FeedPosition:
    expansion: Expansion
    first_place: int
    queued: int = 0
    untaken: int = 0


class StartFeed:
    """Keeps a batch of each start entry's requests in the frontier, and adds more as they go."""

    def __init__(self, db: Database, run: Run, frontier: Frontier) -> None:
        self._db, self._frontier = db, frontier
        self._level = _FIRST if run.recipe.crawl.order == "popular" else 0
        self._entries: list[_FeedPosition] = []
        places = 0
        for written in run.recipe.start:
            self._entries.append(_FeedPosition(Expansion(run.recipe, written), places))
            places += self._entries[-1].expansion.count
        self.unqueued = places
        query = "select place, state from pages where run = ? and reached_by = 'start' order by id"
        for place, state in db.execute(query, [run.id]):
            entry = self._entry_at(place)
            entry.queued = place - entry.first_place + 1
            entry.untaken += state == "waiting"
        self.unqueued -= sum(entry.queued for entry in self._entries)
        with db.atomic():
            for entry in self._entries:
                self._top_up(entry)

    def note_taken(self, page: Page) -> None:
        entry = self._entry_at(page.place)
        entry.untaken -= 1
        if entry.untaken < _BATCH / 2 and entry.queued < entry.expansion.count:
            with self._db.atomic():
                self._top_up(entry)

    def _entry_at(self, place: int) -> _FeedPosition:
        after = bisect_right(self._entries, place, key=lambda entry: entry.first_place)
        return self._entries[after - 1]

    def _top_up(self, entry: _FeedPosition) -> None:
        while entry.untaken < _BATCH and entry.queued < entry.expansion.count:
            start = entry.expansion.request(entry.queued)
            key = key_of(start.target, start.inputs)
            if self._frontier.find(key, TABLE_SCOPE, start.page_type) is None:
                page = Page(key, TABLE_SCOPE, start.page_type, start.target, "start", start.inputs)
                page.place, page.level = entry.first_place + entry.queued, self._level
                self._frontier.add(page)
                entry.untaken += 1
            entry.queued += 1
            self.unqueued -= 1
