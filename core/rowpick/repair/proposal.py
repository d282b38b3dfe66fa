"""A repair for a whole recipe, from its last healthy run's pages and the latest run's."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlite_utils import Database

from rowpick.document.nodes import Document
from rowpick.errors import WrongInput
from rowpick.extract.page import extract
from rowpick.extract.references import link_target
from rowpick.recipe.model import PageType, Recipe
from rowpick.repair.mending import Mend, mend_page
from rowpick.store.documents import saved_document
from rowpick.store.lineage import run_before
from rowpick.store.runs import Run, latest_run_with_results
from rowpick.target import Target


@dataclass(frozen=True)
class Repair:
    recipe: Recipe
    """With the mends that are sure."""
    mends: list[Mend]

    @property
    def has_changes(self) -> bool:
        return any(mend.new is not None for mend in self.mends)

    @property
    def is_sure(self) -> bool:
        return all(mend.new is not None for mend in self.mends)


def propose_repair(db: Database, recipe: Recipe, fetch: Callable[[Target], Document]) -> Repair:
    """`fetch` is for a followed page that the latest run never reached."""
    latest = latest_run_with_results(db)
    if latest is None or latest.is_healthy:
        return Repair(recipe, [])
    healthy = run_before(db, latest, healthy=True)
    if healthy is None:
        raise WrongInput("A repair needs an earlier run of these start addresses that went well.")
    mends: list[Mend] = []
    links: dict[str, str] = {}
    for name in dict.fromkeys(
        each for root in recipe.root_pages for each in recipe.joined_pages(root)
    ):
        page = recipe.pages[name]
        old, new = _pair(db, name, page, healthy, latest)
        if old is not None and new is None and name in links and not page.uses_browser:
            new = fetch(Target(links[name]))
        if old is None or new is None:
            continue
        page, found = mend_page(name, page, old, new)
        recipe, mends = recipe.with_page(name, page), mends + found
        for column, followed in page.follows.items():
            urls = (link_target(row.cells[column].value, new) for row in extract(page, new).rows)
            if url := next(filter(None, urls), None):
                links[followed] = url
    return Repair(recipe, mends)


def _pair(
    db: Database, name: str, page: PageType, healthy: Run, latest: Run
) -> tuple[Document | None, Document | None]:
    """The same address in both runs, where there is one."""
    saved = "run = ? and page_type = ? and saved is not null"
    both = db.execute(
        "select old.id, new.id from pages old join pages new on new.run = ? and new.key = old.key "
        "and new.page_type = old.page_type and new.saved is not null "
        "where old.run = ? and old.page_type = ? and old.saved is not null and old.row_count "
        "order by new.cause is 'misfit', old.id limit 1",
        [latest.id, healthy.id, name],
    ).fetchone()
    query = f"select min(id) filter (where row_count), min(id) from pages where {saved}"
    firsts = (db.execute(query, [run.id, name]).fetchone() for run in (healthy, latest))
    old, new = both or (with_rows or first for with_rows, first in firsts)
    return saved_document(db, old, page), saved_document(db, new, page)
