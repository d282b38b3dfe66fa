"""The limits on a run as a whole: the recipe's `max_pages`, and the number of open tabs."""

from typing import Any

from sqlite_utils import Database

from rowpick.crawl.jobs import BrowserJob, Job, StepJob
from rowpick.store.pages import Page
from rowpick.store.runs import Run

_MOST_TABS = 4


class Limits:
    """A page is counted when it is taken, so that those under way cannot overshoot the limit."""

    def __init__(self, db: Database, run: Run) -> None:
        self._most_pages = run.recipe.crawl.max_pages
        query = (
            "select count(*) from pages "
            "where run = ? and state = 'done' and is_counted and file is null"
        )
        self._pages: int = db.execute(query, [run.id]).fetchone()[0]
        self._in_tabs: set[int] = set()

    @property
    def allows_a_page(self) -> bool:
        return self._most_pages is None or self._pages < self._most_pages

    @property
    def has_room(self) -> bool:
        return self.allows_a_page and len(self._in_tabs) < _MOST_TABS

    def count(self, page: Page, job: Job[Any]) -> None:
        self._pages += page.reached_by != "download"
        if isinstance(job, BrowserJob | StepJob):
            self._in_tabs.add(page.id)

    def uncount(self) -> None:
        """What was counted has turned out to be no page, so there is room for another."""
        self._pages -= 1

    def release_tab(self, page: Page) -> None:
        self._in_tabs.discard(page.id)
