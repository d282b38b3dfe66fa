"""Which runs are of the same job, and what their start addresses and columns have in common.

Users add and remove addresses, and rename columns. None of that begins a new history.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from sqlite_utils import Database

from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import spread_of_starts
from rowpick.store.pages import key_of
from rowpick.store.runs import HAS_RESULTS, Run, digest_of_starts, runs_where

_STARTS_SAMPLED = 500
_RUNS_WEIGHED = 20
_NO_RUN = 2**62


def related_runs(
    db: Database, recipe: Recipe, condition: str = "true", before: int = _NO_RUN
) -> Iterator[tuple[int, float]]:
    """The number of each run that had some of the recipe's starts, and what share. Latest first."""
    starts, keys = digest_of_starts(recipe), list[str]()
    query = f"select id, starts from runs where id < ? and {condition} order by id desc"
    for number, own_starts in db.execute(query, [before]).fetchall():
        if own_starts == starts:
            yield number, 1
            continue
        if not keys:
            sampled = spread_of_starts(recipe, _STARTS_SAMPLED)
            keys = list({key_of(start.target, start.inputs) for start in sampled})
        (shared,) = db.execute(
            "select count(distinct key) from pages indexed by pages_by_key where run = ? "
            f"and key in ({', '.join('?' * len(keys))}) and reached_by = 'start'",
            [number, *keys],
        ).fetchone()
        if shared:
            yield number, shared / len(keys)


def run_before(db: Database, run: Run, *, healthy: bool = False) -> Run | None:
    """The finished run to compare this one with."""
    condition = "is_healthy" if healthy else f"finished is not null and {HAS_RESULTS}"
    return _closest(db, run.recipe, condition, run.id)


def last_run_with_pages(db: Database, recipe: Recipe, before: int = _NO_RUN) -> Run | None:
    """The last run of this job that asked the site and still has its pages."""
    has_pages = "exists (select 1 from pages where run = runs.id and saved is not null)"
    return _closest(db, recipe, f"not is_offline and {has_pages}", before)


def shared_places(db: Database, old: Run, new: Run) -> dict[int, int]:
    """Maps the old run's number for each start that both runs had to the new run's."""
    query = (
        "select old.place, new.place from pages old join pages new on new.run = ? "
        "and new.key = old.key and new.reached_by = 'start' "
        "where old.run = ? and old.reached_by = 'start'"
    )
    return dict(db.execute(query, [new.id, old.id]))


def current_names(names: Sequence[str], old: Recipe, new: Recipe) -> list[str]:
    """The old recipe's columns as the new one calls them. A column is known by what it reads."""
    before, now = _sources(old), _sources(new)
    free = [name for name in now if before.get(name) != now[name]]
    new_names = {}
    # A repair may give one column another's old selector, but it leaves each name in its place.
    in_place = {one for one, other in zip(before, now, strict=False) if one == other}
    for name, source in before.items():
        heir = next((each for each in free if now[each] == source), None)
        if heir and now.get(name) != source and not {name, heir} <= in_place:
            free.remove(heir)
            new_names[name] = heir
    taken = set(new_names.values())
    # A name that another column has taken over no longer means this one.
    return [new_names.get(name, f"_{name}" if name in taken else name) for name in names]


def _sources(recipe: Recipe) -> dict[str, object]:
    sources: dict[str, object] = {}
    for place, page in enumerate(recipe.pages.values()):
        for name, field in page.fields.items():
            taken = field.info, field.column, field.attr or field.take, field.regex
            sources[name] = place, field.selectors, taken
    return sources


def _closest(db: Database, recipe: Recipe, condition: str, before: int) -> Run | None:
    """A trial on a few of the addresses does not come between two whole runs."""
    best, best_share = None, 0.0
    for number, share in islice(related_runs(db, recipe, condition, before), _RUNS_WEIGHED):
        if share > best_share:
            best, best_share = number, share
        if share >= 0.5:
            break
    return next(runs_where(db, "id = ?", best), None)
