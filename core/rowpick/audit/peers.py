"""A page's peers: the pages of its type on its host, in this run and in the last healthy one."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sqlite_utils import Database

from rowpick.audit.read_pages import ReadPage, pages_where
from rowpick.audit.templates import Sample, Template, template_of
from rowpick.extract.make import Make, selectors_of
from rowpick.recipe.model import PageType, Recipe
from rowpick.store.makes import Makes
from rowpick.store.runs import Run

_MAKES_SAMPLED = 200


class Batch(NamedTuple):
    """The peers that have one make, by its number."""

    make: int
    pages: int
    variety: int
    has_rows: bool


class Peers:
    def __init__(
        self,
        db: Database,
        makes: Makes,
        runs: tuple[Run, Run | None],
        name: str,
        batches: tuple[list[Batch], list[Batch]],
    ) -> None:
        """`runs` and `batches` are this run's, and the last healthy run's."""
        self._db, self._makes = db, makes
        self.run, self._healthy = runs
        self.batches, self._earlier_batches = batches
        self.page: PageType = self.run.recipe.pages[name]
        self.is_any_page = _is_any_page(self.run.recipe, name)

    def sample(self, batch: Batch) -> Sample:
        return Sample(self._makes.get(batch.make), batch.pages, batch.variety)

    def make_of(self, page: ReadPage | None) -> Make | None:
        return None if page is None or page.make is None else self._makes.get(page.make)

    @cached_property
    def samples(self) -> list[Sample]:
        return self._sampled(self.batches)

    @cached_property
    def earlier_samples(self) -> list[Sample]:
        return self._sampled(self._earlier_batches)

    @cached_property
    def template(self) -> Template | None:
        return template_of(self.samples, selectors_of(self.page))

    @cached_property
    def earlier_template(self) -> Template | None:
        return template_of(self.earlier_samples, selectors_of(self.page))

    def earlier_self(self, page: ReadPage) -> ReadPage | None:
        """What the same request gave in the last healthy run."""
        if self._healthy is None:
            return None
        condition = "run = ? and key = ? and state = 'done' and make is not null"
        return next(pages_where(self._db, condition, self._healthy.id, page.key), None)

    def _sampled(self, batches: list[Batch]) -> list[Sample]:
        """Of the pages that gave rows, or could have: the commonest makes, and a spread of all."""
        filled = [each for each in batches if each.has_rows or not self.page.is_list]
        commonest = sorted(filled, key=lambda each: -each.pages)[: _MAKES_SAMPLED // 10]
        spread = filled[:: len(filled) // _MAKES_SAMPLED + 1]
        return [self.sample(each) for each in dict.fromkeys((*spread, *commonest))]


def peer_groups(
    db: Database, makes: Makes, run: Run, healthy: Run | None
) -> Iterator[tuple[str, str, Peers]]:
    """With the name of each one's page type, and its host."""
    earlier = _batches(db, healthy) if healthy else {}
    for (name, host), batches in _batches(db, run).items():
        before = healthy.recipe.pages.get(name) if healthy else None
        # A page type that the user has moved to another source has no earlier peers.
        is_alike = before and before.reads_data_file == run.recipe.pages[name].reads_data_file
        both = batches, earlier.get((name, host), []) if is_alike else []
        yield name, host, Peers(db, makes, (run, healthy), name, both)


def _batches(db: Database, run: Run) -> dict[tuple[str, str], list[Batch]]:
    groups: dict[tuple[str, str], list[Batch]] = {}
    for name, host, *batch in db.execute(
        "select page_type, host, make, count(*), count(distinct fingerprint), row_count > 0 "
        "from pages where run = ? and state = 'done' and make is not null group by 1, 2, 3, 6",
        [run.id],
    ):
        groups.setdefault((name, host), []).append(Batch(*batch))
    return groups


def _is_any_page(recipe: Recipe, name: str) -> bool:
    """Whether the type takes whatever links lead to, so that its pages need not be alike."""
    rules = (rule for page in recipe.pages.values() for rule in page.links if rule.page == name)
    has_rule_for_all = any(rule.allow is None and rule.select is None for rule in rules)
    page = recipe.pages[name]
    return has_rule_for_all or not (page.has_columns or page.next)
