"""The pages of a run: which are waiting, and what each gave.

A page's records, the pages it leads to and its done mark are one transaction. So a run that is
killed at any moment resumes with nothing lost and nothing doubled.
"""

import json
from collections import Counter
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.addresses import host_of
from rowpick.extract.harvest import Harvest
from rowpick.recipe.starts import start_requests
from rowpick.store.results import publish_results
from rowpick.store.runs import Run, now

_WHOLE_RUN = 0


@dataclass(frozen=True)
class Page:
    id: int
    page_type: str
    url: str
    chain: int
    hop: int
    found_on: str | None
    """The address of the page that led here."""


class Frontier:
    def __init__(self, db: Database, run: Run) -> None:
        self._db = db
        self._sql = db.conn.execute
        self._run = run
        # A host's pages are handed out in order, so the last one marks all that are under way.
        self._last_taken: dict[str, int] = {}
        self._hosts_with_pages: dict[str, None] = {}
        self.pages: Counter[str] = Counter()
        """How many pages are in each state."""
        self.rows = 0
        """Rows of the first page type. A followed list makes the results longer than this."""

    def open(self) -> None:
        """Queue the start addresses, and give an interrupted run's failures another chance."""
        run, first_page = self._run.id, self._run.recipe.first_page
        with self._db.atomic():
            for start in start_requests(self._run.recipe):
                self._add(first_page, start.target.url, "start")
            self._sql(
                "update pages set state = 'waiting', problem = null, status = null "
                "where run = ? and state = 'failed'",
                [run],
            )
        self.pages = self._tally("state", "true")
        self._hosts_with_pages = dict.fromkeys(self._tally("host", "state = 'waiting'"))
        query = "select total(row_count) from pages where run = ? and page_type = ?"
        self.rows = int(self._sql(query, [run, first_page]).fetchone()[0])

    @property
    def hosts(self) -> list[str]:
        """The hosts that may have a page to take."""
        return list(self._hosts_with_pages)

    def take(self, host: str) -> Page | None:
        """The host's next page. Pages are read in the order they were found."""
        found = self._sql(
            "select id, page_type, url, coalesce(chain, id), hop,"
            " (select final_url from pages parent where parent.id = pages.parent) "
            "from pages where run = ? and host = ? and state = 'waiting' and id > ? "
            "order by id limit 1",
            [self._run.id, host, self._last_taken.get(host, 0)],
        ).fetchone()
        if found is None:
            del self._hosts_with_pages[host]
            return None
        page = Page(*found)
        self._last_taken[host] = page.id
        return page

    def fail(self, page: Page, problem: str, status: int | None) -> None:
        with self._db.atomic():
            self._close(page, "failed", problem=problem, status=status)

    def complete(self, page: Page, harvest: Harvest) -> None:
        with self._db.atomic():
            if not self.pages["done"]:
                publish_results(self._db, self._run)
            paging_end = self._repeats(page, harvest)
            row_count = None
            if paging_end is None:
                row_count = self._add_records(page, harvest)
                paging_end = self._add_next(page, harvest)
            self._close(
                page,
                "done",
                final_url=harvest.url,
                row_count=row_count,
                fingerprint=harvest.fingerprint,
                paging_end=paging_end,
                problem=harvest.note,
            )

    def _repeats(self, page: Page, harvest: Harvest) -> str | None:
        """Why the page adds nothing to what the run has, if it does not."""
        same_rows = "select 1 from pages where run = ? and fingerprint = ? and "
        alike = [self._run.id, harvest.fingerprint]
        if page.hop:
            in_chain = f"{same_rows} chain = ? union all {same_rows} id = ?"
            if self._sql(in_chain, [*alike, page.chain] * 2).fetchone():
                return "it repeats an earlier page"
        # A followed page belongs to its rows, even if other rows lead to the same one.
        if page.page_type == self._run.recipe.first_page:
            same_page = f"{same_rows} page_type = ? and final_url = ?"
            if self._sql(same_page, [*alike, page.page_type, harvest.url]).fetchone():
                return "it is another address of a page already read"
        return None

    def _add_records(self, page: Page, harvest: Harvest) -> int:
        followed_types = self._run.recipe.pages[page.page_type].follows.values()
        for position, record in enumerate(harvest.records):
            follows = [
                url and self._add(page_type, url, "follow", page)[0]
                for page_type, url in zip(followed_types, record.follows, strict=True)
            ]
            self._sql(
                "insert into records values (?, ?, ?, ?, ?, ?)",
                [page.id, page.chain, page.hop, position, record.cells, json.dumps(follows)],
            )
        if page.page_type == self._run.recipe.first_page:
            self.rows += len(harvest.records)
        return len(harvest.records)

    def _add_next(self, page: Page, harvest: Harvest) -> str | None:
        """Queue the next page, or say why there is none."""
        if harvest.next_url is None:
            return harvest.paging_end
        _, is_new = self._add(page.page_type, harvest.next_url, "next", page)
        return None if is_new else "its next page is already part of the run"

    def _add(
        self, page_type: str, url: str, reached_by: str, parent: Page | None = None
    ) -> tuple[int, bool]:
        """The page's id, and whether it is new to the run."""
        chain, hop = (
            (parent.chain, parent.hop + 1) if parent and reached_by == "next" else (None, 0)
        )
        # Each followed chain must be whole for its own row, even where two chains share pages.
        scope = chain if chain and page_type != self._run.recipe.first_page else _WHOLE_RUN
        identity = [self._run.id, page_type, scope, url]
        known = self._sql(
            "select id from pages where run = ? and page_type = ? and scope = ? and url = ?",
            identity,
        ).fetchone()
        if known:
            return known[0], False
        host = host_of(url)
        page_id = self._sql(
            "insert into pages (run, page_type, scope, url, host, reached_by, parent, chain, hop) "
            "values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [*identity, host, reached_by, parent and parent.id, chain, hop],
        ).lastrowid
        assert page_id is not None
        self._hosts_with_pages[host] = None
        self.pages["waiting"] += 1
        return page_id, True

    def _close(self, page: Page, state: str, **columns: object) -> None:
        columns |= {"state": state, "fetched": now()}
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self._sql(f"update pages set {assignments} where id = :id", {**columns, "id": page.id})
        self.pages.update({"waiting": -1, state: 1})

    def _tally(self, column: str, condition: str) -> Counter[str]:
        query = f"select {column}, count(*) from pages where run = ? and {condition} group by 1"
        return Counter(dict(self._sql(query, [self._run.id])))
