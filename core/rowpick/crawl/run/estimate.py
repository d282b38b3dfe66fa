"""What a run will take, in pages and in time, from what is known of each of its levels."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from sqlite_utils import Database

from rowpick.crawl.policies.throttle import throttle_of
from rowpick.crawl.run.list_length import Count, pages_after
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.extract.cache import extracted
from rowpick.extract.following.addresses import link_target
from rowpick.extract.sieve import Sieve
from rowpick.language.wording import counted
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import Expansion, spread_of_starts
from rowpick.store.problems import is_complete
from rowpick.store.runs import latest_run
from rowpick.web.addresses import host_of

_STARTS_SAMPLED = 20
# These stand in until a run has been timed.
_SECONDS_PER_REQUEST, _SECONDS_IN_BROWSER = 0.3, 1.5
# A longer gap than the delay and this is a pause of the user's.
_LONGEST_ANSWER = 60
_UNITS = (("day", 86_400, 2), ("hour", 3600, 2), ("minute", 60, 0.9))


@dataclass(frozen=True)
class Estimate:
    """So many pages in so much time. Unless it `is_known`, these are the least that it takes."""

    pages: int
    seconds: float
    is_known: bool = True

    @property
    def _hedge(self) -> str:
        return "about" if self.is_known else "at least"

    @property
    def pages_text(self) -> str:
        return f"{self._hedge} {counted(self._rounded(self.pages), 'page')}"

    @property
    def time_text(self) -> str:
        for unit, length, fewest in _UNITS:
            if self.seconds >= fewest * length:
                return counted(self._rounded(self.seconds / length, coarse_from=30), unit)
        tens = self._rounded(self.seconds / 10) if self.seconds >= 10 else 0
        return f"{10 * tens} seconds" if tens else "a few seconds"

    @property
    def time_left_text(self) -> str:
        if self.seconds < 10:
            return "a few seconds left" if self.is_known else "time left unknown"
        return f"{self._hedge} {self.time_text} left"

    def __str__(self) -> str:
        is_timed = self.is_known or self.seconds >= 10
        return f"{self.pages_text}, {self.time_text if is_timed else 'time unknown'}"

    def _rounded(self, number: float, coarse_from: int = 100) -> int:
        """More digits would claim more than is known. The least is never rounded up."""
        unit = 1 if number < coarse_from else max(5, 10 ** (len(str(int(number))) - 2))
        return int(max(int(number / unit + 0.5 * self.is_known), 1) * unit)


@dataclass(frozen=True)
class Level:
    """What is usual for one page type."""

    length: Count
    """The pages of one list, with its next pages and its choices."""
    leads: Mapping[str | None, float] = field(default_factory=dict)
    """How many lists of each type one page leads to. None stands for files and clicks."""
    has_unknown_leads: bool = False

    @classmethod
    def unseen(cls, page: PageType) -> "Level":
        length = Count(1, is_known=not (page.is_paged or page.choice_names))
        leads = Counter(each.follow for each in page.leading_fields.values())
        return cls(length, leads, bool(page.links or (leads and page.is_list)))


def total_of(counts: Iterable[Count]) -> Count:
    listed = list(counts)
    return Count(sum(each.pages for each in listed), all(each.is_known for each in listed))


def pages_from(levels: Mapping[str, Level], name: str, own: Count) -> Count:
    """So many pages of one type, and all that they lead to."""
    if not own.pages:
        return own
    level = levels[name]
    counts = [Count(own.pages, own.is_known and not level.has_unknown_leads)]
    for followed, each in level.leads.items():
        number = own.pages * each
        counts.append(pages_of_lists(levels, followed, number) if followed else Count(number))
    return total_of(counts)


def pages_of_lists(levels: Mapping[str, Level], name: str, lists: float) -> Count:
    pages, is_known = levels[name].length
    return pages_from(levels, name, Count(lists * pages, is_known or not lists))


def at_most(count: Count, limit: float | None) -> Count:
    return count if limit is None or count.pages < limit else Count(max(limit, 0))


def estimate_run(
    recipe: Recipe, examples: Mapping[str, Document], db: Database | None = None
) -> Estimate:
    """Goes by the last run in `db` if that was of this recipe, and else by a page of each type."""
    pace = usual_pace(recipe)
    if db is not None and (earlier := _like_the_last_run(db, recipe, pace)):
        return earlier
    levels = {name: _level_of(recipe, name, examples.get(name)) for name in recipe.pages}
    starts: Counter[str] = Counter()
    for entry in recipe.start:
        expansion = Expansion(recipe, entry)
        starts[expansion.page_type] += expansion.count
    count = total_of(pages_of_lists(levels, name, number) for name, number in starts.items())
    if recipe.crawl.max_depth is not None or recipe.crawl.max_per_depth is not None:
        count = Count(starts.total(), is_known=False)
    pages, is_known = at_most(count, recipe.crawl.max_pages)
    return Estimate(round(pages), pages * pace, is_known)


def usual_pace(recipe: Recipe) -> float:
    """The seconds to a page. Each host has its own delay, so several are read side by side."""
    hosts = {host_of(start.target.url) for start in spread_of_starts(recipe, _STARTS_SAMPLED)}
    answer = _SECONDS_IN_BROWSER if recipe.uses_browser else _SECONDS_PER_REQUEST
    delays = [throttle_of(host).asked_for(recipe.crawl.delay) for host in hosts]
    return max(*delays, answer / recipe.crawl.concurrency) / len(hosts)


def _level_of(recipe: Recipe, name: str, document: Document | None) -> Level:
    page = recipe.pages[name]
    if document is None:
        return Level.unseen(page)
    found = extracted(page, document)
    after = pages_after(page, document, found)
    pages, is_known = at_most(Count(1 + after.pages, after.is_known), page.max_pages)
    for choice in (step.each for step in page.steps if step.each is not None):
        options = _count_options(select(choice, document))
        pages, is_known = pages * max(options, 1), is_known and options > 0
    leads: Counter[str | None] = Counter()
    rows = found.rows
    if recipe.conditions:
        sieve = Sieve.of_page(recipe, name, found.columns, datetime.now(UTC))
        rows = [
            row for row in rows if not sieve.judge([c.value for c in row.cells.values()]).failed
        ]
    for own_name, column in page.leading_fields.items():
        if column.click:
            leads[column.follow] += len(rows)
            continue
        cells = (row.cells[own_name].value for row in rows)
        values = (each for cell in cells for each in (cell if isinstance(cell, list) else [cell]))
        urls = {link_target(value, document, with_route=True) for value in values}
        leads[column.follow] += len(urls - {None})
    return Level(Count(pages, is_known), leads, bool(page.links))


def _count_options(controls: Iterable[object]) -> int:
    count = 0
    for control in controls:
        if isinstance(control, Element) and control.tag == "select":
            count += sum(option.get("value") != "" for option in control.iter("option"))
        else:
            count += 1
    return count


def _like_the_last_run(db: Database, recipe: Recipe, pace: float) -> Estimate | None:
    """`pace` is for where the delay has been changed since."""
    run = latest_run(db)
    if run is None or run.is_offline or not run.reads_like(recipe) or not is_complete(db, run):
        return None
    then, now = run.recipe.crawl, recipe.crawl
    if then.max_pages != now.max_pages:
        return None
    pages, seconds = db.execute(
        "select count(*), total(min(gap, ?)) from (select 86400 * (julianday(fetched) - "
        "julianday(lag(fetched) over (order by fetched))) as gap from pages "
        "where run = ? and state in ('done', 'failed') and julianday(fetched) >= julianday(?))",
        [pace + _LONGEST_ANSWER, run.id, run.started.isoformat()],
    ).fetchone()
    is_as_fast = (then.delay, then.concurrency) == (now.delay, now.concurrency)
    return Estimate(pages, seconds if is_as_fast else pages * pace) if pages else None
