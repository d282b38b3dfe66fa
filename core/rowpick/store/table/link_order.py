"""What is settled only when every page is in: the order of linked pages, and the links to each.

Responses come in any order, so these are worked out from the links, not from who came first.
"""

import json
from collections import Counter, deque
from collections.abc import Iterator

from sqlite_utils import Database

from rowpick.store.runs import Run


def settle_links(db: Database, run: Run) -> None:
    inbound: Counter[int] = Counter()
    if any(page.links for page in run.recipe.pages.values()):
        walk = _LinkWalk(db, run)
        # Read first, since the walk's queries must not see the rows change.
        places = list(walk)
        db.conn.executemany("update pages set rank = ?, words = ? where id = ?", places)
        inbound = walk.inbound
    if run.recipe.columns_with_info("inbound"):
        query = (
            "select atom, count(*) from pages, records, json_tree(leads) where run = ? and atom "
            "and records.chain = pages.id group by atom"
        )
        inbound.update(dict(db.execute(query, [run.id])))
        counts = ((count, page) for page, count in inbound.items())
        db.conn.executemany("update pages set inbound = ? where id = ?", counts)


class _LinkWalk:
    """Meets the pages as a reader would: each with its next pages, then those that they link to."""

    def __init__(self, db: Database, run: Run) -> None:
        self._sql, self._run = db.conn.execute, run
        query = "select id, same_as from pages where run = ? and state = 'same'"
        self._same: dict[int, int] = dict(self._sql(query, [run.id]))
        self._met: set[int] = set()
        self._texts: dict[int, str] = {}
        self.inbound: Counter[int] = Counter()

    def __iter__(self) -> Iterator[tuple[int, str | None, int]]:
        """Each page's rank, the text of the first link to it, and its id."""
        query = "select id from pages where run = ? and reached_by = 'start' order by place"
        pending = deque(self._resolved(page) for (page,) in self._sql(query, [self._run.id]))
        queued, order = set(pending), []
        is_depth_first = self._run.recipe.crawl.order == "depth"
        while pending:
            chain, linked = self._meet(pending.popleft())
            order += chain
            if is_depth_first:
                pending.extendleft(reversed([page for page in linked if page not in self._met]))
            else:
                pending += (page for page in linked if page not in queued)
                queued.update(linked)
        # From below zero, so that a page which no link leads to any more comes last.
        return ((rank, self._texts.get(page), page) for rank, page in enumerate(order, -len(order)))

    def _meet(self, page: int | None) -> tuple[list[int], list[int]]:
        chain, linked = [], []
        while page is not None and (page := self._resolved(page)) not in self._met:
            self._met.add(page)
            chain.append(page)
            query = "select next_page, links from pages where id = ?"
            onward, links = self._sql(query, [page]).fetchone()
            for target, count, text in json.loads(links or "[]"):
                if (target := self._resolved(target)) != page:
                    linked.append(target)
                    self.inbound[target] += count
                    if text:
                        self._texts.setdefault(target, text)
            linked += self._linked_from_followed(page)
            page = onward
        return chain, linked

    def _linked_from_followed(self, page: int) -> list[int]:
        pages = self._run.recipe.pages
        if not any(pages[name].links for each in pages.values() for name in each.follows.values()):
            return []
        query = (
            "select links from records, json_tree(leads), pages "
            "where records.chain = ? and pages.id = atom and links is not null order by position"
        )
        found = self._sql(query, [page]).fetchall()
        return [self._resolved(link[0]) for (links,) in found for link in json.loads(links)]

    def _resolved(self, page: int) -> int:
        while page in self._same:
            page = self._same[page]
        return page
