"""Choosing the pages that a repair compares, and fetching the few that no run has saved."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Protocol

from sqlite_utils import Database

from rowpick.document.nodes import Document, Json
from rowpick.document.tree import spread
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType, Recipe
from rowpick.repair.sample import Sample
from rowpick.store.history.related_runs import current_names
from rowpick.store.history.value_likeness import words_of
from rowpick.store.runs import Run
from rowpick.store.saved_pages import saved_document
from rowpick.store.table.results import columns_of, read_evidence
from rowpick.web.addresses import page_key
from rowpick.web.target import Target

_log = logging.getLogger(__name__)

_ROWS_SCANNED = 5000
_MOST_LISTS, _MOST_SINGLE_PAGES = 4, 20
_ENOUGH_PAIRS = 4
_MOST_REQUESTS = 5
_MOST_STATES = 6
_KEYS = "select id, key from pages where run = ? and page_type = ?"
_MOST_FAILURES = 2
_PLACING_KEYS = ("select", "first_of", "rows", "fields", "from_", "column", "without", "attr")


class Site(Protocol):
    """Fetches the pages and style sheets that the runs have not saved, as politely as a run."""

    def read(self, target: Target, *, is_guarded: bool, encoding: str | None) -> Document: ...

    def add_sheets(self, document: Document) -> None: ...


@dataclass
class Leads:
    """What the mended lists link to, for the page type that they follow."""

    moved: dict[str, str] = field(default_factory=dict)
    """By the key of an item's old address, its address now."""
    links: list[str] = field(default_factory=list)


