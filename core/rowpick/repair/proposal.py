"""A repair for a whole recipe, from its last healthy run's pages and the latest run's."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from sqlite_utils import Database

from rowpick.audit.changed_values import note_unmended
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract.cache import extracted, followed_links
from rowpick.extract.following.addresses import link_target
from rowpick.recipe.model import PageType, Recipe
from rowpick.repair.mending import Mend, columns_read, items_in, mend_pages, unmended
from rowpick.repair.sample import Sample
from rowpick.repair.sampling import Leads, Sampler, Site
from rowpick.sources.style_rules import lacks_style, with_style
from rowpick.store.history.related_runs import run_before
from rowpick.store.runs import Run, latest_run_with_results
from rowpick.web.addresses import page_key

_NOT_REACHED = "No page of this type could be read: run the recipe, and repair it again"


@dataclass(frozen=True)
class Repair:
    """A recipe with every mend that is sure, and a list of all mends for the user to review."""

    recipe: Recipe
    mends: list[Mend]
    run: Run | None = None
    """The run whose pages it went by."""

    @property
    def has_changes(self) -> bool:
        return any(mend.new is not None for mend in self.mends)

    @property
    def is_sure(self) -> bool:
        return all(mend.new is not None for mend in self.mends)

    @property
    def shortfall(self) -> str:
        """A sentence that names all that is left unmended, or no text."""
        left = (mend for mend in self.mends if mend.new is None)
        names = [f'"{each.part}"' if each.is_column else f"the {each.part}" for each in left]
        return f"Still to mend: {', '.join(dict.fromkeys(names))}." if names else ""

    def remember(self, db: Database) -> None:
        """Has later runs raise an alarm for each column that was seen to be wrong, and was left."""
        left = (each for each in self.mends if each.new is None and each.is_column)
        if self.run is not None:
            note_unmended(db, self.run, self.recipe, [e.part for e in left if e.old_values])


def propose_repair(db: Database, recipe: Recipe, site: Site) -> Repair:
    """Compare the latest run's saved pages with the last healthy run's. It changes no file."""
    latest = latest_run_with_results(db)
    if latest is None:
        return Repair(recipe, [])
    healthy = latest if latest.is_healthy else run_before(db, latest, healthy=True)
    if healthy is None:
        raise WrongInput("A repair needs an earlier run of these start addresses that went well.")
    sampler = Sampler(db, recipe, healthy, latest, site)
    mends: list[Mend] = []
    leads: dict[str, Leads] = defaultdict(Leads)
    for name in dict.fromkeys(chain(*map(recipe.joined_pages, recipe.root_pages))):
        page, sample = recipe.pages[name], sampler.sample(name, leads[name])
        if sample.olds and not sample.news:
            mends += unmended(name, page, columns_read(page, sample), _NOT_REACHED)
        if not sample.olds or not sample.news:
            continue
        for new in () if page.uses_browser else sample.news:
            # Selectors can be mended without the site, or the secrets that it asks for.
            with suppress(RowpickError):
                site.add_sheets(new)
        page, found = (page, []) if latest.is_healthy else mend_pages(name, page, sample)
        if lacks_style(page, *sample.news) or (page.style and any(each.new for each in found)):
            page, found = _restyled(name, page, sample.news, found)
        recipe, mends = recipe.with_page(name, page), mends + found
        for column, followed in page.follows.items():
            leads[followed] = _leads(page, column, sample)
    return Repair(recipe, mends, latest)


def _leads(page: PageType, column: str, sample: Sample) -> Leads:
    leads = Leads()
    rows = {(row.node, new): row for new in sample.news for row in extracted(page, new).rows}
    for item in items_in(page, sample):
        row = rows.get((item.row, item.document))
        old = link_target(item.old.cells[column].value, item.old_document)
        if old and row and (new := link_target(row.cells[column].value, item.document)):
            leads.moved[page_key(old)] = new
    leads.links = [url for new in sample.news for url in followed_links(page, column, new)]
    return leads


def _restyled(
    name: str, page: PageType, documents: list[Document], mends: list[Mend]
) -> tuple[PageType, list[Mend]]:
    styled = with_style(page, *documents)
    if styled.style == page.style:
        return page, mends
    was = "the rules of earlier style sheets" if page.style else "taken with the rest"
    return styled, [*mends, Mend(name, "hidden text", was, "left out, by today's style sheets")]
