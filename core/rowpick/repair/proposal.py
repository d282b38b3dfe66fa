"""A repair for a whole recipe, from its last healthy run's pages and the latest run's."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from sqlite_utils import Database

from rowpick.document.nodes import Document
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract.extractor import extract
from rowpick.extract.following.addresses import link_target
from rowpick.recipe.model import PageType, Recipe
from rowpick.repair.mending import Mend, mend_page
from rowpick.sources.style_rules import lacks_style, with_style
from rowpick.store.history.related_runs import run_before
from rowpick.store.runs import Run, latest_run_with_results
from rowpick.store.saved_pages import saved_document
from rowpick.web.target import Target


class Site(Protocol):
    """Fetches the pages and style sheets that the runs have not saved."""

    def read(self, target: Target) -> Document: ...

    def add_sheets(self, document: Document) -> None: ...


@dataclass(frozen=True)
class Repair:
    """A recipe with every mend that is sure, and a list of all mends for the user to review."""

    recipe: Recipe
    mends: list[Mend]

    @property
    def has_changes(self) -> bool:
        return any(mend.new is not None for mend in self.mends)

    @property
    def is_sure(self) -> bool:
        return all(mend.new is not None for mend in self.mends)


def propose_repair(db: Database, recipe: Recipe, site: Site) -> Repair:
    """Compare the latest run's saved pages with the last healthy run's. It changes no file."""
    latest = latest_run_with_results(db)
    if latest is None:
        return Repair(recipe, [])
    healthy = latest if latest.is_healthy else run_before(db, latest, healthy=True)
    if healthy is None:
        raise WrongInput("A repair needs an earlier run of these start addresses that went well.")
    mends: list[Mend] = []
    links: dict[str, str] = {}
    for name in dict.fromkeys(chain(*map(recipe.joined_pages, recipe.root_pages))):
        page = recipe.pages[name]
        old, new = _pair(db, name, page, healthy, latest)
        if old is not None and new is None and name in links and not page.uses_browser:
            new = site.read(Target(links[name]))
        if old is None or new is None:
            continue
        if not page.uses_browser:
            # Selectors can be mended without the site, or the secrets that it asks for.
            with suppress(RowpickError):
                site.add_sheets(new)
        page, found = (page, []) if latest.is_healthy else mend_page(name, page, old, new)
        if lacks_style(page, new) or (page.style and any(each.new for each in found)):
            page, found = _restyled(name, page, new, found)
        recipe, mends = recipe.with_page(name, page), mends + found
        for column, followed in page.follows.items():
            urls = (link_target(row.cells[column].value, new) for row in extract(page, new).rows)
            if url := next(filter(None, urls), None):
                links[followed] = url
    return Repair(recipe, mends)


def _restyled(
    name: str, page: PageType, document: Document, mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    styled = with_style(page, document)
    if styled.style == page.style:
        return page, mends
    was = "the rules of earlier style sheets" if page.style else "taken with the rest"
    return styled, [*mends, Mend(name, "hidden text", was, "left out, by today's style sheets")]


def _pair(
    db: Database, name: str, page: PageType, healthy: Run, latest: Run
) -> tuple[Document | None, Document | None]:
    """Give a saved page of each run, of the same address if they have one in common."""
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