@dataclass
class Sampler:
    """Gives each page type a sample that has every column filled, empty and with several values."""

    db: Database
    recipe: Recipe
    healthy: Run
    latest: Run
    site: Site

    def sample(self, name: str, leads: Leads) -> Sample:
        page = self.recipe.pages[name]
        sample = self._blank(name)
        most = _MOST_LISTS if page.is_list else _MOST_SINGLE_PAGES
        # What a public page led to may not lead a repair into a private network either.
        query = "select max(is_guarded) from pages where run = ? and page_type = ?"
        is_guarded = self.db.execute(query, [self.healthy.id, name]).fetchone()[0]
        requests = _Requests(self.site, page, is_guarded=bool(is_guarded))
        shown: set[object] = set()
        used = set()
        for number, traits in self._varied(self.healthy, name, most).items():
            if (old := saved_document(self.db, number, sample.was)) is None:
                continue
            has_an_address = "post is null and reached_by not in ('step', 'click')"
            query = f"select key, url, {has_an_address} from pages"
            key, url, is_plain = self.db.execute(f"{query} where id = ?", [number]).fetchone()
            if (moved := leads.moved.get(page_key(url), url)) != url and page_key(
                moved
            ) != page_key(url):
                key, url = page_key(moved), moved
            found = self._in_latest(name, key)
            new = saved_document(self.db, found, page)
            is_needed = not traits <= shown or len(sample.pairs) < (
                1 if page.is_list else _ENOUGH_PAIRS
            )
            if found is None and is_plain and is_needed and self.latest is not self.healthy:
                new = requests.read(url)
            if new is None:
                sample.lone_olds.append(old)
            else:
                sample.pairs.append((old, new))
                shown |= traits
                used.add(found)
        others = (each for each in self._varied(self.latest, name, most) if each not in used)
        documents = (saved_document(self.db, each, page) for each in others)
        sample.lone_news += islice(filter(None, documents), max(most - len(sample.pairs), 1))
        if not sample.news:
            linked = (requests.read(url, is_fresh=True) for url in leads.links)
            sample.lone_news += islice(filter(None, linked), _ENOUGH_PAIRS - 1)
        return sample

    def _blank(self, name: str) -> Sample:
        """Old pages are read by their own run's selectors, which a repair may have replaced."""
        page, before = self.recipe.pages[name], self.healthy.recipe.pages.get(name)
        if before is None or before.reads_data_file != page.reads_data_file:
            return Sample(page)
        names = current_names(list(before.fields), self.healthy.recipe, self.recipe)
        earlier = dict(zip(names, before.fields.values(), strict=True))
        fields = dict(page.fields)
        for column, now in page.fields.items():
            then = earlier.get(column, now)
            if (then.selectors, then.column) != (now.selectors, now.column):
                fields[column] = now.changed(**{key: getattr(then, key) for key in _PLACING_KEYS})
        was = before.changed(
            fields=fields, every_column=page.takes_every_column and bool(before.table)
        )
        return Sample(was, untried=frozenset(page.fields.keys() - earlier.keys()))

    def _in_latest(self, name: str, key: str) -> int | None:
        """The latest run's page for a request, even if it failed, since that is not asked again."""
        query = (
            "select coalesce(same_as, id) from pages where run = ? and key = ? and page_type = ? "
            "and state in ('done', 'same', 'failed') order by saved is null"
        )
        found = self.db.execute(query, [self.latest.id, key, name]).fetchone()
        return found and int(found[0])

    def _varied(self, run: Run, name: str, most: int) -> dict[int, frozenset[object]]:
        """Chooses saved pages that between them show all the traits of the run's cells."""
        query = (
            "select id from pages where run = ? and page_type = ? and saved is not null "
            "and reached_by != 'reveal' and (state = 'done' or ?) "
            "order by not coalesce(row_count, 0), id"
        )
        saved = [each for (each,) in self.db.execute(query, [run.id, name, run is self.latest])]
        traits = self._traits(run, name)
        with_rows = [each for each in saved if each in traits] or saved
        kinds: dict[frozenset[object], list[int]] = defaultdict(list)
        for each in with_rows:
            kinds[frozenset(traits.get(each, ()))].append(each)
        chosen, shown = with_rows[:1], set(traits.get(with_rows[0], ())) if with_rows else set()
        while kinds and (best := max(kinds, key=lambda kind: len(kind - shown))) - shown:
            chosen.append(kinds[best][0])
            shown |= best
        # One page of a kind does not tell a real change from a wrong selector.
        turns = zip_longest(*(spread(pages, most) for pages in kinds.values()))
        chosen += (each for turn in turns for each in turn if each is not None)
        return {
            each: frozenset(traits.get(each, ())) for each in list(dict.fromkeys(chosen))[:most]
        }

    def _traits(self, run: Run, name: str) -> dict[int, set[object]]:
        """For each page: how many values its cells have, and which of a column's few states.

        A page of the healthy run also tells what the latest run made of it, since a selector
        may have failed only on some pages.
        """
        cells = self._cells(run, name)
        traits: dict[int, set[object]] = {page: set() for page in cells}
        keys = dict(self.db.execute(_KEYS, [run.id, name]))
        pages_now = {key: page for page, key in self.db.execute(_KEYS, [self.latest.id, name])}
        now = {} if run is self.latest else self._cells(self.latest, name)
        states: dict[str, set[object]] = defaultdict(set)
        for rows in cells.values():
            for column, value in rows[0].items():
                states[column].add(words_of(value))
        is_single = not self.recipe.pages[name].is_list
        for page, rows in cells.items():
            traits[page].update((c, _amount(value)) for row in rows for c, value in row.items())
            later = now.get(pages_now.get(keys[page], 0), [{}])[0]
            for column, value in rows[0].items() if is_single else ():
                if len(states[column]) <= min(_MOST_STATES, len(cells) / 2):
                    traits[page].add((column, words_of(value)))
                if column in later:
                    is_same = words_of(value) == words_of(later[column])
                    traits[page].add((column, _amount(value), _amount(later[column]), is_same))
        return traits

    def _cells(self, run: Run, name: str) -> dict[int, list[dict[str, Json]]]:
        """By page of this type, its own cells in each of its rows of the run's table."""
        cells: dict[int, list[dict[str, Json]]] = defaultdict(list)
        pages = dict(self.db.execute(_KEYS, [run.id, name]))
        foreign = set(self.recipe.columns) - set(self.recipe.pages[name].fields)
        names = current_names(columns_of(self.db, run), run.recipe, self.recipe)
        own = [(place, each) for place, each in enumerate(names) if each not in foreign]
        for row in read_evidence(self.db, run, _ROWS_SCANNED):
            for page in pages.keys() & {row.page, *(page for page, _ in row.followed)}:
                cells[page].append({column: row.values[place] for place, column in own})
        return dict(cells)


class _Requests:
    """A page type's few requests, which end early where the site does not answer them."""

    def __init__(self, site: Site, page: PageType, *, is_guarded: bool) -> None:
        self._site, self._page, self._is_guarded = site, page, is_guarded
        self._made = 0
        self._failures = {False: 0, True: 0}

    def read(self, url: str, *, is_fresh: bool = False) -> Document | None:
        """An old address may be gone, which says nothing of one that `is_fresh` from a list."""
        has_given_up = self._failures[is_fresh] >= _MOST_FAILURES or self._made >= _MOST_REQUESTS
        if has_given_up or self._page.uses_browser:
            return None
        self._made += 1
        try:
            return self._site.read(
                Target(url), is_guarded=self._is_guarded, encoding=self._page.encoding
            )
        except RowpickError as error:
            _log.warning("Not compared: %s", error)
            self._failures[is_fresh] += 1
            return None


def _amount(value: Json) -> int:
    return min(len(value), 2) if isinstance(value, list) else int(value not in (None, ""))
