"""Queueing the next page of a chain, or saying why there is none."""

import logging
import re
from typing import Any

from sqlite_utils import Database

from rowpick.extract.following.next_page import PagingEnd
from rowpick.extract.harvest import Harvest
from rowpick.store.page_makes import MakeStore
from rowpick.store.pages import TABLE_SCOPE, Page, Way, key_of
from rowpick.store.queue.frontier import Frontier
from rowpick.store.runs import Run
from rowpick.web.target import Target

_log = logging.getLogger(__name__)

# A last page may lose its pager, and no more.
_PARTS_THAT_MAY_GO = 0.2
# A site that is asked for a page past its last may repeat that one, or an empty one, for ever.
# An archive may have a month of empty days, or of days with one and the same value.
_PATIENCE = (3, 7, 32)
_NUMBER = re.compile(r"(\d+)")


class Chains:
    """Decides for the ledger whether a chain of next pages goes on, and queues its next page.

    Its methods return the columns of `pages` that say how the chain goes on.
    """

    def __init__(self, db: Database, run: Run, frontier: Frontier, makes: MakeStore) -> None:
        self._sql, self._recipe = db.conn.execute, run.recipe
        self._frontier, self._makes = frontier, makes

    def is_repeat(self, page: Page, harvest: Harvest) -> bool:
        """Whether an earlier page of its chain gave the same rows."""
        if not page.chain or harvest.is_empty:
            return False
        query = (
            "select 1 from pages where chain = ?1 and fingerprint = ?2 "
            "union all select 1 from pages where id = ?1 and fingerprint = ?2"
        )
        return bool(self._sql(query, [page.chain, harvest.fingerprint]).fetchone())

    def add_step(self, page: Page) -> Page:
        key = f"{page.key.partition(' step ')[0]} step {page.hop + 1}"
        step = self._onward(page, key, page.target, "step")
        labels = self._recipe.pages[page.page_type].choice_names
        step.inputs = {name: value for name, value in page.inputs.items() if name not in labels}
        self._frontier.add(step, page)
        return step

    def add_next(self, page: Page, harvest: Harvest, *, is_repeat: bool) -> dict[str, object]:
        is_barren = is_repeat or harvest.is_empty
        if harvest.next is None:
            # The page before this one, given again, has a next link to this very address.
            is_stuck = harvest.paging_end == PagingEnd.LEADS_NOWHERE or page.reached_by == "step"
            if is_repeat and is_stuck:
                return self.past_a_repeat(page)
            may_go_on = self._lacks_its_list(page, harvest)
            return self._ending(page, harvest.paging_end) | (self._guess(page) if may_go_on else {})
        is_last = self._is_at_limit(page)
        # A list that has stalled on its last wanted page was not ended by the limit.
        has_stalled = is_last and (is_repeat or bool(self._recipe.pages[page.page_type].step))
        if is_barren and (has_stalled or page.barren + 1 >= self._patience(page, harvest)):
            return self._ending(page, PagingEnd.REPEATS if is_repeat else PagingEnd.NO_ROWS)
        if is_last:
            return self._ending(page, PagingEnd.LIMIT)
        new = self._next(page, harvest.next, "next")
        if (known := self._find(new)) is None:
            new.barren = page.barren + 1 if is_barren else 0
            return {"next_page": self._frontier.add(new, page)}
        # A page that was once only guessed at is asked for in earnest.
        self._frontier.confirm_guess(known)
        self._frontier.bring_closer(known, page.depth)
        if is_repeat:
            return self.past_a_repeat(page)
        return {"next_page": known} | self._ending(page, PagingEnd.ALREADY_READ)

    def past_a_repeat(self, page: Page) -> dict[str, object]:
        """Ends the chain at a page in whose place the site gave an earlier one, and guesses on."""
        return self._ending(page, PagingEnd.REPEATS) | self._guess(page)

    def _ending(self, page: Page, end: str | None) -> dict[str, object]:
        if end is not None:
            _log.info("Paging ends at %s, since %s", page.target.url, end)
        return {"paging_end": end}

    def _is_at_limit(self, page: Page) -> bool:
        """Counts the pages that were loaded. A tab counts those that it pages to by itself."""
        page_type = self._recipe.pages[page.page_type]
        if page_type.max_pages is None or page.hop + 1 < page_type.max_pages:
            return False
        query = "select count(*) from pages where chain = ? and hop <= ? and reached_by = 'step'"
        steps: int = self._sql(query, [page.chain, page.hop]).fetchone()[0]
        return page.hop + 1 - steps >= page_type.max_pages

    def _patience(self, page: Page, harvest: Harvest) -> int:
        """How many barren pages in a row end the chain. Counting on is no sign that it moves."""
        if self._recipe.pages[page.page_type].step is not None:
            return _PATIENCE[0]
        has_own_label = self._of_parent(page, "label") != harvest.label
        return _PATIENCE[(len(harvest.records) < 2) + int(has_own_label)]

    def _of_parent(self, page: Page, column: str) -> Any:
        query = f"select {column} from pages where id = (select parent from pages where id = ?)"
        return (self._sql(query, [page.id]).fetchone() or [None])[0]

    def _lacks_its_list(self, page: Page, harvest: Harvest) -> bool:
        """An empty list is the site's word that there is no more. A page without one is not."""
        before = self._of_parent(page, "make")
        if page.reached_by != "next" or harvest.make is None or before is None:
            return False
        earlier = self._makes.get(before)
        if self._recipe.pages[page.page_type].is_list:
            return harvest.is_empty and not harvest.make.holds_list_like(earlier)
        return len(earlier.parts - harvest.make.parts) > _PARTS_THAT_MAY_GO * len(earlier.parts) + 2

    def _guess(self, page: Page) -> dict[str, object]:
        """One more request tells a list's end from a page that is out of order."""
        if page.reached_by != "next" or self._is_at_limit(page):
            return {}
        target = _guess_after(Target(self._of_parent(page, "url")), page.target)
        if target is None:
            return {}
        new = self._next(page, target, "guess")
        _log.info("Asking for %s, in case the list goes on", target.url)
        return {"next_page": self._find(new) or self._frontier.add(new, page)}

    def _find(self, new: Page) -> int | None:
        return self._frontier.find(new.key, new.scope, new.page_type)

    def _next(self, page: Page, target: Target, way: Way) -> Page:
        """Makes the next page. A search has its own, even at the address of another search's."""
        return self._onward(page, key_of(target, page.inputs), target, way)

    def _onward(self, page: Page, key: str, target: Target, way: Way) -> Page:
        # Each followed chain must be whole for its own row, even where two chains share pages.
        scope = TABLE_SCOPE if page.scope == TABLE_SCOPE else page.first_of_chain
        new = page.child(key, scope, page.page_type, target, way)
        new.chain, new.hop = page.first_of_chain, page.hop + 1
        new.words, new.lead = page.words, page.lead
        return new


def _guess_after(before: Target, last: Target) -> Target | None:
    """The address after these two, where they count: /?p=6 and /?p=7 give /?p=8."""
    if last.body is not None:
        return None
    old, new = _NUMBER.split(before.url), _NUMBER.split(last.url)
    if old[::2] == new[::2]:
        places = [place for place in range(1, len(new), 2) if old[place] != new[place]]
    else:
        # A list's first page often has no number.
        places = [place for place in range(1, len(new), 2) if new[place] == "2"][-1:]
        old = ["1"] * len(new)
    if len(places) != 1 or max(len(old[places[0]]), len(new[places[0]])) > 18:
        return None
    place = places[0]
    number = 2 * int(new[place]) - int(old[place])
    new[place] = f"{number:0{len(new[place]) if new[place].startswith('0') else 1}}"
    return Target("".join(new)) if number >= 0 else None
