"""Blocks of labels and values that a run did not find. Their columns go without a trace."""

import json
from collections.abc import Collection, Iterator

from sqlite_utils import Database

from rowpick.store.history.related_runs import shared_places
from rowpick.store.problems import Problem
from rowpick.store.runs import Run

_FEWEST_TO_BE_USUAL = 3
_FEWEST_TO_COMPARE = 8


def lost_pairs(db: Database, run: Run, healthy: Run | None) -> Iterator[Problem]:
    """Yields a problem for each page type whose pages lack the block, or have lost it."""
    for name, page in run.recipe.pages.items():
        if page.pairs is None:
            continue
        earlier = healthy.recipe.pages.get(name) if healthy else None
        if healthy and earlier and earlier.pairs and (loss := _loss(db, name, healthy, run)):
            yield Problem(True, f"{loss} since the run of {healthy.started_text}.", is_change=True)
            continue
        found, read = _count(db, run, name)
        if read and not found:
            message = f'No "{name}" page has labels and values where "pairs" looks for them.'
            is_all = healthy is None and all(field.info for field in page.fields.values())
            yield Problem(is_all, message, is_change=is_all)


def _loss(db: Database, name: str, old: Run, new: Run) -> str | None:
    places = None if old.starts == new.starts else shared_places(db, old, new)
    had, read_before = _count(db, old, name, places)
    has, read = _count(db, new, name, None if places is None else places.values())
    if not had or not read:
        return None
    lead = f'The labels and values of the "{name}" pages have gone'
    before, now = had / read_before, has / read
    if not has and (before >= 0.5 or before * read >= _FEWEST_TO_BE_USUAL):
        return lead
    if min(read, read_before) >= _FEWEST_TO_COMPARE and before >= 0.8 and now < before / 2:
        return f"{lead} from {before:.0%} to {now:.0%} of them"
    return None


def _count(
    db: Database, run: Run, name: str, places: Collection[int] | None = None
) -> tuple[int, int]:
    """Counts the type's pages that had a label, and all that gave rows."""
    query = (
        "select count(extra_columns), count(*) from pages "
        "where run = ?1 and page_type = ?2 and state = 'done' and row_count "
        "and reached_by != 'reveal' "
        "and (?3 is null or place in (select value from json_each(?3)))"
    )
    within = None if places is None else json.dumps(list(places))
    found, read = db.execute(query, [run.id, name, within]).fetchone()
    return found, read
