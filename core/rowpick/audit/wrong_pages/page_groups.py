"""A page's peers: the pages of its type on its host, in this run and in the last healthy one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage, pages_where
from rowpick.audit.wrong_pages.templates import Sample, Template, template_of
from rowpick.extract.evidence.page_make import Make, selectors_of
from rowpick.recipe.model import PageType, Recipe
from rowpick.store.page_makes import MakeStore
from rowpick.store.runs import Run

_MAKES_SAMPLED = 200


class MakeCount(NamedTuple):
    """Counts the pages of a group that have one make, which it knows by its number."""

    make: int
    pages: int
    variety: int
    has_rows: bool


@dataclass
class PageGroup:
    """A group holds the pages of one type on one host, so that each can be compared with them."""

    _db: Database
    _makes: MakeStore
    run: Run
    _healthy: Run | None
    page: PageType
    is_any_page: bool
    batches: list[MakeCount]
    _earlier_batches: list[MakeCount]

    def __post_init__(self) -> None:
        self.samples = self._sampled(self.batches)
        self.earlier_samples = self._sampled(self._earlier_batches)

    def sample(self, batch: MakeCount) -> Sample:
        return Sample(self._makes.get(batch.make), batch.pages, batch.variety)

    def make_of(self, page: AuditedPage | None) -> Make | None:
        return None if page is None or page.make is None else self._makes.get(page.make)

    @cached_property
    def template(self) -> Template | None:
        return template_of(self.samples, selectors_of(self.page))

    @cached_property
    def earlier_template(self) -> Template | None:
        return template_of(self.earlier_samples, selectors_of(self.page))

    def earlier_self(self, page: AuditedPage) -> AuditedPage | None:
        """What the same request gave in the last healthy run."""
        if self._healthy is None:
            return None
        condition = "run = ? and key = ? and state = 'done' and make is not null"
        return next(pages_where(self._db, condition, self._healthy.id, page.key), None)

    def _sampled(self, batches: list[MakeCount]) -> list[Sample]:
        """Samples the pages that gave rows, or could have: the commonest makes, and a spread."""
        filled = [each for each in batches if each.has_rows or not self.page.is_list]
        commonest = sorted(filled, key=lambda each: -each.pages)[: _MAKES_SAMPLED // 10]
        spread = filled[:: len(filled) // _MAKES_SAMPLED + 1]
        return [self.sample(each) for each in dict.fromkeys((*spread, *commonest))]


def page_groups(
    db: Database, makes: MakeStore, run: Run, healthy: Run | None
) -> dict[tuple[str, str], PageGroup]:
    """Gives each group under the name of its page type and its host."""
    groups, earlier = {}, _batches(db, healthy) if healthy else {}
    for (name, host), batches in _batches(db, run).items():
        page, before = run.recipe.pages[name], healthy.recipe.pages.get(name) if healthy else None
        # A page type that the user has moved to another source has no earlier peers.
        is_alike = before and before.reads_data_file == page.reads_data_file
        past = earlier.get((name, host), []) if is_alike else []
        is_any_page = _is_any_page(run.recipe, name)
        groups[name, host] = PageGroup(db, makes, run, healthy, page, is_any_page, batches, past)
    return groups


def _batches(db: Database, run: Run) -> dict[tuple[str, str], list[MakeCount]]:
    groups: dict[tuple[str, str], list[MakeCount]] = {}
    for name, host, *batch in db.execute(
        "select page_type, host, make, count(*), count(distinct fingerprint), row_count > 0 "
        "from pages where run = ? and state = 'done' and make is not null group by 1, 2, 3, 6",
        [run.id],
    ):
        groups.setdefault((name, host), []).append(MakeCount(*batch))
    return groups


def _is_any_page(recipe: Recipe, name: str) -> bool:
    """Whether the type takes whatever links lead to, so that its pages need not be alike."""
    rules = (rule for page in recipe.pages.values() for rule in page.links)
    taking_all = {rule.page for rule in rules if rule.allow is None and rule.select is None}
    return name in taking_all or not (recipe.pages[name].has_columns or recipe.pages[name].next)
