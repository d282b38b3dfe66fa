"""What is left of a run that is under way."""

import math
import time
from collections import Counter, deque
from contextlib import suppress

from sqlite_utils import Database

from rowpick.crawl.run.estimate import (
    Estimate,
    Level,
    at_most,
    pages_from,
    pages_of_lists,
    total_of,
    usual_pace,
)
from rowpick.crawl.run.list_length import Count, pages_after
from rowpick.errors import RowpickError
from rowpick.extract.extractor import extract
from rowpick.store.runs import Run
from rowpick.store.saved_pages import saved_document

_SECONDS_BETWEEN_LOOKS = 2
# Looking takes no more than a hundredth of a run's time, however many pages the run has.
_REST_PER_LOOK = 100
_LISTS_SAMPLED = 3
_SECONDS_TIMED = 300
_FEWEST_TIMED = 5
_TOLERANCE = 0.1
_BEGINS_A_LIST = "chain is null and reached_by not in ('download', 'reveal')"


class Forecast:
    """Says what a run has left. The frontier holds only a list's next page, so it looks further."""

    def __init__(self, db: Database, run: Run) -> None:
        self._db, self._run = db, run
        self._readings: deque[tuple[float, int]] = deque()
        """The time of each recent look, and how many pages had been read by then."""
        self._lengths: dict[int, tuple[int, Count]] = {}
        """By chain, how many of its pages had been read when it was measured, and its length."""
        self._next_look = self._end = -math.inf
        self._whole: Count | None = None

    def left(self, now: float, read: int, unqueued: int) -> Estimate | None:
        """Gives None in a run's first moments, so that a short one pays nothing."""
        if not self._readings:
            self._readings.append((now, read))
            self._next_look = now + _SECONDS_BETWEEN_LOOKS
        elif read and now >= self._next_look:
            self._look(now, read, unqueued)
        if self._whole is None:
            return None
        pages = max(round(self._whole.pages) - read, 0)
        return Estimate(pages, max(round(self._end - now), 0), self._whole.is_known)

    def whole_run(self, read: int, unqueued: int) -> Estimate:
        """What all the pages would take, for a trial that has read a few."""
        pages, is_known = self._unread(read, unqueued)
        return Estimate(
            round(read + pages), (read + pages) * usual_pace(self._run.recipe), is_known
        )

    def _look(self, now: float, read: int, unqueued: int) -> None:
        began = time.perf_counter()
        pages, is_known = self._unread(read, unqueued)
        self._whole, seconds = Count(read + pages, is_known), pages * self._pace(now, read)
        # The end stays where it was unless it is clearly wrong, so the time counts down evenly.
        if abs(now + seconds - self._end) > _TOLERANCE * seconds + _SECONDS_BETWEEN_LOOKS:
            self._end = now + seconds
        rest = _REST_PER_LOOK * (time.perf_counter() - began)
        self._next_look = now + max(_SECONDS_BETWEEN_LOOKS, rest)

    def _pace(self, now: float, read: int) -> float:
        readings = self._readings
        while len(readings) > 1:
            since, had = readings[1]
            if now - since < _SECONDS_TIMED or read - had < _FEWEST_TIMED:
                break
            readings.popleft()
        since, had = readings[0]
        readings.append((now, read))
        if read - had < _FEWEST_TIMED:
            return max(usual_pace(self._run.recipe), (now - since) / (read - had + 1))
        return (now - since) / (read - had)

    def _unread(self, read: int, unqueued: int) -> Count:
        recipe, run = self._run.recipe, [self._run.id]
        done, begun, unbegun, going = (Counter[str]() for _ in range(4))
        counts = []
        for name, is_first, is_onward, is_done, number in self._db.execute(
            f"select page_type, {_BEGINS_A_LIST}, chain is not null, state = 'done', count(*) "
            "from pages where run = ? and state in ('done', 'waiting') group by 1, 2, 3, 4",
            run,
        ):
            if is_done:
                done[name] += number * (is_first or is_onward)
                begun[name] += number * is_first
            elif is_first or is_onward:
                (unbegun if is_first else going)[name] += number
            else:
                counts.append(Count(number))
        unbegun[recipe.first_page] += unqueued

        levels, rests = {}, {}
        for name, page in recipe.pages.items():
            levels[name], rests[name] = Level.unseen(page), self._rest_of_lists(name, going[name])
            if begun[name]:
                pages, is_known = rests[name]
                length = Count((done[name] + pages) / begun[name], is_known)
                leads = self._leads(name) if page.leading_fields else {}
                each_page = {kind: number / done[name] for kind, number in leads.items()}
                levels[name] = Level(length, each_page, bool(page.links))
        for name in recipe.pages:
            counts.append(pages_from(levels, name, rests[name]))
            counts.append(pages_of_lists(levels, name, unbegun[name]))
        limit = recipe.crawl.max_pages
        return at_most(total_of(counts), limit and limit - read)

    def _leads(self, name: str) -> dict[str | None, int]:
        """Counts what was really queued, so rows that were left out and repeats do not count."""
        found = self._db.execute(
            "select iif(new.reached_by in ('follow', 'click'), new.page_type, null), count(*) "
            "from pages new cross join pages old on old.id = new.parent "
            "where new.run = ? and old.page_type = ? and new.state != 'beyond' "
            "and new.reached_by in ('follow', 'click', 'reveal', 'download') group by 1",
            [self._run.id, name],
        )
        return dict(found)

    def _rest_of_lists(self, name: str, lists: int) -> Count:
        """The pages to come of the lists that are being read, going by a few of them."""
        if not lists:
            return Count(0)
        sampled = self._db.execute(
            "select chain, parent, hop from pages where run = ? and page_type = ? "
            "and state = 'waiting' and chain is not null order by chain limit ?",
            [self._run.id, name, _LISTS_SAMPLED],
        ).fetchall()
        pages, is_known = total_of(self._rest_of_list(name, *each) for each in sampled)
        return Count(pages * lists / len(sampled), is_known)

    def _rest_of_list(self, name: str, chain: int, last_read: int, pages_read: int) -> Count:
        measured_at, length = self._lengths.get(chain, (0, Count(0)))
        if measured_at != pages_read:
            pages, is_known = self._pages_after(name, last_read, pages_read)
            # Near its end a pager no longer skips, but what an earlier page has said still holds.
            if is_known or pages_read + pages > length.pages:
                length = Count(pages_read + pages, is_known)
            self._lengths[chain] = pages_read, length
        return Count(length.pages - pages_read, length.is_known)

    def _pages_after(self, name: str, last_read: int, pages_read: int) -> Count:
        page, after = self._run.recipe.pages[name], Count(1, is_known=False)
        if page.choice_names:
            return after
        with suppress(RowpickError):
            if (document := saved_document(self._db, last_read, page)) is not None:
                after = pages_after(page, document, extract(page, document), pages_read - 1)
        after = after if after.pages else Count(1, is_known=False)
        return at_most(after, page.max_pages and page.max_pages - pages_read)
