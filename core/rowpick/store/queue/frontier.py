"""The pages that a run knows of, and which of them to read next."""

import json
from collections import Counter, defaultdict
from typing import Any

from sqlite_utils import Database

from rowpick.store.pages import COLUMNS, ROW_CLICKS, TABLE_SCOPE, Page, page_from
from rowpick.store.queue.trial_quota import TrialQuota
from rowpick.store.runs import Run
from rowpick.web.addresses import host_of

_INSERT = (
    f"insert into pages ({COLUMNS}, run, parent, rank, state) "
    f"values ({', '.join('?' * (COLUMNS.count(',') + 5))})"
)
_FIND = (
    "select id from pages "
    "where run = ? and key = ? and scope = ? and page_type = coalesce(?, page_type) limit 1"
)
_MOST_REMEMBERED = 20_000


class Frontier:
    """The frontier is a run's queue on disk. It takes in pages, and hands out each host's next.

    Its changes are part of whatever transaction the caller has open.
    """

    def __init__(self, db: Database, run: Run) -> None:
        self._sql = db.conn.execute
        self._run = run.id
        self._settings = run.recipe.crawl
        self._quota = TrialQuota() if run.is_trial else None
        self.states = self._tally("state", "true")
        """How many pages are in each state."""
        self.new_hosts: dict[str, None] = {}
        """The hosts that have gained a page since the caller last emptied this."""
        self._untaken = self._tally("host", "state = 'waiting'")
        self._taken: dict[str, set[int]] = defaultdict(set)
        self._found: dict[tuple[str, int, str | None], int] = {}
        """Most links of a site lead to the same pages, and none is deleted while it is crawled."""
        self._at_depth = self._tally("depth", "state not in ('beyond', 'unsafe') and not hop")

    @property
    def hosts(self) -> list[str]:
        return list(self._untaken)

    def has_page(self, host: str) -> bool:
        return host in self._untaken

    def take(self, host: str) -> Page:
        """Hands out the next page. It stays waiting on disk, so a killed run reads it again."""
        taken = self._taken[host]
        rows = self._sql(
            f"select {COLUMNS} from pages where run = ? and host = ? and state = 'waiting' "
            "and id not in (select value from json_each(?)) order by level, place, id limit 1",
            [self._run, host, str([*taken])],
        )
        page = page_from(rows.fetchone())
        self.claim(page)
        return page

    def claim(self, page: Page) -> None:
        self._taken[page.host].add(page.id)
        self._untaken[page.host] -= 1
        if not self._untaken[page.host]:
            del self._untaken[page.host]

    def find(self, key: str, scope: int, page_type: str | None = None) -> int | None:
        if number := self._found.get(asked := (key, scope, page_type)):
            return number
        if (found := self._sql(_FIND, [self._run, *asked]).fetchone()) is None:
            return None
        if len(self._found) == _MOST_REMEMBERED:
            self._found.clear()
        self._found[asked] = found[0]
        return int(found[0])

    def add(self, page: Page, parent: Page | None = None, state: str | None = None) -> int:
        is_deeper = parent is not None and page.depth > parent.depth
        state = state or ("beyond" if is_deeper and not self._admits(page.depth) else "waiting")
        # What is done in an open tab is never handed out, so `admits_in_tab` is asked for it.
        is_handed_out = state == "waiting" and page.reached_by not in ("step", *ROW_CLICKS)
        if is_handed_out and self._quota and not self._quota.admits(page, parent):
            state = "spared"
        rank = page.place if page.scope == TABLE_SCOPE else None
        page.host = host_of(page.target.url)
        values = (*page.as_row(), self._run, parent and parent.id, rank, state)
        page.id = self._sql(_INSERT, values).lastrowid or 0
        self.states[state] += 1
        if state == "waiting":
            self._count_waiting(page.host)
        return page.id

    def admits_in_tab(self, page: Page) -> bool:
        """Whether a step or a click is to be taken. A trial takes only a few."""
        return self._quota is None or self._quota.admits(page, None)

    def end_trial(self) -> None:
        """The pages that a trial has spared are judged like any that a run did not reach."""
        query = "update pages set state = 'waiting' where run = ? and state = 'spared'"
        self._sql(query, [self._run])

    def take_up_again(self, page: Page, parent: Page) -> bool:
        """Queues a click that was set aside, now that its row is shown again. Says if it was."""
        query = "update pages set parent = ? where id = ? and state = 'stray' returning host"
        if found := self._sql(query, [parent.id, page.id]).fetchall():
            page.host = found[0][0]
            self._queue_again(page.id, "stray", page.host)
        return bool(found)

    def close(self, page: Page, state: str, **columns: object) -> None:
        self.update(page, state=state, **columns)
        self._taken[page.host].discard(page.id)
        self.states["waiting"] -= 1
        self.states[state] += 1

    def update(self, page: Page, **columns: object) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self._sql(f"update pages set {assignments} where id = ?", [*columns.values(), page.id])

    def confirm_guess(self, page: int) -> None:
        """Notes that a link has led to a guessed page. If the guess missed, it is tried again."""
        query = (
            "update pages set reached_by = 'next' where id = ? and reached_by = 'guess' "
            "returning state, host"
        )
        for state, host in self._sql(query, [page]).fetchall():
            if state == "missed":
                self._queue_again(page, state, host)

    def level_at(self, depth: int) -> float:
        """The place in the queue of a page that `links` has found. The lowest is read first."""
        return {"breadth": depth, "depth": -depth, "popular": 0}[self._settings.order]

    def count_links(self, page: int, count: int) -> None:
        if self._settings.order == "popular":
            query = "update pages set level = level - ? where id = ? and state in (?, ?)"
            self._sql(query, [count, page, "waiting", "beyond"])

    def depth_of(self, page: Page) -> int:
        """Looks the depth up, since the page may have been brought closer while it was read."""
        if self._settings.max_depth is None:
            return page.depth
        return int(self._sql("select depth from pages where id = ?", [page.id]).fetchone()[0])

    def bring_closer(self, page: int, depth: int) -> None:
        """A shorter way to a page may be found late, and lets in what lay too deep behind it."""
        pending = [] if self._settings.max_depth is None else [(page, depth)]
        while pending:
            page, depth = pending.pop()
            found = self._sql(
                "update pages set depth = ?1 where id = ?2 and depth > ?1 "
                "returning state, host, coalesce(next_page, same_as), links",
                [depth, page],
            ).fetchall()
            for state, host, onward, links in found:
                if state == "beyond" and self._admits(depth):
                    self._queue_again(page, state, host)
                pending += [(onward, depth)] if onward else []
                pending += ((link[0], depth + 1) for link in json.loads(links or "[]"))
                pending += ((followed, depth + 1) for followed in self._leads_of(page))

    def _leads_of(self, page: int) -> list[int]:
        query = (
            "select atom from pages, records, json_tree(leads) where pages.id = ? and atom "
            "and records.chain in (pages.id, pages.chain) and records.page = pages.id"
        )
        return [number for (number,) in self._sql(query, [page])]

    def _admits(self, depth: int) -> bool:
        deepest, most = self._settings.max_depth, self._settings.max_per_depth
        if (deepest is not None and depth > deepest) or (most and self._at_depth[depth] >= most):
            return False
        self._at_depth[depth] += 1
        return True

    def _queue_again(self, page: int, state: str, host: str) -> None:
        self._sql("update pages set state = 'waiting' where id = ?", [page])
        self.states.update({state: -1, "waiting": 1})
        self._count_waiting(host)

    def _count_waiting(self, host: str) -> None:
        self._untaken[host] += 1
        self.new_hosts[host] = None

    def _tally(self, column: str, condition: str) -> Counter[Any]:
        query = f"select {column}, count(*) from pages where run = ? and {condition} group by 1"
        return Counter(dict(self._sql(query, [self._run])))
